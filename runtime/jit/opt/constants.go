package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// propagateConstants is conditional constant propagation (Wegman and Zadeck). Value numbering must take a loop's phi
// for unknown; this takes it for the constant that it starts with, until a path that can be reached brings another.
func propagateConstants(f *function) {
	if len(f.Loops) == 0 {
		return
	}
	p := propagation{function: f, reached: make([]bool, f.BlockCount()), results: make([]*ssa.Value, f.Size())}
	p.reached[f.Blocks[0].ID] = true
	for p.changed = true; p.changed; {
		p.changed = false
		for _, b := range f.Blocks {
			if p.reached[b.ID] {
				p.visit(b)
			}
		}
	}
	found := false
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			if result := p.results[phi.ID]; result != nil && result != phi {
				phi.Args = slices.Repeat([]*ssa.Value{result}, len(phi.Args))
				found = true
			}
		}
	}
	if found {
		f.Clean()
		numberValues(f)
	}
}

type propagation struct {
	*function
	reached []bool
	// results has for each value nil until it is reached, then a constant, and the value itself if it varies.
	results []*ssa.Value
	changed bool
}

func (p *propagation) resultOf(v *ssa.Value) *ssa.Value {
	if v.Op.IsConstant() || v.Elided {
		return v
	}
	return p.results[v.ID]
}

// note takes one of the results that v can have.
func (p *propagation) note(v, result *ssa.Value) {
	if old := p.results[v.ID]; result.Op != ssa.Const || old != nil && old != result {
		result = v
	}
	if p.results[v.ID] != result {
		p.results[v.ID], p.changed = result, true
	}
}

func (p *propagation) visit(b *ssa.Block) {
	for _, phi := range b.Phis {
		for i, pred := range b.Preds {
			if result := p.resultOf(phi.Args[i]); p.reached[pred.ID] && result != nil {
				p.note(phi, result)
			}
		}
	}
	for _, v := range b.Body() {
		if v.Op.Has(ssa.Arithmetic) || v.Op == ssa.SetIf {
			p.note(v, p.evaluate(v))
		} else {
			p.note(v, v)
		}
	}
	succs := b.Succs
	if test := b.Control(); test.Op == ssa.If {
		if outcome, known := p.decide(test); known {
			succs = []*ssa.Block{b.Taken(outcome)}
		}
	}
	for _, s := range succs {
		p.changed = p.changed || !p.reached[s.ID]
		p.reached[s.ID] = true
	}
}

// onConstants returns a copy of v, which is no part of the graph, with its arguments' results if all are constants.
func (p *propagation) onConstants(v *ssa.Value) (probe *ssa.Value, ok bool) {
	if slices.ContainsFunc(v.Args, func(arg *ssa.Value) bool { return p.resultOf(arg).Op != ssa.Const }) {
		return nil, false
	}
	probe = new(*v)
	probe.Args = nil
	for _, arg := range v.Args {
		probe.Args = append(probe.Args, p.resultOf(arg))
	}
	return probe, true
}

func (p *propagation) evaluate(v *ssa.Value) *ssa.Value {
	if probe, ok := p.onConstants(v); ok {
		return p.Simplify(probe)
	}
	return v
}

func (p *propagation) decide(test *ssa.Value) (outcome, known bool) {
	if probe, ok := p.onConstants(test); ok {
		return ssa.Decide(probe)
	}
	return false, false
}
