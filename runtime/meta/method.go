package meta

import "govm/gc/heap"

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
