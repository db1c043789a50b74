package serial_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"govm/gc"
	"govm/gc/collectors"
	"govm/gc/gctest"
	"govm/gc/heap"
)

const kb, mb = 1 << 10, 1 << 20

// start makes a heap with 16 MB of Eden, 2 MB in each survivor space and 40 MB of old.
func start(t *testing.T, tune func(*gc.Config)) (*gctest.VM, *gctest.Thread) {
	t.Helper()
	config := gctest.Config(gc.Serial, 60*mb)
	tune(&config)
	return gctest.Start(t, collectors.New, config)
}

func untuned(*gc.Config) {}

func TestSizesAreHotSpots(t *testing.T) {
	layouts := map[gc.Kind][4]uintptr{
		gc.Serial:   {17472, 2176, 43712, 63360},
		gc.Parallel: {16384, 2560, 44032, 62976},
	}
	for kind, want := range layouts {
		t.Run("", func(t *testing.T) {
			vm, _ := gctest.Start(t, collectors.New, gctest.Config(kind, 64*mb))
			u := vm.Usage()
			got := [...]uintptr{
				u.Eden.Capacity / kb, u.Survivors[0].Capacity / kb, u.Old.Capacity / kb, u.Heap.MaxCapacity / kb,
			}
			if got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func TestLargeObjectsStartOld(t *testing.T) {
	vm, m := start(t, func(c *gc.Config) { c.PretenureSizeThreshold = 3 * mb })
	m.Block(3 * mb)
	m.Block(4 * mb)
	if u := vm.Usage(); u.Eden.Used != 3*mb || u.Old.Used != 4*mb {
		t.Errorf("usage is %+v", u)
	}
}

func TestAgeing(t *testing.T) {
	for name, c := range map[string]struct {
		threshold, groups int
		want              []int
	}{
		"at once":          {0, 1, []int{1}},
		"at the threshold": {15, 1, []int{16}},
		"never":            {16, 1, nil},
		"dynamic age":      {15, 2, []int{3, 17}},
	} {
		t.Run(name, func(t *testing.T) {
			vm, m := start(t, func(config *gc.Config) { config.MaxTenuringThreshold = c.threshold })
			var promotedAt []int
			for i := range 18 {
				if i < c.groups {
					m.Hold(i, 600*kb)
				}
				m.Churn()
				if vm.LastPause().Promoted != 0 {
					promotedAt = append(promotedAt, i+1)
				}
			}
			if !slices.Equal(promotedAt, c.want) {
				t.Errorf("promoted at %v, want %v", promotedAt, c.want)
			}
		})
	}
}

func TestPromotionFailure(t *testing.T) {
	for _, kind := range []gc.Kind{gc.Serial, gc.ParNew} {
		for _, risked := range []bool{true, false} {
			t.Run("", func(t *testing.T) {
				vm, m := start(t, func(c *gc.Config) { c.Collector, c.HandlePromotionFailure = kind, risked })
				m.Block(34 * mb)
				m.Hold(0, 13*mb)
				m.Churn()
				pauses, last := vm.Pauses(), vm.LastPause()
				if failed := len(pauses) == 2 && pauses[0].PromotionFailed && pauses[0].FullFollows; failed != risked ||
					last.Kind != gc.PauseFull || !last.Escalated || last.After.Heap.Used/mb != 13 {
					t.Errorf("the pauses are %+v", pauses)
				}
			})
		}
	}
}

func TestGuaranteeForeseesSteadyPromotion(t *testing.T) {
	vm, m := start(t, func(c *gc.Config) { c.Verify = false })
	for i := range 300 {
		m.Hold(i%8, mb)
	}
	young, full := vm.Pauses(gc.PauseYoung), vm.Pauses(gc.PauseFull)
	failed := func(p gc.Pause) bool { return p.PromotionFailed }
	if len(full) < 2 || len(young) <= len(full) || slices.ContainsFunc(young, failed) {
		t.Errorf("%d young and %d full collections, or a failed promotion", len(young), len(full))
	}
}

func TestHeapGrowsAndGivesMemoryBack(t *testing.T) {
	vm, m := start(t, func(c *gc.Config) { c.MinHeapSize, c.InitialHeapSize = 6*mb, 6*mb })
	m.Hold(0, 18*mb)
	m.GC()
	grown := vm.Usage()
	if grown.Old.Capacity < 30*mb || grown.Eden.Capacity < 12*mb {
		t.Errorf("with 18 MB live the heap is %+v", grown)
	}
	vm.Tune(gc.Manageable{MinHeapFreeRatio: 40, MaxHeapFreeRatio: 100})
	m.Locals[0] = 0
	for _, want := range []uintptr{grown.Old.Capacity, 4 * mb} {
		for range 4 {
			m.GC()
		}
		if got := vm.Usage().Old.Capacity; got != want {
			t.Errorf("old has %d bytes, want %d", got, want)
		}
		vm.Tune(gc.Manageable{MinHeapFreeRatio: 40, MaxHeapFreeRatio: 70})
	}
	if got := gctest.Resident(t, vm.Usage().Old); got > 10*mb {
		t.Errorf("%d bytes of old are still resident", got)
	}
}

func TestOnlyPreTouchBacksUnusedMemory(t *testing.T) {
	for touched, want := range map[bool]uintptr{true: 40 * mb, false: 0} {
		t.Run("", func(t *testing.T) {
			vm, _ := start(t, func(c *gc.Config) { c.AlwaysPreTouch = touched })
			if got := gctest.Resident(t, vm.Usage().Old); got != want {
				t.Errorf("%d bytes are resident, want %d", got, want)
			}
		})
	}
}

func TestWithoutBuffersUseMovesByEachObject(t *testing.T) {
	vm, m := start(t, func(c *gc.Config) { c.UseTLAB = false })
	m.New(vm.Node, 0)
	m.New(vm.Bytes, 9)
	if vm.Usage().Heap.Used != 24+32 {
		t.Errorf("%d bytes are used", vm.Usage().Heap.Used)
	}
}

func TestYoungCollectionClearsWeakReferences(t *testing.T) {
	vm, m := start(t, untuned)
	m.Locals[0] = m.New(vm.Node, 0)
	m.Locals[0] = m.NewReference(vm.Weak, &m.Locals[0])
	m.Churn()
	if vm.Pending != m.Locals[0] || vm.LastPause().References != (gc.ReferenceCounts{Weak: 1}) {
		t.Errorf("the pause is %+v", vm.LastPause())
	}
}

// Any sizes and ages must do, also those that make promotions fail and leave objects young after a full collection.
func TestRandomGraphsInRandomHeaps(t *testing.T) {
	configs := rapid.Custom(func(t *rapid.T) gc.Config {
		c := gctest.Config(rapid.SampledFrom([]gc.Kind{gc.Serial, gc.ParNew, gc.Parallel}).Draw(t, "collector"), 2*mb)
		c.MaxHeapSize, c.UseGCOverheadLimit = 6*mb, false
		c.MaxNewSize = rapid.UintptrRange(0, c.MaxHeapSize/(64*kb)).Draw(t, "young") * 64 * kb
		c.SurvivorRatio = rapid.IntRange(1, 10).Draw(t, "SurvivorRatio")
		c.MaxTenuringThreshold = rapid.IntRange(0, 16).Draw(t, "MaxTenuringThreshold")
		c.PretenureSizeThreshold = rapid.SampledFrom([]uintptr{0, heap.CardSize}).Draw(t, "PretenureSizeThreshold")
		c.UseTLAB = rapid.Bool().Draw(t, "UseTLAB")
		return c
	})
	for seed := range 24 {
		t.Run("", func(t *testing.T) {
			suite := gctest.Suite{Factory: collectors.New, Config: configs.Example(seed)}
			suite.RandomGraphs(t, uint64(seed), 1+seed%3, 30_000)
		})
	}
}

// Parallel runs a young collection before a full one that the program asks for, and that too may fail.
func TestPromotionFailsBeforeARequestedCollection(t *testing.T) {
	vm, m := start(t, func(c *gc.Config) { c.Collector = gc.Parallel })
	m.Locals[0] = m.New(vm.Objects, 34*mb/heap.RefSize)
	for i := range 13 {
		m.SetElement(&m.Locals[0], i*heap.CardSize, m.Block(mb))
	}
	m.GC()
	if pauses := vm.Pauses(); len(pauses) != 2 || !pauses[0].PromotionFailed || pauses[1].After.Heap.Used/mb != 34+13 {
		t.Errorf("the pauses are %+v", pauses)
	}
}
