package masm

import (
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/ssa"
)

// Reg is a register. Those that hold no values may have any number.
type Reg = regalloc.Reg

// None stands for no register.
const None = regalloc.None

// Size is an operand's size in bytes.
type Size uint8

// The sizes. References and the offsets of records are of the size Int32, and addresses of the size Int64.
const (
	Int8  Size = 1
	Int16 Size = 2
	Int32 Size = 4
	Int64 Size = 8
)

// SizeOf returns the size of a value of the type.
func SizeOf(t ssa.Type) Size { return Size(ssa.SizeOf(t)) }

// Operand is a register, a constant, a place in memory, or an entry of the code's table of roots.
type Operand struct {
	Kind OperandKind
	Place
	// Value is the constant, the offset in memory, or the index of the root.
	Value int64
}

// Place has the registers of an operand. Memory is at Reg + Index*Scale + the operand's Value.
type Place struct {
	Reg, Index Reg
	Scale      uint8
}

// OperandKind says what an operand is.
type OperandKind uint8

// The kinds of operand.
const (
	Register OperandKind = iota
	Constant
	Memory
	Root
)

// R is a register.
func R(r Reg) Operand { return Operand{Register, Place{r, None, 1}, 0} }

// Const is a constant, of which an operation uses as many low bytes as its size says.
func Const(k int64) Operand { return Operand{Constant, Place{None, None, 1}, k} }

// RootAt is a reference in the code's table of roots.
func RootAt(index int) Operand { return Operand{Root, Place{None, None, 1}, int64(index)} }

// At is the memory at base + offset.
func At(base Reg, offset int) Operand { return Indexed(base, None, 1, offset) }

// Indexed is the memory at base + index*scale + offset. Either register may be None. The scale is 1, 2, 4 or 8.
func Indexed(base, index Reg, scale, offset int) Operand {
	return Operand{Memory, Place{base, index, uint8(scale)}, int64(offset)}
}

// Test is a condition on two operands. X is a register, or memory if Y is an immediate.
type Test struct {
	Form
	X, Y Operand
}

// Form is all of a Test but its operands.
type Form struct {
	Kind TestKind
	// Cond is an integer or a floating condition.
	Cond ssa.Cond
	Size Size
}

// TestKind says what a test's condition is applied to.
type TestKind uint8

// The kinds of test.
const (
	// Comparison: X and Y.
	Comparison TestKind = iota
	// Bits: X&Y and zero.
	Bits
	// Outcome: the operation just before. The condition is Eq for its success.
	Outcome
)

// Compare holds if the condition does of x and y.
func Compare(size Size, x Operand, c ssa.Cond, y Operand) Test {
	return Test{Form{Comparison, c, size}, x, y}
}

// IsZero holds if x is zero, or null.
func IsZero(size Size, x Operand) Test { return Compare(size, x, ssa.Eq, Const(0)) }

// AnyBits holds if x has any of the mask's bits.
func AnyBits(size Size, x, mask Operand) Test { return Test{Form{Bits, ssa.Ne, size}, x, mask} }

// Succeeded holds if the CompareAndSwap just before has stored its value, or if the Call just before has ended in a
// ReturnOutcome of true.
func Succeeded() Test { return Test{Form: Form{Kind: Outcome, Cond: ssa.Eq}} }

// Not returns the opposite test.
func (t Test) Not() Test {
	t.Cond = t.Cond.Not()
	return t
}
