package front

import (
	"strings"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/intrinsic"
	"govm/runtime/jit/ssa"
)

// The arguments of an access through Unsafe, after the receiver.
const unsafeBase, unsafeOffset, unsafeValue = 1, 2, 3

func (c *intrinsicCall) allocateInstance() *ssa.Value {
	subject := class.ForMirror(constantOf(c.args[1]))
	if subject == nil || subject.File == nil || !subject.IsInitialized() || subject.Record.Kind != heap.Instance ||
		subject.Flags.Has(classfile.Abstract|classfile.Interface) {
		return nil
	}
	return c.allocate(ssa.New, subject)
}

// anywhere describes the place that the call reads or writes. Its type is that of the value, or else of the result.
func (c *intrinsicCall) anywhere() ssa.Access {
	descriptors := append(parameters(c.callee), classfile.Result(c.callee.Descriptor))
	return ssa.Access{Kind: accessKind(descriptors[unsafeValue]), Scale: 1, Space: ssa.Anywhere}
}

// addAnywhere adds an access through Unsafe. A primitive one may have a machine address, and then may fault.
func (c *intrinsicCall) addAnywhere(v *ssa.Value) *ssa.Value {
	if v.Access.Kind == 'L' {
		v.Access.Referent = v.Op == ssa.Load && c.mayReachReferent()
		v.Args[0] = c.nonNull(v.Args[0])
	} else if !v.Args[0].NonNull {
		v.State = c.before()
	}
	return c.add(v)
}

// mayReachReferent reports whether the place may be the referent of a Reference, which has barriers of its own.
func (c *intrinsicCall) mayReachReferent() bool {
	holder, offset := c.args[unsafeBase].Class, c.args[unsafeOffset]
	isArray := holder != nil && holder.Element != nil
	return !isArray && (offset.Op != ssa.Const || offset.IsConst(int64(heap.Layout.Referent)))
}

// isPlain reports whether the call orders nothing.
func (c *intrinsicCall) isPlain() bool {
	name := c.callee.Name
	return !c.row.Volatile && !strings.HasSuffix(name, "Opaque") && !strings.HasSuffix(name, "Release") &&
		!strings.HasSuffix(name, "Acquire")
}

// namedField returns the field that an access is sure to be of, or nil.
func (c *intrinsicCall) namedField(kind byte) *class.Field {
	offset := c.args[unsafeOffset]
	for holder := c.args[unsafeBase].Class; holder != nil && holder.File != nil && offset.Op == ssa.Const; {
		fields := holder.DeclaredFields()
		for i := range fields {
			if field := &fields[i]; !field.IsStatic() && int64(field.Offset) == offset.Aux {
				if accessKind(field.Descriptor) != kind || accessTo(field).Referent {
					return nil
				}
				return field
			}
		}
		holder = holder.Super
	}
	return nil
}

// place adds the Load or the Store for the call.
func (c *intrinsicCall) place() *ssa.Value {
	how, base := c.anywhere(), c.args[unsafeBase]
	values := c.args[unsafeValue:]
	c.checkpoint(c.args[unsafeBase:]...)
	if field := c.namedField(how.Kind); field != nil {
		how = accessTo(field)
		if !c.isPlain() {
			how.Space = ssa.Volatile
		}
		return c.add(c.access(how, c.nonNull(base), c.int(0), field.Offset, values...))
	}
	if c.isPlain() {
		how.Space, how.ArrayKind = ssa.Raw, arrayKindOf(base)
	}
	return c.addAnywhere(c.access(how, base, c.args[unsafeOffset], 0, values...))
}

// arrayKindOf returns the ArrayKind for the base of a Raw access.
func arrayKindOf(base *ssa.Value) byte {
	switch {
	case base.Class != nil && base.Class.Element != nil && base.Class.Element.Primitive != 0:
		return accessKind(string(base.Class.Element.Primitive))
	case base.IsConst(0):
		return 'B' // as good as any
	}
	return 0
}

func (c *intrinsicCall) unsafeAccess() *ssa.Value {
	v := c.place()
	if c.row.ID == intrinsic.UnsafePut && c.row.Volatile {
		c.op(ssa.Fence, ssa.Void)
	}
	if classfile.Result(c.callee.Descriptor) == "Z" {
		return c.add(c.test(ssa.SetIf, v, ssa.Ne, c.int(0)))
	}
	return v
}

// unsafeUpdate builds an atomic operation that both reads and writes.
func (c *intrinsicCall) unsafeUpdate(op ssa.Op) *ssa.Value {
	c.checkpoint(c.args[unsafeBase:]...)
	v := c.New(op, c.resultType(), c.args[unsafeBase:]...)
	v.Access = c.anywhere()
	if op == ssa.Swap {
		v.Type = ssa.Int
	}
	return c.addAnywhere(v)
}

// compareAndExchange reads first. It makes the call only if another thread gets in between.
func (c *intrinsicCall) compareAndExchange() *ssa.Value {
	c.checkpoint(c.args[unsafeBase:]...)
	expected := c.args[unsafeValue]
	found := c.addAnywhere(c.access(c.anywhere(), c.args[unsafeBase], c.args[unsafeOffset], 0))
	if c.block == nil {
		return nil
	}
	swap := func(require func(*ssa.Value)) *ssa.Value {
		require(c.test(ssa.If, c.unsafeUpdate(ssa.Swap), ssa.Ne, c.int(0)))
		return found
	}
	return c.either(c.test(ssa.If, found, ssa.Eq, expected), 0.5,
		func() *ssa.Value { return c.usually(swap, c.callAnyway) }, func() *ssa.Value { return found })
}
