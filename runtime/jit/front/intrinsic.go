package front

import (
	"math"
	"strings"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/interp"
	"govm/runtime/jit/ssa"
	"govm/runtime/meta"
)

// intrinsic builds a call to a method of the library that the compiler knows, and reports whether it did.
func (b *builder) intrinsic(m *class.Method, args []*ssa.Value) (result *ssa.Value, ok bool) {
	if !m.Class.Loader.IsBoot() {
		return nil, false
	}
	if m.IsSpecialized() {
		return b.throughHandle(m, args)
	}
	var build func(*class.Method, []*ssa.Value) *ssa.Value
	switch m.Class.Name {
	case "java/lang/Math", "java/lang/StrictMath":
		build = b.math
	case "java/lang/Integer", "java/lang/Long", "java/lang/Float", "java/lang/Double":
		build = b.bits
	case "jdk/internal/misc/Unsafe":
		build = b.unsafe
	case "java/lang/Object", "java/lang/Class", "java/lang/Thread", "java/lang/VirtualThread", "java/lang/ref/Reference", "java/lang/reflect/Array",
		"java/lang/StringUTF16", "jdk/internal/reflect/Reflection", "java/lang/invoke/MethodHandleImpl", "java/lang/invoke/Invokers":
		build = b.runtimeService
	default:
		return nil, false
	}
	for n, descriptor := range parameters(m) {
		args[n] = b.as(args[n], code.KindOf(descriptor))
	}
	result = build(m, args)
	return result, result != nil
}

func (b *builder) math(m *class.Method, args []*ssa.Value) *ssa.Value {
	t := code.KindOf(classfile.Result(m.Descriptor))
	switch isInteger := !ssa.IsFloating(t); {
	case m.Name == "min" && isInteger:
		return b.op(ssa.Min, t, args...)
	case m.Name == "max" && isInteger:
		return b.op(ssa.Max, t, args...)
	case m.Name == "abs" && isInteger:
		return b.op(ssa.Max, t, args[0], b.op(ssa.Neg, t, args[0]))
	case m.Name == "abs":
		bits, mask := l, int64(math.MaxInt64)
		if t == f {
			bits, mask = i, math.MaxInt32
		}
		return b.op(ssa.Reinterpret, t, b.op(ssa.And, bits, b.op(ssa.Reinterpret, bits, args[0]), b.Const(bits, mask)))
	case m.Name == "multiplyHigh":
		return b.op(ssa.MulHigh, t, args...)
	case m.Name == "fma":
		return b.op(ssa.MulAdd, t, args...)
	case m.Name == "pow" && args[1].IsConst(int64(math.Float64bits(2))):
		return b.op(ssa.Mul, t, args[0], args[0])
	case m.Name == "sqrt":
		return b.op(ssa.Sqrt, t, args...)
	case m.Name == "rint":
		return b.withAux(ssa.Round, t, ssa.ToNearest, args...)
	case m.Name == "floor":
		return b.withAux(ssa.Round, t, ssa.Down, args...)
	case m.Name == "ceil":
		return b.withAux(ssa.Round, t, ssa.Up, args...)
	}
	return nil
}

func (b *builder) bits(m *class.Method, args []*ssa.Value) *ssa.Value {
	t := code.KindOf(classfile.Result(m.Descriptor))
	switch m.Name {
	case "bitCount":
		return b.op(ssa.BitCount, t, args...)
	case "numberOfLeadingZeros":
		return b.op(ssa.LeadingZeros, t, args...)
	case "numberOfTrailingZeros":
		return b.op(ssa.TrailingZeros, t, args...)
	case "reverseBytes":
		return b.op(ssa.ReverseBytes, t, args...)
	case "floatToRawIntBits", "intBitsToFloat", "doubleToRawLongBits", "longBitsToDouble":
		return b.op(ssa.Reinterpret, t, args...)
	case "rotateLeft", "rotateRight":
		if count := args[1].Aux; args[1].Op == ssa.Const {
			if m.Name == "rotateRight" {
				count = -count
			}
			return b.op(ssa.Rotate, t, args[0], b.int(count))
		}
	}
	return nil
}

func (b *builder) truth(holds bool) *ssa.Value {
	if holds {
		return b.int(1)
	}
	return b.int(0)
}

func (b *builder) runtimeService(m *class.Method, args []*ssa.Value) *ssa.Value {
	var subject *class.Class // of a first argument that is a constant mirror
	if len(args) > 0 && args[0].Type == ssa.Ref && constantOf(args[0]) != 0 && constantOf(args[0]).Shape().Kind == heap.Mirror {
		subject = class.ForMirror(constantOf(args[0]))
	}
	switch name := m.Class.Name[strings.LastIndexByte(m.Class.Name, '/')+1:] + "." + m.Name; {
	case name == "Object.getClass" && args[0].Exact:
		return b.root(args[0].Class.Mirror())
	case name == "Object.getClass":
		mirror := b.withAux(ssa.LoadMeta, ssa.Ref, int64(mirrorOffset), b.op(ssa.ClassOf, i, args[0]))
		mirror.Known = b.declared(m.Class, "Ljava/lang/Class;").Refine(ssa.Known{NonNull: true})
		return mirror
	case strings.HasPrefix(name, "VirtualThread.notifyJvmti"), name == "Thread.ensureMaterializedForStackWalk":
		return b.int(0)
	case name == "Thread.currentThread" && !b.mayChangeThread():
		thread := b.op(ssa.CurrentThread, ssa.Ref)
		thread.Known = ssa.Known{Class: m.Class, NonNull: true}
		return thread
	case name == "Reflection.getCallerClass":
		for s := b.parent; s != nil; s = s.parent {
			if s.method.Record().Traits&meta.Plumbing == 0 {
				return b.root(s.method.Class.Mirror())
			}
		}
	case name == "Reference.refersTo0":
		referent := b.add(b.access(ssa.Access{Kind: 'L', Scale: 1, Space: ssa.Volatile, Peek: true}, args[0], b.int(0), heap.Layout.Referent))
		return b.add(b.test(ssa.SetIf, referent, ssa.Eq, args[1]))
	case name == "Thread.onSpinWait":
		return b.op(ssa.SpinWait, none)
	case name == "Reference.reachabilityFence":
		return b.op(ssa.KeepAlive, none, args...)
	case name == "StringUTF16.getChar", name == "StringUTF16.putChar":
		// The library has checked the bounds.
		return b.add(b.access(ssa.Access{Kind: 'C', Scale: 2, Space: ssa.Anywhere}, b.nonNull(args[0]), args[1], heap.ArrayBase, args[2:]...))
	case name == "MethodHandleImpl.isCompileConstant":
		return b.truth(constantOf(args[0]) != 0)
	case name == "MethodHandleImpl.profileBoolean":
		return args[0]
	case subject == nil:
	case name == "Class.isInstance":
		return b.add(b.typeTest(ssa.SetIf, args[1], ssa.Instance, subject))
	case name == "Class.cast":
		return b.cast(args[1], subject)
	case name == "Class.isArray":
		return b.truth(subject.Element != nil)
	case name == "Class.isPrimitive":
		return b.truth(subject.Primitive != 0)
	case name == "Class.isInterface":
		return b.truth(subject.IsInterface())
	case name == "Array.newArray" && subject.Array.Load() != nil:
		return b.newArray(subject.Array.Load(), args[1])
	}
	return nil
}

func changesThread(m *class.Method) bool {
	return m.Class.Privileged && m.Class.File.HasAnnotation(m.Attributes, "Ljdk/internal/vm/annotation/ChangesCurrentThread;")
}

// mayChangeThread reports whether the code mounts or unmounts a virtual thread. In any other, the current thread
// is a constant.
func (b *builder) mayChangeThread() bool {
	s := b.scope
	for s.parent != nil {
		s = s.parent
	}
	return changesThread(s.method)
}

func (b *builder) unsafe(m *class.Method, args []*ssa.Value) *ssa.Value {
	switch m.Name {
	case "loadFence", "storeFence", "storeStoreFence":
		return b.withAux(ssa.Fence, none, ssa.AcquireReleaseFence)
	case "fullFence":
		return b.op(ssa.Fence, none)
	case "allocateInstance":
		if c := class.ForMirror(constantOf(args[1])); c != nil && c.File != nil && c.IsInitialized() && c.Record.Kind == heap.Instance &&
			!c.Flags.Has(classfile.Abstract|classfile.Interface) {
			return b.allocate(ssa.New, c)
		}
	}
	descriptors := append(parameters(m), classfile.Result(m.Descriptor))
	if len(args) < 3 || descriptors[1] != "Ljava/lang/Object;" || descriptors[2] != "J" {
		return nil
	}
	how := ssa.Access{Kind: accessKind(descriptors[3]), Scale: 1, Space: ssa.Anywhere}
	verb := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(m.Name, "Volatile"), "Release"), "Opaque")
	isPlain := m.Flags.Has(classfile.Native) || verb != m.Name || strings.HasSuffix(verb, "Unaligned") && len(args) == 3+strings.Count(verb[:3], "put") && descriptors[len(args)-1] != "Z"
	var v *ssa.Value
	switch {
	case m.Name == "getAndAddInt" || m.Name == "getAndAddLong":
		v = b.New(ssa.FetchAdd, args[3].Type, args[1], args[2], args[3])
	case !isPlain || strings.HasPrefix(verb, "getAnd"):
		return nil
	case strings.HasPrefix(verb, "compareAndSet"):
		v = b.New(ssa.Swap, i, args[1], args[2], args[3], args[4])
	case strings.HasPrefix(verb, "get") && len(args) == 3, strings.HasPrefix(verb, "put") && len(args) == 4:
		return b.unsafeAccess(m, how, args)
	default:
		return nil
	}
	v.Access = how
	return b.addAnywhere(v)
}

// addAnywhere adds an access through Unsafe. A primitive one may have a machine address, and then may fault.
func (b *builder) addAnywhere(v *ssa.Value) *ssa.Value {
	if v.Access.Kind == 'L' {
		v.Args[0] = b.nonNull(v.Args[0])
	} else if !v.Args[0].NonNull {
		v.State = b.before()
	}
	return b.add(v)
}

func (b *builder) unsafeAccess(m *class.Method, how ssa.Access, args []*ssa.Value) *ssa.Value {
	v := b.addAnywhere(b.access(how, args[1], args[2], 0, args[3:]...))
	if v.Op == ssa.Store && strings.HasSuffix(m.Name, "Volatile") {
		b.op(ssa.Fence, none)
	}
	if classfile.Result(m.Descriptor) == "Z" {
		return b.add(b.test(ssa.SetIf, v, ssa.Ne, b.int(0)))
	}
	return v
}

// throughHandle builds invokeBasic or one of the linkTo methods.
func (b *builder) throughHandle(m *class.Method, args []*ssa.Value) (*ssa.Value, bool) {
	layout := &interp.Layout
	follow := func(object *ssa.Value, kind byte, offset uintptr) *ssa.Value {
		return b.add(b.access(ssa.Access{Kind: kind, Scale: 1}, b.nonNull(object), b.int(0), offset))
	}
	member := args[len(args)-1]
	switch {
	case layout.VMTarget == 0: // no handle has been called yet
		return nil, false
	case m.Name == "invokeBasic" && constantOf(args[0]) != 0:
		form := b.runtime.HandleTarget(constantOf(args[0]))
		b.pin(form.Class)
		return b.invoke(form, args), true
	case m.Name == "invokeBasic":
		member = follow(follow(args[0], 'L', layout.Form), 'L', layout.Entry)
	case m.Name == "linkToNative":
		return nil, false
	case m.Name != "linkToStatic":
		if args[0] = b.nonNull(args[0]); b.block == nil {
			return nil, true
		}
	}
	isVirtual := m.Name == "linkToVirtual" || m.Name == "linkToInterface"
	switch constant := constantOf(member); {
	case constant != 0 && isVirtual && b.runtime.MemberTarget(constant).Record().Dispatch != 0:
		target := b.runtime.MemberTarget(constant)
		return b.dispatch(target.Class, target, target.Meta, code.Receivers{}, args[:len(args)-1]), true
	case constant != 0:
		return b.invoke(b.runtime.MemberTarget(constant), args[:len(args)-1]), true
	case isVirtual:
		return nil, false
	}
	return b.callOut(follow(follow(member, 'L', layout.Resolved), 'I', layout.VMTarget), m, args), true
}

// pin keeps a form loaded although its handle may move on to another.
func (b *builder) pin(form *class.Class) {
	s := b.scope
	for s.parent != nil && s.method.Class.Hidden {
		s = s.parent
	}
	if form.Record.Unloadable {
		b.Pins = append(b.Pins, Pin{s.method.Class, form})
	}
}
