package vmd

import (
	"sync/atomic"

	"govm/gc"
)

// listeners passes each of the collector's events to all its members, which may change while the collector runs.
type listeners struct{ members atomic.Pointer[[]gc.Listener] }

func tell[Event any](l *listeners, hear func(gc.Listener, *Event), event *Event) {
	for _, listener := range *l.members.Load() {
		hear(listener, event)
	}
}

func (l *listeners) PauseStarted(p *gc.Pause) { tell(l, gc.Listener.PauseStarted, p) }
func (l *listeners) PauseEnded(p *gc.Pause)   { tell(l, gc.Listener.PauseEnded, p) }
func (l *listeners) PhaseStarted(p *gc.Phase) { tell(l, gc.Listener.PhaseStarted, p) }
func (l *listeners) PhaseEnded(p *gc.Phase)   { tell(l, gc.Listener.PhaseEnded, p) }
func (l *listeners) CycleStarted(c *gc.Cycle) { tell(l, gc.Listener.CycleStarted, c) }
func (l *listeners) CycleEnded(c *gc.Cycle)   { tell(l, gc.Listener.CycleEnded, c) }
func (l *listeners) Stalled(s *gc.Stall)      { tell(l, gc.Listener.Stalled, s) }
