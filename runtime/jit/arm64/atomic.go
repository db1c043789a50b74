package arm64

import (
	. "govm/runtime/jit/a64" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/masm"
	"govm/runtime/jit/ssa"
)

// An atomic of LSE that both acquires and releases is a full fence if it stores. Without LSE, a loop tries a pair of
// exclusive accesses. Its store releases, and a fence follows: with an acquiring load in place of that, an earlier
// store and a later load could meet in the middle and pass each other.

// exclusiveSpan is the distance from the load of such a pair to its store. The load is the access's site, so a fault
// of the store, as in memory that can only be read, is moved back by this much.
const exclusiveSpan = 3 * InstrSize

// storeFailed takes the outcome of an exclusive store.
const storeFailed = LR

func (a *assembler) Fence(strength int64) {
	switch strength {
	case ssa.LoadFence:
		a.x.Emit(FenceLoads)
	case ssa.StoreFence:
		a.x.Emit(FenceStores)
	case ssa.AcquireReleaseFence:
		a.x.Emit(FenceLoads)
		a.x.Emit(FenceStores)
	default:
		a.x.Emit(FenceAll)
	}
}

func (a *assembler) CompareAndSwap(width masm.Size, place masm.Operand, value masm.Reg) {
	const address, found = scratch, scratch2
	size := Size(width)
	a.address(Double, address, place)
	if a.lse {
		a.x.Copy(size, found, resultReg)
		a.lastAccess = a.Size()
		a.x.CompareAndSwap(size, found, reg(value), address)
		a.x.Op(Subs, size, ZR, found, resultReg)
		return
	}
	done := a.x.NewLabel()
	again := a.beginExclusive(size, found, address)
	a.x.Op(Subs, size, ZR, found, resultReg)
	a.x.JumpIf(NotEqual, done)
	a.endExclusive(size, reg(value), address, again)
	a.x.Bind(done)
	a.x.Emit(FenceAll)
}

func (a *assembler) FetchAdd(width masm.Size, place masm.Operand) {
	const address, total = scratch, scratch2
	size := Size(width)
	a.address(Double, address, place)
	if a.lse {
		a.lastAccess = a.Size()
		a.x.FetchAdd(size, resultReg, resultReg, address)
		return
	}
	again := a.beginExclusive(size, total, address)
	a.x.Op(Add, size, total, total, resultReg)
	a.endExclusive(size, total, address, again)
	a.x.Emit(FenceAll)
	a.x.Op(Sub, size, resultReg, total, resultReg)
}

func (a *assembler) beginExclusive(size Size, found, address Reg) (again Label) {
	again, a.lastAccess = a.x.Here(), a.Size()
	a.x.LoadExclusive(size, found, address)
	return again
}

func (a *assembler) endExclusive(size Size, value, address Reg, again Label) {
	for a.Size() < a.lastAccess+exclusiveSpan {
		a.x.Emit(Nop)
	}
	a.x.StoreExclusive(size, storeFailed, value, address)
	a.x.JumpIfZero(NotEqual, Word, storeFailed, again)
}
