package vm

import (
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
	"govm/runtime/thread"
)

// unwind looks for a handler for the pending exception, and reports whether there is one above the entry frame.
func (t *Thread) unwind(entry thread.Frame) bool {
	for t.FP != entry {
		frame := t.top()
		if frame.scope != nil {
			if t.unwindCompiled(frame.compiled) {
				return true
			}
			continue
		}
		body := frame.body()
		for i := 0; body != nil && i < len(body.Handlers); i++ {
			h := &body.Handlers[i]
			if body.Covers(h, t.PC) && t.catches(frame.Method().Class, h.CatchType) {
				*t.FP.Slot(body.ExceptionSlot()), t.PC, t.pending = uint64(t.pending), h.Target, 0
				if !h.Entered {
					h.Entered = true
				}
				return true
			}
		}
		if held := t.unlockFrame(); held > 0 && body != nil && held > frame.Method().OwnLocks() { // as on HotSpot
			t.pending = 0
			t.pending = t.Try(func() { t.Throw(illegalMonitorState, "") }).Ref()
		}
		t.pop()
	}
	return false
}

// unwindCompiled hands the exception to a compiled frame and reports true, or else drops the frame, or turns it into
// interpreter frames if a handler that is not compiled may want it.
func (t *Thread) unwindCompiled(f jit.Frame) (caught bool) {
	switch {
	case f.Catches && !f.IsInvalid():
		*t.FP.Slot(code.SlotOf(0)), t.PC = 0, t.VM.resume
		t.Caught, t.pending = t.pending, 0
		return true
	case !t.mayCatch(f):
		t.popCompiled(f)
		return false
	case f.Op == abi.OpCall || f.Op == abi.OpThrow:
		t.VM.Compiler.Trapped(f, abi.Unreached)
	}
	if exception := t.Try(func() { t.deoptimize(f) }); !exception.IsNull() {
		t.pending = exception.Ref()
	}
	return false
}

// catches reports whether a handler's type covers the pending exception. If the type cannot be resolved,
// that error takes the exception's place, and the search goes on.
func (t *Thread) catches(c *class.Class, catchType uint16) bool {
	if catchType == 0 {
		return true
	}
	entry := c.Resolved(catchType).Load()
	if entry == nil || entry.Class == nil {
		exception := t.Handle(t.pending)
		t.pending = 0
		if failure := t.Try(func() { t.ResolveClass(c, catchType) }); !failure.IsNull() {
			t.pending = failure.Ref()
			return false
		}
		entry, t.pending = c.Resolved(catchType).Load(), exception.Ref()
	}
	return isInstance(t.pending, entry.Class)
}
