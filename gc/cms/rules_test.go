package cms_test

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"govm/gc"
	"govm/gc/collectors"
	"govm/gc/gctest"
	"govm/gc/heap"
)

// lab is a heap with 6.4 MB of Eden and 24 MB of old. No cycle starts unless a test sees to it.
type lab struct {
	*gctest.VM
	m *gctest.Thread
	// atPhase, if set, runs on the background thread as each phase starts.
	atPhase atomic.Pointer[func(gc.PhaseKind)]
	phase   atomic.Pointer[gc.Phase]
}

func (l *lab) phaseStarted(p *gc.Phase) {
	l.phase.Store(&gc.Phase{Kind: p.Kind})
	if hook := l.atPhase.Load(); hook != nil {
		(*hook)(p.Kind)
	}
}

func start(t *testing.T, tune func(*gc.Config)) (*lab, *gctest.Thread) {
	t.Helper()
	l, config := &lab{}, gctest.Config(gc.CMS, 32*mb)
	config.MaxNewSize = 8 * mb
	config.CMSInitiatingOccupancyFraction = 100
	config.UseCMSInitiatingOccupancyOnly = true
	tune(&config)
	l.VM, l.m = gctest.Start(t, func(config gc.Config, host gc.Host, events *gc.Events) (gc.Collector, error) {
		events.PhaseStarted.Subscribe(l.phaseStarted)
		return collectors.New(config, host, events)
	}, config)
	return l, l.m
}

// always starts a cycle after each young collection, and never by the clock.
func always(c *gc.Config) { c.CMSInitiatingOccupancyFraction, c.CMSWaitDuration = 0, 0 }

func (l *lab) await(done func() bool) {
	l.Blocked(&l.m.Mutator, func() {
		for !done() {
			time.Sleep(200 * time.Microsecond)
		}
	})
}

// cycle causes a young collection, and waits for the cycle that follows.
func (l *lab) cycle() {
	ended := len(l.Cycles())
	l.m.Churn()
	l.await(func() bool { return len(l.Cycles()) > ended })
}

// during causes a young collection, and runs the program while the cycle that follows is held at a phase's start.
// The program must cause no pause.
func (l *lab) during(kind gc.PhaseKind, program func()) {
	reached, resume := make(chan struct{}), make(chan struct{})
	hook := func(started gc.PhaseKind) {
		if started == kind {
			l.atPhase.Store(nil)
			close(reached)
			<-resume
		}
	}
	l.atPhase.Store(&hook)
	l.m.Churn()
	l.Blocked(&l.m.Mutator, func() { <-reached })
	program()
	close(resume)
}

func (l *lab) awaitCycles(count int) { l.await(func() bool { return len(l.Cycles()) >= count }) }

// startAbortablePreclean leaves a cycle in its abortable preclean.
func (l *lab) startAbortablePreclean() {
	l.during(gc.PhaseMark, func() { l.m.Hold(len(l.m.Locals)-1, 3*mb) })
	l.m.Locals[len(l.m.Locals)-1] = 0
	l.await(func() bool { return l.phase.Load().Kind == gc.PhaseAbortablePreclean })
}

func (l *lab) phaseKinds() (kinds []gc.PhaseKind) {
	for _, p := range l.Phases() {
		kinds = append(kinds, p.Kind)
	}
	return kinds
}

func (l *lab) pauseKinds() (kinds []gc.PauseKind) {
	for _, p := range l.Pauses() {
		kinds = append(kinds, p.Kind)
	}
	return kinds
}

func TestCycleFreesWithoutMoving(t *testing.T) {
	l, m := start(t, always)
	m.Hold(0, 3*mb)
	m.Hold(1, 2*mb)
	m.GC()
	kept := m.Locals[1]
	m.Locals[0] = 0
	l.cycle()
	if used := l.Usage().Old.Used; used/mb != 2 || m.Locals[1] != kept {
		t.Errorf("%d bytes are used, and the live array went from %#x to %#x", used, kept, m.Locals[1])
	}
	wantPhases := []gc.PhaseKind{gc.PhaseMark, gc.PhasePreclean, gc.PhaseSweep, gc.PhaseReset}
	if got := l.phaseKinds(); !slices.Equal(got, wantPhases) {
		t.Errorf("the phases are %v", got)
	}
	wantPauses := []gc.PauseKind{gc.PauseFull, gc.PauseYoung, gc.PauseInitialMark, gc.PauseRemark}
	if got := l.pauseKinds(); !slices.Equal(got, wantPauses) {
		t.Errorf("the pauses are %v", got)
	}
}

func TestGarbageFloatsUntilTheNextCycle(t *testing.T) {
	l, m := start(t, always)
	m.Hold(0, 4*mb)
	m.GC()
	l.during(gc.PhasePreclean, func() { m.Locals[0] = 0 })
	l.awaitCycles(1)
	if used := l.Cycles()[0].After.Old.Used; used < 4*mb {
		t.Errorf("the cycle that marked the array left %d bytes", used)
	}
	l.cycle()
	if l.Usage().Old.Used > mb {
		t.Errorf("the next cycle left %d bytes", l.Usage().Old.Used)
	}
}

// A referent is old and unmarked when the trace is over. The verifier checks that the remark marks it.
func TestObjectsHiddenFromTheMarkerSurvive(t *testing.T) {
	for name, hide := range map[string]func(m *gctest.Thread, r heap.Ref){
		"in a root":          func(m *gctest.Thread, r heap.Ref) { m.Locals[2] = r },
		"in a marked object": func(m *gctest.Thread, r heap.Ref) { m.Store(m.Locals[1], gctest.Left, r) },
		"in a young object": func(m *gctest.Thread, r heap.Ref) {
			m.Locals[2] = m.New(m.VM.Node, 0)
			m.Store(m.Locals[2], gctest.Left, r)
		},
	} {
		t.Run(name, func(t *testing.T) {
			l, m := start(t, always)
			m.Locals[2], m.Locals[1] = m.Block(4*kb), m.New(l.Node, 0)
			m.Locals[0] = m.NewReference(l.Weak, &m.Locals[2])
			m.GC()
			m.Locals[2] = 0
			l.during(gc.PhasePreclean, func() { hide(m, m.LoadReferent(m.Locals[0], true)) })
			l.awaitCycles(1)
			if m.LoadReferent(m.Locals[0], false) == 0 {
				t.Error("the reference was cleared")
			}
		})
	}
}

func TestDirtyCardLeavesReferentWeak(t *testing.T) {
	l, m := start(t, always)
	m.Locals[1] = m.New(l.Node, 0)
	m.Locals[0] = m.NewReference(l.Weak, &m.Locals[1])
	m.GC()
	m.Locals[1] = 0
	l.during(gc.PhasePreclean, func() { heap.DirtyCards(m.Locals[0].Addr(), m.Locals[0].Size()) })
	l.awaitCycles(1)
	if !slices.Equal(m.TakePending(), m.Locals[:1]) {
		t.Error("the reference was not queued exactly once")
	}
}

func TestMirrorPromotedDuringMarkingSurvives(t *testing.T) {
	l, m := start(t, func(c *gc.Config) {
		always(c)
		c.MaxTenuringThreshold = 1
		c.PretenureSizeThreshold = 64 * kb
		c.UseTLAB = false
	})
	m.Locals[0] = m.NewMirror(1)
	m.Locals[0] = m.New(l.Define(heap.Shape{Size: 128 * kb, Unloadable: true, Mirror: m.Locals[0]}), 0)
	l.startAbortablePreclean()
	l.cycle()
	if l.Freed() != 0 || l.Usage().Survivors[l.Usage().From].Used != 0 {
		t.Errorf("%d classes were freed, and the heap is %+v", l.Freed(), l.Usage())
	}
}

func TestInitiatingOccupancy(t *testing.T) {
	for name, c := range map[string]struct {
		percent    int
		only, want bool
	}{"above": {50, true, true}, "below": {70, true, false}, "below, with estimates": {70, false, true}} {
		t.Run(name, func(t *testing.T) {
			l, m := start(t, func(config *gc.Config) {
				config.CMSInitiatingOccupancyFraction, config.UseCMSInitiatingOccupancyOnly = c.percent, c.only
			})
			for i := range 3 {
				m.Hold(i, 5*mb)
				m.GC()
			}
			m.Churn()
			if (len(l.Pauses(gc.PauseInitialMark)) != 0) != c.want {
				t.Errorf("the pauses are %v", l.pauseKinds())
			}
		})
	}
}

func TestIdleProgramGetsACycleAfterWaitDuration(t *testing.T) {
	l, m := start(t, func(c *gc.Config) { c.CMSInitiatingOccupancyFraction, c.CMSWaitDuration = 1, 1 })
	m.Hold(0, mb)
	m.GC()
	m.Locals[0] = 0
	l.await(func() bool { return l.Usage().Old.Used == 0 })
	if len(l.Pauses(gc.PauseYoung)) != 0 {
		t.Errorf("the pauses are %v", l.pauseKinds())
	}
}

func TestRemarkWaitsForAYoungCollection(t *testing.T) {
	for name, c := range map[string]struct {
		tune               func(*gc.Config)
		precleans, emptied bool
	}{
		"until one comes":   {func(c *gc.Config) { c.CMSMaxAbortablePrecleanTime = 600_000 }, true, true},
		"until time is up":  {func(c *gc.Config) { c.CMSMaxAbortablePrecleanTime = 1 }, true, false},
		"not at all":        {func(c *gc.Config) { c.CMSMaxAbortablePrecleanTime = 0 }, false, false},
		"or runs one first": {func(c *gc.Config) { c.CMSScavengeBeforeRemark = true }, false, true},
	} {
		t.Run(name, func(t *testing.T) {
			l, m := start(t, func(config *gc.Config) { always(config); c.tune(config) })
			m.Locals[0] = m.Block(kb)
			m.GC()
			l.during(gc.PhaseMark, func() { m.Block(3 * mb) })
			if c.precleans && c.emptied {
				l.await(func() bool { return l.phase.Load().Kind == gc.PhaseAbortablePreclean })
				m.Churn()
			}
			l.awaitCycles(1)
			eden := l.Pauses(gc.PauseRemark)[0].Before.Eden.Used
			if slices.Contains(l.phaseKinds(), gc.PhaseAbortablePreclean) != c.precleans || (eden < mb) != c.emptied {
				t.Errorf("the phases are %v, and the remark found %d bytes in Eden", l.phaseKinds(), eden)
			}
		})
	}
}

func TestFullCollectionAbandonsTheCycle(t *testing.T) {
	for _, failure := range []bool{true, false} {
		t.Run("", func(t *testing.T) {
			l, m := start(t, func(c *gc.Config) { always(c); c.CMSMaxAbortablePrecleanTime = 600_000 })
			for i := range 3 {
				m.Hold(i, 5*mb)
				m.GC()
			}
			clear(m.Locals[:])
			l.startAbortablePreclean()
			if failure {
				m.Block(14 * mb)
			} else {
				m.GC()
			}
			full := l.Pauses(gc.PauseFull)
			p := full[len(full)-1]
			if p.ConcurrentModeFailure != failure || p.ConcurrentModeInterrupted == failure || p.After.Old.Used > mb {
				t.Errorf("the pause is %+v", p)
			}
			l.awaitCycles(1)
			if !l.Cycles()[0].Aborted {
				t.Errorf("the cycle is %+v", l.Cycles()[0])
			}
		})
	}
}

// fragment fills the old generation, and has a cycle free three of every four pieces.
func fragment(t *testing.T, tune func(*gc.Config)) (*lab, *gctest.Thread) {
	t.Helper()
	l, m := start(t, func(c *gc.Config) { c.ExplicitGCInvokesConcurrent = true; tune(c) })
	m.Hold(0, 23*mb)
	l.Collect(&m.Mutator, gc.HeapInspection)
	for i := range m.Locals[0].Length() {
		if i%4 != 0 {
			m.SetElement(&m.Locals[0], i, 0)
		}
	}
	m.GC()
	return l, m
}

func TestPromotionFillsHoles(t *testing.T) {
	l, m := fragment(t, func(*gc.Config) {})
	fulls := len(l.Pauses(gc.PauseFull))
	m.Hold(1, 10*mb)
	m.Churn()
	if len(l.Pauses(gc.PauseFull)) != fulls || l.Usage().Old.Used < 14*mb {
		t.Errorf("the pauses are %v, and old is %+v", l.pauseKinds(), l.Usage().Old)
	}
}

func TestFragmentationFailsAPromotion(t *testing.T) {
	l, m := fragment(t, func(*gc.Config) {})
	m.Locals[1] = m.Block(3 * mb)
	m.Churn()
	pauses := l.Pauses()
	young, full := pauses[len(pauses)-2], pauses[len(pauses)-1]
	if !young.PromotionFailed || !full.Escalated || full.After.Old.Used/mb != 8 {
		t.Errorf("the pauses are %+v and %+v", young, full)
	}
}

func sweptOnly(p gc.Pause) bool {
	return slices.ContainsFunc(p.Steps, func(s gc.Step) bool { return s.Name == "Sweep" })
}

func TestFullCollectionsCompactAsTheFlagsSay(t *testing.T) {
	for name, c := range map[string]struct {
		compact bool
		sweeps  int
		want    []bool
	}{
		"always":      {true, 0, []bool{true, true, true, true}},
		"every third": {true, 2, []bool{false, false, true, false}},
		"never":       {false, 0, []bool{false, false, false, false}},
	} {
		t.Run(name, func(t *testing.T) {
			l, m := start(t, func(config *gc.Config) {
				config.UseCMSCompactAtFullCollection, config.CMSFullGCsBeforeCompaction = c.compact, c.sweeps
				config.PretenureSizeThreshold = kb
			})
			var moved []bool
			for range 4 {
				m.Locals[0] = max(m.Block(mb), m.Block(mb)) // the other one dies, below it
				before := m.Locals[0]
				l.Collect(&m.Mutator, gc.HeapInspection)
				moved = append(moved, m.Locals[0] != before)
			}
			if !slices.Equal(moved, c.want) {
				t.Errorf("compacted: %v, want %v", moved, c.want)
			}
		})
	}
}

func TestCompactionComesBeforeOutOfMemory(t *testing.T) {
	l, m := start(t, func(c *gc.Config) { c.UseCMSCompactAtFullCollection = false })
	m.Locals[0], m.Locals[1] = m.Block(8*mb), m.Block(8*mb)
	m.Locals[0] = 0
	m.Block(12 * mb)
	if full := l.Pauses(gc.PauseFull); len(full) != 2 || !sweptOnly(full[0]) || sweptOnly(full[1]) {
		t.Errorf("the pauses are %+v", full)
	}
}

func TestIncrementalModeGivesWay(t *testing.T) {
	l, m := start(t, func(c *gc.Config) {
		always(c)
		c.CMSIncrementalMode = true
		c.CMSIncrementalDutyCycle = 25
		c.Verify = false
	})
	for i := range 3 {
		m.Locals[i] = gctest.Tree(m, 17, 3)
		m.GC()
	}
	l.cycle()
	// With no pause meanwhile, only resting makes a phase inactive.
	if mark := l.Phases()[0]; mark.Kind != gc.PhaseMark || mark.Duration-mark.Active < time.Millisecond {
		t.Errorf("the phase is %+v", mark)
	}
}

func TestMetadataThresholdUnloadsClasses(t *testing.T) {
	for concurrent, want := range map[bool]gc.PauseKind{true: gc.PauseRemark, false: gc.PauseFull} {
		t.Run("", func(t *testing.T) {
			l, m := start(t, func(c *gc.Config) {
				c.CMSClassUnloadingEnabled = concurrent
				c.ExplicitGCInvokesConcurrent = true
			})
			l.Define(heap.Shape{Size: 16, Unloadable: true, Mirror: m.NewMirror(1)})
			m.GC()
			if (l.Freed() == 1) != concurrent {
				t.Errorf("a cycle freed %d classes", l.Freed())
			}
			l.Collect(&m.Mutator, gc.MetadataThreshold)
			if l.Freed() != 1 || l.LastPause().Kind != want {
				t.Errorf("%d classes were freed by %v", l.Freed(), l.pauseKinds())
			}
		})
	}
}

func TestCyclesGrowAndShrinkTheHeap(t *testing.T) {
	l, m := start(t, func(c *gc.Config) {
		c.MinHeapSize = 6 * mb
		c.InitialHeapSize = 6 * mb
		c.MaxHeapSize = 60 * mb
		c.MaxNewSize = 0
		c.ExplicitGCInvokesConcurrent, c.ShrinkHeapInSteps = true, false
	})
	m.Hold(0, 18*mb)
	m.GC()
	if l.Usage().Old.Capacity < 30*mb {
		t.Errorf("with 18 MB live, old is %+v", l.Usage().Old)
	}
	m.Locals[0] = 0
	m.GC()
	old := l.Usage().Old
	if old.Capacity != 4*mb || gctest.Resident(t, old) > 10*mb || len(l.Pauses(gc.PauseFull)) != 0 {
		t.Errorf("old is %+v after %v", old, l.pauseKinds())
	}
}

func TestEdenGrowsOnlyWhileLittleSurvives(t *testing.T) {
	l, m := start(t, func(c *gc.Config) {
		c.MinHeapSize = 0
		c.InitialHeapSize = 120 * mb
		c.MaxHeapSize = 120 * mb
		c.MaxNewSize = 0
		c.ParallelGCThreads = 1
	})
	m.Hold(0, 40*mb)
	if l.Usage().Eden.Capacity > 17*mb {
		t.Errorf("while all survives, Eden is %+v", l.Usage().Eden)
	}
	for range 4 {
		m.Churn()
	}
	if eden := l.Usage().Eden; eden.Capacity != 32*mb {
		t.Errorf("while nothing survives, Eden is %+v", eden)
	}
}
