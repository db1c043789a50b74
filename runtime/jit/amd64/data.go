package amd64

import (
	"govm/runtime/jit/masm"
	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// Move leaves the flags alone.
func (a *assembler) Move(size masm.Size, to, from masm.Operand) {
	a.lastAccess = a.Size()
	switch r := registerOf(to); {
	case size > masm.Int64:
		a.moveVector(int(size), to, from)
	case r == None:
		a.store(Size(size), a.operand(Size(size), to), from)
	case r >= X0:
		a.loadFloating(Size(size), r, from)
	default:
		a.load(Size(size), r, from)
	}
}

func (a *assembler) load(size Size, to Reg, from masm.Operand) {
	switch {
	case from.Kind == masm.Constant:
		a.x.Constant(to, zeroExtend(size, from.Value))
	case registerOf(from) >= X0:
		a.x.Vex(FromVector, size, Reg(from.Reg), None, R(to))
	case size == Byte:
		a.x.Op(ZeroByte, Long, to, a.operand(size, from))
	case size == Word:
		a.x.Op(ZeroWord, Long, to, a.operand(size, from))
	default:
		a.x.Op(Load, size, to, a.operand(size, from))
	}
}

func (a *assembler) loadFloating(size Size, to Reg, from masm.Operand) {
	switch r := registerOf(from); {
	case r == None:
		a.x.Vex(scalar(LoadScalar, size), Long, to, None, a.operand(size, from))
	case r >= X0:
		a.x.Vex(MoveVector, Long, to, None, R(r))
	default:
		a.x.Vex(ToVector, Quad, to, None, R(r))
	}
}

func (a *assembler) store(size Size, to Operand, from masm.Operand) {
	switch r := registerOf(from); {
	case r == None:
		k, _ := immediate(size, from)
		a.x.WithConstant(Store, size, to, k)
	case r >= X0:
		a.x.Vex(scalar(StoreScalar, size), Long, r, None, to)
	case size == Byte:
		a.x.Op(StoreByte, size, r, to)
	default:
		a.x.Op(Store, size, r, to)
	}
}

func (a *assembler) copyTo(size Size, to, from Reg) {
	if to != from {
		a.x.Op(Load, size, to, R(from))
	}
}

func (a *assembler) LoadSigned(size masm.Size, to masm.Reg, from masm.Operand) {
	opcode := SignWord
	if size == masm.Int8 {
		opcode = SignByte
	}
	a.lastAccess = a.Size()
	a.x.Op(opcode, Long, Reg(to), a.operand(Size(size), from))
}

func (a *assembler) Address(size masm.Size, to masm.Reg, of masm.Operand) {
	a.x.Op(Lea, Size(size), Reg(to), a.operand(Quad, of))
}

func (a *assembler) Op(op ssa.Op, size masm.Size, to, x masm.Reg, y masm.Operand) {
	if op == ssa.Shl || op == ssa.Ushr {
		a.shift(op, Size(size), Reg(to), Reg(x), y)
	} else {
		a.binary(op, Size(size), Reg(to), Reg(x), y)
	}
}

func (a *assembler) Increase(size masm.Size, place masm.Operand, by int64) {
	a.x.WithConstant(Add, Size(size), a.operand(Size(size), place), by)
}

func (a *assembler) MoveIf(t masm.Test, size masm.Size, to masm.Reg, from masm.Operand) {
	a.x.MoveIf(a.test(t), Size(size), Reg(to), a.operand(Size(size), from))
}

func (a *assembler) SetIf(t masm.Test, to masm.Reg) {
	a.x.Set(a.test(t), AX)
	a.x.Op(ZeroByte, Long, Reg(to), R(AX))
}

func (a *assembler) CompareAndSwap(size masm.Size, place masm.Operand, value masm.Reg) {
	a.lastAccess = a.Size()
	a.x.Op(LockedCmpxchg, Size(size), Reg(value), a.operand(Size(size), place))
}

func (a *assembler) FetchAdd(size masm.Size, place masm.Operand) {
	a.lastAccess = a.Size()
	a.x.Op(LockedXadd, Size(size), AX, a.operand(Size(size), place))
}

func (a *assembler) Castagnoli(size masm.Size, sum masm.Reg, from masm.Operand) {
	if size == masm.Int8 {
		a.x.Op(CRC32Byte, Long, Reg(sum), a.operand(Byte, from))
	} else {
		a.x.Op(CRC32, Quad, Reg(sum), a.operand(Quad, from))
	}
}

func (a *assembler) LastAccess() int { return a.lastAccess }

// Fence needs no instruction for the weaker strength: only a store and a later load change places.
func (a *assembler) Fence(strength int64) {
	if strength == ssa.FullFence {
		a.x.Fence()
	}
}

func (a *assembler) SpinWait()       { a.x.Pause() }
func (a *assembler) Push(r masm.Reg) { a.x.Push(Reg(r)) }
func (a *assembler) Pop(r masm.Reg)  { a.x.Pop(Reg(r)) }
