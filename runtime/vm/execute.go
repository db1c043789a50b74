package vm

import (
	"fmt"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/interp"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// execute runs until control comes back to the upcall's entry frame, and reports whether an exception brought it.
func (t *Thread) execute(entry thread.Frame) (threw bool) {
	scope := t.Scope()
	for !t.interpret(scope) {
		caught := t.unwind(entry)
		if t.Release(scope); !caught {
			return true
		}
	}
	return false
}

// interpret is the interpreter's outer loop. It returns false with an exception pending.
func (t *Thread) interpret(scope Scope) (finished bool) {
	returned := false
	defer func() {
		if !returned {
			catchThrown(recover())
		}
	}()
	for t.pending == 0 {
		exit := interp.Run(&t.Thread)
		switch instr := code.InstrAt(t.PC); {
		case exit == interp.PollEntry || exit == interp.PollLoop:
			t.poll(exit == interp.PollLoop)
		case exit != interp.Slow:
			t.pending = t.newFault(exit, instr).Ref()
		case instr.Op == code.Compiled:
			t.enterCompiled()
		case instr.Op == code.Resume:
			t.resumeCompiled()
		case instr.Op == code.Leave:
			returned = true
			return true
		case instr.Op == code.Native || instr.Op >= code.ReturnArgument:
			t.callNative(&t.VM.natives.bound[instr.X])
		default:
			t.slowPath(instr)
		}
		t.Release(scope)
	}
	returned = true
	return false
}

// poll serves whatever stopped the interpreter at the start of a method, or at a loop.
func (t *Thread) poll(atLoop bool) {
	if !atLoop && t.Overflows(t.FP) && !t.mayUseReserve(t.FP) {
		t.pop()
		t.pending = t.newStackOverflow().Ref()
		return
	}
	if uintptr(t.FP) < t.Limit.Load() {
		t.Poll()
		t.serveRequests()
	}
	if t.Budget < 0 && t.pending == 0 {
		t.sample(atLoop)
	}
}

// mayUseReserve reports whether a frame past the stack's limit may run, so that a lock's internals are not left
// half done (JEP 270).
func (t *Thread) mayUseReserve(frame thread.Frame) bool {
	const nearby = 16
	depth := 0
	for f := range t.Frames() {
		if f.Is(meta.ReservedStack) {
			return t.InReserve(frame)
		}
		if depth++; depth == nearby {
			break
		}
	}
	return false
}

func (t *Thread) newFault(exit interp.Exit, instr *code.Instr) Handle {
	switch exit {
	case interp.OutOfBounds:
		message := fmt.Sprintf("Index %d out of bounds for length %d", t.operand(instr.C).Int(), t.operand(instr.B).Ref().Length())
		return t.NewException("java/lang/ArrayIndexOutOfBoundsException", message)
	case interp.DivideByZero:
		return t.NewException("java/lang/ArithmeticException", "/ by zero")
	default:
		return t.NewException(nullPointerException, "")
	}
}

func isInstance(object heap.Ref, c *class.Class) bool {
	return meta.ClassAt(object.Class()).Is(c.Record.Key, c.Record.Depth)
}
