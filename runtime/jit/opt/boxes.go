package opt

import (
	"govm/gc/heap"
	"govm/runtime/jit/ssa"
)

// expandBoxes turns each Box that is left into what valueOf does: it takes a cached object, or else allocates.
func expandBoxes(f *function) {
	var boxes []*ssa.Value
	f.EachValue(func(v *ssa.Value) {
		if v.Op == ssa.Box && v.Payload == nil {
			boxes = append(boxes, v)
		}
	})
	for _, box := range boxes {
		f.expandBox(box)
	}
	if len(boxes) > 0 {
		f.Clean()
		numberValues(f)
	}
}

func (f *function) expandBox(box *ssa.Value) {
	value, cache := box.Args[0], box.Args[1]
	b, t := box.Block, value.Type
	join := f.SplitAfter(box)
	b.Values = b.Body()
	index := b.Add(f.New(ssa.Sub, t, value, f.Const(t, box.FirstCached())))
	b.Add(f.New(ssa.If, ssa.Void, index, f.Const(t, box.Args[2].Aux))).Cond = ssa.Below
	f.NewEdge(b, join, b.Frequency/2)
	f.NewEdge(b, join, b.Frequency/2)

	hit, miss := b.Succs[0], b.Succs[1]
	if t == ssa.Long {
		index = f.New(ssa.Convert, ssa.Int, index)
		hit.Insert(index)
	}
	anchor := f.New(ssa.Anchor, ssa.Void)
	index = f.New(ssa.Pi, ssa.Int, index, anchor)
	cached := f.New(ssa.Load, ssa.Ref, cache, index)
	cached.Aux, cached.Access = heap.ArrayBase, ssa.Access{Kind: 'L', Scale: heap.RefSize, Space: ssa.Element}
	cached.Known = box.Known
	hit.Insert(anchor, index, cached)

	made := f.Clone(box)
	made.Op, made.Args = ssa.New, nil
	made.Aux, made.Access = 0, ssa.Access{}
	store := f.New(ssa.Store, ssa.Void, made, f.Const(ssa.Int, 0), value)
	store.Aux, store.Access = box.Aux, box.Access
	miss.Insert(made, store)

	either := join.AddPhi(f.New(ssa.Phi, ssa.Ref, cached, made))
	either.Known = box.Known
	box.ReplaceWith(either)
}
