package exec

import (
	"govm/gc/heap"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/debug"
	"govm/runtime/env"
)

// isForcedToExit reports whether the debugger has asked to pop the top frame, or to return from it.
func isForcedToExit(t *env.Thread) bool {
	r := debug.RequestsOf(t)
	return r != nil && r.Exit != nil && t.TopFrame().MethodMeta() != 0 && r.IsToExit(t, t.TopFrame())
}

// forceExit ends the top frame, an interpreter's. It gives up its monitors, and runs no finally block.
func forceExit(t *env.Thread) env.Outcome {
	r := debug.RequestsOf(t)
	exit := *r.Exit
	if exit.Repeats {
		return repeatCall(t)
	}
	descriptor := t.TopFrame().Method().Descriptor
	result := holdFor(t, classfile.Result(descriptor), env.Value(code.Narrow(descriptor, uint64(exit.Result.Bits))))
	r.Exit = nil
	debug.Refresh(t)
	reportExit(t, result)
	publishEnd(t, t.TopFrame().Body(), t.PC, code.Returning, uint64(result.Value()))
	unlockFrame(t)
	prepareReturn(t)
	return t.ReturnFromFrame(result.Value())
}

// repeatCall pops the top frame, and leaves its caller before the call, with the arguments as the callee has them now.
func repeatCall(t *env.Thread) env.Outcome {
	callee := t.TopFrame()
	var arguments []env.Arg
	for isRef := range code.ArgumentKinds(callee.Method().Member) {
		slot := code.SlotOf(len(arguments))
		var argument env.Arg = t.Operand(slot)
		if isRef {
			argument = env.Null // unless the method has left a reference in the slot
			callee.VisitSlots(func(root *heap.Ref) {
				if root == t.FP.Ref(slot) {
					argument = t.Handle(*root)
				}
			})
		}
		arguments = append(arguments, argument)
	}
	publishEnd(t, callee.Body(), t.PC, code.Popped, 0)
	debug.EndTopFrame(t)
	unlockFrame(t)
	t.PopFrame()
	if caller := t.TopFrame(); caller.IsCompiled() {
		deoptimize(t, caller.Compiled)
	}
	makeTopPlain(t)
	twin := t.TopFrame().Body().Plain()
	call := twin.CallAt(t.PC)
	for i, argument := range arguments[:min(len(arguments), int(call.N))] {
		*t.FP.Slot(*call.Arg(i)) = uint64(argument.Value())
	}
	t.PC = twin.GateOf(t.PC)
	settle(t)
	return env.Jumped
}
