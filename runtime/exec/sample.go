package exec

import (
	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// eagerSamples is how many polls in a row are sampled after a frame has left compiled code, so that a loop which
// has code is soon back in it.
const eagerSamples = 8

// sample tells the compiler where the interpreter is: at the start of a method, or of a loop's round.
func sample(t *env.Thread, atLoop bool) env.Outcome {
	compiler := t.VM.Compiler
	// An overdraft is carried over, or the samples could fall into step with a loop and miss one of its calls for good.
	t.Budget = max(0, compiler.Budget()+min(0, t.Budget+1))
	if t.EagerSamples > 0 {
		t.EagerSamples--
		if t.EagerSamples > 0 {
			t.Budget = 0
		}
		if !atLoop {
			return env.Stayed
		}
	}
	if t.Debug.Interprets {
		return env.Stayed
	}
	record := meta.MethodAt(t.TopFrame().MethodMeta())
	isHot := compiler.IsHot(record)
	if !isHot && !compiler.IsDue(record) || t.TopFrame().Body() == nil {
		return env.Stayed
	}
	if !isHot {
		warm(t)
		return env.Stayed
	}
	if body := t.TopFrame().Body(); atLoop && body.IsIdle() { // only its twin is compiled now
		t.PC = body.TwinPC(t.PC)
	}
	m := t.TopFrame().Method()
	var loop heap.Meta
	locks := 0
	if atLoop {
		loop, locks = t.PC, t.LocksOf(t.TopFrame(), t.Held)
	}
	queued, replacement := compiler.Sample(m, loop, locks)
	switch {
	case queued && compiler.Background:
		wakeCompiler(t.VM)
	case queued:
		CompileQueued(t)
		if !atLoop {
			t.PC = m.Record().Entry
			return env.Jumped
		}
	case replacement != nil && !t.Overflows(t.FP):
		return replaceOnStack(t, replacement, locks)
	}
	return env.Stayed
}

// countUpcall does for a call from Go or C what the interpreter does for its own. Without it, a callback that has no
// loop would never be compiled.
func countUpcall(t *env.Thread) {
	t.Budget--
	if t.Budget < 0 && !t.Debug.Attention {
		sample(t, false)
	}
}

// warm gives the top frame's method its saved code, if some fits by now.
func warm(t *env.Thread) {
	task := t.VM.Compiler.Warm(t.TopFrame().Method())
	if task == nil {
		return
	}
	compile(t, task)
	switch {
	case task.Fills && t.VM.Compiler.Background:
		wakeCompiler(t.VM)
	case task.Fills:
		CompileQueued(t)
	}
}

// CompileQueued carries out the tasks that wait.
func CompileQueued(t *env.Thread) {
	for task := t.VM.Compiler.Take(); task != nil; task = t.VM.Compiler.Take() {
		compile(t, task)
	}
}

// tick lets the compiler count a poll toward the code on top of the stack and its caller, and reports whether it did. A
// frame that is interpreted has only just been entered, since a call that must poll goes by way of the interpreter.
func tick(t *env.Thread) bool {
	compiler := t.VM.Compiler
	if !compiler.ClaimTick() {
		return false
	}
	points, last := jit.OwnPoints, thread.Frame(0)
	for f := range t.Frames() {
		if f.FP == last {
			continue
		}
		blob := f.Compiled.Blob
		if f.Scope == nil {
			blob = nil
			if last == 0 && f.MethodMeta() != 0 {
				blob = compiler.CodeOf(f.Method())
			}
		}
		if blob != nil && compiler.Tick(blob, points) {
			wakeCompiler(t.VM)
		}
		if last != 0 {
			break
		}
		points, last = jit.CallerPoints, f.FP
	}
	return true
}

// countTripToGo now and then asks for a poll, which may be a tick. Code that often calls Go would get none from Go's
// scheduler, whose request it meets there.
func countTripToGo(t *env.Thread, isInNative bool) {
	t.TripsToGo++
	if t.TripsToGo%tripsPerPoll == 0 {
		sampleTrip(t, isInNative)
	}
}

const tripsPerPoll = 1 << 13

// sampleTrip ticks at once every other time, since the native's caller may have returned before it would poll.
func sampleTrip(t *env.Thread, isInNative bool) {
	if isInNative && t.TripsToGo%(2*tripsPerPoll) == 0 {
		tick(t)
	} else {
		t.RequestPoll()
	}
}

// replaceOnStack goes on with the top frame in compiled code.
func replaceOnStack(t *env.Thread, b *jit.Blob, locks int) env.Outcome {
	for i, slot := range b.Entry {
		t.Args[i] = *t.FP.Slot(slot)
	}
	for i, arg := range t.Args[:abi.RegisterParams] {
		*t.FP.Slot(code.SlotOf(i)) = arg
	}
	for i := t.Held - locks; i < t.Held; i++ {
		t.Locks[i] = t.Locks[i].At(0)
	}
	t.Target = t.VM.Compiler.Address(b)
	t.EagerSamples, t.Budget = 0, t.VM.Compiler.Budget()
	return runCompiled(t, abi.StubEnter)
}
