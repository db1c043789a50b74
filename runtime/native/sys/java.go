package sys

import (
	"sync"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/env"
)

var descriptorNumber = env.Field[int32]{Class: "java/io/FileDescriptor", Name: "fd"}

// FD returns the number in a FileDescriptor: -1 if it is closed or null.
func FD(descriptor heap.Ref) int {
	if descriptor == 0 {
		return -1
	}
	return int(*descriptorNumber.At(descriptor))
}

// SetFD sets the number in a FileDescriptor.
func SetFD(descriptor heap.Ref, fd int) { *descriptorNumber.At(descriptor) = int32(fd) }

// Bytes copies a byte[]; null gives "".
func Bytes(array heap.Ref) string {
	if array == 0 {
		return ""
	}
	return string(heap.Elements[byte](array))
}

// NewInts makes an int[].
func NewInts(t *env.Thread, values ...int32) env.Value {
	array := t.NewPrimitiveArray('I', len(values))
	copy(heap.Elements[int32](array.Ref()), values)
	return array.Value()
}

// Span views the byte[], offset and length that begin at argument i, or throws if they do not fit each other.
// The view goes stale at a safepoint.
func Span(t *env.Thread, a env.Args, i int) []byte {
	array := heap.Elements[byte](t.NonNull(a.Ref(i)))
	offset, length := int(a.Int(i+1)), int(a.Int(i+2))
	if offset < 0 || length < 0 || length > len(array)-offset {
		t.Throw("java/lang/IndexOutOfBoundsException", "")
	}
	return array[offset : offset+length]
}

// PooledSize is the size up to which a Buffer is cheap.
const PooledSize = 128 << 10

var idleBuffers sync.Pool

// Buffer stands between an array, which may move while a call blocks, and the kernel.
type Buffer []byte

// NewBuffer returns a buffer, with any content, for the caller to free. A large one is mapped, so that it costs only
// the pages that are used and only until it is freed.
func NewBuffer(t *env.Thread, size int) Buffer {
	if size > PooledSize {
		mapped, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
		Check(t, "java/lang/OutOfMemoryError", err)
		_ = unix.Madvise(mapped, unix.MADV_HUGEPAGE) // only a hint
		return mapped
	}
	pooled, _ := idleBuffers.Get().(*[PooledSize]byte)
	if pooled == nil {
		pooled = new([PooledSize]byte)
	}
	return pooled[:size]
}

// Free ends the buffer's use.
func (b Buffer) Free() {
	if len(b) > PooledSize {
		_ = unix.Munmap(b) // cannot fail for a whole mapping
	} else {
		idleBuffers.Put((*[PooledSize]byte)(b[:PooledSize]))
	}
}
