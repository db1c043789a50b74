package z_test

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"govm/gc"
	"govm/gc/collectors"
	"govm/gc/gctest"
	"govm/gc/heap"
)

// minor allocates garbage until a minor cycle starts, and waits for its end. Going on meanwhile could start another.
func minor(t *testing.T, m *gctest.Thread) {
	t.Helper()
	ended := len(m.VM.Cycles())
	for started := len(m.VM.Pauses(gc.PauseMarkStart)); len(m.VM.Pauses(gc.PauseMarkStart)) == started; {
		m.Block(64 << 10)
	}
	await(t, m, func() bool { return len(m.VM.Cycles()) > ended })
}

// Minor cycles follow each other at once, with each way in which survivors can age.
func TestGraphsUnderMinorCycles(t *testing.T) {
	for seed, c := range []struct {
		threshold int
		limit     float64
	}{{0, 0}, {2, 0}, {1, 100}} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			config := onRequest(16 << 20)
			config.ConcGCThreads, config.ZCollectionIntervalMinor = 1+seed, 1e-9
			config.ZTenuringThreshold, config.ZYoungCompactionLimit = c.threshold, c.limit
			vm := gctest.Suite{Factory: collectors.New, Config: config}.RandomGraphs(t, 20+uint64(seed), 2, 40_000)
			if !slices.ContainsFunc(vm.Cycles(), func(c gc.Cycle) bool { return c.Part == gc.PartMinor }) {
				t.Error("no minor cycle ran")
			}
		})
	}
}

// Objects move into a relocation's target before it is opened as a page, and so touched.
func TestPreTouchingChangesNoObject(t *testing.T) {
	config := onRequest(16 << 20)
	config.AlwaysPreTouch = true
	_, m := gctest.Start(t, collectors.New, config)
	m.Locals[0] = m.Block(32 << 10)
	for i := range heap.Elements[byte](m.Locals[0]) {
		heap.Elements[byte](m.Locals[0])[i] = 1
	}
	before := m.Locals[0]
	m.GC()
	if zero := slices.Index(heap.Elements[byte](m.Locals[0]), 0); zero >= 0 || m.Locals[0] == before {
		t.Errorf("the array went from %#x to %#x, and its first zero is at %d", before, m.Locals[0], zero)
	}
}

func TestAMinorCycleMarksOnlyYoungSurvivors(t *testing.T) {
	var marked uintptr
	_, m := gctest.Start(t, func(config gc.Config, host gc.Host, events *gc.Events) (gc.Collector, error) {
		events.PartEnded.Subscribe(func(c *gc.Cycle) { marked = c.Live })
		return collectors.New(config, host, events)
	}, onRequest(16<<20))
	scatter(m, 100_000)
	m.GC()
	m.Locals[1] = m.New(m.VM.Node, 0)
	*heap.At[int32](m.Locals[1], gctest.Value) = 42
	m.Store(m.Element(m.Locals[0], 7777), gctest.Left, m.Locals[1])
	size := m.Locals[1].Size()
	m.Locals[1] = 0
	for range 2 {
		minor(t, m)
		node := m.Load(m.Element(m.Locals[0], 7777), gctest.Left)
		if marked != size || *heap.At[int32](node, gctest.Value) != 42 {
			t.Errorf("marked %d bytes, want only the %d that an old object holds", marked, size)
		}
	}
}

func TestSurvivorsTurnOldAtTheThreshold(t *testing.T) {
	config := onRequest(8 << 20)
	config.ZTenuringThreshold = 2
	vm, m := gctest.Start(t, collectors.New, config)
	m.Locals[0] = m.Block(1000)
	var isOld []bool
	for range 3 {
		minor(t, m)
		isOld = append(isOld, vm.Usage().Old.Used != 0)
	}
	if !slices.Equal(isOld, []bool{false, false, true}) {
		t.Errorf("old after each cycle: %v", isOld)
	}
}

// The old generation is half garbage and leaves little free, so it moves in rounds. A thread keeps hanging young
// objects on it meanwhile.
func TestMinorCyclesRunInsideAMajorOne(t *testing.T) {
	const nodes = 300_000
	config := onRequest(16 << 20)
	config.ZCollectionIntervalMinor = 1e-9
	vm, m := gctest.Start(t, collectors.New, config)
	l := &m.Locals
	l[0] = m.New(vm.Objects, nodes)
	for i := range nodes {
		m.SetElement(&l[0], i, m.New(vm.Node, 0))
	}
	m.GC()
	for i := 1; i < nodes; i += 2 {
		m.SetElement(&l[0], i, 0)
	}
	ended := make(chan struct{})
	go func() {
		vm.Collect(nil, gc.DiagnosticCommand)
		close(ended)
	}()
	for i, running := 0, true; running; i = (i + 2*1009) % nodes {
		young := m.New(vm.Node, 0)
		*heap.At[int32](young, gctest.Value) = int32(i)
		holder := m.Element(l[0], i)
		m.Store(young, gctest.Left, holder)
		m.Store(holder, gctest.Right, young)
		select {
		case <-ended:
			running = false
		default:
		}
	}
	for i := 0; i < nodes; i += 2 {
		holder := m.Element(l[0], i)
		young := m.Load(holder, gctest.Right)
		if young != 0 && (*heap.At[int32](young, gctest.Value) != int32(i) || m.Load(young, gctest.Left) != holder) {
			t.Fatalf("node %d has lost its child", i)
		}
	}
	var parts string
	for _, p := range vm.Pauses(gc.PauseRelocateStart) {
		parts += string(p.Part)
	}
	if !regexp.MustCompile(`Y(y+O+y*|O+y+)O`).MatchString(parts) {
		t.Errorf("relocations %s, want several old ones and minor ones among them", parts)
	}
}

func TestMemoryGoesBackWithoutTheDelay(t *testing.T) {
	for _, why := range []string{"asked", "idle"} {
		t.Run(why, func(t *testing.T) {
			config := gctest.Config(gc.Z, 512<<20)
			config.MinHeapSize, config.InitialHeapSize = 8<<20, 8<<20
			config.Verify, config.IdleCollectionDelay = false, 0
			if why == "idle" {
				config.IdleCollectionDelay = 50
			}
			vm, m := gctest.Start(t, collectors.New, config)
			m.Hold(0, 96<<20)
			m.Locals[0] = 0
			if why == "asked" {
				m.GC()
			}
			await(t, m, func() bool { return vm.Usage().Heap.Capacity <= 24<<20 })
			addresses := gc.Space{Start: heap.Start, MaxCapacity: uintptr(heap.End - heap.Start)}
			if resident := gctest.Resident(t, addresses); resident > 24<<20 {
				t.Errorf("%d bytes are still resident", resident)
			}
		})
	}
}

// Large objects lie at the top of the addresses, where a reference needs all of its bits.
func TestTheLargestHeapUsesAllOfAReference(t *testing.T) {
	config := onRequest(gc.HeapLimit)
	config.Verify = false
	vm, m := gctest.Start(t, collectors.New, config)
	l := &m.Locals
	l[0] = m.New(vm.Node, 0)
	l[1] = m.New(vm.Objects, 1<<20)
	m.SetElement(&l[1], 1000, l[0])
	m.Store(l[0], gctest.Left, l[1])
	l[1] = 0
	m.GC()
	if array := m.Load(l[0], gctest.Left); array.Addr() < 31<<30 || m.Element(array, 1000) != l[0] {
		t.Errorf("the array at %#x does not name the node", array.Addr())
	}
}
