package exec

import (
	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/interp"
	"govm/runtime/javathread"
	"govm/runtime/jit/abi"
	"govm/runtime/thread"
)

// engine runs the calls that Go makes.
type engine struct{}

// Execute runs until control comes back to the upcall's entry frame, and reports whether an exception brought it.
func (engine) Execute(t *env.Thread, entry thread.Frame) (threw bool) {
	return execute(t, entry, atEntry)
}

// Resume is Execute for a thread that has just left compiled code.
func (engine) Resume(t *env.Thread, entry thread.Frame) (threw bool) {
	return execute(t, entry, atExit)
}

// start is where the thread stands as the interpreter's outer loop begins.
type start uint8

const (
	atEntry start = iota
	atExit
	atHandler
)

func execute(t *env.Thread, entry thread.Frame, from start) (threw bool) {
	scope, mark := t.Scope(), t.Unreported.Mark()
	for ; interpret(t, scope, mark, from) == env.Threw; from = atHandler {
		if t.Unreported.HasSince(mark) {
			reportLeftovers(t, mark)
		}
		if t.Debug.Suspends { // unwinding would change the frames that the debugger has seen
			t.AwaitResumption()
		}
		caught := debug.Events.Thrown.HasSubscribers() && reportThrow(t) || unwind(t, entry)
		t.Release(scope)
		if !caught {
			return true
		}
	}
	return false
}

// interpret is the interpreter's outer loop. It ends when the upcall's method has Returned, or something Threw.
func interpret(t *env.Thread, scope env.Scope, mark env.Mark, from start) (outcome env.Outcome) {
	panicking := true
	defer func() {
		if panicking {
			env.CatchThrown(recover())
			outcome = env.Threw
		}
	}()
	if from == atEntry {
		countUpcall(t)
	}
	if from == atExit {
		outcome = runCompiled(t, abi.StubLeave)
		for outcome == env.Pushed {
			outcome = poll(t, false)
		}
		t.Release(scope)
	}
	for isEntering := from == atEntry; outcome != env.Threw; isEntering = false {
		if t.Unreported.HasSince(mark) {
			reportLeftovers(t, mark)
		}
		if t.Debug.Attention {
			outcome = attend(t, isEntering)
			if outcome == env.Threw {
				break
			}
		}
		exit := interp.Run(&t.Thread)
		switch instr := code.InstrAt(t.PC); {
		case exit == interp.PollEntry || exit == interp.PollLoop:
			outcome = poll(t, exit == interp.PollLoop)
		case exit != interp.Slow:
			outcome = failCheck(t, exit, instr)
		case instr.Op == code.Compiled:
			outcome = enterCompiled(t)
		case instr.Op == code.Resume:
			outcome = resumeCompiled(t)
		case instr.Op == code.Leave:
			panicking = false
			return env.Returned
		case instr.Op == code.Native || instr.Op >= code.ReturnArgument:
			outcome = callNative(t, instr.X)
		default:
			outcome = slowPath(t, instr)
		}
		for outcome == env.Pushed {
			outcome = poll(t, false)
		}
		t.Release(scope)
	}
	panicking = false
	return env.Threw
}

// raise throws without the cost of a panic.
func raise(t *env.Thread, exception heap.Ref) env.Outcome {
	t.Pending = exception
	return env.Threw
}

// poll serves whatever stopped the interpreter at the start of a method, or at a loop.
func poll(t *env.Thread, atLoop bool) env.Outcome {
	if !atLoop && t.Overflows(t.FP) && !t.MayUseReserve(t.FP) {
		t.PopFrame()
		return raise(t, t.NewStackOverflow().Ref())
	}
	if uintptr(t.FP) < t.Limit.Load() {
		if !atLoop {
			tick(t)
		}
		t.Poll()
		if javathread.ServeRequests(t) == env.Threw {
			return env.Threw
		}
	}
	if t.Debug.Tracing != 0 && !atLoop {
		return enterTraced(t)
	}
	if t.Budget < 0 {
		return sample(t, atLoop)
	}
	return env.Stayed
}

// failCheck throws for a check at which the interpreter has stopped.
func failCheck(t *env.Thread, exit interp.Exit, instr *code.Instr) env.Outcome {
	switch exit {
	case interp.OutOfBounds:
		length := env.Value(t.Operand(instr.B).Ref().Length())
		return raiseFault(t, abi.OutOfBounds, nil, t.Operand(instr.C), length)
	case interp.DivideByZero:
		return raiseFault(t, abi.DivideByZero, nil)
	default:
		return raiseFault(t, abi.NullPointer, nil)
	}
}
