package front

import (
	"slices"
	"strings"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
)

// add adds a value, or returns a simpler one. Once control cannot get here it adds nothing.
func (b *builder) add(v *ssa.Value) *ssa.Value {
	if simpler := b.Simplify(v); simpler != v || b.block == nil {
		return simpler
	}
	return b.block.Add(v)
}

func (b *builder) op(op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	return b.add(b.New(op, t, args...))
}

func (b *builder) withAux(op ssa.Op, t ssa.Type, aux int64, args ...*ssa.Value) *ssa.Value {
	v := b.New(op, t, args...)
	v.Aux = aux
	return b.add(v)
}

func (b *builder) addWithState(v *ssa.Value) *ssa.Value {
	v.State = b.before()
	return b.add(v)
}

func (b *builder) int(n int64) *ssa.Value { return b.Const(ssa.Int, n) }
func (b *builder) null() *ssa.Value       { return b.Const(ssa.Ref, 0) }

// as gives a value the type that its user expects. The register code's constants have none, and l2i leaves a long.
func (b *builder) as(v *ssa.Value, t ssa.Type) *ssa.Value {
	switch {
	case v.Type == t:
		return v
	case v.Op == ssa.Const:
		return b.Const(t, v.Aux)
	}
	return b.op(ssa.Convert, t, v)
}

func (b *builder) get(slot code.Slot, t ssa.Type) *ssa.Value { return b.as(b.slots[slot.Index()], t) }
func (b *builder) set(slot code.Slot, v *ssa.Value)          { b.slots[slot.Index()] = v }

func (b *builder) narrow(v *ssa.Value, kind byte) *ssa.Value {
	if !strings.ContainsRune("ZBCS", rune(kind)) {
		return v
	}
	narrowed := b.New(ssa.Narrow, ssa.Int, v)
	narrowed.Access.Kind = kind
	return b.add(narrowed)
}

// test returns a value of the given operation that has a condition, not yet added.
func (b *builder) test(op ssa.Op, x *ssa.Value, c ssa.Cond, y *ssa.Value) *ssa.Value {
	v := b.New(op, ssa.Void, x, y)
	v.Cond = c
	if op == ssa.SetIf {
		v.Type = ssa.Int
	}
	return v
}

func (b *builder) typeTest(op ssa.Op, x *ssa.Value, c ssa.Cond, subject *class.Class) *ssa.Value {
	v := b.test(op, x, c, b.null())
	v.Subject = b.mention(subject)
	return v
}

// trap leaves the instruction in hand to the interpreter.
func (b *builder) trap(reason abi.Reason) {
	if b.block != nil {
		trap := b.end(ssa.Trap)
		trap.State, trap.Reason = b.before(), reason
	}
}

// guard adds a guard, and returns it; or nil if it is not needed.
func (b *builder) guard(test *ssa.Value, reason abi.Reason) *ssa.Value {
	switch holds, known := ssa.Decide(b.Simplify(test)); {
	case known && holds:
		return nil
	case known:
		b.trap(reason)
	}
	test.Reason = reason
	return b.addWithState(test)
}

// under returns x as it is known to be wherever the guard, which may be nil, has held.
func (b *builder) under(guard, x *ssa.Value, known ssa.Known) *ssa.Value {
	if guard == nil {
		return x
	}
	pi := b.New(ssa.Pi, x.Type, x, guard)
	pi.Known = x.Refine(known)
	b.add(pi)
	if x.Type == ssa.Ref {
		for i, v := range b.slots {
			if v == x {
				b.slots[i] = pi
			}
		}
	}
	return pi
}

// nonNull leaves a null to the interpreter.
func (b *builder) nonNull(x *ssa.Value) *ssa.Value {
	x = b.as(x, ssa.Ref)
	return b.under(b.guard(b.test(ssa.Guard, x, ssa.Ne, b.null()), abi.Expected), x, ssa.Known{NonNull: true})
}

func (b *builder) object(slot code.Slot) *ssa.Value { return b.checkNotNull(b.slots[slot.Index()]) }

// root returns the constant for an object.
func (b *builder) root(object heap.Ref) *ssa.Value {
	if object == 0 {
		return b.null()
	}
	if i := slices.IndexFunc(b.roots, func(v *ssa.Value) bool { return *v.Root == object }); i >= 0 {
		return b.roots[i]
	}
	v := b.New(ssa.Root, ssa.Ref)
	v.Root, v.Known = b.runtime.Keep(object), ssa.Known{Class: b.mention(class.Of(object)), Exact: true, NonNull: true}
	b.roots = append(b.roots, v)
	b.Roots++
	b.noteRoot(v)
	return v
}

func (b *builder) classRecord(c *class.Class) *ssa.Value {
	return b.Record(abi.ClassRecord, b.mention(c).Meta)
}

// constantOf returns the object that v is sure to be, or null. It goes stale at the next poll.
func constantOf(v *ssa.Value) heap.Ref {
	v = v.Base()
	if v.Op != ssa.Root {
		return 0
	}
	return *v.Root
}

// declared returns what a descriptor in c says of a reference, going by the classes that are loaded.
func (b *builder) declared(c *class.Class, descriptor string) ssa.Known {
	leaf := strings.TrimLeft(descriptor, "[")
	var named *class.Class
	if leaf[0] == 'L' {
		named = b.loaded(c, leaf[1:len(leaf)-1])
	} else if leaf != descriptor {
		named = b.runtime.Primitive(leaf[0])
	}
	for range len(descriptor) - len(leaf) {
		if named != nil {
			named = named.Array.Load()
		}
	}
	return ssa.Declared(b.mention(named))
}

// parameters returns the descriptors of m's arguments, the receiver first.
func parameters(m *class.Method) (descriptors []string) {
	if !m.IsStatic() {
		descriptors = append(descriptors, "Ljava/lang/Object;")
	}
	return slices.AppendSeq(descriptors, classfile.Params(m.Descriptor))
}

func (a *analysis) bytecode(index int) (bytes []byte, bci int) {
	return a.Bytecode.Bytes, a.BCI(a.PC(index))
}

// isTypeTest reports whether the instruction is a checkcast or an instanceof, which stays unlinked while it sees
// only null.
func (a *analysis) isTypeTest(index int) bool {
	bytes, bci := a.bytecode(index)
	return classfile.Op(bytes[bci]) == classfile.Checkcast || classfile.Op(bytes[bci]) == classfile.Instanceof
}

// entry returns the constant-pool entry that the instruction in hand names, or nil if it is not resolved.
func (b *builder) entry() *class.Entry {
	return b.resolved(classfile.ConstantIndex(b.bytecode(b.index)))
}
