//go:build !cgo

package cc

// This file gives Go's runtime what package runtime/cgo would. All its functions but the first two are bare.

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

var (
	//go:linkname startGoThreadEntry govm_cc_startGoThread
	startGoThreadEntry byte
	//go:linkname runGoThreadEntry govm_cc_runGoThread
	runGoThreadEntry byte
	//go:linkname bindThreadEntry govm_cc_bindThread
	bindThreadEntry byte
	//go:linkname releaseThreadEntry govm_cc_releaseThread
	releaseThreadEntry byte
	//go:linkname releaseSignalStackEntry govm_cc_releaseSignalStack
	releaseSignalStackEntry byte
	//go:linkname stackBoundsEntry govm_cc_stackBounds
	stackBoundsEntry byte
	//go:linkname nothingEntry govm_cc_nothing
	nothingEntry byte
)

// Go's runtime reads them
var (
	//go:linkname cgoThreadStart _cgo_thread_start
	cgoThreadStart = &startGoThreadEntry
	//go:linkname cgoBindM _cgo_bindm
	cgoBindM = &bindThreadEntry
	//go:linkname cgoStackBounds _cgo_getstackbound
	cgoStackBounds = &stackBoundsEntry
	//go:linkname cgoKeyCreated _cgo_pthread_key_created
	cgoKeyCreated = &hasThreadKey
	//go:linkname cgoInitDone _cgo_notify_runtime_init_done
	cgoInitDone = &nothingEntry
	//go:linkname cgoSetenv runtime._cgo_setenv
	cgoSetenv = &nothingEntry
	//go:linkname cgoUnsetenv runtime._cgo_unsetenv
	cgoUnsetenv = &nothingEntry
	//go:linkname setCrosscall runtime.set_crosscall2
	setCrosscall = noCrosscall
)

var (
	// threadKey has, for a thread of C's, the g0 that it has borrowed from Go.
	threadKey uint32
	// signalStackKey has its signal stack. It is the later key, so its destructor runs when Go has left the thread.
	signalStackKey uint32
	hasThreadKey   uintptr
	// mstart is the function with which Go's threads begin.
	mstart uintptr
)

func noCrosscall() {}

func prepareThreads() {
	failed := callHere(libc.keyCreate, addressOf(&threadKey), addressOf(&releaseThreadEntry), 0, 0)
	failed |= callHere(libc.keyCreate, addressOf(&signalStackKey), addressOf(&releaseSignalStackEntry), 0, 0)
	if int32(failed) == 0 {
		hasThreadKey = 1
	}
	mapSignalStack()
	// Go takes the first thread's stack for 64 KB, and a callback from further down for an overflow.
	const largest = 1 << 30
	g0 := currentG()
	g0.stack.low = g0.stack.high - uintptr(min(limitOf(unix.RLIMIT_STACK), largest))
}

//go:nosplit
func nothing(*Incoming) {} // an ENTRY

// threadRequest is the runtime's cgothreadstart.
type threadRequest struct {
	g0            *goroutine
	tls, function uintptr
}

// startGoThread waits if it is refused, where Go alone would soon give up: another process may hold the last tasks.
//
//go:nosplit
func startGoThread(in *Incoming) { // an ENTRY
	request := at[threadRequest](in.Pointer(0))
	mstart = request.function
	request.g0.stack.high = StackSize // from which the thread works out its bounds
	const pause = 10_000_000
	for waited := int64(0); ; waited += pause {
		before := setSignalMask(unix.SIG_SETMASK, ^uint64(0))
		errno := createThread(ThreadSize, addressOf(&runGoThreadEntry), uintptr(unsafe.Pointer(request.g0)))
		setSignalMask(unix.SIG_SETMASK, before)
		if errno == 0 {
			return
		}
		if waited >= leastPatience+patience.Load() {
			throw("failed to create new OS thread: the system has no task or no memory left for it")
		}
		sleep(pause)
	}
}

//go:nosplit
func runGoThread(in *Incoming) { // an ENTRY
	carveSignalStack(addressOf(in))
	runAs(in.Pointer(0), mstart)
}

//go:nosplit
func bindThread(in *Incoming) { // an ENTRY
	callHere(libc.keySet, uintptr(threadKey), in.Pointer(0), 0, 0)
	if stack := mapSignalStack(); stack != 0 {
		callHere(libc.keySet, uintptr(signalStackKey), stack, 0, 0)
	}
}

// findStackBounds serves a thread of C's. If it leaves them at zero, Go guesses.
//
//go:nosplit
func findStackBounds(in *Incoming) { // an ENTRY
	var attributes threadAttributes
	self := callHere(libc.threadSelf, 0, 0, 0, 0)
	if int32(callHere(libc.attrOf, self, addressOf(&attributes), 0, 0)) != 0 {
		return
	}
	var low, size uintptr
	callHere(libc.attrStack, addressOf(&attributes), addressOf(&low), addressOf(&size), 0)
	callHere(libc.attrFree, addressOf(&attributes), 0, 0, 0)
	*at[Stack](in.Pointer(0)) = Stack{low, low + size}
}

//go:nosplit
func releaseSignalStack(in *Incoming) { unmapSignalStack(in.Pointer(0)) } // an ENTRY

//go:nosplit
func releaseThread(in *Incoming) { dropM(in.Pointer(0)) } // an ENTRY

// runAs calls function with g0 as the thread's goroutine. It leaves none, as C's destructors may still call back.
func runAs(g0, function uintptr)

// dropM gives back what a thread of C's has borrowed.
func dropM(g0 uintptr)

//go:linkname throw runtime.throw
func throw(message string)
