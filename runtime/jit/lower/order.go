package lower

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// This file gives a weakly ordered processor the fences that the table in docs/architecture.md asks for. They go into
// the graph once the optimiser is done, since its passes keep the same orders by themselves:
//
//	an ordered load           a LoadFence after it
//	an ordered store          an AcquireReleaseFence before it; a volatile one has a FullFence after it already
//	a store of a reference    a StoreFence before it
//
// A Swap, a FetchAdd and the monitors are fences. A load through a reference needs none: its address depends on that.

// keepOrder writes a fence within a sequence, where x86-64 needs none.
func (w *writer) keepOrder(strength int64) {
	if w.WeakOrder {
		w.Fence(strength)
	}
}

func (t Target) placeFences(graph *ssa.Func) {
	if !t.WeakOrder {
		return
	}
	for _, b := range graph.Blocks {
		p := fencePlacer{graph: graph, block: b}
		values := b.Values
		b.Values = make([]*ssa.Value, 0, len(values))
		for _, v := range values {
			p.add(v)
		}
	}
}

// fencePlacer builds one block anew.
type fencePlacer struct {
	graph *ssa.Func
	block *ssa.Block
	// unseen is the newest object, for as long as no other thread can have it. Stores to that publish nothing.
	unseen *ssa.Value
}

func (p *fencePlacer) add(v *ssa.Value) {
	storesReference := v.Op == ssa.Store && v.Access.Kind == 'L' && !v.Args[2].IsConst(0)
	publishes := storesReference && !(v.Initializes && v.Args[0] == p.unseen)
	switch {
	case v.Op == ssa.Store && ordersOthers(v):
		p.fenceBefore(v, ssa.AcquireReleaseFence)
	case publishes:
		p.fenceBefore(v, ssa.StoreFence)
	}
	p.block.Add(v)
	if v.Op == ssa.Load && ordersOthers(v) {
		p.block.Add(p.newFence(ssa.LoadFence))
	}
	switch {
	case v.IsAllocation():
		p.unseen = v
	case publishes || v.Clobbers():
		p.unseen = nil
	}
}

// ordersOthers leaves out the field of a referent, which only the optimiser must take for volatile.
func ordersOthers(access *ssa.Value) bool {
	isReferent := access.Access.Space == ssa.Volatile && (access.Access.Referent || access.Access.Peek)
	return access.IsOrdered() && !isReferent
}

// fenceBefore comes ahead of the store's check for null too, so that the store can still do that (fuse.go).
func (p *fencePlacer) fenceBefore(store *ssa.Value, strength int64) {
	values := p.block.Values
	at := len(values)
	if at > 0 && isNullCheck(values[at-1]) && values[at-1].Args[0] == store.Args[0] {
		at--
	}
	p.block.Values = slices.Insert(values, at, p.newFence(strength))
}

func (p *fencePlacer) newFence(strength int64) *ssa.Value {
	fence := p.graph.New(ssa.Fence, ssa.Void)
	fence.Aux, fence.Block = strength, p.block
	return fence
}
