package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// Peeling, unswitching and the splitting of joins all copy a region that has one entry, and move an edge to the copy.
// A value of the region then has two definitions, so finish gives each of its uses the one that reaches it.
//
// Invariant: a region holds no Lock and no Unlock, since states outside it name those.

// duplication is one or more such copies, of different blocks.
type duplication struct {
	*function
	copies map[*ssa.Value]*ssa.Value
	blocks map[*ssa.Block]*ssa.Block
}

func (f *function) newDuplication() *duplication {
	return &duplication{function: f, copies: make(map[*ssa.Value]*ssa.Value)}
}

// costOfCopying counts the values in some blocks that make code. It is false if they cannot be copied.
func costOfCopying(region ...*ssa.Block) (cost int, ok bool) {
	for _, b := range region {
		for _, v := range b.Values {
			switch v.Op {
			case ssa.Lock, ssa.Unlock:
				return 0, false
			case ssa.Pi, ssa.Anchor, ssa.Checkpoint:
			default:
				cost++
			}
		}
	}
	return cost, true
}

// divert copies a region, whose first block is its entry, and leads one of that block's predecessors to the copy,
// which it returns. The copy takes a share of the region's frequency.
func (d *duplication) divert(pred *ssa.Block, region []*ssa.Block, share float64) *ssa.Block {
	entry := region[0]
	region = d.withExits(region)
	d.blocks = make(map[*ssa.Block]*ssa.Block, len(region))
	for _, b := range region {
		d.blocks[b] = d.copyBlock(b, share)
	}
	for _, b := range region {
		d.linkCopy(b)
	}
	twin := d.blocks[entry]
	for i, other := range slices.Backward(entry.Preds) {
		if other == pred {
			entry.DropPred(i)
		} else if d.blocks[other] == nil {
			twin.DropPred(i)
		}
	}
	pred.Succs[slices.Index(pred.Succs, entry)] = twin
	return twin
}

// withExits returns the region with a block on each edge that would be critical once it is doubled. It also sees to it
// that no loop outside gains an entry or a latch.
func (d *duplication) withExits(region []*ssa.Block) []*ssa.Block {
	extended := slices.Clone(region)
	for _, b := range region {
		for _, s := range b.Succs {
			switch {
			case slices.Contains(region, s):
			case len(b.Succs) > 1:
				exit := d.SplitEdge(b, s)
				exit.Control().State, exit.Control().Objects = b.Control().State, b.Control().Objects
				extended = append(extended, exit)
			case s.IsHeader():
				d.SplitEdge(b, s)
			}
		}
	}
	return extended
}

func (d *duplication) copyBlock(b *ssa.Block, share float64) *ssa.Block {
	twin := d.NewBlock(share * b.Frequency)
	b.Frequency -= twin.Frequency
	twin.Keys, twin.Targets = b.Keys, b.Targets
	for _, phi := range b.Phis {
		d.copies[phi] = twin.AddPhi(d.Clone(phi))
	}
	for _, v := range b.Values {
		d.copies[v] = twin.Add(d.Clone(v))
	}
	return twin
}

// inCopy returns the copy of a value of the region in hand, and any other as it is.
func (d *duplication) inCopy(v *ssa.Value) *ssa.Value {
	if d.blocks[v.Block] != nil && d.copies[v] != nil {
		return d.copies[v]
	}
	return v
}

// linkCopy gives a block's copy its edges and its arguments.
func (d *duplication) linkCopy(b *ssa.Block) {
	twin := d.blocks[b]
	for i, pred := range b.Preds {
		if d.blocks[pred] == nil {
			twin.Preds = append(twin.Preds, pred)
			continue
		}
		twin.Preds = append(twin.Preds, d.blocks[pred])
		for _, phi := range twin.Phis {
			phi.Args[i] = d.inCopy(phi.Args[i])
		}
	}
	for _, v := range twin.Values {
		for i, arg := range v.Args {
			v.Args[i] = d.inCopy(arg)
		}
		d.mapKept(v, d.inCopy)
	}
	for _, s := range b.Succs {
		if d.blocks[s] != nil {
			twin.Succs = append(twin.Succs, d.blocks[s])
			continue
		}
		from := slices.Index(s.Preds, b)
		twin.Link(s)
		for _, phi := range s.Phis {
			phi.Args = append(phi.Args, d.inCopy(phi.Args[from]))
		}
	}
}

// finish makes the graph whole again, and cleans it.
func (d *duplication) finish() {
	d.Order()
	variables := make(map[*ssa.Value]*variable)
	reaching := func(v *ssa.Value, b *ssa.Block, atEnd bool) *ssa.Value {
		twin := d.copies[v]
		if twin == nil || v.Block == b {
			return v
		}
		if variables[v] == nil {
			variables[v] = d.newVariable(v)
			variables[v].define(v.Block, v)
			variables[v].define(twin.Block, twin)
		}
		if atEnd {
			return variables[v].after(b)
		}
		return variables[v].before(b)
	}
	firstNew := d.Size()
	d.EachValue(func(v *ssa.Value) {
		if v.ID >= firstNew {
			return
		}
		for i, arg := range v.Args {
			if v.Op == ssa.Phi {
				v.Args[i] = reaching(arg, v.Block.Preds[i], true)
			} else {
				v.Args[i] = reaching(arg, v.Block, false)
			}
		}
		d.mapKept(v, func(kept *ssa.Value) *ssa.Value { return reaching(kept, v.Block, false) })
	})
	d.Clean()
	d.anchorJoinedGuards()
}

// anchorJoinedGuards replaces each phi of two copies of a guard: what rests on that has to stay below the join.
func (d *duplication) anchorJoinedGuards() {
	for _, b := range d.Blocks {
		var anchor *ssa.Value
		b.Phis = slices.DeleteFunc(b.Phis, func(phi *ssa.Value) bool {
			if phi.Type != ssa.Void {
				return false
			}
			if anchor == nil {
				anchor = d.New(ssa.Anchor, ssa.Void)
				b.Prepend(anchor)
			}
			phi.ReplaceWith(anchor)
			return true
		})
	}
	d.RewriteUses((*ssa.Value).Current)
}
