package javathread

import (
	"govm/runtime/env"
)

// reserveThread reports whether the system has room for one more thread. If so, the caller owes Tasks.Started.
func reserveThread(t *env.Thread, stackSize uintptr) (reserved bool) {
	const unaskedThreads = 6 // which the spare addresses cover
	live := int(threads.liveCount())
	size := stackSize + cStackSize()
	t.Blocked(func() {
		reserved = (live < unaskedThreads || t.VM.MayMap(size)) && t.VM.Tasks.ReserveThread(live)
	})
	return reserved
}

// ReserveProcess is reserveThread for a child process. It may block.
func ReserveProcess(vm *env.VM) bool { return vm.Tasks.ReserveProcess(int(threads.liveCount())) }
