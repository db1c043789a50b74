package stack

import (
	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// TopFrameSlots returns the size of the top frame.
func (t *Stack) TopFrameSlots() int {
	if slots, ok := t.TryTopFrameSlots(); ok {
		return slots
	}
	return t.TopFrame().Slots()
}

// TryTopFrameSlots gives up rather than look a method up. It may run on C's stack.
func (t *Stack) TryTopFrameSlots() (slots int, ok bool) {
	if t.FP == t.Top() {
		return 0, true
	}
	if t.PC == t.Code.InCompiled {
		return abi.SavedSlots, true
	}
	if method := t.FP.Header().Method; method != 0 && code.InstrAt(t.PC).Op == code.Native {
		return int(meta.MethodAt(method).Args), true
	}
	return 0, false
}

// PopFrame drops the top frame, and leaves the thread in the middle of the call that pushed it.
func (t *Stack) PopFrame() {
	t.FP, t.PC = t.FP.Caller(), t.FP.Header().Next-code.InstrSize
	t.ThawTop()
}

// MayUseReserve reports whether a frame past the stack's limit may run, so that a lock's internals are not left
// half done (JEP 270).
func (t *Stack) MayUseReserve(frame thread.Frame) bool {
	const nearby = 16
	depth := 0
	for f := range t.Frames() {
		if f.Is(meta.ReservedStack) {
			return t.InReserve(frame)
		}
		depth++
		if depth == nearby {
			break
		}
	}
	return false
}
