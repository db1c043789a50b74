// Package code translates bytecode to the register form that the interpreter runs, and finds the references in
// its frames.
//
// A frame is an array of 8-byte slots: the parameters, the other locals, then the operand stack. Loads and
// constants are folded into the instructions that use them, a result that is stored goes straight to its local,
// and comparisons are fused with their branches. Translation looks at nothing but the class file; instructions
// that name another class start as Resolve and are rewritten when first run.
package code

import (
	"math"
	"sync/atomic"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/meta"
)

// Instr is one instruction. Unless its Op says otherwise, A is the result, B and C are the operands, a constant
// is in X (and Y, if it is wide), and a branch goes X bytes on.
type Instr struct {
	Op      Op
	N       uint8
	A, B, C Slot
	X, Y    uint32
}

// InstrSize is the size of an instruction in bytes.
const InstrSize = 16

// Slot is a frame slot's distance from the frame pointer, in slots. Frames grow downward, so it is negative.
type Slot int16

// SlotOf returns the index-th slot of a frame.
func SlotOf(index int) Slot { return Slot(-1 - index) }

// HeaderSlots is the size of the header above each frame: its Link, then its method.
const HeaderSlots = 2

// MaxSlots is the size of the largest frame.
const MaxSlots = 32000

// Link says how to return to a caller. A call site holds its own, ready to be copied to the callee's header.
type Link struct {
	// Next is the instruction after the call.
	Next heap.Meta
	// Result is the caller's slot for the result.
	Result Slot
	// Distance is how many slots lie between the two frame pointers.
	Distance uint16
}

// A call takes at least two instructions' room. N counts its arguments, and the first three are in A, B and C. After
// the instruction come its Link, its Receivers and the other arguments.
const (
	inlineArgs = 3
	// CallSize is the size of a call with at most three arguments.
	CallSize = 2 * InstrSize
	// MoreArgs is the offset of a call's fourth argument.
	MoreArgs = CallSize
)

// InstrAt returns the instruction at the given place.
func InstrAt(at heap.Meta) *Instr { return (*Instr)(at.Pointer()) }

// Add returns the instruction the given number of bytes on.
func (i *Instr) Add(bytes int32) *Instr { return (*Instr)(unsafe.Add(unsafe.Pointer(i), bytes)) }

// Wide returns X and Y as one constant.
func (i *Instr) Wide() uint64 { return *(*uint64)(unsafe.Pointer(&i.X)) }

// Link returns a call's link.
func (i *Instr) Link() *Link { return (*Link)(unsafe.Add(unsafe.Pointer(i), InstrSize)) }

// Receivers are the first two classes on which a virtual or interface call was made. The second becomes Many at
// the third.
type Receivers [2]meta.Key

// Many stands for more classes than Receivers can hold.
const Many = ^meta.Key(0)

// Receivers returns a call's profile.
func (i *Instr) Receivers() *Receivers {
	return (*Receivers)(unsafe.Add(unsafe.Pointer(i), InstrSize+8))
}

// Note adds a class to the profile. It writes nothing once it knows the class, so threads share the line in peace.
func (r *Receivers) Note(key meta.Key) {
	switch {
	case r[0] == key || r[1] == key || r[1] == Many:
	case r[0] == 0:
		r[0] = key
	case r[1] == 0:
		r[1] = key
	default:
		r[1] = Many
	}
}

// Count is how often a conditional branch went one way. From exactCount on it rises only just before the compiler's
// samples, so it reaches far, and threads seldom write to the code that they share.
type Count uint8

const exactCount = 128

// Note counts one more time, given the calls and loop rounds that the thread has left until its next sample.
func (c *Count) Note(budget *int) {
	if *c < exactCount || *budget == 0 && *c != math.MaxUint8 {
		*c++
	}
}

// Times estimates how often the branch went that way, given the interval between samples.
func (c *Count) Times(interval int) int {
	if *c == math.MaxUint8 { // and for all that is known, far more often
		interval *= 2
	}
	return int(*c) + max(0, int(*c)-exactCount)*(interval-1)
}

// Taken returns how often a conditional branch was taken. The two counts are the halves of C.
func (i *Instr) Taken() *Count { return (*Count)(unsafe.Pointer(&i.C)) }

// Passed returns how often a conditional branch was not taken.
func (i *Instr) Passed() *Count { return (*Count)(unsafe.Add(unsafe.Pointer(&i.C), 1)) }

// Arg returns where a call keeps the slot of an argument.
func (i *Instr) Arg(index int) *Slot {
	if index < inlineArgs {
		return (*Slot)(unsafe.Add(unsafe.Pointer(&i.A), 2*index))
	}
	return (*Slot)(unsafe.Add(unsafe.Pointer(i), MoreArgs+2*uintptr(index-inlineArgs)))
}

// Case returns a word of the table that follows a switch.
func (i *Instr) Case(index uintptr) *int32 {
	return (*int32)(unsafe.Add(unsafe.Pointer(i), InstrSize+4*index))
}

// Operation returns Op, and sees to it that the operands read afterwards are no older.
func (i *Instr) Operation() Op {
	if heap.WeakOrder {
		return Op(atomic.LoadUint32((*uint32)(unsafe.Pointer(i))))
	}
	return i.Op
}

// Rewrite replaces an instruction that other threads may be running: the operands first, then the operation.
// Rewrites of one instruction must all give the same operands.
func (i *Instr) Rewrite(op Op, n uint8, x, y uint32) {
	atomic.StoreUint64((*uint64)(unsafe.Pointer(&i.X)), uint64(y)<<32|uint64(x))
	atomic.StoreUint32((*uint32)(unsafe.Pointer(i)), uint32(op)|uint32(n)<<8|uint32(uint16(i.A))<<16)
}
