package bulk

import (
	"encoding/binary"
	"io"
	"unsafe"
)

// Store saves arrays as they are in memory, or gives them back in the same order. Their elements have no pointers.
type Store struct {
	to io.Writer
	// rest is what has not been given back yet.
	rest []byte
	// Err is the first failure.
	Err error
}

const word = 8

// Saving returns a store that writes.
func Saving(to io.Writer) *Store { return &Store{to: to} }

// Loading returns a store whose arrays lie in data, which is aligned to 8 bytes.
func Loading(data []byte) *Store { return &Store{rest: data} }

// Keep saves an array, or sets it to the one that was saved.
func Keep[T any](s *Store, array *[]T) {
	size := uint64(unsafe.Sizeof(*new(T)))
	if s.to != nil {
		length := uint64(len(*array))
		s.write(binary.NativeEndian.AppendUint64(nil, length))
		s.write(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*array))), length*size))
		s.write(make([]byte, -(length*size)%word))
		return
	}
	if len(s.rest) < word || len(s.rest)%word != 0 ||
		binary.NativeEndian.Uint64(s.rest) > uint64(len(s.rest)-word)/size {
		s.Err = io.ErrUnexpectedEOF
		return
	}
	length := binary.NativeEndian.Uint64(s.rest)
	*array = nil
	if length > 0 {
		*array = unsafe.Slice((*T)(unsafe.Pointer(&s.rest[word])), length)
	}
	s.rest = s.rest[word+(length*size+word-1)/word*word:]
}

// KeepValue is Keep for one value.
func KeepValue[T any](s *Store, value *T) {
	array := []T{*value}
	Keep(s, &array)
	if len(array) == 1 {
		*value = array[0]
	}
}

func (s *Store) write(b []byte) {
	if s.Err == nil {
		_, s.Err = s.to.Write(b)
	}
}
