package front

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/deps"
	"govm/runtime/intrinsic"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
	"govm/runtime/meta"
)

// intrinsicCall is a call of a method whose row in package intrinsic has a Builder.
type intrinsicCall struct {
	*builder
	row    *intrinsic.Row
	callee *class.Method
	args   []*ssa.Value
}

// intrinsicBuilder adds the values for a call and returns its result, which is any value for a void method. It
// returns nil, having added nothing, to leave the call an ordinary one.
type intrinsicBuilder func(c *intrinsicCall) *ssa.Value

// builderOf returns the builder for an ID, or nil.
func builderOf(id intrinsic.ID) intrinsicBuilder {
	switch id {
	case intrinsic.GetClass:
		return (*intrinsicCall).getClass
	case intrinsic.IsInstance, intrinsic.Cast, intrinsic.NewArray:
		return (*intrinsicCall).onConstantClass
	case intrinsic.IsArray, intrinsic.IsPrimitive, intrinsic.IsInterface, intrinsic.IsHidden:
		return (*intrinsicCall).classHasBit
	case intrinsic.Superclass:
		return (*intrinsicCall).superclass
	case intrinsic.ArrayLength:
		return (*intrinsicCall).arrayLength
	case intrinsic.Clone:
		return (*intrinsicCall).clone
	case intrinsic.ArrayCopy:
		return (*intrinsicCall).arrayCopy
	case intrinsic.Latin1Equals:
		return (*intrinsicCall).bytesEqual
	case intrinsic.ValueOf:
		return (*intrinsicCall).box
	case intrinsic.RefersTo:
		return (*intrinsicCall).refersTo
	case intrinsic.ReachabilityFence:
		return oneOp(ssa.KeepAlive)
	case intrinsic.CallerClass:
		return (*intrinsicCall).callerClass
	case intrinsic.CurrentThread:
		return (*intrinsicCall).currentThread
	case intrinsic.SpinWait:
		return oneOp(ssa.SpinWait)
	case intrinsic.TellAgents:
		return (*intrinsicCall).tellAgents
	case intrinsic.Nothing:
		return func(c *intrinsicCall) *ssa.Value { return c.int(0) }
	case intrinsic.UTF16Char:
		return (*intrinsicCall).utf16Char

	case intrinsic.VectorOperation:
		return (*intrinsicCall).vectorOperation

	case intrinsic.InvokeBasic, intrinsic.LinkToStatic, intrinsic.LinkToSpecial, intrinsic.LinkToVirtual:
		return (*intrinsicCall).throughHandle
	case intrinsic.IsCompileConstant:
		return func(c *intrinsicCall) *ssa.Value { return c.Bool(constantOf(c.args[0]) != 0) }
	case intrinsic.ProfileBoolean:
		return func(c *intrinsicCall) *ssa.Value { return c.args[0] }

	case intrinsic.AllocateInstance:
		return (*intrinsicCall).allocateInstance
	case intrinsic.FullFence:
		return func(c *intrinsicCall) *ssa.Value { return c.op(ssa.Fence, ssa.Void) }
	case intrinsic.PartialFence:
		return func(c *intrinsicCall) *ssa.Value { return c.withAux(ssa.Fence, ssa.Void, ssa.AcquireReleaseFence) }
	case intrinsic.UnsafeGet, intrinsic.UnsafePut:
		return (*intrinsicCall).unsafeAccess
	case intrinsic.CompareAndSet:
		return func(c *intrinsicCall) *ssa.Value { return c.unsafeUpdate(ssa.Swap) }
	case intrinsic.CompareAndExchange:
		return (*intrinsicCall).compareAndExchange
	case intrinsic.GetAndAdd:
		return func(c *intrinsicCall) *ssa.Value { return c.unsafeUpdate(ssa.FetchAdd) }
	default:
		return numericBuilderOf(id)
	}
}

// buildIntrinsic builds a call to a method of the library that the compiler knows, and reports whether it did.
func buildIntrinsic(b *builder, m *class.Method, args []*ssa.Value) (result *ssa.Value, ok bool) {
	row := intrinsic.Of(m)
	if !row.With(intrinsic.Builder) || m.Diverted {
		return nil, false
	}
	if row.IsAllocatingNative() {
		if b.Observed&Allocations != 0 {
			return nil, false
		}
		b.Hidden |= Allocations
	}
	if !m.IsSpecialized() { // whose descriptor is erased
		for n, descriptor := range parameters(m) {
			args[n] = b.as(args[n], code.KindOf(descriptor))
		}
	}
	b.Dependencies.Add(deps.Body(m, m.Version())) // an agent may rewrite it
	result = builderOf(row.ID)(&intrinsicCall{b, row, m, args})
	return result, result != nil || b.block == nil
}

func (c *intrinsicCall) resultType() ssa.Type {
	return code.KindOf(classfile.Result(c.callee.Descriptor))
}

// oneOp returns the builder of a method that is one operation on its arguments.
func oneOp(op ssa.Op) intrinsicBuilder {
	return func(c *intrinsicCall) *ssa.Value { return c.op(op, c.resultType(), c.args...) }
}

// callAnyway is for a builder's rare cases.
func (c *intrinsicCall) callAnyway() *ssa.Value {
	return c.callOut(c.Record(abi.MethodRecord, c.callee.Meta), c.callee, c.args)
}

func (c *intrinsicCall) getClass() *ssa.Value {
	object := c.args[0]
	if object.Exact {
		return c.root(object.Class.Mirror())
	}
	return c.mirrorOf(c.op(ssa.ClassOf, ssa.Int, object))
}

func (c *intrinsicCall) mirrorOf(record *ssa.Value) *ssa.Value {
	mirror := c.withAux(ssa.LoadMeta, ssa.Ref, int64(mirrorOffset), record)
	mirror.Known = c.declared(c.callee.Class, "Ljava/lang/Class;").Refine(ssa.Known{NonNull: true})
	return mirror
}

// onConstantClass builds the methods whose first argument is a mirror, if that is a constant.
func (c *intrinsicCall) onConstantClass() *ssa.Value {
	mirror := constantOf(c.args[0])
	if mirror == 0 || mirror.Shape().Kind != heap.Mirror {
		return nil
	}
	subject := class.ForMirror(mirror)
	switch id := c.row.ID; {
	case subject == nil:
	case id == intrinsic.IsInstance:
		return c.add(c.typeTest(ssa.SetIf, c.args[1], ssa.Instance, subject))
	case id == intrinsic.Cast:
		return c.cast(c.args[1], subject)
	case id == intrinsic.NewArray && subject.Array.Load() != nil:
		return c.newArray(subject.Array.Load(), c.args[1])
	}
	return nil
}

func (c *intrinsicCall) refersTo() *ssa.Value {
	how := ssa.Access{Kind: 'L', Scale: 1, Space: ssa.Volatile, Peek: true}
	referent := c.add(c.access(how, c.args[0], c.int(0), heap.Layout.Referent))
	return c.add(c.test(ssa.SetIf, referent, ssa.Eq, c.args[1]))
}

// callerClass knows the answer if the caller is among the methods being built.
func (c *intrinsicCall) callerClass() *ssa.Value {
	for s := c.parent; s != nil; s = s.parent {
		if s.method.Record().Traits&meta.Plumbing == 0 {
			return c.root(s.method.Class.Mirror())
		}
	}
	return nil
}

func (c *intrinsicCall) currentThread() *ssa.Value {
	if c.mayChangeThread() {
		return nil
	}
	thread := c.op(ssa.CurrentThread, ssa.Ref)
	thread.Known = ssa.Known{Class: c.callee.Class, NonNull: true}
	return thread
}

// utf16Char reads or writes a char in a byte[]. The library has checked the bounds.
func (c *intrinsicCall) utf16Char() *ssa.Value {
	how := ssa.Access{Kind: 'C', Scale: 2, Space: ssa.Raw, ArrayKind: 'B'}
	return c.add(c.access(how, c.nonNull(c.args[0]), c.args[1], heap.ArrayBase, c.args[2:]...))
}
