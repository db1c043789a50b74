package vectorize

import (
	"math"
	"slices"

	"govm/runtime/jit/ssa"
)

// A value is linear if it changes by the same constant, its step, from each round to the next. It may wrap.

const maxStep = 1 << 20

func isSmall(k int64) bool { return -maxStep <= k && k <= maxStep }

func isInteger(t ssa.Type) bool { return t == ssa.Int || t == ssa.Long }

// splitConstant reads an integer as a value plus a small constant.
func splitConstant(v *ssa.Value) (variable *ssa.Value, constant int64) {
	if v.Op == ssa.Add && isInteger(v.Type) && v.Args[1].Op == ssa.Const && isSmall(v.Args[1].Aux) {
		return v.Args[0], v.Args[1].Aux
	}
	return v, 0
}

func (l *loop) findSteps() {
	l.steps = make(map[*ssa.Value]int64)
	for _, phi := range l.Header.Phis {
		if variable, step := splitConstant(phi.Args[1]); variable == phi && step != 0 {
			l.steps[phi] = step
		}
	}
}

// stepOf returns the step of an integer that is linear. Where that rests on an int not wrapping, it adds a limit.
func (l *loop) stepOf(v *ssa.Value) (step int64, isLinear bool) {
	const maxDepth = 8
	return l.stepWithin(v, maxDepth)
}

func (l *loop) stepWithin(v *ssa.Value, depth int) (step int64, isLinear bool) {
	switch {
	case l.isInvariant(v):
		return 0, true
	case v.Op == ssa.Phi:
		step, isLinear = l.steps[v]
		return step, isLinear
	case depth == 0 || !isInteger(v.Type) || !v.Op.Has(ssa.Cheap) && v.Op != ssa.Convert && v.Op != ssa.Length:
		return 0, false
	}
	var steps [2]int64
	for i, arg := range v.Args {
		steps[i], isLinear = l.stepWithin(arg, depth-1)
		if !isLinear {
			return 0, false
		}
	}
	step, isLinear = combineSteps(v, steps[0], steps[1])
	if v.Op == ssa.Convert && v.Type == ssa.Long && step != 0 {
		l.forbidWrapping(v.Args[0], step)
	}
	return step, isLinear && isSmall(step)
}

// combineSteps returns the step of an operation, given those of its arguments.
func combineSteps(v *ssa.Value, x, y int64) (step int64, isLinear bool) {
	last := v.Args[len(v.Args)-1]
	switch k, isConst := last.Aux, last.Op == ssa.Const && isSmall(last.Aux); {
	case v.Op == ssa.Add:
		return x + y, true
	case v.Op == ssa.Sub:
		return x - y, true
	case v.Op == ssa.Neg:
		return -x, true
	case v.Op == ssa.Convert:
		return x, true
	case v.Op == ssa.Mul && isConst:
		return x * k, true
	case v.Op == ssa.Shl && isConst && 0 <= k && k < 16:
		return x << k, true
	case v.Op == ssa.And && isConst && k >= 0 && k&(k+1) == 0: // as in a test of alignment
		return 0, x&k == 0
	}
	return 0, x == 0 && y == 0
}

func (l *loop) forbidWrapping(v *ssa.Value, step int64) {
	limit := test{x: v, cond: ssa.Lt, y: l.Const(ssa.Int, math.MaxInt32)}
	if step < 0 {
		limit.cond, limit.y = ssa.Gt, l.Const(ssa.Int, math.MinInt32)
	}
	l.addLimit(limit)
}

func (l *loop) addLimit(limit test) {
	limit.block = nil
	if !slices.Contains(l.limits, limit) {
		l.limits = append(l.limits, limit)
	}
}

// noteLimit takes a condition if it compares a linear integer with one that does not change.
func (l *loop) noteLimit(stay test) bool {
	if !isInteger(stay.x.Type) {
		return false
	}
	xStep, xIsLinear := l.stepOf(stay.x)
	yStep, yIsLinear := l.stepOf(stay.y)
	if xStep == 0 {
		stay = test{x: stay.y, y: stay.x, cond: stay.cond.Mirrored()}
	}
	step := max(xStep+yStep, -xStep-yStep)
	isCounted := stay.cond != ssa.Eq && stay.cond != ssa.Above && stay.cond != ssa.NotBelow && step&(step-1) == 0
	if !xIsLinear || !yIsLinear || xStep != 0 && yStep != 0 || step != 0 && !isCounted {
		return false
	}
	l.addLimit(stay)
	return true
}
