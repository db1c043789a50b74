package gclog

import (
	"sync"

	"govm/runtime/event"
)

// subscriptions holds how to cancel those of the unified log, which the management beans turn on and off.
type subscriptions struct {
	mu              sync.Mutex
	events          *event.Stream
	toGC, toClasses []func()
}

// Subscribe makes the logs follow a VM. A log that is off subscribes to nothing.
func (l *Log) Subscribe(events *event.Stream) {
	l.events = events
	if c := l.classic; c != nil {
		events.GC.PauseEnded.Subscribe(c.pauseEnded)
		events.GC.PhaseStarted.Subscribe(c.phaseStarted)
		events.GC.PhaseEnded.Subscribe(c.phaseEnded)
	}
	l.updateSubscriptions()
}

// updateSubscriptions follows a change in what the unified log shows.
func (l *Log) updateSubscriptions() {
	l.mu.Lock()
	defer l.mu.Unlock()
	logsClasses := l.unified.enabled(tagsClassLoad, info) || l.unified.enabled(tagsClassUnload, info)
	l.toGC = l.subscribeIf(l.unified.isOn(), l.toGC, l.unified.subscribeToGC)
	l.toClasses = l.subscribeIf(logsClasses, l.toClasses, l.unified.subscribeToClasses)
}

// subscribeIf makes or cancels a group of subscriptions. One that stays is left alone, so that it misses no event.
func (l *Log) subscribeIf(wanted bool, cancels []func(), subscribe func(*event.Stream) []func()) []func() {
	switch {
	case !wanted:
		for _, cancel := range cancels {
			cancel()
		}
		return nil
	case cancels == nil:
		return subscribe(l.events)
	default:
		return cancels
	}
}

func (u *unified) subscribeToGC(events *event.Stream) (cancels []func()) {
	return []func(){
		events.GC.PauseStarted.Subscribe(u.pauseStarted),
		events.GC.PauseEnded.Subscribe(u.pauseEnded),
		events.GC.PhaseStarted.Subscribe(u.phaseStarted),
		events.GC.PhaseEnded.Subscribe(u.phaseEnded),
		events.GC.CycleStarted.Subscribe(u.cycleStarted),
		events.GC.CycleEnded.Subscribe(u.cycleEnded),
		events.GC.PartStarted.Subscribe(u.partStarted),
		events.GC.PartEnded.Subscribe(u.partEnded),
		events.GC.Stalled.Subscribe(u.stalled),
	}
}

func (u *unified) subscribeToClasses(events *event.Stream) (cancels []func()) {
	return []func(){events.ClassLoaded.Subscribe(u.classLoaded), events.ClassUnloaded.Subscribe(u.classUnloaded)}
}

func (u *unified) classLoaded(e event.Class) {
	u.printf(tagsClassLoad, info, "%s source: %s", e.Class.String(), e.Source)
}

func (u *unified) classUnloaded(e event.Class) {
	u.printf(tagsClassUnload, info, "unloading class %s", e.Class.String())
}
