// Package malloc is the allocator of native memory, for Unsafe and direct buffers.
//
// Every block lies in a slab, which is one mapping, and follows a header that points to the slab's record at the
// mapping's start. Blocks of up to largestShared bytes share a slab with others of their size class, so that there are
// far fewer mappings than blocks. A larger one has a slab to itself. An empty slab goes back to the system, but for the
// latest few and the last of each small class: a program that frees and allocates in turn pays for no page faults.
package malloc

import (
	"math/bits"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// headerSize keeps blocks aligned as C's are.
	headerSize = 16
	recordSize = (unsafe.Sizeof(slab{}) + headerSize - 1) &^ (headerSize - 1)

	largestShared = 1 << 20
	leastSlabSize = 256 << 10
	leastBlocks   = 8
	// A free block of trimmedSize or more gives its pages back, unless it is its slab's only one.
	trimmedSize = 128 << 10

	// The most that empty slabs may hold, in bytes and in number.
	idleBytes, idleSlabs = 32 << 20, 32
	// largest is more than any system gives, and can be rounded up without overflow.
	largest = 1 << 56
)

// slab is the record at the start of a mapping.
type slab struct {
	length, blockSize uintptr
	used, capacity    uintptr
	// fresh is the first block that was never handed out, and freed the head of a list through the others' first words.
	fresh, freed uintptr
	// previous and next link the slabs of one class that have a free block.
	previous, next *slab
}

// Allocator is ready as its zero value, and safe for concurrent use.
type Allocator struct {
	mu      sync.Mutex
	partial map[uintptr]*slab // by block size
	idle    []*slab           // oldest first
}

func word(address uintptr) *uintptr { return (*uintptr)(unsafe.Pointer(address)) }

func bytes(address, size uintptr) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(address)), size) }

func slabOf(block uintptr) *slab { return (*slab)(unsafe.Pointer(*word(block - headerSize))) }

func (s *slab) start() uintptr { return uintptr(unsafe.Pointer(s)) }

func roundUp(size, unit uintptr) uintptr { return (size + unit - 1) &^ (unit - 1) }

func pageSize() uintptr { return uintptr(unix.Getpagesize()) }

// sizeClass rounds up to one of eight sizes in each doubling. A block too large to be reused is rounded far less,
// since the system may have no more to give.
func sizeClass(size uintptr) uintptr {
	if size > idleBytes {
		return roundUp(size, headerSize)
	}
	return roundUp(size, max(headerSize, uintptr(1)<<bits.Len(uint(size))/16))
}

// Size returns how many bytes of a block may be used.
func Size(block uintptr) uintptr { return slabOf(block).blockSize }

// Allocate returns a block, or 0 if the system is out of memory or mayMap refuses the size of a new mapping.
func (a *Allocator) Allocate(size uintptr, mayMap func(uintptr) bool) uintptr {
	if size > largest {
		return 0
	}
	size = sizeClass(max(size, 1))
	a.mu.Lock()
	defer a.mu.Unlock()
	s := a.partial[size]
	if s == nil {
		s = a.newSlab(size, mayMap)
		if s == nil {
			return 0
		}
		a.link(s)
	}
	block := s.freed
	if block != 0 {
		s.freed = *word(block)
	} else {
		block = s.fresh
		s.fresh += headerSize + size
		*word(block - headerSize) = s.start()
	}
	s.used++
	if s.used == s.capacity {
		a.unlink(s)
	}
	return block
}

func (a *Allocator) newSlab(blockSize uintptr, mayMap func(uintptr) bool) *slab {
	stride, capacity := headerSize+blockSize, uintptr(1)
	if blockSize <= largestShared {
		capacity = max(leastBlocks, (leastSlabSize-recordSize)/stride)
	}
	length := roundUp(recordSize+capacity*stride, pageSize())
	s := a.reuse(length)
	if s == nil {
		s = mapSlab(length, mayMap)
	}
	if s == nil && len(a.idle) > 0 {
		unmap(a.idle)
		a.idle = nil
		s = mapSlab(length, mayMap)
	}
	if s != nil {
		*s = slab{length: length, blockSize: blockSize, capacity: capacity, fresh: s.start() + recordSize + headerSize}
	}
	return s
}

func (a *Allocator) reuse(length uintptr) *slab {
	for i, s := range slices.Backward(a.idle) {
		if s.length == length {
			a.idle = slices.Delete(a.idle, i, i+1)
			return s
		}
	}
	return nil
}

func mapSlab(length uintptr, mayMap func(uintptr) bool) *slab {
	if !mayMap(length) {
		return nil
	}
	start, err := unix.MmapPtr(-1, 0, nil, length, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return nil
	}
	return (*slab)(start)
}

func unmap(slabs []*slab) {
	for _, s := range slabs {
		// Unmapping fails if it would split a mapping, and the process may have no more.
		if length := s.length; unix.MunmapPtr(unsafe.Pointer(s), length) != nil {
			trim(s.start(), length)
		}
	}
}

// trim gives the whole pages of a range back to the system.
func trim(start, length uintptr) {
	first, end := roundUp(start, pageSize()), (start+length)&^(pageSize()-1)
	_ = unix.Madvise(bytes(first, end-first), unix.MADV_DONTNEED) // locked pages stay, and are still good
}

// Free ends a block's use.
func (a *Allocator) Free(block uintptr) {
	unmap(a.release(block)) // outside the lock, as its time grows with the size
}

// release returns the slabs that are no longer wanted.
func (a *Allocator) release(block uintptr) []*slab {
	s := slabOf(block)
	a.mu.Lock()
	defer a.mu.Unlock()
	if s.used == s.capacity {
		a.link(s)
	}
	s.used--
	isLastOfSmallClass := s.length <= leastSlabSize && s.previous == nil && s.next == nil
	if s.used == 0 && !isLastOfSmallClass {
		a.unlink(s)
		return a.retire(s)
	}
	if s.blockSize >= trimmedSize && s.freed != 0 {
		trim(block, s.blockSize)
	}
	*word(block) = s.freed
	s.freed = block
	return nil
}

// retire keeps an empty slab for reuse, and returns those that it pushes past the limits.
func (a *Allocator) retire(s *slab) []*slab {
	if s.length > idleBytes {
		return []*slab{s}
	}
	a.idle = append(a.idle, s)
	var total uintptr
	for i, idle := range slices.Backward(a.idle) {
		total += idle.length
		if total > idleBytes || len(a.idle)-i > idleSlabs {
			surplus := slices.Clone(a.idle[:i+1])
			a.idle = slices.Delete(a.idle, 0, i+1)
			return surplus
		}
	}
	return nil
}

// Reallocate returns a block that begins as the old one did, which it frees. If it returns 0, the old one stays.
func (a *Allocator) Reallocate(old, size uintptr, mayMap func(uintptr) bool) uintptr {
	s := slabOf(old)
	switch {
	case size > largest:
		return 0
	case sizeClass(size) == s.blockSize:
		return old
	case s.capacity == 1 && size > largestShared:
		return remap(s, sizeClass(size), mayMap)
	}
	block := a.Allocate(size, mayMap)
	if block != 0 {
		copy(bytes(block, size), bytes(old, s.blockSize))
		a.Free(old)
	}
	return block
}

// remap resizes a slab of one block, which is on no list, without touching its pages.
func remap(s *slab, blockSize uintptr, mayMap func(uintptr) bool) uintptr {
	length := roundUp(recordSize+headerSize+blockSize, pageSize())
	if length > s.length && !mayMap(length-s.length) {
		return 0
	}
	start, err := unix.MremapPtr(unsafe.Pointer(s), s.length, nil, length, unix.MREMAP_MAYMOVE)
	if err != nil {
		return 0
	}
	s = (*slab)(start)
	s.length, s.blockSize = length, blockSize
	*word(s.start() + recordSize) = s.start()
	return s.start() + recordSize + headerSize
}

func (a *Allocator) link(s *slab) {
	if a.partial == nil {
		a.partial = make(map[uintptr]*slab)
	}
	s.previous, s.next = nil, a.partial[s.blockSize]
	if s.next != nil {
		s.next.previous = s
	}
	a.partial[s.blockSize] = s
}

func (a *Allocator) unlink(s *slab) {
	if s.next != nil {
		s.next.previous = s.previous
	}
	switch {
	case s.previous != nil:
		s.previous.next = s.next
	case s.next != nil:
		a.partial[s.blockSize] = s.next
	default:
		delete(a.partial, s.blockSize)
	}
}
