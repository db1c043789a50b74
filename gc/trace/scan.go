// Package trace holds the algorithms that follow references: one evacuator, one marker, one compactor, and
// reference processing. Each runs on a gang of any size, and learns from a space.Zones which objects concern it.
//
// All of them work on slots in batches. A scanner pushes the addresses of the slots that name an object of
// interest. The trace pops a batch, starts the loads of all those objects, and only then looks at the first, so
// that the cache misses overlap.
package trace

import (
	"math/bits"
	"unsafe"

	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/work"
)

// A task is a slot's address, or else the unscanned part of a long array: arrayTask | first index << 32 | array.
const (
	arrayTask = 1 << 63
	// arrayStep is how many elements are scanned at a time.
	arrayStep = 256
	// batchSize is the width of the mask in which the marker sorts a batch.
	batchSize = 64
	// prefetched is how much of each object a batch loads ahead.
	prefetched = 32
	// mapBits is how many slots a map can name, and mappedElements the longest array that one covers.
	mapBits        = 64
	mappedElements = mapBits - heap.ArrayBase/heap.RefSize
)

// scanner is one worker's queue, and the means to fill it.
type scanner struct {
	memory heap.Memory
	zones  *space.Zones
	work.Queue
	// found holds the Reference objects whose referents were left for later.
	found work.Stack
	// examined counts those that Marker.MayFinalize has ruled out.
	examined int
	slots    [batchSize]heap.Addr
	refs     [batchSize]heap.Ref
}

func (s *scanner) slot(at heap.Addr) *heap.Ref { return (*heap.Ref)(s.memory.Pointer(at)) }

// header returns r's shape, its size and, if it has one, its length.
func (s *scanner) header(r heap.Ref) (shape *heap.Shape, size, length uintptr) {
	word := *(*uint64)(s.memory.Field(r, heap.ClassOffset))
	shape, length = (*heap.Shape)(s.memory.Meta(heap.Meta(word))), uintptr(word>>32)
	size = uintptr(shape.Size)
	if size == 0 {
		size = heap.ArraySize(int(length), shape.ElementShift)
	}
	return shape, size, length
}

// slotMap returns all of an object's slots in the form of a RefMap, if they fit one. Nearly all objects' do.
func slotMap(shape *heap.Shape, length uintptr) (slots uint64, complete bool) {
	if shape.Kind == heap.RefArray {
		return (1<<(length&63) - 1) << (mapBits - mappedElements), length <= mappedElements
	}
	return shape.RefMap, shape.Kind <= heap.PrimitiveArray && shape.FarRefs == 0
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// pushMap pushes the slots of interest among those that the map names, counting from at.
func (s *scanner) pushMap(at heap.Addr, slots uint64) {
	s.Reserve(mapBits)
	memory, zones := s.memory, s.zones
	tasks, count := unsafe.Pointer(unsafe.SliceData(s.Tasks)), len(s.Tasks)
	for ; slots != 0; slots &= slots - 1 {
		slot := at + heap.Addr(bits.TrailingZeros64(slots))*heap.RefSize
		if zones.Of(*(*heap.Ref)(memory.Pointer(slot))) != 0 {
			*(*heap.Addr)(unsafe.Add(tasks, count*8)) = slot
			count++
		}
	}
	s.Tasks = s.Tasks[:count]
}

// anyOfInterest spares a walk the call of pushMap for most objects.
func (s *scanner) anyOfInterest(at heap.Addr, slots uint64) bool {
	object := (*[mapBits]heap.Ref)(s.memory.Pointer(at))
	for ; slots != 0; slots &= slots - 1 {
		if s.zones.Of(object[bits.TrailingZeros64(slots)%mapBits]) != 0 {
			return true
		}
	}
	return false
}

// pushRun pushes the slots of interest among those that lie side by side in the range.
func (s *scanner) pushRun(from, to heap.Addr) {
	if from >= to {
		return
	}
	s.Reserve(int(to-from) / heap.RefSize)
	memory, zones := s.memory, s.zones
	tasks, count := s.Tasks[:cap(s.Tasks)], len(s.Tasks)
	for slot := from; slot < to; slot += heap.RefSize {
		if zones.Of(*(*heap.Ref)(memory.Pointer(slot))) != 0 {
			tasks[count] = work.Task(slot)
			count++
		}
	}
	s.Tasks = tasks[:count]
}

// pushFields pushes the slots within the window that r's shape names.
func (s *scanner) pushFields(r heap.Ref, shape *heap.Shape, window heap.Span) {
	at := r.Addr()
	before, within := (max(window.Start, at)-at)/heap.RefSize, (window.End-at)/heap.RefSize
	s.pushMap(at, shape.RefMap>>before<<before&(1<<within-1))
	for _, offset := range shape.FarOffsets() {
		if slot := at + heap.Addr(offset); window.Contains(slot) {
			s.pushMap(slot, 1)
		}
	}
}

// pushWithin pushes those of r's slots that lie in the window. A referent counts as an ordinary slot.
func (s *scanner) pushWithin(r heap.Ref, shape *heap.Shape, window heap.Span) {
	s.pushFields(r, shape, window)
	offset, count := r.RefRun(shape)
	first := r.Addr() + heap.Addr(offset)
	s.pushRun(max(first, window.Start), min(first+heap.Addr(count)*heap.RefSize, window.End))
}

// pushUnusual pushes the slots of an object that slotMap cannot describe. It leaves a long array for later steps,
// and a referent for reference processing if the discovery wants it.
func (s *scanner) pushUnusual(r heap.Ref, shape *heap.Shape, discovery *discovery) {
	whole := heap.Span{Start: r.Addr(), End: r.Addr() + heap.Addr(r.SizeWith(shape))}
	switch {
	case shape.Kind == heap.RefArray:
		s.Push(arrayTask | work.Task(r))
	case shape.Kind >= heap.SoftReference && discovery.wants(r, shape.Kind, s.zones):
		s.found.Push(work.Task(r))
		s.pushFields(r, shape, whole)
	default:
		s.pushWithin(r, shape, whole)
	}
}

// pushArrayStep scans the next elements of an array. What is left goes below them, where thieves look first.
func (s *scanner) pushArrayStep(task work.Task) {
	array, first := heap.Ref(task), int(task&^arrayTask>>32)
	end := min(first+arrayStep, array.Length())
	if end < array.Length() {
		s.Push(arrayTask | work.Task(end)<<32 | work.Task(array))
	}
	s.pushRun(array.Addr()+heap.Addr(heap.ElementOffset(first)), array.Addr()+heap.Addr(heap.ElementOffset(end)))
}

// pushObjects pushes the slots in a window that objects fill, from the one at first, which covers its start.
// It returns the object that covers the window's end. Unless destination is zero, it records each object that
// starts in the window as if first were there.
func (s *scanner) pushObjects(first heap.Addr, window heap.Span, destination heap.Addr) heap.Addr {
	for at := first; ; {
		shape, size, length := s.header(at.Ref())
		end := at + heap.Addr(size)
		to := destination + at - first
		if destination != 0 && heap.CrossesCard(to, to+heap.Addr(size)) && at >= window.Start {
			heap.RecordStart(to, to+heap.Addr(size))
		}
		if slots, complete := slotMap(shape, length); !complete || at < window.Start || end > window.End {
			s.pushWithin(at.Ref(), shape, window)
		} else if s.anyOfInterest(at, slots) {
			s.pushMap(at, slots)
		}
		if end > window.End {
			return at
		}
		at = end
		if at == window.End {
			return at
		}
	}
}

// pushCards pushes the slots on the dirty cards of a span, which starts at a card's start. It may clean the cards,
// but for a last one that the span covers in part: a copy may be placed there, and dirty it, at any time.
func (s *scanner) pushCards(span heap.Span, clean bool) {
	const lead, firstBytes = 128, 2 * heap.CardSize
	// Runs wait here while their first bytes, and the object that reaches into them, are on their way.
	var waiting [4]heap.Span
	for i, left := 0, len(waiting); left > 0; i++ {
		run := waiting[i%len(waiting)]
		next := span.NextDirty()
		waiting[i%len(waiting)] = next
		if next.Start != 0 {
			prefetchSpan(s.memory, next.Start-lead, min(next.End, next.Start+firstBytes))
			span.Start = next.End
		} else {
			span.Start = span.End
			left--
		}
		if run.Start == 0 {
			continue
		}
		if clean {
			clear(run.Cards()[:run.Size()/heap.CardSize])
		}
		s.pushObjects(heap.CardOwner(run.Start).Addr(), run, 0)
	}
}

// popBatch moves tasks to slots, loads what they name into refs, and returns how many there are.
func (s *scanner) popBatch() int {
	tasks, count := s.Tasks, 0
	for count < batchSize && len(tasks) > 0 {
		task := tasks[len(tasks)-1]
		tasks = tasks[:len(tasks)-1]
		if task&arrayTask != 0 {
			s.Tasks = tasks
			s.pushArrayStep(task)
			tasks = s.Tasks
			if count == 0 {
				continue
			}
			break
		}
		s.slots[count], s.refs[count] = heap.Addr(task), *s.slot(heap.Addr(task))
		count++
	}
	s.Tasks = tasks
	return count
}

func (s *scanner) free() {
	s.Free()
	s.found.Free()
}
