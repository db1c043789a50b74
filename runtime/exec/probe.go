package exec

import (
	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
)

// passProbe runs a Probe instruction for the interpreter.
func passProbe(t *env.Thread, instr *code.Instr) {
	body := t.TopFrame().Body()
	if body.IsIdle() {
		t.PC = body.TwinPC(t.PC)
		return
	}
	publishProbe(t, body, instr, func(i int) uint64 {
		if instr.B != 0 {
			return *t.FP.Slot(instr.B)
		}
		return *t.FP.Slot(code.SlotOf(i))
	})
	t.PC += code.InstrSize
}

// passCompiledProbe reports whether the code can go on. If not, the probe is left to the interpreter.
func passCompiledProbe(t *env.Thread, f jit.Frame) bool {
	body, instr := f.Scope.Method.BodyAt(f.Scope.PC), code.InstrAt(f.Scope.PC)
	switch {
	case body.IsIdle() || f.IsInvalid() || t.MustDeoptimize:
		return false
	case instr.Op != code.Probe: // it has been turned off, and new code will not have it
		t.VM.Compiler.Trapped(f, abi.Unreached)
		return false
	}
	publishProbe(t, body, instr, func(i int) uint64 { return f.Read(f.Args[i]) })
	return true
}

// publishProbe takes the values that the instruction reads from operand.
func publishProbe(t *env.Thread, body *code.Body, instr *code.Instr, operand func(int) uint64) {
	point := &body.Probes.Points[instr.Y]
	probe := event.Probe{Thread: &t.Thread, Body: body, Kind: point.Kind, Point: int(instr.Y), Value: point.Constant}
	if instr.B != 0 {
		probe.Value = operand(0)
	}
	probe.Arguments = make([]uint64, instr.N)
	for i := range probe.Arguments {
		probe.Arguments[i] = operand(i)
	}
	t.VM.Events.Probe.Publish(probe)
}

// publishUnwinding tells of a frame at pc that the pending exception ends, if it has passed its first probe.
func publishUnwinding(t *env.Thread, body *code.Body, pc heap.Meta) {
	if body != nil && body.Probes != nil && pc != body.Start {
		probe := event.Probe{Thread: &t.Thread, Body: body, Kind: code.Unwinding, Value: uint64(t.Pending)}
		t.VM.Events.Probe.Publish(probe)
	}
}

// publishCompiledUnwinding looks only at the outermost scope, since a probed body is never inlined.
func publishCompiledUnwinding(t *env.Thread, scope *abi.Scope) {
	for scope.Caller != nil {
		scope = scope.Caller
	}
	publishUnwinding(t, scope.Method.BodyAt(scope.PC), scope.PC)
}
