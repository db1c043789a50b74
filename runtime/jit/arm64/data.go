package arm64

import (
	. "govm/runtime/jit/a64" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/masm"
	"govm/runtime/jit/ssa"
)

// Move leaves the flags alone.
func (a *assembler) Move(size masm.Size, to, from masm.Operand) {
	if to.Kind == masm.Register {
		a.load(Size(size), reg(to.Reg), from)
		return
	}
	value := a.inRegister(Size(size), from, scratch2)
	place := a.place(Size(size), to, scratch)
	a.lastAccess = a.Size()
	a.x.Store(Size(size), value, place)
}

// load fills a register of either kind. To fill scratch2, it changes no other scratch register.
func (a *assembler) load(size Size, to Reg, from masm.Operand) {
	switch {
	case from.Kind == masm.Register:
		a.copyRegister(size, to, reg(from.Reg))
	case from.Kind == masm.Memory:
		spare := scratch
		if to == scratch2 {
			spare = scratch2
		}
		place := a.place(size, from, spare)
		a.lastAccess = a.Size()
		a.x.Load(size, to, place)
	case from.Kind == masm.Root:
		a.x.LoadLiteral(Word, to, a.tail.Literal(&a.x, from))
	case to.IsVector():
		a.loadBits(size, to, zeroExtend(size, from.Value))
	default:
		a.x.Constant(size, to, zeroExtend(size, from.Value))
	}
}

// loadBits puts a Word or a Double in a vector register, and clears the rest of that.
func (a *assembler) loadBits(size Size, to Reg, bits int64) {
	if !a.x.TryFloatConstant(size, to, uint64(bits)) {
		a.x.LoadLiteral(size, to, a.tail.Literal(&a.x, masm.Const(bits)))
	}
}

func (a *assembler) copyRegister(size Size, to, from Reg) {
	switch {
	case to.IsVector() && from.IsVector():
		a.copyVector(to, from)
	case to.IsVector():
		a.x.Transfer(FmovToVector, size, size, to, from)
	case from.IsVector():
		a.x.Transfer(FmovToGeneral, size, size, to, from)
	case size < Word:
		a.x.ZeroExtend(to, from, size)
	default:
		a.x.Copy(size, to, from)
	}
}

func (a *assembler) LoadSigned(size masm.Size, to masm.Reg, from masm.Operand) {
	place := a.place(Size(size), from, scratch)
	a.lastAccess = a.Size()
	a.x.LoadSigned(Size(size), reg(to), place)
}

func (a *assembler) Address(size masm.Size, to masm.Reg, of masm.Operand) {
	a.address(Size(size), reg(to), of)
}

func (a *assembler) Op(op ssa.Op, size masm.Size, to, x masm.Reg, y masm.Operand) {
	if op == ssa.Shl || op == ssa.Ushr {
		a.shift(op, Size(size), reg(to), reg(x), y)
	} else {
		a.binary(op, Size(size), reg(to), reg(x), y)
	}
}

func (a *assembler) Increase(size masm.Size, place masm.Operand, by int64) {
	address := a.place(Size(size), place, scratch)
	a.x.Load(Size(size), scratch2, address)
	a.x.Immediate(Add, Size(size), scratch2, scratch2, by)
	a.x.Store(Size(size), scratch2, address)
}

func (a *assembler) MoveIf(t masm.Test, size masm.Size, to masm.Reg, from masm.Operand) {
	holds := a.test(t)
	a.x.Select(Csel, Size(size), reg(to), a.inRegister(Size(size), from, scratch2), reg(to), holds)
}

func (a *assembler) SetIf(t masm.Test, to masm.Reg) { a.x.Set(reg(to), a.test(t)) }

func (a *assembler) Castagnoli(size masm.Size, sum masm.Reg, from masm.Operand) {
	opcode := Crc32cx
	if size == masm.Int8 {
		opcode = Crc32cb
	}
	a.x.Op(opcode, Word, reg(sum), reg(sum), a.inRegister(Size(size), from, scratch2))
}

func (a *assembler) LastAccess() int { return a.lastAccess }
func (a *assembler) SpinWait()       { a.x.Emit(Yield) }
func (a *assembler) Push(r masm.Reg) { a.push(reg(r)) }
func (a *assembler) Pop(r masm.Reg)  { a.pop(reg(r)) }
func (a *assembler) push(r Reg)      { a.x.Store(Double, r, Before(stackReg, -8)) }
func (a *assembler) pop(r Reg)       { a.x.Load(Double, r, After(stackReg, 8)) }
