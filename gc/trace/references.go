package trace

import (
	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/work"
)

// SoftPolicy says which soft references a collection may clear: those last used more than MaxIdle milliseconds
// before Clock. A negative MaxIdle clears all.
type SoftPolicy struct {
	Clock, MaxIdle int64
}

// discovery decides which referents a trace leaves for reference processing.
type discovery struct {
	enabled bool
	soft    SoftPolicy
}

func field(r heap.Ref, offset uintptr) *heap.Ref { return heap.At[heap.Ref](r, offset) }

func (d *discovery) wants(r heap.Ref, kind heap.Kind, zones *space.Zones) bool {
	if !d.enabled || zones.Of(*field(r, heap.Layout.Referent))&(space.Collected|space.Tracked) != space.Collected {
		return false
	}
	if kind == heap.SoftReference {
		return d.soft.MaxIdle < 0 || d.soft.Clock-*heap.At[int64](r, heap.Layout.SoftTimestamp) > d.soft.MaxIdle
	}
	// A final reference keeps its referent once it is queued, which its next field shows.
	return kind != heap.FinalReference || *field(r, heap.Layout.Next) == 0
}

// tracer is a trace that has reached all strongly reachable objects.
type tracer interface {
	// Survivor returns where r now is, or null if the trace has not reached it.
	Survivor(r heap.Ref) heap.Ref
	// keep reaches r and returns where it now is. Drain reaches what that leads to.
	keep(r heap.Ref) heap.Ref
	Drain() bool
	load(slot heap.Addr) heap.Ref
	store(slot heap.Addr, r heap.Ref)
}

// weakness is the part of a trace that deals with references and weak roots.
type weakness struct {
	discovery
	host     gc.Host
	tracer   tracer
	scanners []*scanner
	// first and last are the ends of the chain for the Reference Handler.
	first, last heap.Ref
	finalizable work.Stack
	sweepRoot   gc.RootVisitor
	rootDied    bool
}

func (w *weakness) init(host gc.Host, t tracer) {
	w.host, w.tracer = host, t
	w.sweepRoot = func(slot *heap.Ref) {
		if r := *slot; r != 0 {
			*slot = t.Survivor(r)
			w.rootDied = w.rootDied || *slot == 0
		}
	}
}

func slotAt(r heap.Ref, offset uintptr) heap.Addr { return r.Addr() + heap.Addr(offset) }

// ProcessReferences settles the references that the trace found, once it has reached all else. Soft and weak ones
// are cleared before finalizable objects come back to life, and phantom ones after.
func (w *weakness) ProcessReferences() gc.ReferenceCounts {
	w.enabled = false
	var counts [heap.PhantomReference + 1]int
	w.settle(heap.SoftReference, heap.FinalReference, &counts)
	heap.KeepOrder() // a thread that sees a new mark must see the cleared referents
	if len(w.finalizable.Tasks) != 0 {
		for _, task := range w.finalizable.Tasks {
			slot := slotAt(heap.Ref(task), heap.Layout.Referent)
			w.tracer.store(slot, w.tracer.keep(w.tracer.load(slot)))
		}
		w.finalizable.Reset()
		for wait := work.Backoff(0); !w.tracer.Drain(); {
			wait.Pause()
		}
	}
	w.settle(heap.PhantomReference, heap.PhantomReference, &counts)
	heap.KeepOrder()
	for _, s := range w.scanners {
		s.found.Reset()
	}
	return gc.ReferenceCounts{
		Soft: counts[heap.SoftReference], Weak: counts[heap.WeakReference],
		Final: counts[heap.FinalReference], Phantom: counts[heap.PhantomReference],
	}
}

func (w *weakness) settle(strongest, weakest heap.Kind, counts *[heap.PhantomReference + 1]int) {
	for _, s := range w.scanners {
		for _, task := range s.found.Tasks {
			r := heap.Ref(task)
			if kind := r.Shape().Kind; kind >= strongest && kind <= weakest && w.settleOne(r, kind) {
				counts[kind]++
			}
		}
	}
}

// settleOne reports whether it queued r. A concurrent trace may have found r twice, or the program cleared it since.
func (w *weakness) settleOne(r heap.Ref, kind heap.Kind) bool {
	slot := slotAt(r, heap.Layout.Referent)
	referent := w.tracer.load(slot)
	if referent == 0 {
		return false
	}
	switch survivor := w.tracer.Survivor(referent); {
	case survivor == referent:
		return false
	case survivor != 0:
		w.tracer.store(slot, survivor)
		return false
	case kind != heap.FinalReference:
		w.tracer.store(slot, 0)
	case *field(r, heap.Layout.Next) != 0:
		return false
	default:
		w.tracer.store(slotAt(r, heap.Layout.Next), r)
		w.finalizable.Push(work.Task(r))
	}
	w.tracer.store(slotAt(r, heap.Layout.Discovered), w.first)
	w.first = r
	if w.last == 0 {
		w.last = r
	}
	return true
}

// Publish hands the queued references to the runtime, and clears the dead weak roots. If classes is set, those
// include the mirrors of unloadable classes. It follows ProcessReferences, and needs a stopped world.
func (w *weakness) Publish(classes bool) {
	w.Enqueue()
	w.SweepRoots(classes)
}

// Enqueue is the first half of Publish.
func (w *weakness) Enqueue() {
	if w.first != 0 {
		pending := w.host.PendingReferences()
		w.tracer.store(slotAt(w.last, heap.Layout.Discovered), *pending)
		*pending = w.first
		w.first, w.last = 0, 0
	}
}

// SweepRoots is the second half of Publish. It may come before ProcessReferences if that will mark nothing.
func (w *weakness) SweepRoots(classes bool) {
	w.rootDied = false
	w.host.WeakRoots(w.sweepRoot)
	if classes {
		w.host.ClassRoots(w.sweepRoot)
	}
	if w.rootDied {
		w.host.Unlink()
	}
}

// Close frees the trace's work lists.
func (w *weakness) Close() {
	w.finalizable.Free()
	for _, s := range w.scanners {
		s.free()
	}
}
