package exec

import (
	"slices"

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

// passGateProbes publishes the probes of some kinds for which the top frame's Gate stands in.
func passGateProbes(t *env.Thread, kinds ...code.ProbeKind) {
	if code.InstrAt(t.PC).Stops()&code.StopProbe == 0 {
		return
	}
	twin := t.TopFrame().Body().Plain()
	for _, i := range twin.PointsAt(t.PC) {
		point := twin.Fused.Probes.Points[i]
		if !slices.Contains(kinds, point.Kind) {
			continue
		}
		publishProbe(t, twin.Fused, code.InstrAt(twin.Fused.PC(point.Index)), func(operand int) uint64 {
			if point.Kind == code.Returning {
				return *t.FP.Slot(twin.Returned(t.PC).B)
			}
			return *t.FP.Slot(code.SlotOf(operand))
		})
	}
}

// publishEnd tells of a frame at pc that ends where it has no probe, if it has passed its first one.
func publishEnd(t *env.Thread, body *code.Body, pc heap.Meta, kind code.ProbeKind, value uint64) {
	if body == nil {
		return
	}
	if probed := body.ProbedAt(pc); probed != nil {
		t.VM.Events.Probe.Publish(event.Probe{Thread: &t.Thread, Body: probed, Kind: kind, Value: value})
	}
}

// publishUnwinding is publishEnd for a frame that the pending exception ends.
func publishUnwinding(t *env.Thread, body *code.Body, pc heap.Meta) {
	publishEnd(t, body, pc, code.Unwinding, uint64(t.Pending))
}

// publishCompiledUnwinding looks only at the outermost scope, since a probed body is never inlined.
func publishCompiledUnwinding(t *env.Thread, scope *abi.Scope) {
	for scope.Caller != nil {
		scope = scope.Caller
	}
	publishUnwinding(t, scope.Method.BodyAt(scope.PC), scope.PC)
}
