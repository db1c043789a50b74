// Package flat lays tables out in one block of bytes, so that another process of the same build can read them where
// they are mapped. No type that is put in a block may hold a pointer.
package flat

import "unsafe"

// Block is the bytes of some tables.
type Block []byte

// Slice names values that lie side by side in a block.
type Slice[T any] struct{ at, length uint32 }

// Text names a string in a block.
type Text Slice[byte]

// Put adds a copy of the values to the block.
func Put[T any](b *Block, values []T) Slice[T] {
	var zero T
	*b = append(*b, make([]byte, -len(*b)&int(unsafe.Alignof(zero)-1))...)
	s := Slice[T]{uint32(len(*b)), uint32(len(values))}
	*b = append(*b, Bytes(values)...)
	return s
}

// PutText adds a string to the block.
func PutText(b *Block, text string) Text { return Text(Put(b, []byte(text))) }

// In views the values. An append to the view makes a copy.
func (s Slice[T]) In(b Block) []T {
	if s.length == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&b[s.at])), s.length)
}

// In views the string.
func (t Text) In(b Block) string {
	return unsafe.String(unsafe.SliceData(Slice[byte](t).In(b)), t.length)
}

// Bytes views the memory of the values.
func Bytes[T any](values []T) []byte {
	var zero T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), uintptr(len(values))*unsafe.Sizeof(zero))
}

// Fits reports whether the string lies within the block.
func (t Text) Fits(b Block) bool { return int(t.at)+int(t.length) <= len(b) }
