package front

import (
	"govm/runtime/code"
	"govm/runtime/jit/ssa"
)

// Observations are things that compiled code hides unless a debugger needs to see them.
type Observations uint8

// The observations.
const (
	// Locals keeps each local variable's value for as long as the interpreter would.
	Locals Observations = 1 << iota
	// Throws leaves every exception to the runtime, and compiles no handler.
	Throws
	// Mounts keeps the calls by which a virtual thread says that it gets or leaves a carrier.
	Mounts
	// Allocations leaves to Go the natives that make an object, such as Object.clone.
	Allocations
)

// addObservedLocals adds the locals that a debugger may read before an instruction.
func (a *analysis) addObservedLocals(index int, live slotSet) {
	if a.observed&Locals == 0 {
		return
	}
	for i := range a.Locals() {
		if slot := code.SlotOf(i); a.kind(index, slot) != ssa.Void {
			live.add(slot)
		}
	}
}

func (c *intrinsicCall) tellAgents() *ssa.Value {
	if c.Observed&Mounts != 0 {
		return nil
	}
	c.Hidden |= Mounts
	return c.int(0)
}
