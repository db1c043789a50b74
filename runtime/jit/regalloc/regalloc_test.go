package regalloc

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

// small has four general registers, which lie above its two floating-point ones.
func small() *Machine { return &Machine{General: 0b1111_00, Floating: 0b11, Params: []Reg{2, 3}} }

func arithmeticWantsRegisters(v *ssa.Value, _ int) bool { return v.Op.Has(ssa.Arithmetic) }

// player follows a plan. Each time that a value is computed it gets a new number, which moves around in its stead.
type player struct {
	*Allocation
	t       *rapid.T
	last    int
	numbers map[*ssa.Value]int
	regs    [Registers]int
	slots   map[int]int
}

// read returns what is in a value's place, which must be its latest number.
func (p *player) read(v Placed) int {
	slot, _ := p.Slot(v.Value)
	held := p.slots[slot]
	switch {
	case v.Reg != None:
		held = p.regs[v.Reg]
	case v.Op.IsConstant():
		held = p.numbers[v.Value]
	}
	if held != p.numbers[v.Value] {
		p.t.Fatalf("place %d does not have %s", v.Reg, v.Value)
	}
	return held
}

func (p *player) write(to Placed, number int) {
	if to.Reg != None {
		p.regs[to.Reg] = number
	} else if slot, ok := p.Slot(to.Value); ok {
		p.slots[slot] = number
	}
}

func (p *player) playStep(step Step) {
	for _, reload := range step.Reloads {
		p.write(reload, p.read(Placed{reload.Value, None}))
	}
	for _, in := range step.In {
		p.read(in)
	}
	if step.Op == ssa.Call {
		p.regs = [Registers]int{}
	}
	step.EachKept(func(kept *ssa.Value) { p.read(step.Before.Place(kept)) })
	p.last++
	p.numbers[step.Value] = p.last
	p.write(step.Placed, p.last)
	p.write(Placed{step.Value, None}, p.last)
}

// playEdge makes the moves, and gives the phis their numbers, each all at once.
func (p *player) playEdge(from, to *ssa.Block) {
	moves := p.Plans[from.ID].Exit
	var moved, arguments []int
	for _, move := range moves {
		moved = append(moved, p.read(move.From))
	}
	for i, move := range moves {
		p.write(move.To, moved[i])
	}
	for _, phi := range to.Phis {
		arguments = append(arguments, p.numbers[argFrom(phi, from)])
	}
	for i, phi := range to.Phis {
		p.numbers[phi] = arguments[i]
		p.write(Placed{phi, None}, p.read(p.Plans[to.ID].Start.Place(phi)))
	}
}

// randomBody adds arithmetic, calls, branches and loops on the values, and returns one of them.
func randomBody(t *rapid.T, g *ssatest.Graph, values []*ssa.Value, depth int) *ssa.Value {
	some := func() *ssa.Value { return values[rapid.IntRange(0, len(values)-1).Draw(t, "argument")] }
	for range rapid.IntRange(1, 8).Draw(t, "length") {
		var v *ssa.Value
		switch kind := rapid.IntRange(0, 7).Draw(t, "kind"); {
		case kind == 0:
			v = g.Keeping(g.Call(ssa.Int, some()), some())
		case kind == 1:
			v = g.Choose(some(), some(), some(), some())
		case kind == 2 && depth < 2:
			v = g.Sum(some(), func(i *ssa.Value) *ssa.Value {
				return randomBody(t, g, append(slices.Clip(values), i), depth+1)
			})
		default:
			v = g.Op(ssa.Sub, ssa.Int, some(), some())
		}
		values = append(values, v)
	}
	return g.Op(ssa.Sub, ssa.Int, some(), values[len(values)-1])
}

func TestValuesAreWhereThePlanSaysOnEveryPath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := ssatest.New()
		g.Return(randomBody(t, g, []*ssa.Value{g.Param(ssa.Int), g.Param(ssa.Int), g.Param(ssa.Int)}, 0))
		p := player{t: t, numbers: make(map[*ssa.Value]int), slots: make(map[int]int)}
		p.Allocation = Allocate(g.Func, small(), arithmeticWantsRegisters)
		p.numbers[g.Int(0)], p.numbers[g.Int(1)] = -1, -2
		b := g.Blocks[0]
		for range 100 {
			for _, step := range p.Plans[b.ID].Steps {
				p.playStep(step)
			}
			if len(b.Succs) == 0 {
				return
			}
			next := b.Succs[rapid.IntRange(0, len(b.Succs)-1).Draw(t, "successor")]
			p.playEdge(b, next)
			b = next
		}
	})
}

func TestEachTypeGetsTheMachinesRegistersForIt(t *testing.T) {
	g := ssatest.New()
	x := g.Param(ssa.Int)
	double := g.Op(ssa.Convert, ssa.Double, x)
	g.Return(g.Op(ssa.Convert, ssa.Long, double))
	m := small()
	steps := Allocate(g.Func, m, arithmeticWantsRegisters).Plans[0].Steps
	if steps[0].Reg != m.Params[0] || !m.Floating.Has(steps[1].Reg) || !m.General.Has(steps[2].Reg) {
		t.Errorf("the registers are %d, %d and %d", steps[0].Reg, steps[1].Reg, steps[2].Reg)
	}
}

func TestOnlyWhatOutlivesACallIsSpilled(t *testing.T) {
	g := ssatest.New()
	object, argument := g.Param(ssa.Ref), g.Param(ssa.Ref)
	call := g.Call(ssa.Void, argument)
	g.Return(object)
	a := Allocate(g.Func, small(), arithmeticWantsRegisters)
	if _, spilled := a.Slot(object); !spilled || a.Slots != 1 {
		t.Errorf("%d slots, and the object has one: %v", a.Slots, spilled)
	}
	if step := a.Plans[0].Steps[2]; step.Value != call || !slices.Equal(step.LiveRefs, []*ssa.Value{object}) {
		t.Errorf("at %s the live references are %v", step.Describe(), step.LiveRefs)
	}
}

func TestALoopsInvariantIsReloadedBeforeIt(t *testing.T) {
	g := ssatest.New()
	factor := g.Param(ssa.Int)
	g.Call(ssa.Void)
	g.Return(g.Sum(g.Int(100), func(i *ssa.Value) *ssa.Value { return g.Op(ssa.Mul, ssa.Int, i, factor) }))
	a := Allocate(g.Func, &Machine{General: 0xFF, Params: []Reg{0}}, arithmeticWantsRegisters)
	if a.Plans[g.Loops[0].Header.ID].Start.Find(factor) == None {
		t.Error("the factor has no register at the loop's start")
	}
}
