package front

import (
	"slices"

	"govm/runtime/code"
	"govm/runtime/jit/ssa"
)

// Handlers that have caught something are compiled. A throw goes to them by tests of the exception's class, through
// the inlined frames. A call that one of them covers is followed by a test of whether the runtime has come back with
// an exception in place of a result. Everything else leaves by a Throw, for the runtime to unwind.

// handlers returns where the compiled handlers for an instruction begin.
func (a *analysis) handlers(index int) (starts []int) {
	if a.IsCall(index) || a.Instrs[index].Op == code.Throw || a.faults[index] > 0 {
		for i := range a.Handlers {
			if h := &a.Handlers[i]; a.entered[i] && a.Covers(h, a.PC(index)) {
				starts = append(starts, a.Index(h.Target))
			}
		}
	}
	return starts
}

// catches reports whether the scope or one of its callers has a compiled handler for its instruction in hand.
func (s *scope) catches() bool {
	return s != nil && (len(s.handlers(s.index)) > 0 || s.parent.catches())
}

// raise sends an exception from the instruction in hand to its handler.
func (b *builder) raise(exception *ssa.Value) {
	start := b.scope
	defer func() { b.scope = start }()
	for ; b.block != nil; b.scope = b.parent {
		locks := b.locks
		b.tryHandlers(exception)
		if b.block != nil && (!b.parent.catches() || len(locks) > b.method.OwnLocks()) {
			b.throw(exception)
		}
		for b.block != nil && len(b.locks) > 0 {
			b.unlock()
		}
		b.locks = locks
	}
}

// throw leaves the search for a handler to the runtime, from the instruction in hand on.
func (b *builder) throw(exception *ssa.Value) {
	throw := b.end(ssa.Throw, exception)
	if b.IsCall(b.index) {
		throw.State = b.duringCall()
	} else {
		throw.State = b.before()
	}
}

// tryHandlers branches to the current scope's handlers. Control goes on if the exception can pass them all.
func (b *builder) tryHandlers(exception *ssa.Value) {
	for n := 0; n < len(b.Handlers) && b.block != nil; n++ {
		h := &b.Handlers[n]
		if !b.Covers(h, b.PC(b.index)) {
			continue
		}
		var otherwise *ssa.Block
		if h.CatchType != 0 {
			entry := b.resolved(h.CatchType)
			if entry == nil || entry.Class == nil {
				b.throw(exception)
				return
			}
			test := b.typeTest(ssa.If, exception, ssa.Instance, entry.Class)
			if holds, known := ssa.Decide(test); !known {
				b.block, otherwise = b.fork(test, 0.5)
			} else if !holds {
				continue
			}
		}
		if slots := b.slots; b.entered[n] {
			b.slots = slices.Clone(slots)
			b.set(b.ExceptionSlot(), b.under(b.op(ssa.Anchor, ssa.Void), exception, ssa.Known{}))
			b.jump(b.node.succ(b.Index(h.Target)))
			b.slots = slots
		} else {
			b.throw(exception)
		}
		b.block = otherwise
	}
}

// checkRaised follows a call that a compiled handler covers.
func (b *builder) checkRaised() {
	const likelihood = 0.03
	exception := b.op(ssa.Caught, ssa.Ref)
	raised, returned := b.fork(b.test(ssa.If, exception, ssa.Ne, b.null()), likelihood)
	b.block = raised
	b.raise(b.under(b.op(ssa.ClearCaught, ssa.Void), exception, ssa.Known{NonNull: true}))
	b.block = returned
}
