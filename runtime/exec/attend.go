package exec

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/loader"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// A thread that has a debugger's attention comes to attend each time before the interpreter goes on. Here it waits
// while it is suspended, and moves the frames that the debugger follows to their plain bodies. Those then stop at their
// gates (gate.go). Package debug has the method.

// attend does what the debugger has asked. With isEntering, the top frame is that of a new upcall.
func attend(t *env.Thread, isEntering bool) env.Outcome {
	if t.PC == t.VM.Leave || t.PC == t.VM.Resume { // a result is on its way, and no root has it
		return env.Stayed
	}
	if javathread.ServeRequests(t) == env.Threw {
		debug.Refresh(t)
		return env.Threw
	}
	if !t.Debug.Interprets {
		return env.Stayed
	}
	settle(t)
	outcome := env.Stayed
	switch {
	case isForcedToExit(t):
		outcome = forceExit(t)
	case isEntering && t.Debug.Tracing != 0:
		outcome = enterTraced(t)
	}
	if t.Debug.Tracing != 0 {
		t.RequestPoll()
	}
	return outcome
}

// plainOf returns the plain twin of one of m's bodies.
func plainOf(t *env.Thread, m *class.Method, body *code.Body) (twin *code.Plain) {
	loader.WithMetaspace(t, func() (err error) {
		twin, err = m.PlainOf(body)
		return err
	})
	return twin
}

// makeTopPlain moves the top frame, an interpreter's, to its plain body, and reports whether it is there.
func makeTopPlain(t *env.Thread) bool {
	f := t.TopFrame()
	if f.MethodMeta() == 0 || f.Body() == nil {
		return false
	}
	if f.Body().IsPlain() {
		return true
	}
	pc := plainOf(t, f.Method(), f.Body()).Adopt(t.PC, t.FP.Slot)
	if pc != 0 {
		t.PC = pc
	}
	return pc != 0
}

// makePlain is makeTopPlain for any interpreter frame. One that has made an upcall has to stay as it is.
func makePlain(t *env.Thread, f stack.Frame) bool {
	body := f.Body()
	switch {
	case f.FP == t.FP:
		return makeTopPlain(t)
	case body == nil:
		return false
	case body.IsPlain():
		return true
	case !body.IsCalling(f.PC) || calleeHeader(f).Method == 0:
		return false
	}
	twin := plainOf(t, f.Method(), body)
	calleeHeader(f).Link = *twin.CallAt(twin.Adopt(f.PC, f.FP.Slot)).Link()
	return true
}

func calleeHeader(f stack.Frame) *thread.Header {
	return (f.FP - thread.Frame(f.Slots()+code.HeaderSlots)*8).Header()
}

// settle makes the top frame plain if the thread is traced, and so too the interpreter frames that have notes, which
// then take the locals that have been set. A compiled frame is settled once it has been deoptimised.
func settle(t *env.Thread) {
	if t.Debug.Tracing != 0 {
		makeTopPlain(t)
	}
	r := debug.RequestsOf(t)
	if r == nil || !r.Unsettled {
		return
	}
	r.Unsettled = false
	left := r.Notes()
	for f := range t.Frames() {
		if left == 0 {
			break
		}
		if !r.HasNote(t, f) {
			continue
		}
		left--
		switch {
		case f.IsCompiled():
		case makePlain(t, f):
			r.GiveLocals(t, f)
		default:
			r.Unsettled = true
		}
	}
	debug.Refresh(t)
}

// prepareReturn has a traced thread's top frame return to a plain body, so that its next step follows the call.
func prepareReturn(t *env.Thread) {
	if caller, exists := callerOfTop(t); exists && t.Debug.Tracing != 0 && !caller.IsCompiled() {
		makePlain(t, caller)
	}
}

func callerOfTop(t *env.Thread) (caller stack.Frame, exists bool) {
	for f := range t.Frames() {
		if f.FP != t.FP {
			return f, true
		}
	}
	return caller, false
}

// enterTraced starts the top frame's method for a traced thread. It runs a native to its end.
func enterTraced(t *env.Thread) env.Outcome {
	if isForcedToExit(t) {
		return env.Stayed
	}
	m := t.TopFrame().Method()
	entry := entryOf(t, m)
	install(t, m, entry)
	op := code.InstrAt(entry).Op
	switch {
	case op == code.InvokeBasic || op == code.LinkToDirect || op == code.LinkToVirtual:
		t.PC = entry // its target polls
		return env.Jumped
	case m.Flags.Has(classfile.Native) && op >= code.Native:
		t.PC = entry
		return callTracedNative(t)
	case m.IsObjectInit() && m.Rewritten:
		registerFinalizer(t, env.ArgsOf(t.FP))
	}
	t.PC = plainOf(t, m, translate(t, m)).Start
	return env.Jumped
}

// holdFor turns a value into one that lasts across safepoints.
func holdFor(t *env.Thread, descriptor string, value env.Value) env.Arg {
	if code.IsReference(descriptor) {
		return t.Handle(heap.Ref(value))
	}
	return value
}

// ReturnObserved implements env.Engine.
func (engine) ReturnObserved(t *env.Thread, value env.Value) env.Outcome {
	result := holdFor(t, classfile.Result(t.TopFrame().Method().Descriptor), value)
	t.AwaitResumption()
	reportExit(t, result)
	settle(t)
	prepareReturn(t)
	t.ReturnFromFrame(result.Value())
	return env.Returned // also to a compiled caller, which may have to leave its code
}
