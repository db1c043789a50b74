package heap

import (
	"iter"
	"math/bits"
)

const (
	// MinObjectSize is the size of the smallest object, and so of the smallest gap that Fill can close.
	MinObjectSize = 16
	// FillerClass is the class field of the dead arrays that close the gaps between objects.
	FillerClass Meta = 64
	// FirstClass is the lowest offset of the runtime's class records.
	FirstClass Meta = 4096
)

// Span is the range of addresses from Start up to End.
type Span struct{ Start, End Addr }

// Size returns the span's length in bytes.
func (s Span) Size() uintptr { return uintptr(s.End - s.Start) }

// Contains reports whether a lies in the span.
func (s Span) Contains(a Addr) bool { return a-s.Start < s.End-s.Start }

// Overlaps reports whether two spans share an address.
func (s Span) Overlaps(other Span) bool { return max(s.Start, other.Start) < min(s.End, other.End) }

// Immortal returns the used part of the immortal space.
func Immortal() Span { return Span{ImmortalStart, ImmortalTop} }

// Fill makes a gap, which is empty or at least MinObjectSize long, look like a dead object.
func Fill(from, to Addr) {
	if from < to {
		FormatFiller(from, to)
		RecordStart(from, to)
	}
}

// FormatFiller is Fill for a gap that is not empty and whose start is recorded already.
func FormatFiller(from, to Addr) { *Format(from, FillerClass, int(to-from-ArrayBase)/8).Mark() = 0 }

// Walk visits the objects that fill the span, but for fillers.
func (s Span) Walk(visit func(Ref)) {
	for at := s.Start; at < s.End; {
		r := at.Ref()
		at += Addr(r.Size())
		if r.Class() != FillerClass {
			visit(r)
		}
	}
}

// StaticRefs returns how many static references the mirror r holds.
func (r Ref) StaticRefs() uintptr { return uintptr(*At[uint32](r, MirrorStaticRefsOffset)) }

// RefOffsets yields the offset of every reference in r: fields, elements, a mirror's statics, and last a
// Reference's referent. Read them with Mutator.Load.
func (r Ref) RefOffsets() iter.Seq[uintptr] {
	return func(yield func(uintptr) bool) {
		shape := r.Shape()
		for near := shape.RefMap; near != 0; near &= near - 1 {
			if !yield(uintptr(bits.TrailingZeros64(near)) * RefSize) {
				return
			}
		}
		for _, offset := range shape.FarOffsets() {
			if !yield(uintptr(offset)) {
				return
			}
		}
		first, count := r.RefRun(shape)
		for i := range count {
			if !yield(first + i*RefSize) {
				return
			}
		}
	}
}

// RefRun returns the offset and the number of the references that r has beyond its shape's maps. They lie side
// by side: an array's elements, a mirror's statics or a Reference's referent.
func (r Ref) RefRun(shape *Shape) (first, count uintptr) {
	switch shape.Kind {
	case Instance, PrimitiveArray:
		return 0, 0
	case RefArray:
		return ArrayBase, uintptr(r.Length())
	case Mirror:
		return Layout.MirrorStatics, r.StaticRefs()
	default:
		return Layout.Referent, 1
	}
}
