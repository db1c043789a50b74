package ssa

import "math"

// bounds returns a range in which an integer lies.
func bounds(v *Value) (low, high int64) {
	switch v := v.Base(); {
	case v.Op == Const:
		return v.Aux, v.Aux
	case v.Op == SetIf || v.Op == Swap:
		return 0, 1
	case v.Op == Add && v.Type == Int && v.Args[1].Op == Const && v.Args[0].Op != Add:
		low, high = bounds(v.Args[0])
		low += v.Args[1].Aux
		high += v.Args[1].Aux
		if low < math.MinInt32 || high > math.MaxInt32 {
			return math.MinInt32, math.MaxInt32
		}
		return low, high
	case v.Op == Length:
		return 0, math.MaxInt32
	case v.Op == And && v.Args[1].Op == Const && v.Args[1].Aux >= 0:
		return 0, v.Args[1].Aux
	case v.Op == Ushr && v.Type == Int && v.Args[1].Op == Const && v.Args[1].Aux&31 != 0:
		return 0, math.MaxUint32 >> (v.Args[1].Aux & 31)
	case (v.Op == Load || v.Op == Narrow) && v.Access.Kind == 'C':
		return 0, math.MaxUint16
	case v.Op == Convert && v.Type == Long && v.Args[0].Type == Int:
		return bounds(v.Args[0])
	case v.Type == Int:
		return math.MinInt32, math.MaxInt32
	}
	return math.MinInt64, math.MaxInt64
}

// NonNegative reports whether an integer is sure not to be negative.
func NonNegative(v *Value) bool {
	low, _ := bounds(v)
	return low >= 0
}

// Fits reports whether an Int is sure to be of the narrower kind already.
func Fits(v *Value, kind byte) bool {
	switch v := v.Base(); v.Op {
	case Load, Narrow:
		return v.Access.Kind == kind
	case Phi:
		for _, arg := range v.Args {
			if arg.Base().Op == Phi || v.Block.IsHeader() || !Fits(arg, kind) {
				return false
			}
		}
		return len(v.Args) > 1
	default:
		low, high := bounds(v)
		return narrow(low, kind) == low && narrow(high, kind) == high
	}
}

func narrow(n int64, kind byte) int64 {
	switch kind {
	case 'Z':
		return n & 1
	case 'B':
		return int64(int8(n))
	case 'C':
		return int64(uint16(n))
	}
	return int64(int16(n))
}
