package opt

import (
	"testing"

	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

// hoistAfter is the pass for loops whose hoisted guards have failed so often.
func hoistAfter(failures int) func(*function) {
	return func(f *function) {
		f.options.Caution = func(*ssa.State) int { return failures }
		hoistInvariants(f)
	}
}

func TestRangeChecksLeaveCountedLoops(t *testing.T) {
	for _, row := range []struct {
		name string
		// The index is op on two of i and the invariant n.
		op                ssa.Op
		operands          string
		failures, staying int
	}{
		{"counter", ssa.Pi, "i", 0, 0},
		{"with an offset", ssa.Add, "ni", 0, 0},
		{"less an offset", ssa.Sub, "in", 0, 0},
		{"from an offset", ssa.Sub, "ni", 0, 0},
		{"squared", ssa.Mul, "ii", 0, 1},
		{"after a failure", ssa.Pi, "i", 1, 0},
		{"after two", ssa.Pi, "i", 2, 1},
	} {
		t.Run(row.name, func(t *testing.T) {
			g := ssatest.New()
			array := g.Param(ssa.Ref)
			limit, n := g.Param(ssa.Int), g.Param(ssa.Int)
			sum := g.Sum(limit, func(i *ssa.Value) *ssa.Value {
				index := g.Op(row.op, ssa.Int)
				for _, name := range row.operands {
					index.Args = append(index.Args, map[rune]*ssa.Value{'i': i, 'n': n}[name])
				}
				return g.CheckedElement(array, index)
			})
			run(t, g, sum, hoistAfter(row.failures))
			g.Expect(t, ssa.Length, 1, 0)
			staying, moved := 0, 0
			for _, guard := range g.All(ssa.Guard) {
				if guard.Block.Loop != nil {
					staying++
				} else if guard.Reason == abi.Hoisted && guard.State.Values[0].IsConst(0) {
					moved++
				}
			}
			if staying != row.staying || (moved == 0) != (staying > 0) {
				t.Errorf("%d guards in the loop, and %d that leave to its start", staying, moved)
			}
		})
	}
}

func TestALoadStaysInALoopThatMayChangeIt(t *testing.T) {
	g := ssatest.New()
	object, other := g.Param(ssa.Ref), g.Param(ssa.Ref)
	sum := g.Sum(g.Param(ssa.Int), func(i *ssa.Value) *ssa.Value {
		g.Put(other, 12, i)
		return g.Op(ssa.Add, ssa.Int, g.Get(ssa.Int, object, 12), g.Get(ssa.Int, object, 16))
	})
	run(t, g, sum, hoistInvariants)
	g.Expect(t, ssa.Load, 1, 1)
}

func TestADivisionStaysBehindItsGuard(t *testing.T) {
	g := ssatest.New()
	x, y := g.Param(ssa.Int), g.Param(ssa.Int)
	sum := g.Sum(x, func(*ssa.Value) *ssa.Value {
		divisor := g.Op(ssa.Pi, ssa.Int, y, g.Guard(y, ssa.Ne, g.Int(0)))
		return g.Op(ssa.Div, ssa.Int, x, divisor)
	})
	run(t, g, sum, hoistAfter(2))
	g.Expect(t, ssa.Div, 0, 1)
}
