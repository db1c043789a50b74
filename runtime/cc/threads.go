package cc

import (
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// signalStackSize is the room for a library's signal handler.
	signalStackSize = 512 << 10
	// ThreadSize is the address space that a thread of Go's takes.
	ThreadSize = StackSize + signalStackSize
)

// goroutine is the beginning of the runtime's g, whose layout Go's own tools rely on.
type goroutine struct {
	stack   Stack
	_       [4]uintptr
	thread  *struct{ g0 *goroutine }
	savedSP uintptr
}

// Stack is the bounds of a C stack.
type Stack struct{ low, high uintptr }

// SystemStack returns the place where Go keeps this thread's. The goroutine must be locked to its thread.
func SystemStack() *Stack { return &currentG().thread.g0.stack }

// HasRoom reports whether a call from C has left enough of the stack for another native function. A call from some
// other stack, such as a coroutine's, is trusted to.
func (s *Stack) HasRoom(in *Incoming) bool {
	const reserve = 128 << 10
	return addressOf(in)-s.low > min(reserve, (s.high-s.low)/4)
}

// SystemSP returns the place where Go keeps the top of the unused part of this thread's system stack. Machine code may
// call a brief function there. The goroutine must be locked to its thread.
func SystemSP() *uintptr { return &currentG().thread.g0.savedSP }

// currentG is nil on a thread that Go does not know.
func currentG() *goroutine

// leastPatience is how long Go's runtime itself waits for a thread.
const leastPatience = int64(200 * time.Millisecond)

var patience atomic.Int64

// WaitForThreads says how long Go's runtime waits, when the system refuses it a thread, before it ends the process.
func WaitForThreads(limit time.Duration) { patience.Store(int64(limit)) }

// threadAttributes has room for a pthread_attr_t.
type threadAttributes [8]uint64

// createThread starts a detached pthread. It is bare, and must be on a system stack.
//
//go:nosplit
func createThread(stackSize, function, argument uintptr) unix.Errno {
	const detached = 1
	var attributes threadAttributes
	var thread uintptr
	callHere(libc.attrInit, addressOf(&attributes), 0, 0, 0)
	callHere(libc.attrStackSize, addressOf(&attributes), stackSize, 0, 0)
	callHere(libc.attrDetach, addressOf(&attributes), detached, 0, 0)
	errno := callHere(libc.threadCreate, addressOf(&thread), addressOf(&attributes), function, argument)
	return unix.Errno(int32(errno))
}

//go:linkname createThreadEntry govm_cc_createThread
var createThreadEntry byte

// createThreadForC is createThread as a C function, which takes it to a system stack.
//
//go:nosplit
func createThreadForC(in *Incoming) { // an ENTRY
	in.Return(uint64(createThread(in.Pointer(0), in.Pointer(1), 0)))
}

// StartThread runs body on a new thread with a C stack of the given size. The thread ends when body returns, which
// must have undone its calls of runtime.LockOSThread.
func StartThread(stackSize uintptr, body func()) error {
	var function atomic.Uintptr
	callback, err := NewCallback(func(*Incoming) {
		FreeCallback(function.Load())
		body()
	})
	if err != nil {
		return err
	}
	function.Store(callback)
	if errno := Call(addressOf(&createThreadEntry), stackSize, callback); errno != 0 {
		FreeCallback(callback)
		return unix.Errno(errno)
	}
	return nil
}

// Key names a word that each thread has for itself. A goroutine that uses one must be locked to its thread, as it is
// in a callback.
type Key uint32

// NewKey returns a key for good. When a thread ends whose word is not 0, the word is cleared and atEnd runs on that
// thread. The destructors of C's own keys may run later; to come after them, atEnd can set the word once more.
func NewKey(atEnd func(value uintptr)) (Key, error) {
	destructor, err := NewCallback(func(in *Incoming) { atEnd(in.Pointer(0)) })
	if err != nil {
		return 0, err
	}
	var key Key
	if errno := int32(Call(libc.keyCreate, uintptr(unsafe.Pointer(&key)), destructor)); errno != 0 {
		FreeCallback(destructor)
		return 0, unix.Errno(errno)
	}
	return key, nil
}

// Get returns the thread's word.
func (k Key) Get() uintptr { return CallBrief(libc.keyGet, uintptr(k), 0) }

// Set replaces the thread's word.
func (k Key) Set(value uintptr) { CallBrief(libc.keySet, uintptr(k), value) }

//go:nosplit
func setSignalMask(how uintptr, mask uint64) (before uint64) {
	_, _, _ = syscall.RawSyscall6(unix.SYS_RT_SIGPROCMASK, how, addressOf(&mask), addressOf(&before), 8, 0, 0)
	return before
}

//go:nosplit
func sleep(nanoseconds int64) {
	duration := unix.Timespec{Sec: nanoseconds / 1e9, Nsec: nanoseconds % 1e9}
	_, _, _ = syscall.RawSyscall6(unix.SYS_NANOSLEEP, addressOf(&duration), 0, 0, 0, 0, 0)
}
