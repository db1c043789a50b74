package simd

import "govm/runtime/jit/ssa"

// Vector is a value together with the way in which its bytes are read.
type Vector struct {
	Value *ssa.Value
	Shape
}

// As reads the vector's bytes as other elements.
func (v Vector) As(e Element) Vector { return Vector{v.Value, Shape{e, v.Size() / e.Size()}} }

// Low returns the first lanes.
func (v Vector) Low(lanes int) Vector { return Vector{v.Value, Shape{v.Element, lanes}} }

// Builder makes vector operations. Where the unit cannot do one in any way it sets Failed and goes on, so a caller
// asks once, at the end, and then leaves what was made unused.
type Builder struct {
	Func *ssa.Func
	Unit Unit
	// Place puts a new value in a block, and returns it or another that is equal.
	Place  func(*ssa.Value) *ssa.Value
	Failed bool
	// Widest is the size of the largest vector that was asked for.
	Widest int
}

// Has reports whether the unit has an instruction for the operation.
func (b *Builder) Has(op Op, s Shape) bool { return b.has(Instr{Op: op, Shape: s}) }

func (b *Builder) has(i Instr) bool { return i.Size() <= b.Unit.Size && b.Unit.Has(i) }

func (b *Builder) note(s Shape) {
	b.Widest = max(b.Widest, s.Size())
	b.Failed = b.Failed || s.Size() > b.Unit.Size
}

func (b *Builder) emit(i Instr, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	b.note(i.Shape)
	b.Failed = b.Failed || !b.has(i)
	v := b.Func.New(ssa.Lanewise, t, args...)
	v.Aux = i.Aux()
	return b.Place(v)
}

func (b *Builder) instr(i Instr, args ...Vector) Vector {
	values := make([]*ssa.Value, len(args))
	for n, arg := range args {
		values[n] = arg.Value
	}
	return Vector{b.emit(i, i.Type(), values...), i.Shape}
}

// Native makes an operation that has no substitute. Its result has the shape of its first argument.
func (b *Builder) Native(op Op, args ...Vector) Vector {
	return b.instr(Instr{Op: op, Shape: args[0].Shape}, args...)
}

// Scalar makes an ordinary operation.
func (b *Builder) Scalar(op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	v := b.Func.New(op, t, args...)
	if simpler := b.Func.Simplify(v); simpler != v {
		return simpler
	}
	return b.Place(v)
}

func (b *Builder) int(k int64) *ssa.Value { return b.Func.Const(ssa.Int, k) }

// Broadcast puts a scalar, or its low bytes, in every lane.
func (b *Builder) Broadcast(s Shape, scalar *ssa.Value) Vector {
	return Vector{b.emit(Instr{Op: Broadcast, Shape: s}, s.Type(), scalar), s}
}

// Repeat has the same bits in every lane.
func (b *Builder) Repeat(s Shape, bits int64) Vector {
	integers := s.Integral()
	return b.Broadcast(integers, b.Func.Const(integers.Element.Scalar(), bits)).As(s.Element)
}

// Iota has its own index in every lane.
func (b *Builder) Iota(s Shape) Vector {
	return b.Convert(b.instr(Instr{Op: Iota, Shape: s.With(Byte)}), s.Element)
}

// Access makes a Load or a Store one of a vector, and places it. The operands are the vector to store, if it is a
// Store, and then any mask. Lanes that the mask leaves out are not touched, and are loaded as zero.
func (b *Builder) Access(v *ssa.Value, s Shape, operands ...Vector) Vector {
	b.note(s)
	v.Access.Kind, v.Access.Lanes = byte(s.Element), uint8(s.Lanes)
	for _, operand := range operands {
		v.Args = append(v.Args, operand.Value)
	}
	if v.Op == ssa.Load {
		v.Type = s.Type()
		b.Failed = b.Failed || len(operands) == 1 && !b.Has(MaskedLoad, s)
	} else {
		b.Failed = b.Failed || len(operands) == 2 && !b.Has(MaskedStore, s)
	}
	return Vector{b.Place(v), s}
}

// Resize returns a vector of a shape that begins with the bytes of x, and has zeroes after those. Its value has just
// the shape's type, as a phi or a Box needs.
func (b *Builder) Resize(x Vector, s Shape) Vector {
	const leastKept = 8
	kept := min(x.Size(), s.Size())
	if kept == s.Size() && x.Value.Type == s.Type() {
		return Vector{x.Value, s}
	}
	if kept < leastKept {
		word := Shape{Long, 1}
		x = b.Binary(And, Vector{x.Value, word}, b.Repeat(word, 1<<(8*kept)-1))
	}
	return b.instr(Instr{Op: Keep, Shape: s, Arg: uint8(max(kept, leastKept))}, x)
}

func (b *Builder) upperHalf(x Vector) Vector {
	return b.instr(Instr{Op: UpperHalf, Shape: Shape{x.Element, x.Lanes / 2}}, x)
}

// Extract returns one lane.
func (b *Builder) Extract(x Vector, lane int) *ssa.Value {
	for x.Size() > 16 {
		if half := x.Lanes / 2; lane < half {
			x = x.Low(half)
		} else {
			x, lane = b.upperHalf(x), lane-half
		}
	}
	scalar := b.emit(Instr{Op: Extract, Shape: x.Shape, Arg: uint8(lane)}, x.Element.Scalar(), x.Value)
	if x.Element.Size() >= 4 {
		return scalar
	}
	signed := b.Func.New(ssa.Narrow, ssa.Int, scalar)
	signed.Access.Kind = byte(x.Element)
	return b.Place(signed)
}

// Reduce combines all lanes. Floats are added and multiplied from the first to the last, since the order shows.
func (b *Builder) Reduce(op Op, x Vector) *ssa.Value {
	if x.Element.IsFloating() && (op == Add || op == Mul) {
		return b.reduceInOrder(op, b.Func.Const(x.Element.Scalar(), identity(op, x.Element)), x)
	}
	for x.Lanes > 1 {
		x = b.Binary(op, x.Low(x.Lanes/2), b.upperHalf(x))
	}
	return b.Extract(x, 0)
}

func (b *Builder) reduceInOrder(op Op, total *ssa.Value, x Vector) *ssa.Value {
	if x.Size() > 16 {
		total = b.reduceInOrder(op, total, x.Low(x.Lanes/2))
		return b.reduceInOrder(op, total, b.upperHalf(x))
	}
	scalarOp := ssa.Add
	if op == Mul {
		scalarOp = ssa.Mul
	}
	for lane := range x.Lanes {
		total = b.Scalar(scalarOp, total.Type, total, b.Extract(x, lane))
	}
	return total
}

// Identity returns the vector that changes no other in an operation that Reduce takes.
func (b *Builder) Identity(op Op, s Shape) Vector { return b.Repeat(s, identity(op, s.Element)) }
