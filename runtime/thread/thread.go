// Package thread holds what a Java thread is below the level of classes: its stack, its part in safepoints,
// parking, and monitors.
package thread

import (
	"math"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/code"
)

// Thread is the state that the interpreter and the collectors share.
type Thread struct {
	heap.Mutator
	// Limit is the lowest frame pointer at which the interpreter may go on. Raising it past every frame makes
	// the next call or branch poll.
	Limit atomic.Uintptr
	// Budget counts down the calls and loop rounds until the interpreter next tells the runtime where it is.
	Budget int
	// Stops are the reasons for which the thread stops in a plain body.
	Stops code.Stops
	// FP and PC say where the thread stands while it is outside the interpreter's loop.
	FP Frame
	PC heap.Meta
	// ID is unique among live threads, and never 0.
	ID uint32
	// Object is the java.lang.Thread, and Current that or the virtual thread that it carries.
	Object, Current heap.Ref
	// ScopedValues is the library's cache of the current thread's scoped values.
	ScopedValues heap.Ref
	// Pins counts the sections in progress in which the library forbids a continuation to yield.
	Pins uint32
	// Locks[:Held] are the monitors that the thread holds, once for each entry, in the order taken.
	Locks []Lock
	Held  int
	// Fence lets the interpreter make fences without a stack frame.
	Fence heap.Fence

	Machine
	// Suspended holds the thread at its next poll, and keeps it from taking a monitor that it waits for.
	Suspended atomic.Bool

	stack      []byte
	top, floor Frame
	state      atomic.Uint32
	unfenced   atomic.Bool
	world      *World
	handshake  handshakeState
	parker
	Waiter
	hashes uint64
}

// Machine is how compiled code and Go hand over to each other.
type Machine struct {
	// GoSP and GoBP are the goroutine's registers while compiled code runs.
	GoSP, GoBP uintptr
	// GoLeave is where compiled code jumps to have Go serve it.
	GoLeave uintptr
	// Result is a value being returned, or a method being called.
	Result uint64
	// Target is the machine code to enter.
	Target uintptr
	// Reason says why compiled code came back.
	Reason uint32
	// Caught is an exception on its way into a compiled handler. No safepoint comes while it is set.
	Caught heap.Ref
	// Args holds the arguments that do not fit in registers, from a call until the callee's first instructions.
	Args *[MaxArgs]uint64
	// JNIEnv and SystemSP, which is what cc.SystemSP returns, are set once the thread has called C.
	JNIEnv   uintptr
	SystemSP *uintptr
	// Phase is heap.Phase. Saved code cannot hold its address, which moves in a position-independent program.
	Phase *heap.BarrierState
}

// MaxArgs is more than the arguments of any method.
const MaxArgs = 256

const (
	// reserveSize is how far past the limit the methods that must not be cut short may run.
	reserveSize = 32 << 10
	// A frame is pushed before the limit is checked, so the largest must fit below it, and one more for an upcall.
	slackSize = reserveSize + 2*8*(code.MaxSlots+1024)
)

// Init maps a stack of the given size.
func (t *Thread) Init(stackSize uintptr) (err error) {
	stackSize = min(stackSize, math.MaxInt32) &^ 15
	t.stack, err = unix.Mmap(-1, 0, int(stackSize+slackSize), unix.PROT_READ|unix.PROT_WRITE,
		unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE|unix.MAP_STACK)
	if err != nil {
		return err
	}
	t.floor = Frame(unsafe.Pointer(&t.stack[slackSize]))
	t.top = t.floor + Frame(stackSize) - code.HeaderSlots*8
	t.FP, t.Args = t.top, (*[MaxArgs]uint64)(unsafe.Pointer(&t.stack[0]))
	if t.OnChosen == nil {
		t.OnChosen = func(*Thread) { t.Wake() }
	}
	t.Limit.Store(uintptr(t.floor))
	t.Stops, t.Phase = code.UsualStops, &heap.Phase
	return nil
}

// Borrow makes words the stack of a thread that never runs. Its Top is that many slots above them.
func (t *Thread) Borrow(words []uint64, gap int) (start Frame) {
	t.stack = unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 8*len(words))
	start = Frame(unsafe.Pointer(&words[0]))
	t.top = start + Frame(8*(len(words)+gap))
	return start
}

// Free unmaps the stack.
func (t *Thread) Free() error { return unix.Munmap(t.stack) }

// Top is the frame pointer of a thread that has no frames.
func (t *Thread) Top() Frame { return t.top }

// Floor is the lowest frame pointer that does not overflow.
func (t *Thread) Floor() Frame { return t.floor }

// Depth names a frame by its distance from the top, which survives moving the stack.
func (t *Thread) Depth(f Frame) uint32 { return uint32(t.top - f) }

// Overflows reports whether a frame at f is past the stack's size.
func (t *Thread) Overflows(f Frame) bool { return f < t.floor }

// InReserve reports whether a frame at f is short of the end of the reserve.
func (t *Thread) InReserve(f Frame) bool { return f >= t.floor-reserveSize }
