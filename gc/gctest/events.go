package gctest

import (
	"slices"
	"sync"
	"sync/atomic"

	"govm/gc"
)

// Events keeps what has ended.
type Events struct {
	// Topics is what the collector publishes to.
	Topics gc.Events

	forgetting atomic.Bool
	ended      atomic.Int64
	eventLock  sync.Mutex
	pauses     []gc.Pause
	phases     []gc.Phase
	cycles     []gc.Cycle
	stalls     []gc.Stall
}

// Forget stops the keeping of events, which allocates.
func (e *Events) Forget() { e.forgetting.Store(true) }

func keep[T any](e *Events, list *[]T, event *T) {
	if e.forgetting.Load() {
		return
	}
	e.eventLock.Lock()
	defer e.eventLock.Unlock()
	*list = append(*list, *event)
}

func kept[T any](e *Events, list *[]T) []T {
	e.eventLock.Lock()
	defer e.eventLock.Unlock()
	return slices.Clone(*list)
}

func (e *Events) subscribe() {
	e.Topics.PauseEnded.Subscribe(e.keepPause)
	e.Topics.PhaseEnded.Subscribe(func(p *gc.Phase) { keep(e, &e.phases, p) })
	e.Topics.CycleEnded.Subscribe(func(c *gc.Cycle) { keep(e, &e.cycles, c) })
	e.Topics.Stalled.Subscribe(func(s *gc.Stall) { keep(e, &e.stalls, s) })
}

func (e *Events) keepPause(p *gc.Pause) {
	e.ended.Add(1)
	if !e.forgetting.Load() {
		own := *p
		own.Steps = slices.Clone(p.Steps)
		keep(e, &e.pauses, &own)
	}
}

// Pauses returns the pauses so far, of the given kinds or else of all.
func (e *Events) Pauses(kinds ...gc.PauseKind) []gc.Pause {
	unwanted := func(p gc.Pause) bool { return kinds != nil && !slices.Contains(kinds, p.Kind) }
	return slices.DeleteFunc(kept(e, &e.pauses), unwanted)
}

// LastPause returns the latest pause.
func (e *Events) LastPause() gc.Pause {
	pauses := e.Pauses()
	return pauses[len(pauses)-1]
}

// Phases returns the concurrent phases so far.
func (e *Events) Phases() []gc.Phase { return kept(e, &e.phases) }

// Cycles returns the concurrent cycles so far.
func (e *Events) Cycles() []gc.Cycle { return kept(e, &e.cycles) }

// Stalls returns the allocation stalls so far.
func (e *Events) Stalls() []gc.Stall { return kept(e, &e.stalls) }
