package javathread

import (
	"runtime"

	"govm/runtime/cc"
	"govm/runtime/env"
)

// StartOnLargeStack runs body on a new thread, if a Java thread with such a stack needs more for its C code than Go's
// threads have, and there is room for that. It reports whether it has. Like a goroutine, body locks its thread once.
func StartOnLargeStack(vm *env.VM, stackSize uintptr, body func()) bool {
	if !cc.Available() || stackSize <= cc.StackSize || !vm.MayMap(stackSize) {
		return false
	}
	err := cc.StartThread(stackSize, func() {
		defer runtime.UnlockOSThread()
		body()
	})
	return err == nil
}

// cStackSize is what a new thread of Go's maps beside the Java stack.
func cStackSize() uintptr {
	if cc.Available() {
		return cc.ThreadSize
	}
	return 0
}
