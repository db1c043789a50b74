package front

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
)

// arrayCopy builds System.arraycopy between arrays that are known to be of one primitive type. Many of its checks
// then fold. It leaves to the interpreter a copy that fails, or that is so long that it has to poll.
func (c *intrinsicCall) arrayCopy() *ssa.Value {
	arrays := c.args[0].Class
	if arrays == nil || arrays != c.args[2].Class || arrays.Element == nil || arrays.Element.Primitive == 0 {
		return nil
	}
	c.checkpoint(c.args...)
	from, to := c.nonNull(c.args[0]), c.nonNull(c.args[2])
	fromIndex, toIndex := c.args[1], c.args[3]
	count := c.args[4]
	c.guard(c.test(ssa.Guard, count, ssa.BelowEq, c.int(abi.LongestCopy)), abi.Expected)
	c.guardRange(from, fromIndex, count)
	c.guardRange(to, toIndex, count)
	return c.withAux(ssa.Copy, ssa.Void, int64(arrays.Record.ElementShift), from, fromIndex, to, toIndex, count)
}

// guardRange is for a count that is not negative.
func (b *builder) guardRange(array, index, count *ssa.Value) {
	b.guard(b.test(ssa.Guard, index, ssa.Ge, b.int(0)), abi.Expected)
	b.guard(b.test(ssa.Guard, b.op(ssa.Add, ssa.Int, index, count), ssa.BelowEq, b.length(array)), abi.Expected)
}

// bytesEqual builds the equals of two strings' arrays. Those of different lengths or of one word need no call, since
// the padding after an array is zero.
func (c *intrinsicCall) bytesEqual() *ssa.Value {
	const word = 8
	x, y := c.nonNull(c.args[0]), c.nonNull(c.args[1])
	length, otherLength := c.length(x), c.length(y)
	if otherLength.Op == ssa.Const {
		length, otherLength = otherLength, length
	}
	if c.block == nil {
		return nil
	}
	firstWord := func(array *ssa.Value) *ssa.Value {
		if constant := constantOf(array); constant != 0 && constant.Length() > 0 && c.mayFold(array, nil) {
			return c.fold(array, constantPlace{offset: heap.ArrayBase, kind: 'J', isFinal: true})
		}
		how := ssa.Access{Kind: 'J', Scale: 1, Space: ssa.Raw, ArrayKind: 'B'}
		return c.add(c.access(how, array, c.Const(ssa.Long, 0), heap.ArrayBase))
	}
	compareWords := func() *ssa.Value { return c.add(c.test(ssa.SetIf, firstWord(x), ssa.Eq, firstWord(y))) }
	compare := func() *ssa.Value {
		isOneWord := c.test(ssa.If, c.op(ssa.Add, ssa.Int, length, c.int(-1)), ssa.Below, c.int(word))
		return c.either(isOneWord, 0.5, compareWords, c.callAnyway)
	}
	return c.either(c.test(ssa.If, length, ssa.Eq, otherLength), 0.5, compare, func() *ssa.Value { return c.int(0) })
}

// multiArray builds a multianewarray. It has no effect until it ends, so the interpreter can start it over anywhere.
func (b *builder) multiArray(c *class.Class, lengths []*ssa.Value) *ssa.Value {
	for _, length := range lengths {
		b.guard(b.test(ssa.Guard, length, ssa.Ge, b.int(0)), abi.Expected)
	}
	const mostUnrolled = 8
	return b.nestedArrays(c, lengths, mostUnrolled)
}

// nestedArrays fills the array without a loop if that takes no more than so many rows.
func (b *builder) nestedArrays(c *class.Class, lengths []*ssa.Value, unrolled int64) *ssa.Value {
	array := b.allocate(ssa.NewArray, c, lengths[0])
	if len(lengths) == 1 || b.block == nil {
		return array
	}
	fill := func(index *ssa.Value, unrolled int64) {
		how := ssa.Access{Kind: 'L', Scale: heap.RefSize, Space: ssa.Element}
		b.add(b.access(how, array, index, heap.ArrayBase, b.nestedArrays(c.Element, lengths[1:], unrolled)))
	}
	if rows := lengths[0]; rows.Op == ssa.Const && rows.Aux <= unrolled {
		for i := range rows.Aux {
			fill(b.int(i), unrolled/rows.Aux)
		}
		return array
	}
	header := b.NewHeader(loopRounds * b.block.Frequency)
	index := header.AddPhi(b.New(ssa.Phi, ssa.Int, b.int(0)))
	b.goTo(header, b.before())
	b.block = header
	b.addWithState(b.New(ssa.Poll, ssa.Void))
	round, after := b.fork(b.test(ssa.If, index, ssa.Lt, lengths[0]), 1-1.0/loopRounds)
	b.block = round
	fill(index, 0)
	index.Args = append(index.Args, b.op(ssa.Add, ssa.Int, index, b.int(1)))
	b.goTo(header, b.before())
	b.block = after
	return array
}
