package ssa

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
)

// graph builds a function by hand, at the end of its current block.
type graph struct {
	*Func
	at *Block
}

func newGraph() *graph {
	f := NewFunc()
	f.EscapeAnalysis = true
	return &graph{f, f.NewBlock(1)}
}

func (g *graph) int(n int64) *Value                      { return g.Const(Int, n) }
func (g *graph) op(op Op, t Type, args ...*Value) *Value { return g.at.Add(g.New(op, t, args...)) }
func (g *graph) param(t Type) *Value                     { return g.op(Param, t) }

// keeping gives v a state with the values.
func (g *graph) keeping(v *Value, values ...*Value) *Value {
	v.State = g.Track(&State{Values: values})
	return v
}

func (g *graph) guard(x *Value, c Cond, y *Value, kept ...*Value) *Value {
	guard := g.keeping(g.op(Guard, Void, x, y), kept...)
	guard.Cond = c
	return guard
}

func (g *graph) field(op Op, t Type, object *Value, offset int64, value ...*Value) *Value {
	v := g.op(op, t, append([]*Value{object, g.int(0)}, value...)...)
	v.Aux, v.Access = offset, Access{Kind: 'I', Scale: 1}
	return v
}

func (g *graph) element(array, index *Value) *Value {
	v := g.op(Load, Int, array, g.op(Pi, Int, index, g.guard(index, Below, g.op(Length, Int, array))))
	v.Access = Access{Kind: 'I', Scale: 4, Space: Element}
	return v
}

func (g *graph) allocate() *Value {
	v := g.keeping(g.op(New, Ref))
	v.Subject = &class.Class{Record: &meta.Class{}}
	v.Subject.Record.Kind = heap.Instance
	return v
}

func (g *graph) jump(to *Block) {
	g.op(Goto, Void)
	g.at.Link(to)
	g.at = to
}

func (g *graph) fork(x *Value, c Cond, y *Value) (yes, no *Block) {
	g.op(If, Void, x, y).Cond = c
	yes, no = g.NewBlock(g.at.Frequency/2), g.NewBlock(g.at.Frequency/2)
	g.at.Link(yes)
	g.at.Link(no)
	return yes, no
}

// choose returns x < y ? ifSo : ifNot.
func (g *graph) choose(x, y, ifSo, ifNot *Value) *Value {
	yes, no := g.fork(x, Lt, y)
	join := g.NewBlock(1)
	for _, g.at = range []*Block{yes, no} {
		g.jump(join)
	}
	return join.AddPhi(g.New(Phi, ifSo.Type, ifSo, ifNot))
}

// sum returns the sum of term(i) for i from 0 to below limit.
func (g *graph) sum(limit *Value, term func(i *Value) *Value) *Value {
	header := g.NewBlock(10)
	g.jump(header)
	i, sum := header.AddPhi(g.New(Phi, Int, g.int(0))), header.AddPhi(g.New(Phi, Int, g.int(0)))
	g.keeping(g.op(Poll, Void), i, sum)
	body, exit := g.fork(i, Lt, limit)
	g.at = body
	sum.Args = append(sum.Args, g.op(Add, Int, sum, term(i)))
	i.Args = append(i.Args, g.op(Add, Int, i, g.int(1)))
	g.jump(header)
	g.at = exit
	return sum
}

// finish returns the value and runs the passes that are named, checking the graph after each.
func (g *graph) finish(t *testing.T, result *Value, names ...string) *Value {
	t.Helper()
	exit := g.op(Return, Void, result)
	clean(g.Func)
	for _, name := range names {
		passes()[slices.IndexFunc(passes(), func(p pass) bool { return p.name == name })].run(g.Func)
		if err := g.validate(); err != nil {
			t.Fatalf("after %s: %v", name, err)
		}
	}
	return exit.Args[0].Base()
}

// expect checks how many values of an operation there are outside loops and in them.
func (g *graph) expect(t *testing.T, op Op, outside, inside int) {
	t.Helper()
	var counts [2]int
	g.eachValue(func(v *Value) {
		if v.Op == op {
			counts[pick(v.Block.Loop == nil, 0, 1)]++
		}
	})
	if counts != [2]int{outside, inside} {
		t.Errorf("%s outside and inside loops: %v, want [%d %d]", op, counts, outside, inside)
	}
}

func TestEqualValuesAndGuardsAreMadeOnce(t *testing.T) {
	g := newGraph()
	array, index := g.param(Ref), g.param(Int)
	g.finish(t, g.op(Mul, Int, g.element(array, index), g.element(array, index)), "number")
	for _, op := range []Op{Length, Guard, Load} {
		g.expect(t, op, 1, 0)
	}
}

func TestAStoreIsForwardedUntilItMayBeOverwritten(t *testing.T) {
	for name, row := range map[string]struct {
		between func(g *graph, other *Value)
		loads   int
	}{
		"another field":    {func(g *graph, other *Value) { g.field(Store, Void, other, 16, g.int(2)) }, 0},
		"a possible alias": {func(g *graph, other *Value) { g.field(Store, Void, other, 12, g.int(2)) }, 1},
		"a call":           {func(g *graph, _ *Value) { g.keeping(g.op(Call, Void, g.int(1))) }, 1},
		"a lock":           {func(g *graph, other *Value) { g.keeping(g.op(Lock, Void, other)) }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGraph()
			object, other := g.param(Ref), g.param(Ref)
			g.field(Store, Void, object, 12, g.int(1))
			row.between(g, other)
			g.finish(t, g.field(Load, Int, object, 12), "number")
			g.expect(t, Load, row.loads, 0)
		})
	}
}

func TestRangeChecksLeaveCountedLoops(t *testing.T) {
	for name, row := range map[string]struct {
		index            func(g *graph, i, offset *Value) *Value
		caution, staying int
	}{
		"counter":        {func(_ *graph, i, _ *Value) *Value { return i }, 0, 0},
		"with an offset": {func(g *graph, i, offset *Value) *Value { return g.op(Add, Int, offset, i) }, 0, 0},
		"less an offset": {func(g *graph, i, offset *Value) *Value { return g.op(Sub, Int, i, offset) }, 0, 0},
		"from an offset": {func(g *graph, i, offset *Value) *Value { return g.op(Sub, Int, offset, i) }, 0, 1},
		"squared":        {func(g *graph, i, _ *Value) *Value { return g.op(Mul, Int, i, i) }, 0, 1},
		"after failures": {func(_ *graph, i, _ *Value) *Value { return i }, 2, 1},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGraph()
			g.Caution = func(*State) int { return row.caution }
			array, limit, offset := g.param(Ref), g.param(Int), g.param(Int)
			g.finish(t, g.sum(limit, func(i *Value) *Value { return g.element(array, row.index(g, i, offset)) }), "hoist")
			g.expect(t, Length, 1, 0)
			staying, moved := 0, 0
			g.eachValue(func(v *Value) {
				if v.Op == Guard && v.Block.Loop != nil {
					staying++
				} else if v.Op == Guard && v.Reason == abi.Hoisted && v.State.Values[0].IsConst(0) {
					moved++
				}
			})
			if staying != row.staying || (moved == 0) != (staying > 0) {
				t.Errorf("%d guards in the loop, and %d that leave to its start", staying, moved)
			}
		})
	}
}

func TestALoadStaysInALoopThatMayChangeIt(t *testing.T) {
	g := newGraph()
	object, other, limit := g.param(Ref), g.param(Ref), g.param(Int)
	g.finish(t, g.sum(limit, func(i *Value) *Value {
		g.field(Store, Void, other, 12, i)
		return g.op(Add, Int, g.field(Load, Int, object, 12), g.field(Load, Int, object, 16))
	}), "hoist")
	g.expect(t, Load, 1, 1)
}

func TestADivisionStaysBehindItsGuard(t *testing.T) {
	g := newGraph()
	g.Caution = func(*State) int { return 2 }
	x, y := g.param(Int), g.param(Int)
	g.finish(t, g.sum(x, func(*Value) *Value { return g.op(Div, Int, x, g.op(Pi, Int, y, g.guard(y, Ne, g.int(0)))) }), "hoist")
	g.expect(t, Div, 0, 1)
}

func TestARemovedObjectIsDescribedAtItsGuards(t *testing.T) {
	g := newGraph()
	x, object := g.param(Int), g.allocate()
	g.field(Store, Void, object, 12, x)
	guard := g.guard(x, Ne, g.int(0), object)
	g.field(Store, Void, object, 12, g.int(7))
	if result := g.finish(t, g.field(Load, Int, object, 12), "escape", "lower"); !result.IsConst(7) {
		t.Errorf("the result is %s", result)
	}
	if g.expect(t, New, 0, 0); len(guard.Objects) != 1 || len(guard.Objects[0].Fields) != 1 || guard.Objects[0].Fields[0].Args[2] != x {
		t.Errorf("the guard has the objects %v", guard.Objects)
	}
}

func TestAnObjectThatIsPassedOnStays(t *testing.T) {
	g := newGraph()
	object := g.allocate()
	g.keeping(g.op(Call, Void, g.int(1), object))
	g.finish(t, g.field(Load, Int, object, 12), "escape", "lower")
	g.expect(t, New, 1, 0)
}

func TestADiamondBecomesASelect(t *testing.T) {
	g := newGraph()
	x, y := g.param(Int), g.param(Int)
	if result := g.finish(t, g.choose(x, y, y, g.int(3)), "select"); result.Op != Select || result.Cond != Lt || result.Args[2] != y || len(g.Blocks) != 1 {
		t.Errorf("the result is %s, in %d blocks", result.Describe(), len(g.Blocks))
	}
}

func TestABooleanThatIsOnlyTestedIsNeverMade(t *testing.T) {
	g := newGraph()
	x, y := g.param(Int), g.param(Int)
	g.finish(t, g.choose(g.choose(x, y, g.int(0), g.int(1)), g.int(1), x, y), "thread")
	g.expect(t, If, 1, 0)
	g.expect(t, Phi, 1, 0)
}

func TestAGuardSeesThroughABoolean(t *testing.T) {
	g := newGraph()
	x, y := g.param(Int), g.param(Int)
	isAtLeast := g.choose(x, y, g.int(0), g.int(1))
	guard := g.guard(isAtLeast, Ne, g.int(0), isAtLeast)
	g.finish(t, x, "truths", "number")
	if g.expect(t, SetIf, 0, 0); guard.Cond != Ge || guard.Args[0] != x || !guard.State.Values[0].IsConst(0) {
		t.Errorf("the guard is %s, and keeps %s", guard.Describe(), guard.State.Values[0])
	}
}

// A test of a three-way comparison must mean the same once it is fused with it.
func TestFusedComparisonsKeepTheirMeaning(t *testing.T) {
	for _, ifNaN := range []int64{-1, 1} {
		for c := Eq; c <= Gt; c++ {
			for k := int64(-1); k <= 1; k++ {
				g := newGraph()
				x, y := g.param(Double), g.param(Double)
				compare := g.op(Compare, Int, x, y)
				test := g.op(If, Void, compare, g.int(k))
				compare.Aux, test.Cond = ifNaN, c
				if g.Simplify(test); test.Args[0] == compare {
					continue
				}
				for left, outcome := range map[float64]int64{-5: -1, 0: 0, 5: 1, math.NaN(): ifNaN} {
					a, b := pick(test.Args[0] == x, left, 0), pick(test.Args[0] == x, 0, left)
					got := pick(test.Cond&^1 == FloatLt, a < b, a <= b) != (test.Cond&1 != 0)
					if want, _ := holds(c, outcome, k); got != want {
						t.Errorf("compare(%v, 0) %s %d, with %d for NaN, became %s", left, c, k, ifNaN, test.Describe())
					}
				}
			}
		}
	}
}

func TestADecidedConditionHoldsOfEveryValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, draw := newGraph(), func(label string) int64 { return int64(rapid.Int32().Draw(t, label)) }
		op, x, k, limit := rapid.SampledFrom([]Op{And, Ushr, Shr, Add}).Draw(t, "op"), draw("x"), draw("k"), draw("limit")
		test := g.guard(g.op(op, Int, g.param(Int), g.int(k)), Cond(rapid.IntRange(0, int(Above)).Draw(t, "condition")), g.int(limit))
		value := g.Simplify(g.op(op, Int, g.int(x), g.int(k)))
		want, _ := holds(test.Cond, value.Aux, limit)
		if got, known := Decide(test); known && got != want {
			t.Fatalf("%s is decided as %v, but its operand may be %s", test.Describe(), got, value)
		}
	})
}

// The allocator's plan is played with three registers, and every step must find its arguments where it was told.
func TestAllocatedValuesAreWhereThePlanSays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := newGraph()
		values := []*Value{g.param(Int)}
		some := func() *Value { return values[rapid.IntRange(0, len(values)-1).Draw(t, "argument")] }
		for range rapid.IntRange(1, 40).Draw(t, "length") {
			v := g.op(rapid.SampledFrom([]Op{Sub, Sub, Sub, Call}).Draw(t, "op"), Int, some(), some())
			if v.Op == Call {
				g.keeping(v, some())
			}
			values = append(values, v)
		}
		g.op(Return, Void, values[len(values)-1])
		lower(g.Func)
		plan := g.Allocate(&Machine{Usable: 0b111, Params: []Reg{0}, WantsRegister: func(v *Value, _ int) bool { return v.Op == Sub }})
		var registers Assignment
		homes := make(map[int]*Value)
		check := func(p Placed) {
			if held := pick(p.Reg == Home, homes[int(plan.Homes[p.ID])], registers[max(p.Reg, 0)]); held != p.Value {
				t.Fatalf("%v is in place %d, not %s", held, p.Reg, p.Value)
			}
		}
		for _, step := range plan.Plans[g.Blocks[0].ID].Steps {
			for _, reload := range step.Reloads {
				check(Placed{reload.Value, Home})
				registers[reload.Reg] = reload.Value
			}
			for _, in := range step.In {
				check(in)
			}
			if step.Op == Call {
				registers = Assignment{}
				check(Placed{step.State.Values[0], Home})
			}
			if step.Reg != Home {
				registers[step.Reg] = step.Value
			}
			if home := plan.Homes[step.ID]; home != 0 {
				homes[int(home)] = step.Value
			}
		}
	})
}
