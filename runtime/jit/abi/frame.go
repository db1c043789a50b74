// Package abi is what compiled code and the rest of the VM agree on, whatever the processor: the layout of a frame,
// the reasons for leaving to Go, the description of each place where that happens, and the stubs.
//
// Compiled code runs on the Java stack. One register holds the thread and one the heap's base; no other survives a
// call. The first arguments, of whatever type, are passed in registers and the rest in the thread's Args.
//
// A compiled frame is named by the address of the return address that leads back into it:
//
//	the return address into the caller
//	the spill slots, Code.FrameSize bytes
//	the return address into this code       <- the frame
//	the registers, by their numbers, if the code left with ExitSlow or ExitFaulted
//	the whole of those that hold vectors
//
// Nothing here reaches a safepoint.
package abi

import (
	"govm/gc/heap"
	"govm/runtime/code"
)

// RegisterParams is how many arguments are passed in registers.
const RegisterParams = 6

const (
	// Registers bounds the numbers of the registers that hold values. VectorRegisters of them may hold vectors.
	Registers, VectorRegisters = 32, 16
	vectorSlots                = 8
	// SavedSlots is how many slots below a compiled frame its registers may take.
	SavedSlots = Registers + VectorRegisters*vectorSlots
)

// SavedVector returns the distance from a frame, in slots, at which the n-th vector register is saved.
func SavedVector(n int) int { return -Registers - (n+1)*vectorSlots }

// ResumeLink is the link of an interpreter frame whose caller is compiled. It sits right under the return address.
func ResumeLink(resume heap.Meta) code.Link {
	return code.Link{Next: resume, Result: code.SlotOf(0), Distance: code.HeaderSlots}
}

// Location says where a frame has a value: its kind in the low bits, and an index above them.
type Location int16

// The kinds of location.
const (
	// InFrame has the distance from the frame, in slots.
	InFrame Location = iota
	// InConstants, InRoots and InObjects have an index into the Code's Constants, its roots, or the Site's Objects.
	InConstants
	InRoots
	InObjects
)

// Locate returns the location of a kind with an index. It panics if the index is too large.
func Locate(kind Location, index int) Location {
	l := Location(index)<<2 | kind
	if l.Index() != index {
		panic("the frame is too large")
	}
	return l
}

// Kind returns the location's kind.
func (l Location) Kind() Location { return l & 3 }

// Index returns the location's index.
func (l Location) Index() int { return int(l >> 2) }
