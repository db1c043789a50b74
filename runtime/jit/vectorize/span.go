package vectorize

import (
	"math"

	"govm/runtime/jit/ssa"
)

// span is a range in which an integer lies. It tells how small the lanes for it may be.
type span struct{ low, high int64 }

func spanOfSize(size int) span { return span{-1 << (8*size - 1), 1<<(8*size-1) - 1} }

func spanOfKind(kind byte) span {
	switch kind {
	case 'Z':
		return span{0, 1}
	case 'B':
		return spanOfSize(1)
	case 'C':
		return span{0, math.MaxUint16}
	case 'S':
		return spanOfSize(2)
	case 'I':
		return spanOfSize(4)
	}
	return spanOfSize(8)
}

func (s span) union(other span) span { return span{min(s.low, other.low), max(s.high, other.high)} }

// signedSize returns the size of the smallest integer that holds all of the span.
func (s span) signedSize() int {
	size := 1
	for s.union(spanOfSize(size)) != spanOfSize(size) {
		size *= 2
	}
	return size
}

// unsignedSize is the same without a sign. It is more than any size if the span has negative numbers.
func (s span) unsignedSize() int {
	if s.low < 0 {
		return math.MaxInt
	}
	return span{0, s.high / 2}.signedSize()
}

func spanOf(v *ssa.Value) span {
	const maxDepth = 6
	return spanWithin(v, maxDepth)
}

func spanWithin(v *ssa.Value, depth int) span {
	whole := spanOfSize(ssa.SizeOf(v.Type))
	switch {
	case v.Op == ssa.Const:
		return span{v.Aux, v.Aux}
	case v.Op == ssa.Load || v.Op == ssa.Narrow:
		return spanOfKind(v.Access.Kind)
	case v.Op == ssa.SetIf:
		return span{0, 1}
	case depth == 0 || v.Type != ssa.Int || !v.Op.Has(ssa.Arithmetic) || v.Args[0].Type != ssa.Int:
		return whole
	}
	x, y := spanWithin(v.Args[0], depth-1), spanWithin(v.Args[len(v.Args)-1], depth-1)
	if s := combineSpans(v.Op, x, y); s.union(whole) == whole {
		return s
	}
	return whole
}

// combineSpans is for an operation on ints, as if it did not wrap.
func combineSpans(op ssa.Op, x, y span) span {
	switch count := y.low & 31; {
	case op == ssa.Add:
		return span{x.low + y.low, x.high + y.high}
	case op == ssa.Sub:
		return span{x.low - y.high, x.high - y.low}
	case op == ssa.Neg:
		return span{-x.high, -x.low}
	case op == ssa.Mul && x.low >= 0 && y.low >= 0:
		return span{0, x.high * y.high}
	case op == ssa.Min || op == ssa.Max:
		return x.union(y)
	case op == ssa.And && y.low >= 0:
		return span{0, y.high}
	case y.low == y.high && (op == ssa.Shr || op == ssa.Ushr && x.low >= 0):
		return span{x.low >> count, x.high >> count}
	}
	return spanOfSize(4)
}
