package serial

import (
	"govm/gc"
	"govm/gc/generational"
	"govm/gc/heap"
	"govm/gc/policy"
)

// Policy holds Serial's rules for placing, ageing and sizing.
type Policy struct {
	heap *generational.Heap
	old  policy.FreeRatio
}

// New returns Serial, or ParNew if the configuration selects it.
func New(config *gc.Config, host gc.Host, events *gc.Events) (gc.Collector, error) {
	h := &generational.Heap{}
	options := generational.Options{
		Policy: NewPolicy(h, config), YoungWorkers: 1, FullWorkers: 1, SurvivorParts: config.SurvivorRatio + 2,
	}
	if config.Collector == gc.ParNew {
		options.YoungWorkers = config.ParallelGCThreads
	}
	if err := h.Init(config, host, events, options); err != nil {
		return nil, err
	}
	return h, nil
}

// NewPolicy returns the rules for a heap.
func NewPolicy(h *generational.Heap, config *gc.Config) *Policy {
	return &Policy{h, policy.FreeRatio{
		Least: config.OldSize(), Most: config.MaxOldSize(),
		Step: config.MinHeapDeltaBytes, Gradual: config.ShrinkHeapInSteps,
	}}
}

// Place starts an object old if it is larger than Eden or than PretenureSizeThreshold.
func (s *Policy) Place(size uintptr) generational.Placement {
	if limit := s.heap.Config.PretenureSizeThreshold; limit != 0 && size > limit || size > s.heap.Eden.Capacity() {
		return generational.InOld
	}
	return generational.InEden
}

// AfterYoung sets the dynamic age. If promotion made the old generation grow, a full collection decides its size.
func (s *Policy) AfterYoung(p *gc.Pause) bool {
	h := s.heap
	policy.SetDynamicAge(&h.Tenuring, h.To().Capacity(), h.Config.TargetSurvivorRatio)
	return h.Old.Capacity() > p.Before.Old.Capacity
}

// AfterFull sizes the old generation by the free ratios, and the young one by NewRatio.
func (s *Policy) AfterFull(*gc.Pause) error {
	s.ResizeOld()
	s.heap.ResizeYoung(s.YoungSizes())
	return nil
}

// ResizeOld applies the free ratios, once the old generation has been collected.
func (s *Policy) ResizeOld() {
	h := s.heap
	h.Old.Resize(s.old.Capacity(h.OldUsage().Used, h.Old.Capacity(), h.Manageable()))
}

// YoungSizes applies NewRatio to the old generation's capacity.
func (s *Policy) YoungSizes() (eden, survivor uintptr) {
	h, config := s.heap, &s.heap.Config
	step := config.SpaceAlignment()
	young := heap.AlignUp(h.Old.Capacity()/uintptr(max(config.NewRatio, 1)), step)
	return policy.SplitYoung(min(max(young, config.NewSize), config.MaxNewSize), h.SurvivorParts, step)
}
