package front

import (
	"slices"

	"govm/runtime/class"
	"govm/runtime/jit/ssa"
)

// Short tells the short calls of a method for which Go stands in. The zero Short has none.
type Short struct {
	// Size is the argument that gives a call's size: an int, or an array by its length.
	Size    int
	IsArray bool
	// From, if not 0, is an argument to subtract from the int.
	From int
	// Below is the size from which a call is long.
	Below int32
}

// inlineIfShort runs the bytecode of a stand-in's short calls, and calls out for the others.
func (b *builder) inlineIfShort(m *class.Method, short Short, depth int, args []*ssa.Value) *ssa.Value {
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
