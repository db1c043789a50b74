package front

import (
	"math"

	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
)

// An instruction's checks are guards, until it has thrown often. Then each is a branch to a Fault, which makes the
// exception, and on to the handlers. A Fault has no effect, so an exception that nothing looks at is never made.

// check makes sure that a test holds, or else throws for the fault. It returns the proof, or nil if none is needed.
func (b *builder) check(test *ssa.Value, fault abi.Fault, operands ...*ssa.Value) *ssa.Value {
	faults := b.faults[b.index]
	if faults == 0 {
		return b.guard(test, abi.Throws)
	}
	exceptionClass := b.runtime.BootClass(fault.Exception())
	if exceptionClass == nil { // so it is another of the instruction's checks that has failed
		return b.guard(test, abi.Expected)
	}
	exception := b.New(ssa.Fault, ssa.Ref, operands...)
	exception.Aux, exception.Subject = int64(fault), test.Subject
	exception.Known = ssa.Known{Class: exceptionClass, Exact: true, NonNull: true}
	test.Op = ssa.If
	holds, known := ssa.Decide(b.Simplify(test))
	if known && holds || b.block == nil {
		return nil
	}
	var passed *ssa.Block
	if !known {
		const mostFailures = 0.3
		passed, b.block = b.fork(test, 1-mostFailures*float64(faults)/math.MaxUint8)
	}
	b.raise(b.addWithState(exception))
	b.block = passed
	return b.op(ssa.Anchor, ssa.Void)
}

// checkNotNull is the null check of the instruction in hand.
func (b *builder) checkNotNull(x *ssa.Value) *ssa.Value {
	x = b.as(x, ssa.Ref)
	return b.under(b.check(b.test(ssa.Guard, x, ssa.Ne, b.null()), abi.NullPointer), x, ssa.Known{NonNull: true})
}
