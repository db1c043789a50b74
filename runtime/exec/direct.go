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

// callNativeDirectly is the abi.Native: callFromCompiled and callNative, cut down to their usual case. The frame is a
// whole one, so the native may do whatever any other may. Every instruction here counts.
func callNativeDirectly(running *thread.Thread, fp thread.Frame, method heap.Meta) (result uint64, done bool) {
	t, record := (*env.Thread)(unsafe.Pointer(running)), meta.MethodAt(method)
	t.PC = record.AcquireEntry()
	entry := code.InstrAt(t.PC)
	// The interpreter's own operations for natives are only short cuts, and those without a function are left to it.
	isBound := entry.Op == code.Native || entry.Op >= code.ReturnArgument
	isInGo := isBound && entry.X < maxBoundNatives
	if !isInGo || uintptr(fp) < t.Limit.Load() || t.VM.Events.Allocated.HasSubscribers() {
		return leaveFor(running, abi.ExitCalling)
	}
	for i := abi.RegisterParams; i < int(record.Args); i++ {
		*fp.Slot(code.SlotOf(i)) = t.Args[i]
	}
	var value env.Value
	scope := t.Scope()
	switch b := &natives.bound[entry.X]; {
	case b.Body != nil:
		if isProfiling(b) && isProfilingCall(t, b) {
			return leaveFor(running, abi.ExitDeclined)
		}
		var ran bool
		value, ran = b.Body(t, env.ArgsOf(fp))
		if !ran {
			return leaveFor(running, abi.ExitDeclined)
		}
	case b.Run != nil && !b.Locks:
		value = b.Run(t, env.ArgsOf(fp))
	default:
		return leaveFor(running, abi.ExitCalling)
	}
	t.Release(scope)
	countTripToGo(t, true)
	if t.Debug.Attention {
		t.Result = uint64(value)
		return leaveFor(running, abi.ExitObserved)
	}
	return uint64(value), true
}

func leaveFor(t *thread.Thread, reason uint32) (result uint64, done bool) {
	t.Reason = reason
	return 0, false
}
