package exec

import (
	"slices"

	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
	"govm/runtime/loader"
	"govm/runtime/thread"
)

// Unwinding drops frames from the top until one has a handler for the pending exception, or the upcall's entry is
// reached. An interpreter frame's handlers are searched here. A compiled frame takes the exception itself if its site
// has compiled handlers, is dropped if none of its methods can want it, and is otherwise deoptimised and searched
// again.
//
// Invariants:
//   - The exception is in the thread's Pending, which is a root. It moves to a handle while Java code runs.
//   - Nothing here throws: an exception that arises on the way takes the place of the pending one.
//   - A frame gives up its monitors before it is dropped, and a frozen caller is thawed as it comes to the top.

// unwind looks for a handler for the pending exception, and reports whether there is one above the entry frame.
func unwind(t *env.Thread, entry thread.Frame) bool {
	for t.FP != entry {
		frame := t.TopFrame()
		if frame.Scope != nil {
			if unwindCompiled(t, frame.Compiled) {
				return true
			}
			continue
		}
		body := frame.Body()
		for i := 0; body != nil && i < len(body.Handlers); i++ {
			h := &body.Handlers[i]
			if body.Covers(h, t.PC) && catches(t, frame.Method().Class.PoolOf(body.File()), h.CatchType) {
				*t.FP.Slot(body.ExceptionSlot()) = uint64(t.Pending)
				t.PC, t.Pending = h.Target, 0
				if !h.Entered {
					h.Entered = true
				}
				if debug.Events.Caught.HasSubscribers() {
					reportCatch(t, body)
				}
				return true
			}
		}
		if t.Debug.Attention {
			reportExit(t, nil)
		}
		if held := unlockFrame(t); held > 0 && body != nil && held > frame.Method().OwnLocks() { // as on HotSpot
			t.Pending = 0
			t.Pending = t.Try(func() { t.Throw(env.IllegalMonitorState, "") }).Ref()
		}
		publishUnwinding(t, body, t.PC)
		t.PopFrame()
	}
	if debug.Events.Thrown.HasSubscribers() {
		t.Debug.Reported = t.Pending
	}
	return false
}

// unwindCompiled hands the exception to a compiled frame and reports true, or else drops the frame, or turns it into
// interpreter frames if a handler that is not compiled may want it.
func unwindCompiled(t *env.Thread, f jit.Frame) (caught bool) {
	switch {
	case t.Debug.Attention && debug.FollowsTopFrame(t):
	case f.Catches && !f.IsInvalid():
		*t.FP.Slot(code.SlotOf(0)), t.PC = 0, t.VM.Resume
		t.Caught, t.Pending = t.Pending, 0
		return true
	case !mayCatch(t, f):
		popCompiled(t, f)
		return false
	case debug.ReportsExceptions(): // so no handler is compiled
	case f.Op == abi.OpCall || f.Op == abi.OpThrow:
		t.VM.Compiler.Trapped(f, abi.Unreached)
	}
	if exception := t.Try(func() { deoptimize(t, f) }); !exception.IsNull() {
		t.Pending = exception.Ref()
	}
	return false
}

// catches reports whether a handler's type covers the pending exception. If the type cannot be resolved,
// that error takes the exception's place, and the search goes on.
func catches(t *env.Thread, pool *class.Pool, catchType uint16) bool {
	if catchType == 0 {
		return true
	}
	entry := pool.Resolved(catchType).Load()
	if entry == nil || entry.Class == nil {
		exception := t.Handle(t.Pending)
		t.Pending = 0
		if failure := t.Try(func() { loader.ResolveClass(t, pool, catchType) }); !failure.IsNull() {
			t.Pending = failure.Ref()
			return false
		}
		entry, t.Pending = pool.Resolved(catchType).Load(), exception.Ref()
	}
	return env.InstanceOf(t.Pending, entry.Class)
}

// mayCatch reports whether any method in a compiled frame has a handler for the pending exception, going by the
// classes that are resolved, or would leave with a monitor held, which changes the exception.
func mayCatch(t *env.Thread, f jit.Frame) bool {
	for scope := f.Scope; scope != nil; scope = scope.Caller {
		body := scope.Method.BodyAt(scope.PC)
		if len(scope.Elided) > scope.Method.OwnLocks() || slices.ContainsFunc(body.Handlers, func(h code.Handler) bool {
			if !body.Covers(&h, scope.PC) {
				return false
			}
			entry := scope.Method.Class.PoolOf(body.File()).Resolved(h.CatchType).Load()
			return entry == nil || entry.Class == nil || env.InstanceOf(t.Pending, entry.Class)
		}) {
			return true
		}
	}
	return false
}

// popCompiled drops the top frame, a compiled one, and its locks.
func popCompiled(t *env.Thread, f jit.Frame) {
	if t.VM.Events.Probe.HasSubscribers() {
		publishCompiledUnwinding(t, f.Scope)
	}
	for range heldBy(f.Scope) {
		t.Exit(t.Locks[t.Held-1].Object)
	}
	var isCompiled bool
	t.FP, isCompiled = t.VM.Compiler.Caller(f)
	if isCompiled {
		t.ThawTop()
	} else {
		t.PopFrame()
	}
}
