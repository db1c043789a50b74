package trace_test

import (
	"sync/atomic"
	"testing"

	"govm/gc"
	"govm/gc/collectors"
	"govm/gc/gctest"
	"govm/gc/generational"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/trace"
	"govm/gc/work"
)

// grow returns a random graph in a heap that is large enough never to be collected unasked.
func grow(t *testing.T) (*generational.Heap, *gctest.Thread, *gctest.Graph) {
	t.Helper()
	vm, m := gctest.Start(t, collectors.New, gctest.Config(gc.Serial, 512<<20))
	g := gctest.NewGraph(m, 1, 1<<20)
	advance(t, g, 50_000)
	return vm.Collector.(*generational.Heap), m, g
}

func advance(t *testing.T, g *gctest.Graph, steps int) {
	t.Helper()
	for range steps {
		if err := g.Step(); err != nil {
			t.Fatal(err)
		}
	}
}

func newGang(t *testing.T) *work.Gang {
	gang := work.NewGang(3)
	t.Cleanup(gang.Close)
	return gang
}

// snapshot is the barrier of snapshot-at-the-beginning marking.
type snapshot struct{ *generational.Heap }

func (snapshot) Heal(*heap.Mutator, *uint32, uint32) heap.Ref { panic("nothing is stale") }

func (snapshot) LoadReferent(m *heap.Mutator, slot *uint32, keepAlive bool) heap.Ref {
	r := heap.Ref(atomic.LoadUint32(slot))
	if keepAlive {
		m.KeepAlive(r)
	}
	return r
}

func TestConcurrentMarkingLosesNothing(t *testing.T) {
	h, m, g := grow(t)
	marker := trace.NewMarker(h.Host, newGang(t), space.NewBitmap())
	defer marker.Close()
	h.RetireBuffers()
	before := h.Eden.Objects()
	marker.Zones.Set(before, space.Collected)
	marker.Begin(trace.Marking{Concurrent: true})
	marker.Bitmap.Mark(before.End.Ref(), space.ZoneSize, false) // what is allocated from now on is live
	marker.Roots()
	heap.Phase.Snapshot = true
	heap.Phase.Marking = true
	heap.Phase.Slow = snapshot{h}
	advance(t, g, 5000)

	var finish atomic.Bool
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		for !finish.Load() {
			marker.Drain()
			h.TakeRemembered(marker.Mark)
		}
	}()
	for i := range 200 {
		marker.Interrupt().Store(i%2 == 0)
		advance(t, g, 100)
	}
	finish.Store(true)
	<-finished
	h.FlushRemembered()
	h.TakeRemembered(marker.Mark)
	marker.Drain()
	marker.ProcessReferences()
	marker.Publish(false)
	heap.Phase.Marking = false

	dead := 0
	before.Walk(func(r heap.Ref) {
		if size := heap.Addr(r.Size()); marker.Survivor(r) == 0 {
			heap.Fill(r.Addr(), r.Addr()+size)
			dead++
		}
	})
	if _, err := g.Compare(); err != nil || dead == 0 {
		t.Fatalf("%v, with %d objects dead", err, dead)
	}
	m.GC()
}

// Regions of one zone each stand for a collector that moves only some of its heap.
func TestCompactionAroundPinnedRegions(t *testing.T) {
	vm, m := gctest.Start(t, collectors.New, gctest.Config(gc.Serial, 512<<20))
	h := vm.Collector.(*generational.Heap)
	var areas []trace.Area
	const regions, regionSize = 6, 4 << 20
	g := gctest.NewGraph(m, 2, 1<<20)
	for i := range regions {
		advance(t, g, 10_000)
		h.RetireBuffers()
		start := h.Eden.Range.Start + heap.Addr(i*regionSize)
		objects := heap.Span{Start: start, End: h.Eden.Top()}
		area := trace.Area{Objects: objects, Limit: start + regionSize, Pinned: i%3 == 1}
		areas = append(areas, area)
		h.Eden.SetTop(area.Limit)
	}
	full := trace.NewMarkCompact(h.Host, newGang(t))
	defer full.Close()
	full.Mark(areas, trace.Marking{Unload: true}, h)
	full.Compact(areas, h)
	for i, area := range areas {
		want := area.Objects.End
		if area.Pinned && area.Top != want || !area.Pinned && i > 0 && area.Top != area.Objects.Start {
			t.Errorf("area %d is %+v", i, area)
		}
		heap.Poison(area.Top, area.Limit)
	}
	if _, err := g.Compare(); err != nil {
		t.Fatal(err)
	}
}

// An old generation with free lists is filled while its cards are roots.
func TestEvacuationIntoTheCardedSpan(t *testing.T) {
	h, m, g := grow(t)
	m.GC()
	var holes space.Bump
	hole := h.Old.Take(8<<20, 8<<20)
	holes.Init(hole, hole.Size(), &h.Config, h.Pager, hole.Size())
	heap.Fill(hole.Start, hole.End)
	heap.DirtyCards(hole.Start, hole.Size())
	advance(t, g, 20_000)
	h.RetireBuffers()

	evacuator := trace.NewEvacuator(h.Host, newGang(t))
	defer evacuator.Close()
	evacuator.Zones.Set(h.Eden.Objects(), space.Collected|space.Young)
	plan := trace.Evacuation{
		Old: &holes, BufferSize: 1 << 10, Carded: []heap.Span{h.Old.Objects()}, FillsCarded: true,
	}
	result := evacuator.Evacuate(plan)
	heap.Fill(holes.Top(), hole.End)
	h.Eden.SetTop(h.Eden.Range.Start)
	if err := h.Verifier.Check(); err != nil || result.Promoted == 0 || result.Retained != 0 {
		t.Fatalf("%v after %+v", err, result)
	}
	if _, err := g.Compare(); err != nil {
		t.Fatal(err)
	}
}
