package parallel_test

import (
	"errors"
	"testing"

	"govm/gc"
	"govm/gc/collectors"
	"govm/gc/gctest"
	"govm/gc/heap"
)

const kb, mb = 1 << 10, 1 << 20

func TestParallel(t *testing.T) {
	gctest.Suite{Factory: collectors.New, Config: gctest.Config(gc.Parallel, 16*mb)}.Run(t)
}

func TestGrowingHeap(t *testing.T) {
	config := gctest.Config(gc.Parallel, 2*mb)
	config.MaxHeapSize = 32 * mb
	vm := gctest.Suite{Factory: collectors.New, Config: config}.RandomGraphs(t, 7, 3, 100_000)
	if capacity := vm.Usage().Heap.Capacity; capacity < 4*mb || capacity > 32*mb {
		t.Errorf("the heap's capacity is %d", capacity)
	}
}

func TestLargestHeap(t *testing.T) {
	for _, largest := range []uintptr{gc.HeapLimit, gc.HeapLimit * 3 / 4} {
		t.Run("", func(t *testing.T) {
			config := gctest.Config(gc.Parallel, 8*mb)
			config.MaxHeapSize = largest
			vm, m := gctest.Start(t, collectors.New, config)
			m.Locals[0] = gctest.Tree(m, 10, 1)
			m.Churn()
			m.GC()
			if used := vm.Usage().Heap.Used; used != (1<<11-1)*24 || heap.End > heap.Limit {
				t.Errorf("%d bytes are used, and the heap ends at %#x", used, heap.End)
			}
		})
	}
}

func TestSerialOldUsesOneThread(t *testing.T) {
	for parallelOld, want := range map[bool]int{true: 3, false: 1} {
		t.Run("", func(t *testing.T) {
			config := gctest.Config(gc.Parallel, 16*mb)
			config.UseParallelOldGC = parallelOld
			vm, m := gctest.Start(t, collectors.New, config)
			m.GC()
			p := vm.Pauses()
			if len(p) != 2 || p[0].Kind != gc.PauseYoung || p[0].Workers != 3 || p[1].Workers != want {
				t.Errorf("System.gc() made the pauses %+v", p)
			}
		})
	}
}

func TestHalfOfEdenGoesOldWithoutACollection(t *testing.T) {
	vm, m := gctest.Start(t, collectors.New, gctest.Config(gc.Parallel, 64*mb))
	m.Block(10 * mb)
	m.Block(8 * mb)
	if u := vm.Usage(); u.Eden.Used != 10*mb || u.Old.Used != 8*mb || len(vm.Pauses()) != 0 {
		t.Errorf("usage is %+v after %d pauses", u, len(vm.Pauses()))
	}
}

func TestInitialTenuringThreshold(t *testing.T) {
	config := gctest.Config(gc.Parallel, 64*mb)
	config.InitialTenuringThreshold = 0
	vm, m := gctest.Start(t, collectors.New, config)
	m.Locals[0] = m.Block(100 * kb)
	m.Churn()
	if promoted := vm.LastPause().Promoted; promoted != 100*kb {
		t.Errorf("the first collection promoted %d", promoted)
	}
}

// edenAfter returns Eden's size after a program whose survivors grow with Eden.
func edenAfter(t *testing.T, tune func(*gc.Config)) (eden uintptr) {
	t.Helper()
	t.Run("", func(t *testing.T) {
		config := gctest.Config(gc.Parallel, 24*mb)
		config.MaxHeapSize, config.Verify = 384*mb, false
		tune(&config)
		vm, m := gctest.Start(t, collectors.New, config)
		const kept = 8192
		m.Locals[0] = m.New(vm.Objects, kept)
		for i := range 80_000 {
			m.SetElement(&m.Locals[0], i%kept, gctest.Tree(m, 5, 1))
		}
		eden = vm.Usage().Eden.Capacity
	})
	return eden
}

func TestSurvivorSpacesShrinkByHalfAtMost(t *testing.T) {
	vm, m := gctest.Start(t, collectors.New, gctest.Config(gc.Parallel, 96*mb))
	for _, want := range []uintptr{2 * mb, mb, 512 * kb, 512 * kb} {
		m.Churn()
		if vm.Usage().Survivors[0].Capacity != want {
			t.Fatalf("a survivor space has %d bytes, want %d", vm.Usage().Survivors[0].Capacity, want)
		}
	}
}

func TestEdenFollowsTheGoals(t *testing.T) {
	strict := edenAfter(t, func(c *gc.Config) { c.GCTimeRatio = 9999 })
	lax := edenAfter(t, func(c *gc.Config) { c.GCTimeRatio = 0 })
	brief := edenAfter(t, func(c *gc.Config) { c.GCTimeRatio, c.MaxGCPauseMillis = 9999, 1 })
	fixed := edenAfter(t, func(c *gc.Config) { c.GCTimeRatio, c.UseAdaptiveSizePolicy = 9999, false })
	if strict < 2*lax || strict < 2*brief || fixed != 6*mb {
		t.Errorf("Eden is %d for throughput, %d for footprint, %d for pauses and %d without adaptation",
			strict, lax, brief, fixed)
	}
}

func TestOverheadLimit(t *testing.T) {
	for limited, want := range map[bool]error{true: gc.ErrOverheadLimit, false: nil} {
		t.Run("", func(t *testing.T) {
			config := gctest.Config(gc.Parallel, 8*mb)
			config.Verify = false
			config.UseGCOverheadLimit = limited
			config.GCTimeLimit = 10
			_, m := gctest.Start(t, collectors.New, config)
			if _, err := gctest.Exhaust(m, 4); err == nil {
				t.Fatal("the heap never filled")
			}
			for range 1000 {
				m.Locals[0] = m.Load(m.Locals[0], heap.ArrayBase)
			}
			var err error
			for i := 0; i < 1000 && err == nil; i++ {
				_, err = m.TryNew(m.VM.Bytes, kb)
			}
			if !errors.Is(err, want) {
				t.Errorf("making garbage in a full heap gave %v, want %v", err, want)
			}
			m.Locals[0] = 0
			m.Block(mb)
		})
	}
}

func BenchmarkParallel(b *testing.B) {
	for name, workers := range map[string]int{"one": 1, "two": 2} {
		b.Run(name, func(b *testing.B) {
			config := gc.DefaultConfig()
			config.Collector, config.ParallelGCThreads = gc.Parallel, workers
			gctest.Benchmark(b, collectors.New, config)
		})
	}
}
