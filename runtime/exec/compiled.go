package exec

import (
	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/continuation"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
)

// enterCompiled calls the machine code of the top frame's method.
func enterCompiled(t *env.Thread) env.Outcome {
	record := meta.MethodAt(t.FP.Header().Method)
	// The code would refuse a frame so deep, and the interpreter knows about the reserve.
	if t.Overflows(t.FP-8) || t.Debug.Interprets {
		t.PC = t.TopFrame().Method().Body.Load().Start
		return env.Jumped
	}
	prepareEntry(t, record)
	return runCompiled(t, abi.StubEnter)
}

// prepareEntry comes before abi.StubEnter.
func prepareEntry(t *env.Thread, record *meta.Method) {
	for i := abi.RegisterParams; i < int(record.Args); i++ {
		t.Args[i] = *t.FP.Slot(code.SlotOf(i))
	}
	t.Target = record.Code
}

// takeArguments completes the frame that compiled code has made for a call.
func takeArguments(t *env.Thread, record *meta.Method) {
	for i := abi.RegisterParams; i < int(record.Args); i++ {
		*t.FP.Slot(code.SlotOf(i)) = t.Args[i]
	}
}

// resumeCompiled returns from an interpreted method to its compiled caller.
func resumeCompiled(t *env.Thread) env.Outcome {
	t.Result = *t.FP.Slot(code.SlotOf(0))
	if t.IsBarrier(t.FP, t.VM.InCompiled) { // here, since there may be no machine code at all
		return returnToFrozen(t, env.Value(t.Result))
	}
	if t.Debug.Interprets && t.Caught == 0 {
		t.PC = t.VM.InCompiled
		deoptimizeAfterCall(t, t.VM.Compiler.FrameAt(t.FP))
		return env.Jumped
	}
	return runCompiled(t, abi.StubContinue)
}

// runCompiled runs compiled code, and serves it, until the interpreter has to go on.
func runCompiled(t *env.Thread, stub abi.Stub) env.Outcome {
	compiler, scope := t.VM.Compiler, t.Scope()
	var outcome env.Outcome
	returned := true
	compiler.Enter(&t.Thread, stub, func() uintptr {
		t.Release(scope)
		countTripToGo(t, false)
		if t.Reason < abi.ExitFromC { // from there on, a native's frame is on top
			t.PC = t.VM.InCompiled
		}
		if t.C != nil && t.Reason == abi.ExitCalling && isCallingC(t) {
			goOnDirectly(t)
		}
		switch t.Reason {
		case abi.ExitReturned:
			return 0
		case abi.ExitCalling, abi.ExitFromC:
			outcome = callFromCompiled(t)
			if outcome == env.ReturnedToCompiled {
				t.Result = *t.FP.Slot(code.SlotOf(0))
				return compiler.Stub(abi.StubReturn)
			}
		case abi.ExitDeclined:
			outcome = startBytecode(t)
		case abi.ExitObserved:
			outcome = t.ReturnFromNative(env.Value(t.Result))
		case abi.ExitSlow:
			outcome = serve(t, compiler.FrameAt(t.FP))
			if outcome == env.Stayed {
				return compiler.Stub(abi.StubRestore)
			}
		case abi.ExitInvalidated:
			deoptimizeAfterCall(t, compiler.FrameAt(t.FP))
			outcome = env.Jumped
		case abi.ExitThawing:
			outcome = returnToFrozen(t, env.Value(t.Result))
		default: // the interpreter tries the access again, and throws
			f := compiler.FrameAt(t.FP)
			compiler.Trapped(f, f.Reason)
			deoptimize(t, f)
			outcome = env.Jumped
		}
		returned = false
		return 0
	}, callNativeDirectly)
	if returned {
		return t.ReturnFromFrame(env.Value(t.Result))
	}
	return outcome
}

// callFromCompiled starts a method that has no machine code. A native runs to its end here.
func callFromCompiled(t *env.Thread) env.Outcome {
	if t.Reason == abi.ExitFromC {
		return returnFromC(t, t.C.FinishCall())
	}
	record := meta.MethodAt(t.FP.Header().Method)
	if own, isCompiled := t.VM.Compiler.Behind(t.FP.Caller()); !isCompiled { // the code that Go entered has declined
		for i := range abi.RegisterParams {
			*own.Slot(code.SlotOf(i)) = *t.FP.Slot(code.SlotOf(i))
		}
		t.FP = own
	}
	t.PC = record.AcquireEntry()
	if t.PC == t.VM.FirstEntries.Entry {
		record.Args = uint8(t.TopFrame().Method().Args())
	}
	takeArguments(t, record)
	entry := code.InstrAt(t.PC)
	if isNative := entry.Op == code.Native; !isNative || uintptr(t.FP) < t.Limit.Load() {
		// Such a call costs several of the interpreter's own, so it counts for more.
		t.Budget -= 4
		if t.Budget < 0 || uintptr(t.FP) < t.Limit.Load() {
			return poll(t, false)
		}
		return env.Stayed
	}
	return callNative(t, entry.X)
}

// serve does what the top frame could not. Its machine code goes on if it Stayed.
func serve(t *env.Thread, f jit.Frame) env.Outcome {
	arg := func(i int) env.Value { return env.Value(f.Read(f.Args[i])) }
	switch mark := t.Unreported.Mark(); f.Op {
	case abi.OpTrap:
		t.VM.Compiler.Trapped(f, f.Reason)
		deoptimize(t, f)
		return env.Jumped
	case abi.OpThrow:
		return raise(t, arg(0).Ref())
	case abi.OpPoll:
		if tick(t) && t.VM.Compiler.Lingers(f.Blob) {
			t.MustDeoptimize = true
		}
		t.Poll()
		if javathread.ServeRequests(t) == env.Threw {
			return env.Threw
		}
	case abi.OpProbe:
		if passCompiledProbe(t, f) {
			return env.Stayed
		}
		deoptimize(t, f)
		return env.Jumped
	case abi.OpNew:
		object := t.Handle(t.AllocateRaw(f.Subject, f.Subject.InstanceSize, 0))
		deliverNew(t, f, reportOwn(t, mark, object).Ref())
	case abi.OpNewArray:
		deliverNew(t, f, reportOwn(t, mark, t.NewArray(f.Subject, int(arg(0).Int()))).Ref())
	case abi.OpFault:
		var operands [2]env.Value
		for i := range f.Args {
			operands[i] = arg(i)
		}
		exception := newFault(t, f.Fault, f.Subject, operands[:]...)
		t.Unreported.Report(t, mark)
		t.Result = uint64(exception.Ref())
	case abi.OpLock:
		if !continuation.LockAtOnce(t, arg(0).Ref(), t.Top()) {
			deoptimize(t, f) // the interpreter tries again
			return env.Jumped
		}
		if mustLeave(t, f) {
			t.Exit(arg(0).Ref())
		}
	case abi.OpUnlock:
		t.Exit(t.Locks[t.Held-1].Object)
	case abi.OpRemainder:
		t.Result = uint64(remainder(f.Type, arg(0), arg(1)))
	default:
		t.Result = uint64(throughBarrier(t, f, arg))
	}
	if f.Scope != nil && mustLeave(t, f) {
		t.MustDeoptimize = false
		deoptimize(t, f)
		return env.Jumped
	}
	return env.Stayed
}

// mustLeave reports whether the top frame may not go on in its code. A thread that was suspended as it waited for a
// collection would return through any number of frames before that code polls.
func mustLeave(t *env.Thread, f jit.Frame) bool {
	return f.IsInvalid() || t.MustDeoptimize || t.Debug.Interprets || t.Debug.Suspends
}

// deliverNew gives compiled code the object that it asked for. If the code would write to that without barriers, and it
// is not from the thread's buffer, the interpreter has to allocate another.
func deliverNew(t *env.Thread, f jit.Frame, object heap.Ref) {
	t.Result = uint64(object)
	if f.Initializes && object.Addr()+heap.Addr(object.Size()) != t.Mutator.Top {
		t.MustDeoptimize = true
	}
}

// throughBarrier makes an access with the collector's barriers.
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

// DeoptimizeTopFrame makes t, which a pause has stopped, leave its top frame's code, so that it reads again whatever
// that has hoisted out of a loop.
func DeoptimizeTopFrame(t *env.Thread) {
	t.MustDeoptimize = t.MustDeoptimize || t.PC == t.VM.InCompiled
}
