package front

import (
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
		v.Args[0] = c.nonNull(v.Args[0])
	} else if !v.Args[0].NonNull {
		v.State = c.before()
	}
	return c.add(v)
}

func (c *intrinsicCall) unsafeAccess() *ssa.Value {
	v := c.addAnywhere(c.access(c.anywhere(), c.args[unsafeBase], c.args[unsafeOffset], 0, c.args[unsafeValue:]...))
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
	v := c.New(op, c.resultType(), c.args[unsafeBase:]...)
	v.Access = c.anywhere()
	return c.addAnywhere(v)
}
