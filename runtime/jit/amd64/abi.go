// Package amd64 turns an allocated graph into machine code, and has the stubs that join that code to Go.
//
// Compiled code runs on the Java stack. R15 holds the thread and R14 the heap's base; AX and DX are scratch; no
// register survives a call. The callee's record is in AX, the first arguments, of whatever type, are in the Params
// registers and the rest in the thread's Args, and the result comes back in AX.
//
// A compiled frame is named by the address of the return address that leads back into it. Above that are its homes,
// then the return address into its caller. If it left through the stub for slow paths, its registers are below.
package amd64

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/meta"
	"govm/runtime/thread"
)

const (
	self, base = R15, R14
	scratch    = X15
	usable     = 0x7FFF_FFFF &^ (1<<AX | 1<<DX | 1<<SP | 1<<self | 1<<base)
)

var params = [...]Reg{SI, DI, CX, R8, R9, R10}

// RegisterParams is how many arguments are passed in registers.
const RegisterParams = len(params)

// SavedSlots is how many slots below a compiled frame its registers may take.
const SavedSlots = ssa.Registers

// Supported reports whether this processor can run the code: it needs the level x86-64-v3.
func Supported() bool {
	return cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
}

// The reasons for coming back to Go, in the thread's Reason.
const (
	// Returned: the method that Go entered has returned the thread's Result.
	Returned = iota
	// Calling: the thread's top frame is that of a method without machine code.
	Calling
	// Slow: the top frame stands at a Site that needs the runtime.
	Slow
	// Invalidated: a call has returned the thread's Result to code that must not go on.
	Invalidated
	// Faulted: the top frame stands at an access that faulted.
	Faulted
)

// Where the code finds things.
var (
	someThread thread.Thread
	someClass  meta.Class
)

const (
	threadTop     = int(unsafe.Offsetof(someThread.Mutator) + unsafe.Offsetof(someThread.Mutator.Top))
	threadEnd     = int(unsafe.Offsetof(someThread.End))
	threadLimit   = int(unsafe.Offsetof(someThread.Limit))
	threadFP      = int(unsafe.Offsetof(someThread.FP))
	threadObject  = int(unsafe.Offsetof(someThread.Current))
	threadCarrier = int(unsafe.Offsetof(someThread.Object))
	threadScoped  = int(unsafe.Offsetof(someThread.ScopedValues))
	threadPins    = int(unsafe.Offsetof(someThread.Pins))
	threadLocks   = int(unsafe.Offsetof(someThread.Locks))
	threadHeld    = int(unsafe.Offsetof(someThread.Held))
	threadGoSP    = int(unsafe.Offsetof(someThread.GoSP))
	threadGoBP    = int(unsafe.Offsetof(someThread.GoBP))
	threadGoLeave = int(unsafe.Offsetof(someThread.GoLeave))
	threadResult  = int(unsafe.Offsetof(someThread.Result))
	threadTarget  = int(unsafe.Offsetof(someThread.Target))
	threadExit    = int(unsafe.Offsetof(someThread.Reason))
	threadCaught  = int(unsafe.Offsetof(someThread.Caught))
	threadArgs    = int(unsafe.Offsetof(someThread.Args))

	classKind      = int(unsafe.Offsetof(someClass.Kind))
	classSize      = int(unsafe.Offsetof(someClass.Size))
	classShift     = int(unsafe.Offsetof(someClass.ElementShift))
	classKey       = int(unsafe.Offsetof(someClass.Key))
	classDepth     = int(unsafe.Offsetof(someClass.Depth))
	classElement   = int(unsafe.Offsetof(someClass.Element))
	classDisplay   = int(unsafe.Offsetof(someClass.Display))
	classFlags     = int(unsafe.Offsetof(someClass.Flags))
	classModifiers = int(unsafe.Offsetof(someClass.Modifiers))
	classArray     = int(unsafe.Offsetof(someClass.Array))
	classSort      = int(unsafe.Offsetof(someClass.Sort))
	classInterface = int(meta.InterfaceTableOffset)
	methodCode     = int(unsafe.Offsetof(meta.Method{}.Code))
)

func field(object Reg, offset int) Operand { return Indexed(base, object, 8, offset) }

// record is the place at offset in the metadata record whose Meta is in r, which may be None.
func record(r Reg, offset int) Operand { return Indexed(base, r, 1, offset-heap.MetaBelow) }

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

func locate(kind Location, index int) Location {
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
	Op     ssa.Op
	Type   ssa.Type
	Reason ssa.Reason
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
	Access  ssa.Access
	Aux     int64
	Subject *class.Class
	Objects []Object
}

// Object is an allocation that deoptimisation has to make.
type Object struct {
	Class  *class.Class
	Length int
	Fields []Field
}

// Field is a field of an Object that is not zero.
type Field struct {
	Offset uintptr
	Kind   byte
	Value  Location
}

// Code is a compiled function.
type Code struct {
	Bytes []byte
	// FrameSize is the size of the homes in bytes.
	FrameSize int
	// Sites are in the order of their offsets. After each Call's there is room for a call to the stub Invalid.
	Sites     []Site
	Constants []uint64
	// Roots are the objects for the table of four-byte slots at RootsOffset.
	Roots       []*heap.Ref
	RootsOffset int
}
