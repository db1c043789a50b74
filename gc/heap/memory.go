// Package heap addresses the memory that Go's collector never sees: Java objects, the card table and
// class metadata. It is one reservation, laid out around one base address:
//
//	| metadata | stale addresses | cards | base: null guard, immortal space | collected heap | side tables |
//
// A process has one heap, so the base is a package variable.
package heap

import (
	"cmp"
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Ref is a raw reference: an object's distance from the base in 8-byte words, 0 for null.
// It goes stale at the next safepoint.
type Ref uint32

// Addr is a distance from the base in bytes.
type Addr uintptr

// The reservation's layout.
const (
	MetaSize      = 1 << 30
	CardShift     = 9
	cardTableSize = Limit >> CardShift
	// ImmortalStart leaves space for a guard that any field access through null falls into.
	ImmortalStart Addr = 1 << 20
	// Start is where the collected heap begins.
	Start Addr = 64 << 20
	// Limit is the end of what a Ref can name.
	Limit = 32 << 30

	// CardsBelow, StaleBelow and MetaBelow are how far below the base the two tables and the metadata begin.
	CardsBelow = cardTableSize
	StaleBelow = CardsBelow + Limit/PageStep
	MetaBelow  = StaleBelow + MetaSize
)

// Memory is the base address. Hot loops keep a copy in a register; other code uses the methods of Ref, Addr and Meta.
type Memory struct{ base unsafe.Pointer }

var (
	memory      Memory
	reservation [2][]byte

	// MetaMapped is how much of the metadata area is mapped. Under a limit on address space, lower it before Reserve.
	MetaMapped uintptr = MetaSize
	// End is where the addresses of the collected heap end.
	End Addr
	// ImmortalTop is the end of the objects that lie side by side from ImmortalStart. They never move or die.
	// Whoever adds some raises it between pauses, and dirties the card of each slot that names a collected object.
	ImmortalTop Addr
)

// Base returns the base of the current reservation.
func Base() Memory { return memory }

// Reserve maps the address space for a collected heap of size bytes. Pages cost nothing until they are touched.
func Reserve(size uintptr) error {
	end := AlignUp(Start+Addr(size), HugePageSize)
	tables := TablesSize(end)
	if err := reserve(uintptr(end) + tables); err != nil {
		return fmt.Errorf("could not reserve enough space for %dKB object heap: %w", size>>10, err)
	}
	End = end
	ImmortalTop = ImmortalStart
	tableSpace = end.Bytes(tables)
	parallelTables = nil
	starts = ParallelTable[Ref](CardSize)
	*(*Shape)(FillerClass.Pointer()) = Shape{Kind: PrimitiveArray, ElementShift: 3}
	return unix.Mprotect(Addr(0).Bytes(uintptr(ImmortalStart)), unix.PROT_NONE)
}

// TablesSize is that of the side tables, which follow the heap's end.
func TablesSize(end Addr) uintptr { return uintptr(end)/tableShare + fixedTables }

// reserve sets the base, with size bytes above it.
func reserve(size uintptr) error {
	if MetaMapped == MetaSize {
		first, err := mapPart(0, 0, MetaBelow+size+HugePageSize)
		memory.base = unsafe.Add(first, MetaBelow+(-uintptr(first)&(HugePageSize-1)))
		return err
	}
	// The kernel finds no place for two mappings at a given distance, so they go where nothing else does.
	const base = 128 << 30
	_, belowErr := mapPart(0, base-MetaBelow, MetaMapped)
	_, aboveErr := mapPart(1, base-StaleBelow, StaleBelow+size)
	memory.base = unsafe.Add(nil, base)
	return cmp.Or(belowErr, aboveErr)
}

func mapPart(part int, at, size uintptr) (unsafe.Pointer, error) {
	flags := unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE
	if at != 0 {
		flags |= unix.MAP_FIXED_NOREPLACE
	}
	first, err := unix.MmapPtr(-1, 0, unsafe.Add(nil, at), size, unix.PROT_READ|unix.PROT_WRITE, flags)
	if err != nil {
		return nil, err
	}
	reservation[part] = unsafe.Slice((*byte)(first), size)
	return first, nil
}

// Release unmaps the reservation, so that a test can make another.
func Release() (err error) {
	for _, part := range reservation {
		if part != nil {
			err = errors.Join(err, unix.MunmapPtr(unsafe.Pointer(&part[0]), uintptr(len(part))))
		}
	}
	memory.base, reservation = nil, [2][]byte{}
	return err
}

// Pointer returns the machine address of the byte at a.
func (m Memory) Pointer(a Addr) unsafe.Pointer { return unsafe.Add(m.base, a) }

// Field returns the machine address of the byte at offset in r.
func (m Memory) Field(r Ref, offset uintptr) unsafe.Pointer {
	return unsafe.Add(unsafe.Add(m.base, uintptr(r)*8), offset)
}

// Meta returns the machine address of a metadata record.
func (m Memory) Meta(at Meta) unsafe.Pointer { return unsafe.Add(unsafe.Add(m.base, at), -MetaBelow) }

// MetaOf is the inverse of Meta.
func (m Memory) MetaOf(p unsafe.Pointer) Meta { return Meta(uintptr(p) - uintptr(m.base) + MetaBelow) }

// AddrOf is the inverse of Pointer.
func (m Memory) AddrOf(p unsafe.Pointer) Addr { return Addr(uintptr(p) - uintptr(m.base)) }

// Card returns the card table's entry for a.
func (m Memory) Card(a Addr) *byte {
	return (*byte)(unsafe.Add(unsafe.Add(m.base, a>>CardShift), -CardsBelow))
}

// Pointer returns the machine address of the byte at a.
func (a Addr) Pointer() unsafe.Pointer { return memory.Pointer(a) }

// Bytes views size bytes from a.
func (a Addr) Bytes(size uintptr) []byte { return unsafe.Slice((*byte)(a.Pointer()), size) }

// Ref returns the object that starts at a.
func (a Addr) Ref() Ref { return Ref(a >> 3) }

// Addr returns where r starts.
func (r Ref) Addr() Addr { return Addr(r) << 3 }

// Meta names a record in the metadata area by its offset; 0 names none. The runtime allocates the records.
type Meta uint32

// Pointer returns the record's machine address.
func (at Meta) Pointer() unsafe.Pointer { return memory.Meta(at) }

// AlignUp rounds n up to a multiple of step, which is a power of two.
func AlignUp[T ~uintptr](n T, step uintptr) T { return (n + T(step-1)) &^ T(step-1) }

// AlignDown rounds n down to a multiple of step, which is a power of two.
func AlignDown[T ~uintptr](n T, step uintptr) T { return n &^ T(step-1) }
