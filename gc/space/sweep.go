package space

import "govm/gc/heap"

// SweepStep is how much of a FreeList one call of Sweep covers, unless a hole reaches further.
const SweepStep = 64 << 10

// BeginSweep dooms all that is not marked. The lists start afresh, so neighbouring holes merge, and whatever is
// allocated from now on lies outside the part still to be swept: it needs no mark.
func (f *FreeList) BeginSweep(marks *Bitmap) {
	holes := f.Holes()
	f.Reset()
	f.unlisted.Store(holes)
	f.Tail.NoteWrites()
	f.marks, f.unswept = marks, f.Tail.Objects()
}

// AwaitsSweep reports whether r is dead and waits for the sweep. No thread may be sweeping.
func (f *FreeList) AwaitsSweep(r heap.Ref) bool {
	return f.unswept.Contains(r.Addr()) && !f.marks.IsMarked(r)
}

// Sweep frees some dead objects, and reports whether anything was left to sweep. It must not run during a
// copying collection, which may hold slots of those objects.
func (f *FreeList) Sweep() bool {
	f.lock.Lock()
	defer f.lock.Unlock()
	return f.sweepStep()
}

// sweepStep reads only the bitmap: each run of clear bits is a hole.
func (f *FreeList) sweepStep() bool {
	if f.unswept.Size() == 0 {
		return false
	}
	var found, listed uintptr
	for end := min(f.unswept.Start+SweepStep, f.unswept.End); f.unswept.Start < end; {
		f.unswept.Start = f.marks.NextUnmarked(heap.Span{Start: f.unswept.Start, End: end})
		if f.unswept.Start == end {
			break
		}
		hole := heap.Span{Start: f.unswept.Start, End: f.marks.NextMarked(f.unswept)}
		f.unswept.Start, found = hole.End, found+hole.Size()
		if f.Tail.poison {
			heap.Poison(hole.Start, hole.End)
		}
		if hole.End != f.unswept.End || !f.Tail.Retract(hole) {
			heap.Fill(hole.Start, hole.End)
			f.add(hole)
			listed += hole.Size()
		}
	}
	f.unlisted.Add(-min(found, f.unlisted.Load()))
	f.listed.Add(listed)
	return true
}
