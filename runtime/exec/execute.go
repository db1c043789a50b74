package exec

import (
	"fmt"

	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/interp"
	"govm/runtime/javathread"
	"govm/runtime/thread"
)

// Engine runs the calls that Go makes.
type Engine struct{}

// Execute runs until control comes back to the upcall's entry frame, and reports whether an exception brought it.
func (Engine) Execute(t *env.Thread, entry thread.Frame) (threw bool) {
	scope := t.Scope()
	for !interpret(t, scope) {
		caught := unwind(t, entry)
		if t.Release(scope); !caught {
			return true
		}
	}
	return false
}

// interpret is the interpreter's outer loop. It returns false with an exception pending.
func interpret(t *env.Thread, scope env.Scope) (finished bool) {
	returned := false
	defer func() {
		if !returned {
			env.CatchThrown(recover())
		}
	}()
	for t.Pending == 0 {
		exit := interp.Run(&t.Thread)
		switch instr := code.InstrAt(t.PC); {
		case exit == interp.PollEntry || exit == interp.PollLoop:
			poll(t, exit == interp.PollLoop)
		case exit != interp.Slow:
			t.Pending = newFault(t, exit, instr).Ref()
		case instr.Op == code.Compiled:
			enterCompiled(t)
		case instr.Op == code.Resume:
			resumeCompiled(t)
		case instr.Op == code.Leave:
			returned = true
			return true
		case instr.Op == code.Native || instr.Op >= code.ReturnArgument:
			callNative(t, &natives.bound[instr.X])
		default:
			slowPath(t, instr)
		}
		t.Release(scope)
	}
	returned = true
	return false
}

// poll serves whatever stopped the interpreter at the start of a method, or at a loop.
func poll(t *env.Thread, atLoop bool) {
	if !atLoop && t.Overflows(t.FP) && !t.MayUseReserve(t.FP) {
		t.PopFrame()
		t.Pending = t.NewStackOverflow().Ref()
		return
	}
	if uintptr(t.FP) < t.Limit.Load() {
		t.Poll()
		javathread.ServeRequests(t)
	}
	if t.Budget < 0 && t.Pending == 0 {
		sample(t, atLoop)
	}
}

func newFault(t *env.Thread, exit interp.Exit, instr *code.Instr) env.Handle {
	switch exit {
	case interp.OutOfBounds:
		message := fmt.Sprintf("Index %d out of bounds for length %d", t.Operand(instr.C).Int(), t.Operand(instr.B).Ref().Length())
		return t.NewException("java/lang/ArrayIndexOutOfBoundsException", message)
	case interp.DivideByZero:
		return t.NewException("java/lang/ArithmeticException", "/ by zero")
	default:
		return t.NewException(env.NullPointerException, "")
	}
}
