package abi

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
)

// Scope is an interpreter frame that a compiled frame stands for.
type Scope struct {
	Caller *Scope
	Method *class.Method
	PC     heap.Meta
	Slots  []code.Slot
	// Elided says for each monitor that the frame holds whether it was really left unlocked.
	Elided []bool
}

// Locked counts the scope's entries in the lock stack.
func (s *Scope) Locked() (count int) {
	for _, elided := range s.Elided {
		if !elided {
			count++
		}
	}
	return count
}

// Site is a place where compiled code can be found standing.
type Site struct {
	// Offset is that of the return address in the code.
	Offset int32
	Op     Op
	Type   code.Kind
	Reason Reason
	// Catches is set if the code can go on after the call with an exception in the thread's Caught.
	Catches bool
	// Scope is nil for a barrier, which reaches no safepoint.
	Scope *Scope
	// Values has, for each scope from the innermost, its slots and then the objects of its elided locks.
	Values []Location
	// Refs are the references in the frame.
	Refs []Location
	*Details
}

// Details are what only some sites have.
type Details struct {
	Args    []Location
	Address Address
	Subject *class.Class
	Objects []Object
	Fault   Fault
	// Initializes is set in an allocation whose object is then written without barriers, and so has to be young.
	Initializes bool
}

// Address says where in its object an access goes.
type Address struct {
	Offset int64
	Scale  uint8
	// LongIndex is set if the index is a long, and not an int.
	LongIndex bool
}

// At returns the offset in the object for an index as the frame has it.
func (a Address) At(index uint64) uintptr {
	if !a.LongIndex {
		index = uint64(int32(index))
	}
	return uintptr(uint64(a.Offset) + index*uint64(a.Scale))
}

// Object is an allocation that deoptimisation has to make.
type Object struct {
	Class  *class.Class
	Length int
	Fields []Field
	// A box is taken from the array Cache if that has it. The array begins with the value FirstCached.
	IsBox       bool
	Cache       Location
	FirstCached int64
}

// Field is a field of an Object that is not zero.
type Field struct {
	Offset uintptr
	Kind   byte
	// The field is what is at Value, without so many low bits.
	Shift uint8
	Value Location
}

// Code is a compiled function.
type Code struct {
	Bytes []byte
	// FrameSize is the size of the spill slots in bytes.
	FrameSize int
	// Sites are in the order of their offsets. After each OpCall's there is room for a call to StubInvalid.
	Sites     []Site
	Constants []uint64
	// Marks are in the order of their offsets, and name the Sources.
	Marks   []Mark
	Sources []Source
	// Roots are the objects for the table of four-byte slots at RootsOffset.
	Roots       []*heap.Ref
	RootsOffset int
	// Words are in that table too, from the slot FirstWord on.
	Words     []Word
	FirstWord int
	// StubUses are the offsets of the instructions that name a stub by its distance.
	StubUses []int32
}

// HasRemovedObjects reports whether escape analysis has removed any that are live at the site.
func (s *Site) HasRemovedObjects() bool { return s.Details != nil && len(s.Objects) != 0 }
