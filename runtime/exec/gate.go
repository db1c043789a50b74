package exec

import (
	"govm/internal/topic"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/interp"
	"govm/runtime/loader"
	"govm/runtime/stack"
)

// The debugger's events, in HotSpot's order. A debugger suspends the thread during an event, and may then ask anything
// of it. So each event ends with a wait, and what decides on the next is read anew.

// serveGate publishes the events that come before a bytecode of a plain body.
func serveGate(t *env.Thread, gate *code.Instr) env.Outcome {
	stops := func(reason code.Stops) bool {
		return gate.Stops()&t.Stops&reason != 0 && !t.Debug.InTransition && !isInterrupted(t)
	}
	passGateProbes(t, code.Resumed)
	isNewPlace := true
	if stops(code.StopEntry) {
		isNewPlace = t.Debug.Tracing&env.TraceSteps != 0 // or else any stepping begins here, at the first bytecode
		publish(t, &debug.Events.MethodEntered, t)
		leaveGate(t)
		gate = code.InstrAt(t.PC)
	}
	if stops(code.StopStep) && isNewPlace && t.Debug.Linking == 0 {
		publish(t, &debug.Events.Stepped, t)
	}
	if stops(code.StopBreakpoint) {
		publish(t, &debug.Events.BreakpointHit, t)
	}
	if stops(code.StopWatch) {
		reportAccess(t, gate.Add(code.InstrSize))
	}
	if stops(code.StopReturn) {
		reportReturn(t)
	}
	switch {
	case isInterrupted(t):
	case gate.Stops()&t.Stops&code.StopRejoin != 0 && !t.Debug.Interprets:
		t.PC = t.TopFrame().Body().Plain().Rejoin(t.PC)
	default:
		leaveGate(t)
	}
	return env.Jumped
}

func leaveGate(t *env.Thread) {
	passGateProbes(t, code.Entered, code.Calling, code.Returning)
	t.PC += code.InstrSize
}

func publish[E any](t *env.Thread, to *topic.Topic[E], event E) {
	if !t.Debug.InTransition {
		to.Publish(event)
		t.AwaitResumption()
	}
}

// isInterrupted reports whether the top frame is not to go on with its instruction.
func isInterrupted(t *env.Thread) bool {
	return t.Debug.Attention && (t.AsyncException != 0 || isForcedToExit(t))
}

// hideSteps keeps the thread from stepping through the Java code that links an instruction, until its result is called.
func hideSteps(t *env.Thread) (show func()) {
	t.Debug.Linking++
	return func() { t.Debug.Linking-- }
}

// reportAccess comes before an instruction that may access a watched field.
func reportAccess(t *env.Thread, instr *code.Instr) {
	b := bytecodeInHand(t)
	f := resolveUnseen(t, b)
	if !debug.IsWatched(f, debug.AccessBy(b.op())) {
		return
	}
	access := debug.Access{Thread: t, Field: f}
	if !f.IsStatic() {
		access.Object = t.Handle(t.Operand(instr.B).Ref())
	}
	if debug.AccessBy(b.op()) == debug.Writes {
		access.Stored = holdFor(t, f.Descriptor, t.Operand(instr.A))
	}
	if f.IsStatic() || !access.Object.IsNull() {
		publish(t, &debug.Events.FieldAccessed, access)
	}
}

// resolveUnseen does for a field what linking its instruction would, and throws as that would.
func resolveUnseen(t *env.Thread, b bytecode) *class.Field {
	defer hideSteps(t)()
	f := loader.ResolveField(t, b.pool, b.constantIndex())
	t.Check(loader.Reference(t, b.pool, b.constantIndex()).CheckFieldUse(b.op(), b.Method, f))
	if f.IsStatic() {
		t.Initialize(f.Class)
	}
	return f
}

// reportReturn comes before a bytecode that returns.
func reportReturn(t *env.Thread) {
	f := t.TopFrame()
	var result env.Arg = env.Void
	if instr, descriptor := f.Body().Plain().Returned(t.PC), f.Method().Descriptor; instr.Op != code.ReturnVoid {
		value := code.Narrow(descriptor, uint64(t.Operand(instr.B)))
		result = holdFor(t, classfile.Result(descriptor), env.Value(value))
	}
	publishExit(t, result)
	if !isInterrupted(t) {
		debug.EndTopFrame(t)
		prepareReturn(t)
	}
}

// reportExit says that the top frame ends: with a result, or for nil by an exception.
func reportExit(t *env.Thread, result env.Arg) {
	publishExit(t, result)
	debug.EndTopFrame(t)
}

func publishExit(t *env.Thread, result env.Arg) {
	if len(debug.ExitWatchers(t)) > 0 || t.Debug.Tracing&env.TraceExits != 0 {
		publish(t, &debug.Events.FrameExiting, debug.FrameExit{Thread: t, Result: result})
	}
}

// callTracedNative runs the native whose entry the top frame stands at.
func callTracedNative(t *env.Thread) env.Outcome {
	if t.Debug.Tracing&env.TraceEntries != 0 {
		publish(t, &debug.Events.MethodEntered, t)
	}
	frame, entry := t.FP, t.PC
	if instr := code.InstrAt(entry); instr.Op != code.Native {
		// If the interpreter does it all, it returns to an instruction that stops it. The frame is put back.
		link := frame.Header().Link
		frame.Header().Next = t.VM.Leave
		interp.Run(&t.Thread)
		frame.Header().Link = link
		if t.FP != frame {
			result := t.Operand(link.Result)
			t.FP, t.PC = frame, entry
			return t.ReturnFromNative(result)
		}
	}
	return callNative(t, code.InstrAt(entry).X)
}

// reportThrow publishes the pending exception, unless that has only come out of an upcall. It reports whether the
// debugger has ended the top frame meanwhile, which cancels the exception.
func reportThrow(t *env.Thread) (isCancelled bool) {
	isNew := t.Pending != t.Debug.Reported
	t.Debug.Reported = 0
	if !isNew || t.TopFrame().MethodMeta() == 0 {
		return false
	}
	exception := t.Handle(t.Pending)
	t.Pending = 0
	findHandler := func() (stack.Frame, int, bool) { return handlerFor(t, exception) }
	publish(t, &debug.Events.Thrown, debug.Throw{Thread: t, Exception: exception, FindHandler: findHandler})
	if !isForcedToExit(t) {
		t.Pending = exception.Ref()
		return false
	}
	if f := t.TopFrame(); f.IsCompiled() {
		t.Pending = t.Try(func() { deoptimize(t, f.Compiled) }).Ref()
	}
	return t.Pending == 0
}

// handlerFor searches all of the thread's frames, also those beyond natives.
func handlerFor(t *env.Thread, exception env.Handle) (f stack.Frame, bci int, found bool) {
	defer func() { t.Pending = 0 }()
	for f = range t.Frames() {
		body := f.Body()
		if body == nil {
			continue
		}
		pool, at := f.Method().Class.PoolOf(body.File()), body.BCI(f.PC)
		for _, h := range body.Bytecode.Handlers {
			t.Pending = exception.Ref()
			if at >= int(h.Start) && at < int(h.End) && catches(t, pool, h.CatchType) {
				return f, int(h.Target), true
			}
		}
	}
	return f, 0, false
}

// reportCatch comes when the top frame stands at a handler of its body.
func reportCatch(t *env.Thread, body *code.Body) {
	exception := t.Handle(t.Operand(body.ExceptionSlot()).Ref())
	publish(t, &debug.Events.Caught, debug.Catch{Thread: t, Exception: exception})
}
