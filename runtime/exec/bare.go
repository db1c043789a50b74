package exec

import (
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// Here compiled code is run from C's stack, between the direct calls that package jni describes. All is bare.

// RunDirectly implements env.Engine.
func (engine) RunDirectly(t *env.Thread, stub abi.Stub) {
	if stub == abi.StubEnter {
		prepareEntry(t, meta.MethodAt(t.FP.Header().Method))
	} else if !callDirectly(t) {
		return
	}
	// Brief calls of C must go below the frames that are now on the system stack.
	const framesToEnter = 1024
	systemSP, compiler := *t.SystemSP, t.VM.Compiler
	*t.SystemSP = uintptr(unsafe.Pointer(&systemSP)) - framesToEnter
	compiler.Enter(&t.Thread, stub, func() uintptr {
		if t.Reason == abi.ExitCalling && callDirectly(t) {
			return compiler.Stub(abi.StubReturn)
		}
		return 0
	}, leaveNativeToGo)
	*t.SystemSP = systemSP
}

// leaveNativeToGo is the abi.Native on C's stack, where no native may run.
func leaveNativeToGo(t *thread.Thread, _ thread.Frame, _ heap.Meta) (result uint64, done bool) {
	return leaveFor(t, abi.ExitCalling)
}

// isCallingC reports whether the method that compiled code has left to call is a native in C.
func isCallingC(t *env.Thread) bool {
	entry := code.InstrAt(meta.MethodAt(t.FP.Header().Method).Entry)
	return entry.Op == code.Native && entry.X >= firstInC
}

// callDirectly serves ExitCalling, and reports whether the callee has returned the thread's Result. If not, the
// thread's Reason says what Go has to do.
func callDirectly(t *env.Thread) bool {
	_, isCompiled := t.VM.Compiler.Behind(t.FP.Caller())
	if !isCompiled || !isCallingC(t) || uintptr(t.FP) < t.Limit.Load() {
		return false
	}
	record := meta.MethodAt(t.FP.Header().Method)
	t.PC = record.AcquireEntry()
	number, locks := numberInC(t)
	if !t.C.CanCallDirectly(number) || locks && !t.TryEnter(monitorInC(t)) {
		return false
	}
	takeArguments(t, record)
	if !t.C.CallDirectly(number) || locks && !t.TryExit() {
		t.Reason = abi.ExitFromC
		return false
	}
	t.FP, t.PC = t.FP.Caller(), t.VM.Resume
	return true
}
