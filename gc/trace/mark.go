package trace

import (
	"math/bits"
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/work"
)

// Marking describes one run of a Marker.
type Marking struct {
	// Unload makes a class live only through its instances and its mirror. Otherwise all classes are roots.
	Unload bool
	// Concurrent says that threads outside the gang mark in the bitmap meanwhile.
	Concurrent bool
	Soft       SoftPolicy
	// Strong makes every referent count as strongly reachable.
	Strong bool
}

// Marker marks the objects of the Collected zones that are reachable, in a pause or beside the program.
// A marking is Begin, Roots and Mark to name what is live, Drain until it reports the end, ProcessReferences and
// Publish. The methods are for one goroutine at a time, but for Interrupt.
//
// The marker follows no reference out of the Collected zones, and does not scan an object that was marked already:
// marking a buffer in the Bitmap makes all that is allocated there live. The queues hold slots of marked objects,
// which must not move until Drain has finished.
type Marker struct {
	weakness
	// Zones and Bitmap are the caller's to set and to clear.
	Zones  *space.Zones
	Bitmap *space.Bitmap

	Marking
	shared   bool
	gang     *work.Gang
	queues   work.Queues
	markRoot gc.RootVisitor
	// batches, unless zero, is after how many a worker interrupts the run.
	batches int
}

// NewMarker returns a marker that runs on the gang.
func NewMarker(host gc.Host, gang *work.Gang, bitmap *space.Bitmap) *Marker {
	m := &Marker{Zones: space.NewZones(), Bitmap: bitmap, gang: gang}
	m.init(host, m)
	for range gang.Size() {
		s := &scanner{memory: heap.Base(), zones: m.Zones}
		m.queues.Add(&s.Queue)
		m.scanners = append(m.scanners, s)
	}
	m.markRoot = func(slot *heap.Ref) { m.Mark(*slot) }
	return m
}

// Begin starts a marking, and drops whatever an abandoned one left.
func (m *Marker) Begin(marking Marking) {
	m.Marking, m.shared = marking, marking.Concurrent || m.gang.Size() > 1
	m.discovery = discovery{enabled: !marking.Strong, soft: marking.Soft}
	m.queues.Reset()
	for _, s := range m.scanners {
		s.found.Reset()
		s.examined = 0
	}
}

// Roots marks what the roots name. It needs a stopped world.
func (m *Marker) Roots() {
	StrongRoots(m.host, !m.Unload, m.markRoot)
	m.ImmortalRoots()
}

// ImmortalRoots is the part of Roots that can run beside the program.
func (m *Marker) ImmortalRoots() { m.scanners[0].immortalRoots() }

// QueueSlots takes the slots in a window for roots. First is as in Finder.Slots. Each worker of the gang may call it
// with its own number, while none marks.
func (m *Marker) QueueSlots(worker int, first heap.Addr, window heap.Span) {
	m.scanners[worker].pushObjects(first, window, 0)
}

// Mark marks r, which may be null or outside the collected zones, and queues its slots.
func (m *Marker) Mark(r heap.Ref) {
	if m.Zones.Of(r)&space.Collected != 0 && !m.Bitmap.IsMarked(r) {
		m.mark(m.scanners[0], r)
	}
}

// Interrupt is the flag that makes Drain return early, for as long as it is set.
func (m *Marker) Interrupt() *atomic.Bool { return &m.queues.Interrupt }

// Drain marks all that the queues lead to, and reports whether it got to the end.
func (m *Marker) Drain() bool {
	m.queues.Begin()
	m.gang.Run(m)
	if !m.queues.Empty() {
		return false
	}
	m.queues.Reset()
	return true
}

// DrainPart is Drain for a caller with other duties: it returns once a worker has marked so many batches.
// Nobody else may use Interrupt.
func (m *Marker) DrainPart(batches int) bool {
	m.batches = batches
	finished := m.Drain()
	m.batches = 0
	m.queues.Interrupt.Store(false)
	return finished
}

// DrainBriefly is Drain for a pause that must stay short: the caller alone looks at so many slots at most, and
// what is left waits for Drain. The last Drain must have got to the end.
func (m *Marker) DrainBriefly(slots int) bool {
	s := m.scanners[0]
	for ; slots > 0 && len(s.Tasks) != 0; slots -= batchSize {
		m.markBatch(s)
	}
	return len(s.Tasks) == 0
}

// MayFinalize reports whether ProcessReferences may bring objects back to life. It looks only at the references
// found since the last call, so a call outside a pause makes the next one short.
func (m *Marker) MayFinalize() bool {
	for _, s := range m.scanners {
		for ; s.examined < len(s.found.Tasks); s.examined++ {
			r := heap.Ref(s.found.Tasks[s.examined])
			if r.Shape().Kind == heap.FinalReference && m.Survivor(m.load(slotAt(r, heap.Layout.Referent))) == 0 {
				return true
			}
		}
	}
	return false
}

// Work is one worker's share.
func (m *Marker) Work(worker int) {
	s := m.scanners[worker]
	m.queues.Join(worker)
	for batch := 1; len(s.Tasks) != 0 || s.Refill(); batch++ {
		if batch == m.batches {
			m.queues.Interrupt.Store(true)
		}
		if m.queues.Interrupt.Load() {
			s.Leave()
			return
		}
		m.markBatch(s)
		if len(m.scanners) > 1 {
			s.Share()
		}
	}
}

func (m *Marker) markBatch(s *scanner) {
	refs := s.refs[:s.popBatch()]
	// No branch or store depends on the bitmap here, so its cache misses overlap.
	zones, bitmap := m.Zones, m.Bitmap
	unmarked := uint64(0)
	for i, r := range refs {
		unmarked |= uint64(zones.Of(r)&space.Collected) &^ (*bitmap.Word(r) >> (r & 63)) << (i % batchSize)
	}
	count := 0
	for ; unmarked != 0; unmarked &= unmarked - 1 {
		refs[count] = refs[bits.TrailingZeros64(unmarked)]
		count++
	}
	if count > 1 {
		prefetch(s.memory, refs[:count])
	}
	for _, r := range refs[:count] {
		m.mark(s, r)
	}
}

func (m *Marker) mark(s *scanner, r heap.Ref) {
	shape, size, length := s.header(r)
	if !m.Bitmap.Mark(r, size, m.shared) {
		return
	}
	if slots, complete := slotMap(shape, length); !complete {
		s.pushUnusual(r, shape, &m.discovery)
	} else if slots != 0 {
		s.pushMap(r.Addr(), slots)
	}
	if shape.Unloadable && m.Unload {
		if mirror := shape.Mirror; m.Zones.Of(mirror)&space.Collected != 0 && !m.Bitmap.IsMarked(mirror) {
			m.mark(s, mirror)
		}
	}
}

// Survivor returns r, or null if it is in a collected zone and is not marked.
func (m *Marker) Survivor(r heap.Ref) heap.Ref {
	if m.Zones.Of(r)&space.Collected != 0 && !m.Bitmap.IsMarked(r) {
		return 0
	}
	return r
}

func (m *Marker) keep(r heap.Ref) heap.Ref {
	m.Mark(r)
	return r
}

func (m *Marker) load(slot heap.Addr) heap.Ref { return *m.scanners[0].slot(slot) }

func (m *Marker) store(slot heap.Addr, r heap.Ref) {
	*m.scanners[0].slot(slot) = r
	heap.DirtyCards(slot, heap.RefSize)
}
