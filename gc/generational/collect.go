package generational

import (
	"bytes"
	"cmp"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/trace"
)

// YoungIsSafe is the promotion guarantee.
func (h *Heap) YoungIsSafe() bool {
	return h.To().Used() == 0 && h.Guarantee.Holds(h.Old.Range.Size()-h.OldUsage().Used, h.YoungUsed())
}

// CollectYoung runs a young collection, or a full one in its place. The world must be stopped.
func (h *Heap) CollectYoung(cause gc.Cause) {
	_, _ = h.collectYoungOrFull(cause) // there is no allocation to fail
}

// collectYoungOrFull runs a young collection if it is safe, and a full one if it is not, fails or asks for one.
func (h *Heap) collectYoungOrFull(cause gc.Cause) (compacted bool, err error) {
	tried := h.YoungIsSafe()
	if tried && !h.collectYoung(cause, false) {
		return false, nil
	}
	err = h.collectFull(gc.Pause{Cause: cmp.Or(h.Escalation, cause), Escalated: true})
	if !tried {
		// Without this sample, one burst of promotion would rule out young collections for good.
		h.Guarantee.Promoted.Add(float64(h.areas[1].Live + h.areas[2].Live))
	}
	return true, err
}

// collectYoung empties Eden and the from-space, and reports whether a full collection must follow.
func (h *Heap) collectYoung(cause gc.Cause, fullFollows bool) bool {
	p := h.BeginPause(gc.Pause{ID: h.NextID(), Kind: gc.PauseYoung, Cause: cause, Workers: h.YoungWorkers})
	from := h.From()
	to := h.To()
	zones := h.evacuator.Zones
	zones.Set(h.Eden.Objects(), space.Collected|space.Young)
	zones.Set(from.Objects(), space.Collected|space.Young)
	toSpace := heap.Span{Start: to.Range.Start, End: to.Range.Start + heap.Addr(to.Capacity())}
	zones.Set(toSpace, space.Remembered|space.Young)
	h.carded[0] = h.Old.Objects()
	h.Pager.Inline = h.YoungWorkers >= h.Config.CPUs
	plan := trace.Evacuation{
		Survivor: to, Old: &h.growingOld, Threshold: h.Tenuring.Threshold,
		BufferSize: trace.BufferSize(to.Capacity(), h.YoungWorkers), Carded: h.carded[:], Soft: h.SoftPolicy(false),
	}
	if h.YoungWorkers > 1 {
		plan.HeadStart = trace.HeadStart(bytes.Count(h.carded[0].Cards(), []byte{heap.CardDirty}))
	}
	if h.Sweeper != nil {
		plan.Old, plan.FillsCarded = h.Sweeper.BeforeYoung()
	}
	result := h.evacuator.Evacuate(plan)
	h.Pager.Inline = false
	h.Step("Evacuate")
	h.Old.NoteWrites()
	h.Guarantee.Promoted.Add(float64(result.Promoted + result.Retained))
	h.Tenuring.Ages = result.Ages
	p.Promoted = result.Promoted
	p.References = result.References
	p.PromotionFailed = result.Retained != 0
	if p.PromotionFailed {
		h.evacuator.RestoreMarks(nil)
		p.FullFollows = true
	} else {
		h.Eden.SetTop(h.Eden.Range.Start)
		from.SetTop(from.Range.Start)
		h.from.Store(1 - h.from.Load())
		p.FullFollows = h.Policy.AfterYoung(p) || fullFollows
		// What has happened twice is likely to happen again.
		if !p.FullFollows {
			h.Old.Expect(min(h.promoted, p.Promoted))
			h.To().Expect(h.From().Used())
		}
		h.promoted = p.Promoted
	}
	p.Tenuring = h.Tenuring
	h.EndPause()
	fullFollows = p.FullFollows
	if !fullFollows && h.Sweeper != nil {
		h.Sweeper.YoungEnded()
	}
	return fullFollows
}

// collectFull compacts the whole heap into the old generation, as far as that can grow. A Sweeper may
// have it sweep the old generation instead, and compact only the young spaces.
func (h *Heap) collectFull(known gc.Pause) error {
	known.ID = h.NextID()
	known.Kind = gc.PauseFull
	known.Workers = h.FullWorkers
	p := h.BeginPause(known)
	spaces := h.spaces()
	h.To().Trim() // the survivors are about to take as much again in the old generation
	for i, s := range spaces {
		h.areas[i] = trace.Area{Objects: s.Objects(), Limit: s.Range.Start + heap.Addr(s.Capacity())}
	}
	h.areas[0].Limit, h.areas[1].Limit = h.Old.Range.End, h.Eden.Range.Start+heap.Addr(h.LargestEden())
	swept := h.Sweeper != nil && !h.Sweeper.BeforeFull(p)
	marking := trace.Marking{Unload: h.Config.ClassUnloading, Soft: h.SoftPolicy(p.ClearedSoft)}
	p.References = h.full.Mark(h.areas[:], marking, h)
	if swept {
		h.Sweeper.SweepAll(h.Marks())
		h.Step("Sweep")
		h.areas[0].Objects, h.areas[0].Pinned = h.Old.Objects(), true
	}
	h.full.Compact(h.areas[:], h)
	clear(h.Old.Objects().Cards())
	for i, s := range spaces {
		s.SetTop(h.areas[i].Top)
	}
	if h.YoungUsed() != 0 && h.Old.Used() != 0 {
		heap.DirtyCards(h.Old.Range.Start, h.Old.Used())
	}
	if h.From().Used() == 0 && h.To().Used() != 0 {
		h.from.Store(1 - h.from.Load())
	}
	h.From().Trim()
	h.trimIfShrunk(p)
	err := h.Policy.AfterFull(p)
	h.EndPause()
	return err
}

// trimIfShrunk gives back the free pages once a full collection finds half of the live set gone, whatever capacity the
// policy then keeps. What merely died since an allocation last filled the heap would soon be faulted in again.
func (h *Heap) trimIfShrunk(p *gc.Pause) {
	before := h.live
	if p.Cause.IsExplicit() {
		before = max(before, p.Before.Old.Used)
	}
	h.live = h.OldUsage().Used
	if h.live >= before/2 || p.Before.Heap.Capacity <= h.Config.MinHeapSize {
		return
	}
	for _, s := range h.spaces() {
		s.Trim()
	}
}
