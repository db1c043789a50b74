package z_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"govm/gc"
	"govm/gc/collectors"
	"govm/gc/gctest"
	"govm/gc/heap"
)

func TestZ(t *testing.T) {
	gctest.Suite{Factory: collectors.New, Config: gctest.Config(gc.Z, 16<<20)}.Run(t)
}

// TestGraphsThatAlwaysMove has cycles follow each other at once, each of which relocates every page with any garbage.
func TestGraphsThatAlwaysMove(t *testing.T) {
	for seed, workers := range []int{1, 3} {
		t.Run(fmt.Sprint(workers, " workers"), func(t *testing.T) {
			config := gctest.Config(gc.Z, 8<<20)
			config.ConcGCThreads = workers
			config.ZFragmentationLimit, config.ZYoungCompactionLimit = 0, 0
			config.ZCollectionInterval, config.ZCollectionIntervalMinor = 1e-9, 1e-9
			vm := gctest.Suite{Factory: collectors.New, Config: config}.RandomGraphs(t, 10+uint64(seed), 3, 60_000)
			if count := len(vm.Cycles()); count < 5 {
				t.Errorf("only %d cycles", count)
			}
		})
	}
}

// holder keeps the collector at the start and at the end of each concurrent phase until the test lets it go on.
type holder struct {
	holding bool
	at      chan moment
	resume  chan struct{}
}

type moment struct {
	part  gc.Part
	phase gc.PhaseKind
	ended bool
}

func (h *holder) hold(at moment) {
	if h.holding {
		h.at <- at
		<-h.resume
	}
}

func (h *holder) subscribe(events *gc.Events) {
	events.PhaseStarted.Subscribe(func(p *gc.Phase) { h.hold(moment{p.Part, p.Kind, false}) })
	events.PhaseEnded.Subscribe(func(p *gc.Phase) { h.hold(moment{p.Part, p.Kind, true}) })
	events.PartStarted.Subscribe(func(c *gc.Cycle) { h.holding = c.Cause == gc.DiagnosticCommand })
}

// onRequest configures a verified heap that collects only when it is asked to, or full.
func onRequest(size uintptr) gc.Config {
	config := gctest.Config(gc.Z, size)
	config.ZCollectionIntervalOnly, config.ZGenerational = true, true
	return config
}

// stepped starts a verified heap. The function that it returns runs a cycle, and lets the first thread act at each
// moment of it.
func stepped(t *testing.T, size uintptr) (*gctest.VM, *gctest.Thread, func(act func(moment))) {
	t.Helper()
	h := &holder{at: make(chan moment), resume: make(chan struct{})}
	vm, m := gctest.Start(t, func(config gc.Config, host gc.Host, events *gc.Events) (gc.Collector, error) {
		h.subscribe(events)
		return collectors.New(config, host, events)
	}, onRequest(size))
	return vm, m, func(act func(moment)) {
		go func() {
			vm.Collect(nil, gc.DiagnosticCommand)
			h.at <- moment{}
		}()
		for {
			var at moment
			vm.Blocked(&m.Mutator, func() { at = <-h.at })
			if at.phase == "" {
				return
			}
			act(at)
			h.resume <- struct{}{}
		}
	}
}

func TestTheProgramRunsInEveryPhase(t *testing.T) {
	_, m, cycle := stepped(t, 256<<20)
	g := gctest.NewGraph(m, 7, 1<<20)
	var phases []gc.PhaseKind
	for range 6 {
		phases = nil
		cycle(func(at moment) {
			for range 500 {
				if err := g.Step(); err != nil {
					t.Errorf("at %v: %v", at, err)
				}
			}
			if at.part == gc.PartOld && at.phase != gc.PhaseMarkContinue && at.ended {
				phases = append(phases, at.phase)
			}
		})
		if _, err := g.Compare(); err != nil {
			t.Fatal(err)
		}
	}
	want := []gc.PhaseKind{
		gc.PhaseMark, gc.PhaseMarkFree, gc.PhaseNonStrongReferences, gc.PhaseSelectRelocationSet,
		gc.PhaseRelocate, gc.PhaseRemap, gc.PhaseResetRelocationSet,
	}
	if !slices.Equal(phases, want) {
		t.Errorf("phases %v, want %v", phases, want)
	}
}

// scatter keeps every fourth of so many numbered nodes, in an array in the first local.
func scatter(m *gctest.Thread, nodes int) {
	m.Locals[0] = m.New(m.VM.Objects, nodes/4)
	for i := range nodes {
		if node := m.New(m.VM.Node, 0); i%4 == 0 {
			*heap.At[int32](node, gctest.Value) = int32(i / 4)
			m.SetElement(&m.Locals[0], i/4, node)
		}
	}
}

func TestALoadRelocatesAndHeals(t *testing.T) {
	const index = 30_000
	_, m, cycle := stepped(t, 256<<20)
	scatter(m, 400_000)
	before := m.Element(m.Locals[0], index)
	cycle(func(at moment) {
		if at != (moment{gc.PartYoung, gc.PhaseRelocate, false}) {
			return
		}
		slot := heap.At[uint32](m.Locals[0], heap.ElementOffset(index))
		wasStale := heap.Ref(*slot).IsStale()
		node := m.Element(m.Locals[0], index)
		healed := *slot == uint32(node)
		if !wasStale || node == before || *heap.At[int32](node, gctest.Value) != index || !healed {
			t.Errorf("the node went from %#x to %#x, and the slot (stale: %v) holds %#x", before, node, wasStale, *slot)
		}
	})
}

func TestAReferentLivesOnlyIfItIsReadBeforeMarkEnd(t *testing.T) {
	vm, m, cycle := stepped(t, 256<<20)
	const read, compared, late, long = 1, 2, 3, 4
	l := &m.Locals
	for local := read; local <= long; local++ {
		l[0] = gctest.Tree(m, 3*local, 10)
		l[local], l[0] = m.NewReference(vm.Weak, &l[0]), 0
	}
	cycle(func(at moment) {
		switch at {
		case moment{gc.PartOld, gc.PhaseMark, true}:
			if m.LoadReferent(l[read], true) == 0 || m.LoadReferent(l[compared], false) == 0 ||
				m.LoadReferent(l[long], true) == 0 {
				t.Error("a referent was gone before the marking ended")
			}
		case moment{gc.PartOld, gc.PhaseNonStrongReferences, false}:
			if m.LoadReferent(l[late], true) != 0 || m.LoadReferent(l[read], true) == 0 {
				t.Error("after Mark End, only marked referents must be readable")
			}
		}
	})
	pending := m.TakePending()
	if len(pending) != 2 || !slices.Contains(pending, l[compared]) || !slices.Contains(pending, l[late]) {
		t.Errorf("queued %x of %x", pending, l[read:long+1])
	}
	if count := len(vm.Pauses(gc.PauseMarkEnd)) - 1; count != 2 {
		t.Errorf("%d old Mark End pauses, but the first must leave the large tree to a concurrent phase", count)
	}
}

func TestWhatAFinalizerReachesKeepsItsWeakRoots(t *testing.T) {
	vm, m, cycle := stepped(t, 256<<20)
	l := &m.Locals
	l[1], l[0] = m.Block(32), m.New(vm.Node, 0)
	m.Store(l[0], gctest.Left, l[1])
	l[2], l[3] = m.NewReference(vm.Final, &l[0]), m.NewReference(vm.Phantom, &l[0])
	vm.Interned = []heap.Ref{l[1], m.Block(32)}
	l[0], l[1] = 0, 0
	cycle(func(at moment) {
		if m.LoadReferent(l[3], false) == 0 {
			t.Errorf("the phantom reference looked cleared at %v", at)
		}
	})
	if kept := m.Load(m.LoadReferent(l[2], true), gctest.Left); !slices.Equal(vm.Interned, []heap.Ref{kept}) {
		t.Errorf("interned: %x, want only %x", vm.Interned, kept)
	}
}

func TestAWalkInMidCycleFindsEachLiveObjectOnce(t *testing.T) {
	const nodes = 100_000
	config := gctest.Config(gc.Z, 16<<20)
	config.ZFragmentationLimit = 0
	config.ZCollectionInterval = 1e-9
	config.Verify = false
	vm, m := gctest.Start(t, collectors.New, config)
	scatter(m, nodes)
	m.GC()
	for range 200 {
		m.Hold(1, 1<<20)
		count := 0
		vm.StopTheWorld(&m.Mutator, func() {
			vm.Walk(func(r heap.Ref) {
				if r.Class() == vm.Node && m.Element(m.Locals[0], int(*heap.At[int32](r, gctest.Value))) == r {
					count++
				}
			})
		})
		if count != nodes/4 {
			t.Fatalf("found %d nodes, want %d", count, nodes/4)
		}
	}
}

// TestAFullHeapIsCompacted leaves garbage in every page and no page free.
func TestAFullHeapIsCompacted(t *testing.T) {
	const size = 8 << 20
	vm, m := gctest.Start(t, collectors.New, gctest.Config(gc.Z, size))
	reached, _ := gctest.Exhaust(m, 100)
	if reached < size*97/100 {
		t.Errorf("the heap was full with %d bytes", reached)
	}
	links := 0
	for link := m.Locals[0]; link != 0; link = m.Element(link, 0) {
		if next := m.Element(link, 0); links%4 == 0 && next != 0 { // a fifth is less than ZFragmentationLimit
			m.SetElement(&link, 0, m.Element(next, 0))
		}
		m.Locals[1+links%40] = link
		links++
	}
	m.Block(size / 8)
	for link := m.Locals[0]; link != 0; link = m.Element(link, 0) {
		links--
	}
	if stalls := vm.Stalls(); links != 0 || len(stalls) < 2 || stalls[0].Thread != "mutator" {
		t.Errorf("%d links lost, after the stalls %v", links, stalls)
	}
}

func TestTheFragmentationLimitDecidesWhatMoves(t *testing.T) {
	for limit, moves := range map[float64]bool{25: true, 90: false} {
		t.Run(fmt.Sprint(limit), func(t *testing.T) {
			config := onRequest(256 << 20)
			config.ZFragmentationLimit, config.ZYoungCompactionLimit = limit, limit
			vm, m := gctest.Start(t, collectors.New, config)
			scatter(m, 800_000)
			m.GC()
			if c := vm.Cycles()[0]; (c.After.Heap.Used < c.Before.Heap.Used/2) != moves {
				t.Errorf("%d -> %d bytes", c.Before.Heap.Used, c.After.Heap.Used)
			}
		})
	}
}

func TestTheSoftLimitStartsCyclesSooner(t *testing.T) {
	config := gctest.Config(gc.Z, 1<<30)
	config.SoftMaxHeapSize = 20 << 20
	vm, m := gctest.Start(t, collectors.New, config)
	m.Hold(0, 30<<20)
	await(t, m, func() bool { return len(vm.Cycles()) != 0 })
}

func await(t *testing.T, m *gctest.Thread, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); {
		m.VM.Blocked(&m.Mutator, func() { time.Sleep(5 * time.Millisecond) })
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
	}
}

func TestTheHeapGrowsAndGivesMemoryBack(t *testing.T) {
	config := gctest.Config(gc.Z, 128<<20)
	config.MinHeapSize = 8 << 20
	config.InitialHeapSize = 8 << 20
	config.ZUncommitDelay = 0
	vm, m := gctest.Start(t, collectors.New, config)
	addresses := gc.Space{Start: heap.Start, MaxCapacity: uintptr(heap.End - heap.Start)}
	m.Hold(0, 64<<20)
	if capacity := vm.Usage().Heap.Capacity; capacity < 64<<20 || gctest.Resident(t, addresses) < 64<<20 {
		t.Errorf("a capacity of %d holds 64 MB", capacity)
	}
	m.Locals[0] = 0
	m.GC()
	await(t, m, func() bool { return vm.Usage().Heap.Capacity == 8<<20 })
	if resident := gctest.Resident(t, addresses); resident > 8<<20 {
		t.Errorf("%d bytes are still resident", resident)
	}
}

func TestLargeObjectsNeverOutgrowTheLimit(t *testing.T) {
	const size = 32 << 20
	_, m := gctest.Start(t, collectors.New, gctest.Config(gc.Z, size))
	for i := range 100 {
		m.Locals[i%2] = m.Block(200<<10 + i*i%83<<17)
		data := heap.Elements[byte](m.Locals[i%2])
		for at := 0; at < len(data); at += 1000 {
			data[at]++
			if data[at] != 1 {
				t.Fatalf("byte %d of array %d was not zero", at, i)
			}
		}
	}
	whole := gc.Space{Start: heap.Start, MaxCapacity: uintptr(heap.End - heap.Start)}
	if resident := gctest.Resident(t, whole); resident > size {
		t.Errorf("%d bytes are resident", resident)
	}
}

// With few spare addresses, full pages that lie far apart must make way.
func TestSmallPagesMakeWayForALargeObject(t *testing.T) {
	const size, piece, perPage, keptPages = 1 << 30, 256 << 10, 8, 16
	const pieces = size / piece * 5 / 8
	config := onRequest(size)
	config.AddressLimit = size
	config.Verify = false
	vm, m := gctest.Start(t, collectors.New, config)
	m.Locals[0] = m.New(vm.Objects, pieces)
	for i := range pieces {
		m.SetElement(&m.Locals[0], i, m.Block(piece))
	}
	for i := range pieces {
		if i/(4*perPage)%keptPages != 0 {
			m.SetElement(&m.Locals[0], i, 0)
		}
	}
	if _, err := m.TryNew(vm.Objects, size/8*5/heap.RefSize); err != nil {
		t.Errorf("an array of over half the heap: %v", err)
	}
}

func BenchmarkZ(b *testing.B) {
	config := gc.DefaultConfig()
	config.Collector, config.CPUs = gc.Z, 2
	gctest.Benchmark(b, collectors.New, config)
}
