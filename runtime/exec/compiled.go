package exec

import (
	"govm/runtime/code"
	"govm/runtime/continuation"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
)

// enterCompiled calls the machine code of the top frame's method.
func enterCompiled(t *env.Thread) {
	record := meta.MethodAt(t.FP.Header().Method)
	if t.Overflows(t.FP - 8) { // the code would refuse, and the interpreter knows about the reserve
		t.PC = t.TopFrame().Method().Body.Load().Start
		return
	}
	for i := abi.RegisterParams; i < int(record.Args); i++ {
		t.Args[i] = *t.FP.Slot(code.SlotOf(i))
	}
	t.Target = record.Code
	runCompiled(t, abi.StubEnter)
}

// resumeCompiled returns from an interpreted method to its compiled caller.
func resumeCompiled(t *env.Thread) {
	t.Result = *t.FP.Slot(code.SlotOf(0))
	if t.IsBarrier(t.FP, t.VM.InCompiled) { // here, since there may be no machine code at all
		returnToFrozen(t, env.Value(t.Result))
		return
	}
	runCompiled(t, abi.StubContinue)
}

// runCompiled runs compiled code, and serves it, until the interpreter has to go on.
func runCompiled(t *env.Thread, stub abi.Stub) {
	compiler, scope := t.VM.Compiler, t.Scope()
	returned := true
	compiler.Enter(&t.Thread, stub, func() uintptr {
		t.Release(scope)
		t.PC = t.VM.InCompiled
		switch t.Reason {
		case abi.ExitCalling:
			if callFromCompiled(t) {
				return compiler.Stub(abi.StubReturn)
			}
		case abi.ExitSlow:
			if serve(t, compiler.FrameAt(t.FP)) {
				return compiler.Stub(abi.StubRestore)
			}
		case abi.ExitInvalidated:
			deoptimizeAfterCall(t, compiler.FrameAt(t.FP))
		case abi.ExitThawing:
			returnToFrozen(t, env.Value(t.Result))
		default: // the access is tried again, by a native that turns the fault into an error
			deoptimize(t, compiler.FrameAt(t.FP))
		}
		returned = false
		return 0
	})
	if returned {
		t.ReturnFromFrame(env.Value(t.Result))
	}
}

// callFromCompiled starts a method that has no machine code, and reports whether it has returned already.
func callFromCompiled(t *env.Thread) (returned bool) {
	record := meta.MethodAt(t.FP.Header().Method)
	if own, isCompiled := t.VM.Compiler.Behind(t.FP.Caller()); !isCompiled { // the code that Go entered has declined
		for i := range abi.RegisterParams {
			*own.Slot(code.SlotOf(i)) = *t.FP.Slot(code.SlotOf(i))
		}
		t.FP = own
	}
	t.PC = record.Entry
	if t.PC == t.VM.FirstEntries.Entry {
		record.Args = uint8(t.TopFrame().Method().Args())
	}
	for i := abi.RegisterParams; i < int(record.Args); i++ {
		*t.FP.Slot(code.SlotOf(i)) = t.Args[i]
	}
	entry := code.InstrAt(t.PC)
	if isNative := entry.Op == code.Native; !isNative || uintptr(t.FP) < t.Limit.Load() {
		// Such a call costs several of the interpreter's own, so it counts for more.
		t.Budget -= 4
		if t.Budget < 0 || uintptr(t.FP) < t.Limit.Load() {
			poll(t, false)
		}
		return false
	}
	callNative(t, &natives.bound[entry.X])
	if t.PC != t.VM.Resume {
		return false
	}
	t.Result = *t.FP.Slot(code.SlotOf(0))
	return true
}

// serve does what the top frame could not, and reports whether its code goes on.
func serve(t *env.Thread, f jit.Frame) bool {
	arg := func(i int) env.Value { return env.Value(f.Read(f.Args[i])) }
	switch f.Op {
	case abi.OpTrap:
		t.VM.Compiler.Trapped(f, f.Reason)
		deoptimize(t, f)
		return false
	case abi.OpThrow:
		t.Pending = arg(0).Ref()
		return false
	case abi.OpPoll:
		t.Poll()
		javathread.ServeRequests(t)
		if t.Pending != 0 {
			return false
		}
	case abi.OpNew:
		t.Result = uint64(t.AllocateRaw(f.Subject, f.Subject.InstanceSize, 0))
	case abi.OpNewArray:
		t.Result = uint64(t.NewArray(f.Subject, int(arg(0).Int())).Ref())
	case abi.OpMultiArray:
		lengths := make([]int32, len(f.Args))
		for i := range lengths {
			lengths[i] = arg(i).Int()
		}
		t.Result = uint64(t.NewMultiArray(f.Subject, lengths).Ref())
	case abi.OpLock:
		if !continuation.LockAtOnce(t, arg(0).Ref(), t.Top()) { // a virtual thread leaves its carrier from the interpreter
			deoptimize(t, f)
			return false
		}
		if f.IsInvalid() || t.MustDeoptimize {
			t.Exit(arg(0).Ref())
		}
	case abi.OpUnlock:
		t.Exit(t.Locks[t.Held-1].Object)
	case abi.OpRemainder:
		t.Result = uint64(remainder(f.Type, arg(0), arg(1)))
	default:
		t.Result = uint64(throughBarrier(t, f, arg))
	}
	if f.Scope != nil && (f.IsInvalid() || t.MustDeoptimize) {
		t.MustDeoptimize = false
		deoptimize(t, f)
		return false
	}
	return true
}

func throughBarrier(t *env.Thread, f jit.Frame, arg func(int) env.Value) env.Value {
	object, offset := arg(0).Ref(), f.Address.At(uint64(arg(1)))
	switch f.Op {
	case abi.OpPeek:
		return env.Ref(t.LoadReferent(object, false))
	case abi.OpLoad:
		return t.Read(object, offset, 'L')
	case abi.OpStore:
		t.Store(object, offset, arg(2).Ref())
		return env.Void
	default:
		return env.Bool(t.CompareAndExchange(object, offset, arg(2).Ref(), arg(3).Ref()) == arg(2).Ref())
	}
}

// DeoptimizeTopFrame makes t, which a pause has stopped, leave its top frame's code, so that it reads again whatever that has
// hoisted out of a loop.
func DeoptimizeTopFrame(t *env.Thread) {
	t.MustDeoptimize = t.MustDeoptimize || t.PC == t.VM.InCompiled
}
