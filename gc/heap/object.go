package heap

import "unsafe"

// An object is an 8-byte mark word, a 4-byte class field (the Meta of its Shape) and its fields,
// padded to 8 bytes. An array has its length where the first field would be.
const (
	ClassOffset  = 8
	HeaderSize   = 12
	LengthOffset = 12
	ArrayBase    = 16
	RefSize      = 4
)

// The mark word. It is zero in a new object. Collectors own the forwarded bit and the age, and keep the rest
// when they move an object.
const (
	MarkLocked    = 1 << 0
	MarkContended = 1 << 1
	MarkForwarded = 1 << 2
	AgeShift      = 3
	AgeMask       = 15 << AgeShift
	HashShift     = 8
	HashMask      = (1<<31 - 1) << HashShift
)

// Primitive is any type that a field or an element can have, other than a reference.
type Primitive interface {
	~bool | ~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// At returns a primitive field of r. The pointer goes stale with r.
func At[T Primitive](r Ref, offset uintptr) *T { return (*T)(memory.Field(r, offset)) }

// Elements views a primitive array. The slice goes stale with r.
func Elements[T Primitive](r Ref) []T { return unsafe.Slice(At[T](r, ArrayBase), r.Length()) }

// ElementOffset returns the offset of an element of a reference array.
func ElementOffset(index int) uintptr { return ArrayBase + uintptr(index)*RefSize }

// Mark returns r's mark word.
func (r Ref) Mark() *uint64 { return (*uint64)(memory.Field(r, 0)) }

// Class returns r's class field.
func (r Ref) Class() Meta { return *(*Meta)(memory.Field(r, ClassOffset)) }

// Shape returns the shape of r's class.
func (r Ref) Shape() *Shape { return (*Shape)(r.Class().Pointer()) }

// Length returns the length of the array r.
func (r Ref) Length() int { return int(*(*uint32)(memory.Field(r, LengthOffset))) }

// Size returns r's size in bytes.
func (r Ref) Size() uintptr { return r.SizeWith(r.Shape()) }

// SizeWith is Size for a caller that has the shape.
func (r Ref) SizeWith(s *Shape) uintptr {
	if s.Size != 0 {
		return uintptr(s.Size)
	}
	return ArraySize(r.Length(), s.ElementShift)
}

// ArraySize returns the size in bytes of an array whose elements take 1<<shift bytes each.
func ArraySize(length int, shift uint8) uintptr {
	return (ArrayBase + uintptr(length)<<(shift&3) + 7) &^ 7
}

// Format writes the header of a new object in zeroed memory. Length is for the shapes that have one.
func Format(at Addr, class Meta, length int) Ref {
	*(*uint64)((at + ClassOffset).Pointer()) = uint64(length)<<32 | uint64(class)
	return at.Ref()
}
