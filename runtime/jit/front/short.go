package front

import (
	"slices"

	"govm/runtime/class"
	"govm/runtime/intrinsic"
	"govm/runtime/jit/ssa"
)

// inlineIfShort runs the bytecode of the short calls of a method with a Go body, and calls out for the others.
func (b *builder) inlineIfShort(m *class.Method, short intrinsic.Short, depth int, args []*ssa.Value) *ssa.Value {
	const likelihood = 0.9
	callOut := func() *ssa.Value { return b.callOut(b.int(int64(m.Meta)), m, args) }
	var size *ssa.Value
	switch {
	case short.Below == 0:
		return callOut()
	case short.IsArray:
		args[short.Size] = b.nonNull(args[short.Size])
		size = b.length(args[short.Size])
	case short.From != 0:
		size = b.op(ssa.Sub, i, b.as(args[short.Size], i), b.as(args[short.From], i))
	default:
		size = b.as(args[short.Size], i)
	}
	if b.block == nil {
		return nil
	}
	return b.either(b.test(ssa.If, size, ssa.Lt, b.int(int64(short.Below))), likelihood,
		func() *ssa.Value { return b.inline(m, depth, slices.Clone(args)) }, callOut)
}
