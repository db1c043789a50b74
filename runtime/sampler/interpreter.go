package sampler

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/thread"
)

// interp.Run keeps its frame and its instruction in registers of Go's choosing. They are a pair of which the one
// points into the method of the other. Other registers may hold what is left of an earlier call, so of several that
// fit, the one is taken that has fitted most often.

// walkInterpreter starts inside interp.Run.
func (w *walker) walkInterpreter(c *capture) (isWhole bool) {
	var fp, likeliest thread.Frame
	var pc heap.Meta
	most, mostOfAny := 0, -1
	for i, value := range c.registers[:generalRegisters] {
		candidate, m := w.frameAt(value)
		if m == nil {
			continue
		}
		if w.votes.fp[i] > mostOfAny {
			likeliest, mostOfAny = candidate, w.votes.fp[i]
		}
		if found := w.instructionIn(m, &c.registers); found != 0 {
			w.votes.fp[i]++
			if w.votes.fp[i] > most {
				fp, pc = candidate, found
				most = w.votes.fp[i]
			}
		}
	}
	if fp != 0 {
		return w.walkFrom(fp, pc)
	}
	return likeliest != 0 && w.walkFrom(likeliest, 0) // in the middle of a call
}

// frameAt returns a nil method if the address is not that of an interpreter frame.
func (w *walker) frameAt(address uintptr) (thread.Frame, *class.Method) {
	fp := thread.Frame(address + w.moved)
	if address%8 != 0 || !w.has(fp, code.HeaderSlots) {
		return 0, nil
	}
	return fp, methodAt(fp.Header().Method)
}

// instructionIn returns the instruction of a method that the interpreter stands at, or 0.
func (w *walker) instructionIn(m *class.Method, r *registers) (found heap.Meta) {
	most := 0
	for i, value := range r[:generalRegisters] {
		offset := value - uintptr(heap.Base().Meta(0))
		pc := heap.Meta(offset)
		if uintptr(pc) != offset || pc%code.InstrSize != 0 || m.BodyAt(pc) == nil {
			continue
		}
		w.votes.pc[i]++
		if w.votes.pc[i] > most {
			found, most = pc, w.votes.pc[i]
		}
	}
	return found
}
