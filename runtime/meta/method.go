package meta

import (
	"sync/atomic"

	"govm/gc/heap"
)

// Method is a method record.
type Method struct {
	// Entry is the instruction at which a call starts.
	Entry heap.Meta
	Class heap.Meta
	// Dispatch is the method's offset in the virtual table, or Direct or ByInterface.
	Dispatch uint32
	// Index is the method's place in its class.
	Index  uint16
	Traits Traits
	// Heat counts the samples that found the interpreter in the method.
	Heat uint8
	// Args counts the parameters and the receiver, from the first call on.
	Args uint8
	// Code is the address that compiled code calls: the method's machine code, or a stub that leads to Entry.
	Code uintptr
}

// AcquireEntry returns Entry, and sees to it that the Args read afterwards are no older.
func (m *Method) AcquireEntry() heap.Meta { return heap.Meta(atomic.LoadUint32((*uint32)(&m.Entry))) }

// Entries are the Entry and the Code with which a method starts out.
type Entries struct {
	Entry heap.Meta
	Code  uintptr
}

// The ways of dispatch that need no virtual table.
const (
	Direct      = 0
	ByInterface = 1
)

// Traits are what stack walks ask of a method. They are set when it is first called.
type Traits uint8

// The traits.
const (
	// Hidden frames are left out of stack traces.
	Hidden Traits = 1 << iota
	// Plumbing frames belong to reflection or method handles, and are nobody's caller.
	Plumbing
	// ReservedStack methods may run a little past the stack's limit.
	ReservedStack
)

// MethodAt returns the record at the given place.
func MethodAt(at heap.Meta) *Method { return (*Method)(at.Pointer()) }
