package thread

import (
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/code"
)

// Frame is a frame pointer. The frame's header lies at and above it, and its slots below.
type Frame uintptr

// Header is the part of a frame that ties it to its caller.
type Header struct {
	code.Link
	// Method is 0 in the frame that separates an upcall from the frame that made it.
	Method heap.Meta
}

// Header returns the frame's header.
func (f Frame) Header() *Header { return (*Header)(unsafe.Add(nil, f)) }

// Slot returns one of the frame's slots. An int, a float or a reference is in its low half.
func (f Frame) Slot(s code.Slot) *uint64 { return (*uint64)(unsafe.Add(unsafe.Add(nil, f), int(s)*8)) }

// Ref returns a slot that holds a reference.
func (f Frame) Ref(s code.Slot) *heap.Ref { return (*heap.Ref)(unsafe.Pointer(f.Slot(s))) }

// Caller returns the frame that f returns to.
func (f Frame) Caller() Frame { return f + Frame(f.Header().Distance)*8 }
