package trace

import (
	"govm/gc/heap"
	"govm/gc/work"
)

// Rescan queues the slots that marked objects have in a window of whole cards, where the program may have changed
// them. Starts must be recorded there. Each worker of the gang may call it with its own number, while none marks.
func (m *Marker) Rescan(worker int, window heap.Span) {
	s := m.scanners[worker]
	known := len(s.Tasks)
	runFrom := func(start heap.Addr) heap.Span { return m.Bitmap.NextRun(heap.Span{Start: start, End: window.End}) }
	for run := runFrom(window.Start); run.Size() != 0; run = runFrom(run.End) {
		at := run.Start
		if at == window.Start {
			at = heap.CardOwner(at).Addr()
		}
		for at < run.End {
			at = m.rescanObject(s, at.Ref(), run)
		}
	}
	// Nearly all of the slots name objects that are marked already.
	kept := s.Tasks[:known]
	for _, task := range s.Tasks[known:] {
		if m.Survivor(*s.slot(heap.Addr(task))) == 0 {
			kept = append(kept, task)
		}
	}
	s.Tasks = kept
}

// rescanObject returns the object's end. A referent stays weak, or a busy neighbour would keep it alive for ever.
func (m *Marker) rescanObject(s *scanner, r heap.Ref, window heap.Span) heap.Addr {
	shape, size, length := s.header(r)
	end := r.Addr() + heap.Addr(size)
	switch slots, complete := slotMap(shape, length); {
	case complete:
		if slots != 0 {
			s.pushMap(r.Addr(), slots)
		}
	case shape.Kind >= heap.SoftReference && m.wants(r, shape.Kind, m.Zones):
		if m.Survivor(*field(r, heap.Layout.Referent)) == 0 {
			s.found.Push(work.Task(r))
		}
		s.pushFields(r, shape, window)
	default:
		s.pushWithin(r, shape, window)
	}
	return end
}

// MarkNamed marks what the slots in a window name, and the classes of its objects, which lie outside the collected
// zones and may move afterwards. Referents count as strong. First and the result are as in Finder.Slots; the finder
// has the marker's zones.
func (m *Marker) MarkNamed(finder *Finder, first heap.Addr, window heap.Span) heap.Addr {
	slots, last := finder.Slots(first, window)
	for _, slot := range slots {
		m.Mark(*finder.slot(heap.Addr(slot)))
	}
	for at := first; m.Unload && at < window.End; {
		shape, size, _ := finder.header(at.Ref())
		at += heap.Addr(size)
		if shape.Unloadable {
			m.Mark(shape.Mirror)
		}
	}
	return last
}
