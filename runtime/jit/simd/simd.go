// Package simd has the compiler's operations on vectors, which name no processor. The loop vectoriser and the Vector
// API both make them with a Builder. A back end says in a Unit which ones it has instructions for, and the Builder
// makes the others from those.
//
// A vector is a value of the graph, in a floating-point register. One that is smaller than its register is in the low
// bytes, and the rest may hold anything. A mask is a vector whose every lane is all ones or all zeroes.
//
// Nothing here reaches a safepoint.
package simd

import (
	"math/bits"

	"govm/runtime/jit/ssa"
)

// Element is the type of a lane, as a descriptor has it.
type Element byte

// The elements.
const (
	Byte   Element = 'B'
	Short  Element = 'S'
	Int    Element = 'I'
	Long   Element = 'J'
	Float  Element = 'F'
	Double Element = 'D'
)

// Integer returns the integer element of a size in bytes.
func Integer(size int) Element {
	return [...]Element{Byte, Short, Int, Long}[bits.TrailingZeros(uint(size))]
}

// ElementOf returns the element for the Kind of an access.
func ElementOf(kind byte) Element {
	if kind == 'C' {
		return Short
	}
	return Element(kind)
}

// Size is in bytes.
func (e Element) Size() int {
	switch e {
	case Byte:
		return 1
	case Short:
		return 2
	case Int, Float:
		return 4
	default:
		return 8
	}
}

// Bits returns the size in bits.
func (e Element) Bits() int64 { return 8 * int64(e.Size()) }

// IsFloating reports whether the element is a float or a double.
func (e Element) IsFloating() bool { return e == Float || e == Double }

// Scalar returns the type of a value that holds one element.
func (e Element) Scalar() ssa.Type {
	switch e {
	case Long:
		return ssa.Long
	case Float:
		return ssa.Float
	case Double:
		return ssa.Double
	default:
		return ssa.Int
	}
}

// Shape is what a vector consists of. The number of lanes is a power of two.
type Shape struct {
	Element Element
	Lanes   int
}

// ShapeOf returns the shape of a vector's Load, Store, Box or Unbox.
func ShapeOf(access ssa.Access) Shape { return Shape{Element(access.Kind), int(access.Lanes)} }

// Size is in bytes.
func (s Shape) Size() int { return s.Element.Size() * s.Lanes }

// With returns the shape that has as many lanes of another element.
func (s Shape) With(e Element) Shape { return Shape{e, s.Lanes} }

// Integral returns the shape of integers that has the same sizes.
func (s Shape) Integral() Shape { return s.With(Integer(s.Element.Size())) }

// Type returns the type of the smallest register that holds the vector.
func (s Shape) Type() ssa.Type {
	switch size := s.Size(); {
	case size <= 16:
		return ssa.Vector16
	case size == 32:
		return ssa.Vector32
	}
	return ssa.Vector64
}

// Op is an operation. Unless it says otherwise, it works on each lane alone and as Java does.
type Op uint8

// The operations.
const (
	Add Op = iota
	Sub
	Mul
	Div
	Min
	Max
	And
	Or
	Xor
	AndNot // the second argument without the bits of the first
	MinUnsigned
	MaxUnsigned
	AddSaturating
	SubSaturating
	AddSaturatingUnsigned
	SubSaturatingUnsigned
	MulHalves // the product of the low halves, without their signs

	// The shifts take a count in each lane, which is below its number of bits.
	Shl
	Shr
	Ushr
	Rotate // left
	// These take one count, an Int.
	ShlAll
	ShrAll
	UshrAll
	RotateAll // by a constant

	Abs
	Sqrt
	BitCount
	LeadingZeros
	Round  // in the direction Arg
	MulAdd // with one rounding

	Compare     // gives a mask
	Blend       // a mask, the vector for where it is set, and the one for elsewhere
	MaskBits    // a Long with the sign of each lane, and above those anything if the vector is under 16 bytes
	CompareBits // MaskBits of a Compare
	BitsMask    // the reverse of MaskBits

	Extend     // from the smaller integers From, with their signs
	ZeroExtend // the same without
	Narrow     // from the larger integers From
	// Convert is from or to floating elements. As an integer, what is too great or NaN may give anything.
	Convert

	Broadcast // a scalar in every lane
	Iota      // bytes that are their own indexes
	Extract   // the lane Arg of at most 16 bytes, as a scalar without a sign
	UpperHalf // of a vector that has twice the lanes
	Keep      // the lowest Arg bytes, at least 8, and then zeroes
	Permute   // the lanes of the first argument that those of the second name
	Compress  // the lanes that a mask, the second argument, chooses, and then zeroes
	Expand    // the reverse

	// A Unit is asked about these two, but they are an ssa.Load and an ssa.Store with the mask as a last argument.
	MaskedLoad
	MaskedStore

	OpCount
)

// Instr is an operation with all that selects its instructions. An ssa.Lanewise has one in its Aux.
type Instr struct {
	Op Op
	// Shape is that of the result, or if that is a scalar or a mask, that of the first argument.
	Shape
	From Element
	Cond ssa.Cond
	Arg  uint8
}

// Aux returns the instruction as an ssa.Lanewise has it.
func (i Instr) Aux() int64 {
	return int64(i.Op) | int64(i.Element)<<8 | int64(i.Lanes)<<16 | int64(i.From)<<24 | int64(i.Cond)<<32 |
		int64(i.Arg)<<40
}

// InstrOf returns what an ssa.Lanewise does.
func InstrOf(v *ssa.Value) Instr {
	field := func(n int) uint8 { return uint8(v.Aux >> (8 * n)) }
	return Instr{Op(field(0)), Shape{Element(field(1)), int(field(2))}, Element(field(3)), ssa.Cond(field(4)), field(5)}
}

// Unit describes a processor's vectors. The zero Unit has none.
type Unit struct {
	// Size is that of the largest vector, in bytes. Loops use LoopSize, which may be less, or 0 for no vectors.
	Size, LoopSize int
	// Has reports whether the back end can write an instruction whose vectors are not too large.
	Has func(Instr) bool
}
