package g1_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"govm/gc"
	"govm/gc/collectors"
	"govm/gc/gctest"
	"govm/gc/heap"
)

// start makes a heap of 64 regions, in which System.gc() runs a cycle.
func start(t *testing.T, tune func(*gc.Config)) (*gctest.VM, *gctest.Thread) {
	t.Helper()
	config := gctest.Config(gc.G1, 64*mb)
	config.ExplicitGCInvokesConcurrent = true
	tune(&config)
	return gctest.Start(t, collectors.New, config)
}

func untuned(*gc.Config) {}

func fixedYoung(c *gc.Config) { c.NewSize, c.MaxNewSize = 4*mb, 4*mb }

func compact(m *gctest.Thread) { m.VM.Collect(&m.Mutator, gc.HeapInspection) }

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// awaitCycles lets the background thread work until so many cycles have ended.
func awaitCycles(m *gctest.Thread, count int) {
	m.VM.Blocked(&m.Mutator, func() {
		for len(m.VM.Cycles()) < count {
			time.Sleep(time.Millisecond)
		}
	})
}

func TestHumongousIsOverHalfARegion(t *testing.T) {
	for _, c := range []struct{ region, size, humongous uintptr }{
		{mb, 512 * kb, 0}, {mb, 512*kb + 8, mb}, {mb, 2*mb + 8, 3 * mb}, {4 * mb, 2 * mb, 0}, {4 * mb, 3 * mb, 4 * mb},
	} {
		t.Run("", func(t *testing.T) {
			vm, m := start(t, func(config *gc.Config) { config.G1HeapRegionSize = c.region })
			m.Block(int(c.size))
			expect(t, "the humongous size", vm.Usage().Humongous, c.humongous)
		})
	}
}

func TestYoungPausesFreeDeadHumongousArrays(t *testing.T) {
	vm, m := start(t, untuned)
	l := &m.Locals
	l[0] = m.New(vm.Objects, 1000)
	compact(m)
	m.Block(mb)
	l[1] = m.Block(2 * mb)
	m.SetElement(&l[0], 0, m.Block(4*mb))
	l[2] = m.Block(8 * mb)
	l[3], l[2] = m.NewReference(vm.Weak, &l[2]), 0
	for range 20 { // until the weak reference is old
		m.Churn()
		expect(t, "the size of what a root, an old slot and a reference name", vm.Usage().Humongous, 14*mb)
	}
	m.SetElement(&l[0], 0, 0)
	m.Churn()
	expect(t, "the size without the old slot's", vm.Usage().Humongous, 10*mb)
	for i := range 1000 {
		m.SetElement(&l[0], i, l[1])
	}
	m.Churn()
	l[0], l[1] = 0, 0
	m.Churn()
	expect(t, "the size with a popular array", vm.Usage().Humongous, 10*mb)
	m.GC()
	expect(t, "the size after a cycle", vm.Usage().Humongous, 0)
}

func TestHumongousObjectsNeedNoCompaction(t *testing.T) {
	vm, m := start(t, untuned)
	for i := range 48 {
		m.Locals[i] = m.Block(mb)
	}
	for i := range 24 {
		m.Locals[2*i] = 0
	}
	heap.Elements[byte](m.Block(36 * mb))[36*mb-20] = 1
	expect(t, "the heap's capacity", vm.Usage().Heap.Capacity, 64*mb)
	m.Locals[0] = m.Block(36 * mb)
	expect(t, "a byte of a reused region", heap.Elements[byte](m.Locals[0])[36*mb-20], 0)
	_, err := m.TryNew(vm.Bytes, 5*mb)
	expect(t, "that the limit holds", errors.Is(err, gc.ErrHeapSpace), true)
}

func TestOccupancyStartsACycle(t *testing.T) {
	for percent, want := range map[int]bool{25: true, 40: false} {
		t.Run("", func(t *testing.T) {
			vm, m := start(t, func(c *gc.Config) { fixedYoung(c); c.InitiatingHeapOccupancyPercent = percent })
			m.Hold(0, 20*mb)
			for range 4 {
				m.Churn()
			}
			expect(t, "a cycle", len(youngPauses(vm, gc.YoungConcurrentStart)) != 0, want)
		})
	}
}

func TestAdaptiveThresholdSparesFutileCycles(t *testing.T) {
	for _, adaptive := range []bool{true, false} {
		t.Run("", func(t *testing.T) {
			vm, m := start(t, func(c *gc.Config) { fixedYoung(c); c.G1UseAdaptiveIHOP = adaptive })
			m.Hold(0, 32*mb)
			m.GC()
			cycles := func(held int) int {
				before := len(youngPauses(vm, gc.YoungConcurrentStart))
				m.Hold(1, held)
				for range 4 {
					m.Churn()
				}
				return len(youngPauses(vm, gc.YoungConcurrentStart)) - before
			}
			expect(t, "a cycle without growth", cycles(0) != 0, !adaptive)
			awaitCycles(m, len(youngPauses(vm, gc.YoungConcurrentStart)))
			expect(t, "a cycle after growth", cycles(20*mb) != 0, true)
		})
	}
}

func TestRefinementCleansOnlyCardsWithoutYoungObjects(t *testing.T) {
	vm, m := start(t, func(c *gc.Config) { fixedYoung(c); c.G1RSetUpdatingPauseTimePercent = 0 })
	l := &m.Locals
	l[0] = m.New(vm.Objects, 10_000)
	compact(m)
	m.SetElement(&l[0], 0, l[0])
	m.Churn()
	m.SetElement(&l[0], 1000, m.New(vm.Node, 0))
	m.SetElement(&l[0], 5000, l[0])
	for vm.Usage().Eden.Used <= 3*mb {
		m.Block(kb)
	}
	card := func(index int) byte { return *heap.Base().Card(l[0].Addr() + heap.Addr(heap.ElementOffset(index))) }
	for card(5000) != heap.CardClean {
		time.Sleep(time.Millisecond)
	}
	expect(t, "the card of a young object's slot", card(1000), heap.CardDirty)
}

func TestDeadHumongousArraysDoNotGrowTheHeap(t *testing.T) {
	vm, m := start(t, func(c *gc.Config) {
		c.MinHeapSize = 16 * mb
		c.InitialHeapSize = 16 * mb
		c.InitiatingHeapOccupancyPercent = 100
	})
	for range 100 {
		m.Block(2 * mb)
	}
	expect(t, "the capacity", vm.Usage().Heap.Capacity, 16*mb)
}

func TestMixedPausesFollowTheirFlags(t *testing.T) {
	// Each of 24 old regions is a quarter live. A pause takes six at most for the goal's sake.
	for name, c := range map[string]struct {
		tune               func(*gc.Config)
		pauses, regionsOld int
	}{
		"a lax goal":            {func(c *gc.Config) { c.MaxGCPauseMillis = 100_000 }, 4, 10},
		"nothing may be wasted": {func(c *gc.Config) { c.MaxGCPauseMillis, c.G1HeapWastePercent = 100_000, 0 }, 4, 7},
		"all may be wasted":     {func(c *gc.Config) { c.G1HeapWastePercent = 40 }, 0, 25},
		"one pause":             {func(c *gc.Config) { c.G1MixedGCCountTarget = 1 }, 1, 10},
		"regions are too live":  {func(c *gc.Config) { c.G1MixedGCLiveThresholdPercent = 20 }, 0, 25},
	} {
		t.Run(name, func(t *testing.T) {
			vm, m := start(t, func(config *gc.Config) {
				fixedYoung(config)
				config.InitiatingHeapOccupancyPercent, config.ParallelGCThreads = 100, 1
				c.tune(config)
			})
			m.Hold(0, 24*mb)
			compact(m)
			for i := range m.Locals[0].Length() {
				if i%4 != 0 {
					m.SetElement(&m.Locals[0], i, 0)
				}
			}
			m.GC()
			for range 12 {
				m.Churn()
			}
			expect(t, "the number of mixed pauses", len(youngPauses(vm, gc.YoungMixed)), c.pauses)
			expect(t, "the number of old regions", int((vm.Usage().Old.Used+mb-1)/mb), c.regionsOld)
		})
	}
}

func TestYoungFollowsItsFlags(t *testing.T) {
	for name, c := range map[string]struct {
		tune        func(*gc.Config)
		first, last uintptr
	}{
		"defaults":    {untuned, 4 * mb, 38 * mb},
		"percentages": {func(c *gc.Config) { c.G1NewSizePercent, c.G1MaxNewSizePercent = 10, 25 }, 6 * mb, 16 * mb},
		"reserve":     {func(c *gc.Config) { c.G1ReservePercent = 50 }, 4 * mb, 32 * mb},
		"-Xmn":        {fixedYoung, 4 * mb, 4 * mb},
	} {
		t.Run(name, func(t *testing.T) {
			vm, m := start(t, func(config *gc.Config) {
				config.MaxGCPauseMillis, config.GCTimeRatio = 100_000, 1_000_000
				config.Verify = false
				c.tune(config)
			})
			expect(t, "the first Eden", vm.Usage().Eden.Capacity, c.first)
			for pauses := 0; pauses < 30 && vm.Usage().Eden.Capacity < c.last; pauses++ {
				m.Churn()
			}
			m.Churn()
			expect(t, "the last Eden", vm.Usage().Eden.Capacity, c.last)
		})
	}
}

// No machine copies the megabytes that survive here in a millisecond, and every machine does in a minute.
func TestALowerGoalMeansASmallerEden(t *testing.T) {
	eden := map[int]uintptr{}
	for _, goal := range []int{1, 60_000} {
		t.Run("", func(t *testing.T) {
			vm, m := start(t, func(c *gc.Config) {
				c.MaxGCPauseMillis, c.GCTimeRatio = goal, 1_000_000
				c.MaxHeapSize = 256 * mb
				c.InitialHeapSize = 256 * mb
				c.Verify = false
			})
			for range 8 {
				m.Locals[0] = gctest.Tree(m, 17, 1)
				m.Churn()
			}
			eden[goal] = vm.Usage().Eden.Capacity
		})
	}
	if eden[1] > 12*mb || eden[60_000] < 48*mb {
		t.Errorf("Eden by goal is %v", eden)
	}
}

func TestHelpersJoinOnlyALongPause(t *testing.T) {
	vm, m := start(t, func(c *gc.Config) { c.NewSize = 16 * mb })
	for depth, want := range map[int]int{10: 1, 17: 3} {
		m.Locals[0] = gctest.Tree(m, depth, 1)
		m.Churn()
		expect(t, "the number of workers", vm.LastPause().Workers, want)
	}
}

func TestSurvivorsAge(t *testing.T) {
	vm, m := start(t, func(c *gc.Config) { c.MaxTenuringThreshold = 3 })
	m.Hold(0, 200*kb)
	for range 5 {
		m.Churn()
	}
	promoting := slices.IndexFunc(vm.Pauses(), func(p gc.Pause) bool { return p.Promoted != 0 })
	expect(t, "the pause that promotes", promoting, 3)
}

func TestTimeRatioGrowsTheHeap(t *testing.T) {
	for ratio, want := range map[int]bool{0: false, 1_000_000: true} {
		t.Run("", func(t *testing.T) {
			vm, m := start(t, func(c *gc.Config) {
				c.MinHeapSize, c.InitialHeapSize = 8*mb, 8*mb
				c.GCTimeRatio = ratio
			})
			for range 8 {
				m.Churn()
			}
			expect(t, "growth", vm.Usage().Heap.Capacity > 8*mb, want)
		})
	}
}

func TestHeapGivesMemoryBack(t *testing.T) {
	for name, collect := range map[string]func(*gctest.Thread){
		"full": compact, "cycle": (*gctest.Thread).GC,
		"periodic cycle": func(m *gctest.Thread) {
			ended := len(m.VM.Cycles())
			m.VM.Tune(gc.Manageable{MinHeapFreeRatio: 40, MaxHeapFreeRatio: 70, G1PeriodicGCInterval: 1})
			awaitCycles(m, ended+1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			vm, m := start(t, func(c *gc.Config) { c.MinHeapSize, c.InitialHeapSize = 8*mb, 8*mb })
			m.Hold(0, 30*mb)
			collect(m)
			m.GC()
			whole := gc.Space{Start: heap.Start, MaxCapacity: 128 * mb}
			expect(t, "that 40% is free", vm.Usage().Heap.Capacity >= 50*mb && gctest.Resident(t, whole) >= 30*mb, true)
			m.Locals[0] = 0
			m.VM.Tune(gc.Manageable{MinHeapFreeRatio: 40, MaxHeapFreeRatio: 70})
			collect(m)
			if name != "full" {
				collect(m) // the first may have begun too early
			}
			expect(t, "the capacity", vm.Usage().Heap.Capacity, 8*mb)
			expect(t, "that the rest went back", gctest.Resident(t, whole) <= 10*mb, true)
		})
	}
}

func TestExhaustionFailsAnEvacuationAndThenCompacts(t *testing.T) {
	vm, m := start(t, func(c *gc.Config) { c.Verify = false })
	reached, err := gctest.Exhaust(m, 1000)
	expect(t, "that 95% was reached", errors.Is(err, gc.ErrHeapSpace) && reached > 61*mb, true)
	failed := slices.ContainsFunc(vm.Pauses(), func(p gc.Pause) bool { return p.PromotionFailed })
	expect(t, "a failed evacuation", failed, true)
	fulls := vm.Pauses(gc.PauseFull)
	expect(t, "that soft references went last", !fulls[0].ClearedSoft && fulls[len(fulls)-1].ClearedSoft, true)
}

func TestACycleSettlesReferencesAndClasses(t *testing.T) {
	vm, m := start(t, untuned)
	l := &m.Locals
	for i, class := range []heap.Meta{vm.Soft, vm.Weak, vm.Final, vm.Phantom} {
		l[10+i] = m.New(vm.Node, 0)
		l[i] = m.NewReference(class, &l[10+i])
	}
	l[14], l[15] = m.Block(32), m.NewMirror(1)
	vm.Interned, vm.Clock = []heap.Ref{l[14]}, 3_600_000
	vm.Define(heap.Shape{Size: 16, Unloadable: true, Mirror: l[15]})
	compact(m)
	clear(l[10:])
	m.GC()
	expect(t, "what was cleared", vm.Cycles()[0].References, gc.ReferenceCounts{Soft: 1, Weak: 1, Final: 1, Phantom: 1})
	expect(t, "the number queued", len(m.TakePending()), 4)
	expect(t, "the class of what is to be finalized", m.LoadReferent(l[2], true).Class(), vm.Node)
	expect(t, "the number of interned strings", len(vm.Interned), 0)
	expect(t, "the number of classes freed", vm.Freed(), 1)
	expect(t, "the number of full pauses", len(vm.Pauses(gc.PauseFull)), 1)
}

func TestASurvivorKeepsItsClassThroughACycle(t *testing.T) {
	vm, m := start(t, func(c *gc.Config) { c.InitiatingHeapOccupancyPercent = 0 })
	m.Locals[0] = m.NewMirror(1)
	class := vm.Define(heap.Shape{Size: 16, Unloadable: true, Mirror: m.Locals[0]})
	compact(m)
	m.Locals[0] = m.New(class, 0)
	m.Churn()
	m.Churn()
	awaitCycles(m, 1)
	expect(t, "the number of classes freed", vm.Freed(), 0)
}

func TestDataThatIsLoadedIsPromotedInPlace(t *testing.T) {
	vm, m := start(t, untuned)
	l := &m.Locals
	l[1] = m.Block(mb) // only a young object will name it
	const links = 20_000
	for i := range links {
		l[2] = m.New(vm.Objects, 250)
		m.SetElement(&l[2], 0, l[0])
		if i == links/2 {
			m.SetElement(&l[2], 1, l[1])
			l[1] = 0
		}
		l[0] = l[2]
	}
	inPlace := func(p gc.Pause) bool { return p.Steps[0].Name == "Promote In Place" }
	expect(t, "a pause in place", slices.ContainsFunc(vm.Pauses(gc.PauseYoung), inPlace), true)
	for range 10 {
		m.Churn()
	}
	expect(t, "a pause in place once all dies", inPlace(vm.LastPause()), false)
	expect(t, "the humongous size", vm.Usage().Humongous, mb)
	count := 0
	for link := l[0]; link != 0; link = m.Element(link, 0) {
		count++
	}
	expect(t, "the length of the list", count, links)
}
