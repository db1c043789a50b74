package ssa_test

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

func TestAConstantOperandSimplifies(t *testing.T) {
	for _, row := range []struct {
		op   Op
		k    int64
		want string
	}{
		{Add, 0, "Param []"}, {Xor, 0, "Param []"}, {Div, 1, "Param []"}, {And, -1, "Param []"},
		{Mul, 0, "Const []"}, {And, 0, "Const []"},
		{Mul, 8, "Shl [v0 3I]"}, {Sub, 5, "Add [v0 -5I]"}, {Rem, 1, "Rem [v0 1I]"},
	} {
		g := ssatest.New()
		x := g.Param(Int)
		if got := g.Simplify(g.Op(row.op, Int, x, g.Int(row.k))).Describe(); !strings.HasSuffix(got, row.want) {
			t.Errorf("%s with %d became %s, want %s", row.op, row.k, got, row.want)
		}
	}
}

// holdsOfDoubles evaluates a floating condition.
func holdsOfDoubles(c Cond, x, y float64) bool {
	switch c.Positive() {
	case FloatLt:
		return (x < y) != c.IsNegated()
	case FloatEq:
		return (x == y) != c.IsNegated()
	}
	return (x <= y) != c.IsNegated()
}

func TestATestThatIsFusedWithAComparisonKeepsItsMeaning(t *testing.T) {
	check := func(c Cond, k, ifNaN int64) {
		g := ssatest.New()
		x, y := g.Param(Double), g.Param(Double)
		compare := g.Op(Compare, Int, x, y)
		test := g.Op(If, Void, compare, g.Int(k))
		compare.Aux, test.Cond = ifNaN, c
		g.Simplify(test)
		if test.Args[0] == compare {
			return
		}
		for left, outcome := range map[float64]int64{-5: -1, 0: 0, 5: 1, math.NaN(): ifNaN} {
			values := map[*Value]float64{x: left, y: 0}
			if holdsOfDoubles(test.Cond, values[test.Args[0]], values[test.Args[1]]) != c.Holds(outcome, k) {
				t.Errorf("compare(%v, 0) %s %d, with %d for NaN, became %s", left, c, k, ifNaN, test.Describe())
			}
		}
	}
	for _, c := range []Cond{Eq, Ne, Lt, Ge, Le, Gt} {
		for k := int64(-1); k <= 1; k++ {
			check(c, k, -1)
			check(c, k, 1)
		}
	}
}

func TestADecidedConditionHoldsOfEveryValue(t *testing.T) {
	conds := []Cond{Eq, Ne, Lt, Ge, Le, Gt, Below, NotBelow, BelowEq, Above}
	rapid.Check(t, func(t *rapid.T) {
		g := ssatest.New()
		draw := func(label string) *Value { return g.Int(int64(rapid.Int32().Draw(t, label))) }
		op := rapid.SampledFrom([]Op{And, Ushr, Shr, Add}).Draw(t, "op")
		k, limit := draw("k"), draw("limit")
		test := g.Guard(g.Op(op, Int, g.Param(Int), k), rapid.SampledFrom(conds).Draw(t, "condition"), limit)
		value := g.Simplify(g.Op(op, Int, draw("x"), k))
		if got, known := Decide(test); known && got != test.Cond.Holds(value.Aux, limit.Aux) {
			t.Fatalf("%s is decided as %v, but its operand may be %s", test.Describe(), got, value)
		}
	})
}

func TestCleanDropsWhatIsDeadOrTrivial(t *testing.T) {
	g := ssatest.New()
	object, x := g.Param(Ref), g.Param(Int)
	g.Op(Mul, Int, x, x)
	g.Get(Int, object, 12)
	g.Get(Int, object, 16).Access.Space = Volatile
	if exit := g.Return(g.Choose(x, g.Int(1), x, x)); exit.Args[0] != x {
		t.Errorf("the result is %s", exit.Args[0].Describe())
	}
	g.Expect(t, Mul, 0, 0)
	g.Expect(t, Load, 1, 0)
}

func TestNestedLoopsAreFoundInnerFirst(t *testing.T) {
	g := ssatest.New()
	limit := g.Param(Int)
	var innerSum *Value
	outerSum := g.Sum(limit, func(i *Value) *Value {
		innerSum = g.Sum(i, func(j *Value) *Value { return j })
		return innerSum
	})
	exit := g.Return(outerSum)
	if len(g.Loops) != 2 {
		t.Fatalf("%d loops", len(g.Loops))
	}
	inner, outer := g.Loops[0], g.Loops[1]
	if inner.Header != innerSum.Block || inner.Outer != outer || !outer.Contains(inner.Header) {
		t.Errorf("the loops start at %s and %s", inner.Header, outer.Header)
	}
	if outer.Contains(exit.Block) || !outer.Header.Dominates(exit.Block) || inner.Header.Dominates(exit.Block) {
		t.Error("the exit must be behind the outer loop alone")
	}
}

func TestCheckNamesTheFault(t *testing.T) {
	for want, build := range map[string]func(g *ssatest.Graph, x *Value) *Value{
		"does not dominate it": func(g *ssatest.Graph, x *Value) *Value {
			yes, no := g.Fork(x, Lt, g.Int(0))
			inOneArm := yes.Add(g.New(Neg, Int, x))
			g.Join(yes, no)
			return inOneArm
		},
		"it has no state":  func(g *ssatest.Graph, x *Value) *Value { return g.Op(Call, Int, x) },
		"has another type": func(g *ssatest.Graph, x *Value) *Value { return g.Choose(x, g.Int(0), x, g.Null()) },
	} {
		g := ssatest.New()
		g.Return(build(g, g.Param(Int)))
		if err := g.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
