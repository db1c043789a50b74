package g1_test

import (
	"fmt"
	"slices"
	"testing"

	"govm/gc"
	"govm/gc/collectors"
	"govm/gc/gctest"
	"govm/gc/heap"
)

const kb, mb = 1 << 10, 1 << 20

func TestSuite(t *testing.T) {
	gctest.Suite{Factory: collectors.New, Config: gctest.Config(gc.G1, 16*mb)}.Run(t)
}

// eager is a heap in which cycles and mixed pauses follow each other without a break.
func eager(size uintptr) gc.Config {
	config := gctest.Config(gc.G1, size)
	config.NewSize, config.MaxNewSize = 2*mb, 2*mb
	config.MaxTenuringThreshold = 1
	config.ConcGCThreads = 2
	config.InitiatingHeapOccupancyPercent = 0
	config.G1HeapWastePercent = 0
	config.G1MixedGCLiveThresholdPercent = 100
	config.G1RSetUpdatingPauseTimePercent = 0
	return config
}

func TestSuiteWithConstantCycles(t *testing.T) {
	gctest.Suite{Factory: collectors.New, Config: eager(16 * mb)}.Run(t)
}

func youngPauses(vm *gctest.VM, kind gc.YoungKind) []gc.Pause {
	return slices.DeleteFunc(vm.Pauses(), func(p gc.Pause) bool { return p.Young != kind })
}

func TestGraphsSurviveMarkingAndMixedPauses(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			config := eager(48 * mb) // so that some of the arrays are humongous
			config.ExplicitGCInvokesConcurrent, config.MaxTenuringThreshold = true, int(seed%2)
			suite := gctest.Suite{Factory: collectors.New, Config: config}
			vm := suite.RandomGraphs(t, 10+seed, int(1+seed), 400_000/int(1+seed))
			if cycles, mixed := len(vm.Cycles()), len(youngPauses(vm, gc.YoungMixed)); cycles < 2 || mixed < 2 {
				t.Errorf("only %d cycles and %d mixed pauses", cycles, mixed)
			}
		})
	}
}

func TestGraphsSurviveConcurrentRefinement(t *testing.T) {
	config := eager(48 * mb)
	config.InitiatingHeapOccupancyPercent = 20
	config.ExplicitGCInvokesConcurrent = true
	config.G1MixedGCCountTarget = 100
	gctest.Suite{Factory: collectors.New, Config: config}.RandomGraphs(t, 30, 2, 150_000)
}

func TestGraphsSurviveEvacuationFailure(t *testing.T) {
	config := eager(12 * mb)
	config.NewSize = 10 * mb
	config.MaxNewSize = 10 * mb
	config.MaxTenuringThreshold = 2
	vm := gctest.Suite{Factory: collectors.New, Config: config}.RandomGraphs(t, 20, 3, 100_000)
	if !slices.ContainsFunc(vm.Pauses(), func(p gc.Pause) bool { return p.PromotionFailed }) {
		t.Error("no evacuation failed")
	}
}

// Subtrees change places while the marker is among them, and at times only a root holds one.
func TestThreadsMoveSubtreesDuringMarking(t *testing.T) {
	const depth, cycles = 15, 12
	vm, main := gctest.Start(t, collectors.New, eager(32*mb))
	var size func(m *gctest.Thread, r heap.Ref) int
	size = func(m *gctest.Thread, r heap.Ref) int {
		if r == 0 {
			return 0
		}
		return 1 + size(m, m.Load(r, gctest.Left)) + size(m, m.Load(r, gctest.Right))
	}
	main.Fork(2, func(_ int, m *gctest.Thread) {
		l := &m.Locals
		l[0] = gctest.Tree(m, depth, 1)
		descend := func(path uint32) heap.Ref {
			r := l[0]
			for level := range 10 {
				r = m.Load(r, gctest.Left+uintptr(path>>level&1)*heap.RefSize)
			}
			return r
		}
		for seed := uint32(1); seed%64 != 0 || len(vm.Cycles()) < cycles; seed = seed*1103515245 + 12345 {
			l[1], l[2] = descend(seed>>8), descend(seed>>20)
			l[3] = m.Swap(l[1], gctest.Left, 0)
			m.Block(256)
			m.Store(l[1], gctest.Left, m.Swap(l[2], gctest.Right, l[3]))
		}
		if got := size(m, l[0]); got != 2<<depth-1 {
			t.Errorf("the tree has %d nodes", got)
		}
	})
	if fulls := vm.Pauses(gc.PauseFull); len(fulls) != 0 {
		t.Errorf("%d full collections did the cycles' work", len(fulls))
	}
	for _, phase := range vm.Phases() {
		for _, p := range vm.Pauses() {
			if phase.Start.After(p.Start) && phase.Start.Before(p.Start.Add(p.Duration)) {
				t.Fatalf("the phase %s starts inside GC(%d)", phase.Kind, p.ID)
			}
		}
	}
}

func BenchmarkG1(b *testing.B) {
	config := gc.DefaultConfig()
	config.Collector, config.CPUs = gc.G1, 2
	gctest.Benchmark(b, collectors.New, config)
}
