package stack

import (
	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// TopFrameSlots returns the size of the top frame.
func (t *Stack) TopFrameSlots() int {
	if t.FP == t.Top() {
		return 0
	}
	if t.PC == t.Code.InCompiled {
		return abi.SavedSlots
	}
	if method := t.FP.Header().Method; method != 0 && code.InstrAt(t.PC).Op == code.Native { // spares a lookup
		return int(meta.MethodAt(method).Args)
	}
	return t.TopFrame().Slots()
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
