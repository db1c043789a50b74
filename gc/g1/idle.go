package g1

import (
	"time"

	"govm/gc"
)

// periodicDue reports whether G1PeriodicGCInterval or the idle policy wants a cycle. If not, it returns when to ask
// again, or zero for never.
func (g *collector) periodicDue() (due bool, again time.Duration) {
	quiet := time.Since(g.lastCollection)
	due = g.idle.Due(g.regions.Held(), quiet, time.Since(g.lastMarking))
	again = g.idle.Delay / 4
	if interval := time.Duration(g.Manageable().G1PeriodicGCInterval) * time.Millisecond; interval > 0 {
		due = due || quiet >= interval
		if again == 0 || interval-quiet < again {
			again = interval - quiet
		}
	}
	return due, again
}

// collectPeriodically runs a cycle and its mixed pauses, which a quiet program would never cause, and gives back all
// the memory that is then free. It runs inside the gate.
func (g *collector) collectPeriodically() {
	const betweenPauses = 5 * time.Millisecond
	started, held := time.Now(), g.regions.Held()
	g.gate.Outside(func() { g.requestCycle(nil, gc.G1PeriodicCollection) })
	if g.gate.Stopping {
		return
	}
	g.runCycle()
	took := time.Since(started)
	for g.mixing() && !g.gate.Stopping {
		g.gate.Outside(func() { g.Host.StopTheWorld(nil, g.mixPeriodically) })
		g.gate.Rest(betweenPauses)
	}
	if !g.Config.AlwaysPreTouch {
		g.trimTo(g.regions.Number(g.Config.MinHeapSize))
	}
	g.idle.Note(took, held, g.regions.Held())
}

func (g *collector) mixPeriodically() {
	g.gate.Shut()
	defer g.gate.Open()
	if g.mixing() {
		g.collectYoung(gc.G1PeriodicCollection, g.next, 0)
	}
}

// trimTo gives free regions back to the system until the heap holds so many, and lets pauses in meanwhile.
func (g *collector) trimTo(regions int) {
	for g.regions.TrimTo(regions) {
		g.gate.Yield()
	}
}
