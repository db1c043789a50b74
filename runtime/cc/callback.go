package cc

import (
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/cc/machine"
)

// Incoming is a call from C. It lies on C's stack, and is valid until the callback returns.
type Incoming struct {
	// Int is as in a Frame. The bits above a narrow argument are undefined.
	Int [IntRegisters]uint64
	// vectors are spaced as a va_list expects them.
	vectors [FloatRegisters][2]uint64
	// Stack is the address of the arguments in memory.
	Stack uintptr
	// Indirect is arm64's x8.
	Indirect uint64
	Results
	callee *callee
}

// Pointer returns an integer register as an address.
//
//go:nosplit
func (in *Incoming) Pointer(register int) uintptr { return uintptr(in.Int[register]) }

// Float returns the low word of a vector register.
func (in *Incoming) Float(register int) uint64 { return in.vectors[register][0] }

// Get returns an argument's bits.
func (in *Incoming) Get(place Place) uint64 {
	switch {
	case place < firstFloat:
		return in.Int[place]
	case place < firstStack:
		return in.Float(int(place - firstFloat))
	default:
		return *at[uint64](in.Stack + 8*uintptr(place-firstStack))
	}
}

// Return sets a scalar result, of whichever kind.
//
//go:nosplit
func (in *Incoming) Return(bits uint64) { in.IntResult[0], in.FloatResult[0] = bits, bits }

// Handler is the Go side of a callback. It runs on the goroutine that called C, or on one that a thread of C's keeps
// until it ends. It may call C in turn. It must not let a panic out, which would skip C's frames.
type Handler func(in *Incoming)

// A block is one mapping of thunks. Each thunk passes the address of its own handler to the common entry.
const (
	blockSize     = 64 << 10
	thunksInBlock = blockSize / machine.ThunkSize
)

// Shortcut is a bare function that may answer a call in a Handler's place, and reports whether it has. It need not be
// nosplit, but has only shortcutStack bytes of stack.
type Shortcut func(in *Incoming) (answered bool)

const shortcutStack = 8 << 10

// callee is what a thunk leads to.
type callee struct {
	atomic.Pointer[Handler]
	shortcut Shortcut
}

type handlers [thunksInBlock]callee

var thunks struct {
	sync.Mutex
	// handlerOf has the thunks that were ever handed out.
	handlerOf map[uintptr]*callee
	// freed is a queue, so that a stale pointer is not soon taken for another callback.
	freed []uintptr
	// The newest block has the code from next on, and these handlers, left.
	next uintptr
	left []callee
}

// NewCallback returns a C function that runs handler. It fails only for want of memory, and needs no libc.
func NewCallback(handler Handler) (uintptr, error) {
	thunks.Lock()
	defer thunks.Unlock()
	if len(thunks.left) == 0 && len(thunks.freed) > 0 {
		thunk := thunks.freed[0]
		thunks.freed = thunks.freed[1:]
		thunks.handlerOf[thunk].Store(&handler)
		return thunk, nil
	}
	if len(thunks.left) == 0 {
		if err := addBlock(); err != nil {
			return 0, fmt.Errorf("cannot map the code of a callback: %w", err)
		}
	}
	thunk := thunks.next
	thunks.left[0].Store(&handler)
	thunks.handlerOf[thunk] = &thunks.left[0]
	thunks.next += machine.ThunkSize
	thunks.left = thunks.left[1:]
	return thunk, nil
}

// AddShortcut gives a callback a shortcut, before C first calls it. Such a callback is never freed.
func AddShortcut(function uintptr, shortcut Shortcut) {
	thunks.Lock()
	defer thunks.Unlock()
	thunks.handlerOf[function].shortcut = shortcut
}

// tryShortcut declines where a check of the stack could fail.
//
//go:nosplit
func tryShortcut(in *Incoming, g0 *goroutine) bool { // the assembly calls it
	return g0 != nil && addressOf(in) > g0.stack.low+shortcutStack && in.callee.shortcut(in)
}

// FreeCallback gives back what NewCallback returned. Calls in progress go on.
func FreeCallback(function uintptr) {
	thunks.Lock()
	defer thunks.Unlock()
	if thunks.handlerOf[function].Swap(nil) != nil {
		thunks.freed = append(thunks.freed, function)
	}
}

func addBlock() error {
	code, err := unix.Mmap(-1, 0, blockSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return err
	}
	block := new(handlers)
	for i := range block {
		machine.PutThunk(code[i*machine.ThunkSize:], addressOf(&callbackEntry), addressOf(&block[i]))
	}
	if err := unix.Mprotect(code, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		_ = unix.Munmap(code) // the first error says more
		return err
	}
	if thunks.handlerOf == nil {
		thunks.handlerOf = map[uintptr]*callee{}
	}
	thunks.next, thunks.left = uintptr(unsafe.Pointer(&code[0])), block[:]
	return nil
}

//go:linkname callbackEntry govm_cc_callback
var callbackEntry byte

// dispatcher gives the assembly the address of dispatch's code.
var dispatcher = dispatch

func dispatch(in *Incoming) {
	handler := in.callee.Load()
	if handler == nil {
		Abort("C code has called a callback that was freed")
		return
	}
	if !HasStandardFloats() {
		defer setFloatMode(floatMode())
		setFloatMode(standardFloats)
	}
	(*handler)(in)
}

// Abort ends the process as C's abort does, for a misuse by C from which there is no way back.
func Abort(message string) {
	_, _ = unix.Write(unix.Stderr, []byte("Fatal error: "+message+"\n")) // there is nobody else to tell
	Call(Default.Lookup("abort"))
}

// VaList returns a copy of the va_list that is an argument. Both architectures pass its address.
func (in *Incoming) VaList(register int) VaList { return *at[VaList](in.Pointer(register)) }
