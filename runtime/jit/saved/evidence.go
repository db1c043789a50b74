package saved

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/deps"
	"govm/runtime/jit/abi"
)

// Function is compiled code with all that it takes to install it.
type Function struct {
	abi.Code
	// Entry lists the slots that an on-stack replacement takes as arguments.
	Entry        []code.Slot
	Dependencies deps.Set
	Pins         []Pin
	// Hidden is what a debugger cannot see of the code.
	Hidden uint8
	// LateSites stands for the Sites of a function that was restored.
	LateSites *LateSites
}

// Pin ties the life of a method handle's form to that of the class that uses it.
type Pin struct{ User, Form *class.Class }

// Evidence is what the compiler has looked at, beyond the code's dependencies.
type Evidence struct {
	// Classes has each class about which it has reasoned.
	Classes []*class.Class
	Names   []Name
	Entries []Entry
	Bodies  []*Body
	Roots   []Root
	Reads   []Read
	// Selectors gives the class and the method for each selector of an interface call.
	Selectors map[heap.Meta]Selector
	// IsUnfit is set if the code rests on something else, or has a value that must not be kept.
	IsUnfit bool
}

// Name says that the loader of User gives Found for its name.
type Name struct{ User, Found *class.Class }

// Entry says that an entry of the constant pool of User is resolved, with the class Found.
type Entry struct {
	Name
	Index uint16
}

// Selector stands for what class.Class.Selector gives.
type Selector struct {
	Named  *class.Class
	Method *class.Method
}

// Body is a method that was compiled or inlined.
type Body struct {
	Method *class.Method
	// Instrs are the instructions as the compiler saw them. Used lists those that it built.
	Instrs []code.Instr
	Used   []int
	// Entered says which handlers were compiled.
	Entered []bool
}

// Root is a constant object.
type Root struct {
	Slot  *heap.Ref
	Class *class.Class
	// Mirrored is the class for which the object stands, or nil. Any other object is found by a Read.
	Mirrored *class.Class
}

// Way says what a Read looks at.
type Way uint16

// The ways.
const (
	// Field is a field or an element of the root From.
	Field Way = iota
	// Length is that of the array From.
	Length
	// Constant is the one that the instruction at Offset in Method names.
	Constant
	// HandleTarget and MemberTarget are the Method that the root From runs.
	HandleTarget
	MemberTarget
)

// NoRoot is the index of null, and of the result of a Read that gives no object.
const NoRoot = -1

// Read is one look at the heap, and what it showed: the root To, or Bits, or Method.
type Read struct {
	Way      Way
	From, To int
	Offset   uintptr
	Kind     byte
	Bits     uint64
	Method   *class.Method
}

// Runtime is the VM as the compiler and this package see it, on a running thread.
type Runtime interface {
	// Keep returns a root for an object, which lasts for the compilation.
	Keep(object heap.Ref) *heap.Ref
	// Read reads a field or an element, given the first letter of its descriptor.
	Read(object heap.Ref, offset uintptr, kind byte) uint64
	// Constant returns one of a class's constants.
	Constant(c *class.Class, index int) heap.Ref
	// HandleTarget returns the method that a MethodHandle runs, and MemberTarget that of a MemberName.
	HandleTarget(handle heap.Ref) *class.Method
	MemberTarget(member heap.Ref) *class.Method
	// Primitive returns the primitive type with the given descriptor.
	Primitive(descriptor byte) *class.Class
	// BootClass returns a class of the boot loader, or nil if it is not loaded.
	BootClass(name string) *class.Class
}
