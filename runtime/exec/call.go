package exec

import (
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/continuation"
	"govm/runtime/env"
	"govm/runtime/jit/abi"
	"govm/runtime/loader"
	"govm/runtime/thread"
)

// push does what the interpreter does for the call instruction at t.PC, with extra as one more argument.
func push(t *env.Thread, callee *class.Method, extra env.Arg) env.Outcome {
	call, caller := code.InstrAt(t.PC), t.FP
	frame := caller - thread.Frame(call.Link().Distance)*8
	*frame.Header() = thread.Header{Link: *call.Link(), Method: callee.Meta}
	count := callee.Args()
	for i := range count {
		*frame.Slot(code.SlotOf(i)) = *caller.Slot(*call.Arg(i))
	}
	if extra != nil {
		*frame.Slot(code.SlotOf(count - 1)) = uint64(extra.Value())
	}
	t.FP, t.PC = frame, callee.Record().Entry
	return env.Pushed
}

// jumpThroughHandle turns the frame of a method handle's linker into that of its target.
func jumpThroughHandle(t *env.Thread, instr *code.Instr) {
	first := t.Operand(code.SlotOf(0)).Ref()
	var target *class.Method
	if instr.Op == code.InvokeBasic {
		target = loader.HandleTarget(t, t.NonNull(first))
	} else {
		target = loader.MemberTarget(t, t.Operand(instr.C).Ref())
		if hasReceiver := instr.N != 0; hasReceiver {
			t.NonNull(first)
			if instr.Op == code.LinkToVirtual {
				target = loader.Dispatch(t, class.Of(first), target)
			}
		}
	}
	t.FP.Header().Method, t.PC = target.Meta, target.Record().Entry
}

// returnToFrozen finishes a return that has reached a barrier.
func returnToFrozen(t *env.Thread, result env.Value) env.Outcome {
	barrier := t.FP
	t.FP = continuation.CalleeOf(barrier)
	t.FP.Header().Link = abi.ResumeLink(t.VM.Resume) // a compiled callee had no header
	t.Thawer.ThawAt(barrier)
	return t.ReturnFromFrame(result)
}
