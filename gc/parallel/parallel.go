package parallel

import (
	"time"

	"govm/gc"
	"govm/gc/generational"
	"govm/gc/heap"
	"govm/gc/policy"
)

// rules are Parallel's rules for placing, ageing and sizing.
type rules struct {
	heap     *generational.Heap
	started  time.Time
	adaptive policy.Adaptive
	overhead policy.Overhead
	old      policy.FreeRatio
	// oldHeadroom is the free space that the old generation gets after a full collection.
	oldHeadroom uintptr
	leastEden   uintptr
}

// New returns the Parallel collector.
func New(config *gc.Config, host gc.Host, events *gc.Events) (gc.Collector, error) {
	h := &generational.Heap{}
	r := &rules{
		heap: h, started: time.Now(), oldHeadroom: config.OldSize(),
		adaptive: policy.Adaptive{
			PauseGoal: time.Duration(max(config.MaxGCPauseMillis, 0)) * time.Millisecond,
			CostGoal:  1 / float64(1+config.GCTimeRatio),
		},
		overhead: policy.Overhead{TimePercent: config.GCTimeLimit, FreePercent: config.GCHeapFreeLimit},
		old: policy.FreeRatio{
			Least: min(config.MinHeapSize-min(config.NewSize, config.MinHeapSize), config.OldSize()),
			Most:  config.MaxOldSize(),
			Step:  config.MinHeapDeltaBytes, Gradual: config.ShrinkHeapInSteps,
		},
	}
	options := generational.Options{
		Policy: r, YoungWorkers: config.ParallelGCThreads, FullWorkers: 1, SurvivorParts: config.InitialSurvivorRatio,
		Escalation: gc.Ergonomics, YoungBeforeFull: config.ScavengeBeforeFullGC,
	}
	if config.UseParallelOldGC {
		options.FullWorkers = config.ParallelGCThreads
	}
	if config.UseAdaptiveSizePolicy {
		options.FewestSurvivorParts = config.MinSurvivorRatio
	}
	if err := h.Init(config, host, events, options); err != nil {
		return nil, err
	}
	if config.UseAdaptiveSizePolicy {
		h.Tenuring.Threshold = config.InitialTenuringThreshold
	}
	// Only a pause goal takes Eden below its share of the smallest heap.
	r.leastEden = min(h.Eden.Capacity(), config.MinHeapSize/4)
	if r.adaptive.PauseGoal != 0 {
		r.leastEden = min(r.leastEden, 1<<20)
	}
	return h, nil
}

// Place lets an object of half of Eden or more go to the old generation without a collection.
func (r *rules) Place(size uintptr) generational.Placement {
	if size >= r.heap.Eden.Capacity()/2 {
		return generational.InEdenOrOld
	}
	return generational.InEden
}

// adapts reports whether a collection says something about the program's needs, as one that it asked for does not.
func (r *rules) adapts(p *gc.Pause) bool {
	return r.heap.Config.UseAdaptiveSizePolicy && byAllocation(p)
}

func byAllocation(p *gc.Pause) bool {
	return p.Cause == gc.AllocationFailure || p.Cause == gc.Ergonomics
}

// AfterYoung resizes the young generation, and asks for a full collection if the next promotion may not fit.
func (r *rules) AfterYoung(p *gc.Pause) bool {
	h, t := r.heap, &r.heap.Tenuring
	survived := h.From().Used()
	overflowed := survived+survived/8 > h.From().Capacity()
	if overflowed {
		survived += p.Promoted
	}
	if byAllocation(p) {
		r.adaptive.NoteYoung(time.Since(p.Start), time.Since(r.started), survived)
	}
	if r.adapts(p) {
		t.Threshold = r.adaptive.Threshold(t, overflowed)
		r.resizeYoung()
	}
	t.DesiredSurvivorSize = h.To().Capacity()
	return h.Guarantee.Promoted.Padded() > float64(h.Old.Capacity()-h.Old.Used())
}

func (r *rules) resizeYoung() {
	h := r.heap
	step := h.Config.SpaceAlignment()
	eden, current := r.adaptive.Eden(h.Eden.Capacity()), h.Eden.Capacity()
	eden = heap.AlignDown(eden, step)
	if eden > current {
		eden += step
	}
	eden = max(eden, r.leastEden, step)
	// A smaller Eden means more collections, so survivors get more than their first share only from what it leaves.
	young := h.Config.MaxNewSize
	_, share := policy.SplitYoung(young, h.SurvivorParts, step)
	spare := heap.AlignDown((young-min(eden, young))/2, step)
	// One quiet collection is no reason to give up all their capacity: what overflows at the next is promoted for good.
	survivor := max(r.adaptive.Survivor()+1, h.To().Capacity()/2)
	h.ResizeYoung(eden, min(heap.AlignUp(survivor, step), max(share, spare)))
}

// AfterFull resizes the old generation and applies the overhead limit.
func (r *rules) AfterFull(p *gc.Pause) error {
	h := r.heap
	used, flags := h.Old.Used(), h.Manageable()
	if byAllocation(p) {
		r.adaptive.NoteFull(time.Since(p.Start), time.Since(r.started))
	}
	capacity := r.old.Capacity(used, h.Old.Capacity(), flags)
	if r.adapts(p) {
		r.oldHeadroom = min(r.adaptive.OldHeadroom(r.oldHeadroom), r.old.Most)
		low, high := r.old.Bounds(used, flags)
		capacity = min(max(used+r.oldHeadroom+uintptr(h.Guarantee.Promoted.Padded()), low), high)
	}
	h.Old.Resize(heap.AlignUp(capacity, h.Config.SpaceAlignment()))
	if !h.Config.UseGCOverheadLimit || !byAllocation(p) {
		return nil
	}
	largest := r.old.Most + h.LargestEden()
	if !r.overhead.Exceeded(r.adaptive.Cost(), largest-min(used+h.Eden.Used(), largest), largest) {
		return nil
	}
	if p.ClearedSoft {
		r.overhead.Reset()
	}
	return gc.ErrOverheadLimit
}
