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

// ThreadsLeft returns how many more threads the known limits allow. Address space is one of them: Go maps a C stack for
// each of its own threads, and that of a Java thread only some time after its start.
func ThreadsLeft(vm *env.VM) int {
	left := int(vm.Mappable() / (max(vm.StackSize, minStackSize) + cStackSize()))
	if vm.Hooks.ThreadsLeft == nil {
		return left
	}
	return min(left, vm.Hooks.ThreadsLeft())
}

// ReserveProcess is reserveThread for a child process. It may block.
func ReserveProcess(vm *env.VM) bool { return vm.Tasks.ReserveProcess(int(threads.liveCount())) }
