package crash

import "unsafe"

// Go allocates from the cache of a processor, its P. The thread that takes a fatal signal often has none. In a copy of
// the process no other thread is left to use one, so it borrows one. Go keeps all that is named here for programs
// outside the runtime: go.dev/issue/67401.

// goThread is the beginning of the runtime's record of a thread, its m.
type goThread struct {
	_         [26]uintptr
	processor uintptr
}

//go:linkname getm runtime.getm
func getm() uintptr

//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

// goBarrier is on while Go's collector marks.
//
//go:linkname goBarrier runtime.writeBarrier
var goBarrier struct {
	enabled bool
	_       [15]byte
}

func ownThread() *goThread { return (*goThread)(unsafe.Add(nil, getm())) }

// ownProcessor is for a goroutine.
func ownProcessor() uintptr {
	procPin()
	defer procUnpin()
	return ownThread().processor
}

// allowAllocation is for a copy, which has no collector to tell of its stores.
func allowAllocation(spareProcessor uintptr) {
	goBarrier.enabled = false
	if thread := ownThread(); thread.processor == 0 {
		thread.processor = spareProcessor
	}
	procPin() // or an allocation might wait for that collector
}
