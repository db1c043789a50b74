package space

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"govm/gc/heap"
)

const (
	// BlockSize is how much heap one word of a Bitmap describes.
	BlockSize = 64 * 8
	// ChunkSize is the step in which threads can share the walk of a Bitmap.
	ChunkSize = 32 << 10
)

// Bitmap has one bit for each 8 bytes of heap. A live object has all of its bits set, so live sizes, free runs
// and the addresses after sliding all come from the bitmap alone, without a look at any object.
type Bitmap struct {
	words []uint64
	// straddlers has, for each chunk, the marked range that reaches into it from the chunk before.
	straddlers []heap.Span
}

// NewBitmap returns a clear bitmap of the whole heap.
func NewBitmap() *Bitmap {
	return &Bitmap{
		heap.ParallelTable[uint64](BlockSize),
		heap.Table[heap.Span](uintptr(heap.End)/ChunkSize + 1),
	}
}

// Word returns the bits of r's block.
func (b *Bitmap) Word(r heap.Ref) *uint64 {
	return (*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b.words)), uintptr(r>>6)*8))
}

// IsMarked reports whether r is marked.
func (b *Bitmap) IsMarked(r heap.Ref) bool { return *b.Word(r)>>(r&63)&1 != 0 }

// Mark marks the size bytes from r, and reports whether r was unmarked. Shared says that other threads mark too.
func (b *Bitmap) Mark(r heap.Ref, size uintptr, shared bool) bool {
	first, count := uintptr(r&63), size/8
	mask, word := (uint64(1)<<count-1)<<first, b.Word(r)
	for {
		old := *word
		if old>>first&1 != 0 {
			return false
		}
		if !shared {
			*word = old | mask
			break
		}
		if atomic.CompareAndSwapUint64(word, old, old|mask) {
			break
		}
	}
	if first+count > 64 {
		b.markRest(heap.Span{Start: r.Addr(), End: r.Addr() + heap.Addr(size)}, shared)
	}
	return true
}

// markRest marks what lies beyond the first block of an object.
func (b *Bitmap) markRest(object heap.Span, shared bool) {
	last := (object.End - 8).Ref()
	for block := object.Start/BlockSize + 1; block < heap.Addr(last>>6); block++ {
		b.words[block] = ^uint64(0)
	}
	if mask := ^uint64(0) >> (63 - last&63); shared {
		atomic.OrUint64(b.Word(last), mask)
	} else {
		*b.Word(last) |= mask
	}
	for chunk := object.Start/ChunkSize + 1; chunk*ChunkSize < object.End; chunk++ {
		b.straddlers[chunk] = object
	}
}

// Straddler returns the marked object that reaches into a's chunk from an earlier one, or an empty span.
func (b *Bitmap) Straddler(a heap.Addr) heap.Span { return b.straddlers[a/ChunkSize] }

// Clear unmarks every chunk that the span touches.
func (b *Bitmap) Clear(span heap.Span) {
	from, to := heap.AlignDown(span.Start, ChunkSize), heap.AlignUp(span.End, ChunkSize)
	clear(b.words[from/BlockSize : to/BlockSize])
	clear(b.straddlers[from/ChunkSize : to/ChunkSize])
}

// NextMarked returns the first marked address in the span, or its end.
func (b *Bitmap) NextMarked(span heap.Span) heap.Addr { return b.next(span, 0) }

// NextUnmarked returns the first unmarked address in the span, or its end.
func (b *Bitmap) NextUnmarked(span heap.Span) heap.Addr { return b.next(span, ^uint64(0)) }

func (b *Bitmap) next(span heap.Span, flip uint64) heap.Addr {
	for at := span.Start; at < span.End; at = heap.AlignDown(at, BlockSize) + BlockSize {
		if word := (*b.Word(at.Ref()) ^ flip) >> (at.Ref() & 63); word != 0 {
			return min(at+heap.Addr(bits.TrailingZeros64(word))*8, span.End)
		}
	}
	return span.End
}

// NextRun returns the first run of marked objects in the span. It is empty if there is none.
func (b *Bitmap) NextRun(span heap.Span) heap.Span {
	span.Start = b.NextMarked(span)
	span.End = b.NextUnmarked(span)
	return span
}

// MarkedBefore returns how many words of r's block are marked before r.
func (b *Bitmap) MarkedBefore(r heap.Ref) heap.Ref {
	return heap.Ref(bits.OnesCount64(*b.Word(r) & (1<<(r&63) - 1)))
}

// MarkedBytes returns how much of the span is marked.
func (b *Bitmap) MarkedBytes(span heap.Span) uintptr {
	count := int(b.MarkedBefore(span.End.Ref())) - int(b.MarkedBefore(span.Start.Ref()))
	for _, word := range b.words[span.Start/BlockSize : span.End/BlockSize] {
		count += bits.OnesCount64(word)
	}
	return uintptr(count) * 8
}
