// Package x86 encodes the x86-64 instructions that the compiler uses.
package x86

import (
	"encoding/binary"
	"math/bits"
)

// Reg is a general register, or from X0 on a vector register.
type Reg int8

// The registers.
const (
	AX Reg = iota
	CX
	DX
	BX
	SP
	BP
	SI
	DI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	X0
	X15 = X0 + 15
	// None stands for no register.
	None Reg = -1
)

// Operand is a register or a place in memory.
type Operand struct {
	base, index Reg
	scale       uint8
	inMemory    bool
	longOffset  bool
	label       Label
	offset      int32
}

// R is a register operand.
func R(r Reg) Operand { return Operand{base: r, index: None} }

// At is the memory at base + offset.
func At(base Reg, offset int) Operand { return Indexed(base, None, 1, offset) }

// Indexed is the memory at base + index*scale + offset. Either register may be None.
func Indexed(base, index Reg, scale, offset int) Operand {
	shift := uint8(bits.TrailingZeros(uint(scale)))
	return Operand{base: base, index: index, scale: shift, inMemory: true, offset: int32(offset)}
}

// AtLabel is the memory at a label. No immediate may follow it in an instruction.
func AtLabel(l Label) Operand { return Operand{base: None, index: None, inMemory: true, label: l} }

// Size is an operand's size in bytes.
type Size uint8

// The sizes.
const (
	Byte Size = 1
	Word Size = 2
	Long Size = 4
	Quad Size = 8
)

// Label is a place in the code. The zero Label is none.
type Label int32

// Assembler collects machine code.
type Assembler struct {
	// NoVex is for a processor without AVX. Vex and Packed then write the instructions of SSE.
	NoVex  bool
	Code   []byte
	labels []int32
	fixups []fixup
}

// fixup is a four-byte distance to a label: from the end of the field, or from another label.
type fixup struct {
	at           int
	target, from Label
}

const unbound = -1

// NewLabel returns a label that is not bound yet.
func (a *Assembler) NewLabel() Label {
	a.labels = append(a.labels, unbound)
	return Label(len(a.labels))
}

// Bind puts a label at the next instruction.
func (a *Assembler) Bind(l Label) { a.labels[l-1] = int32(len(a.Code)) }

// Here returns a new label at the next instruction.
func (a *Assembler) Here() Label { return a.LabelAt(len(a.Code)) }

// LabelAt returns a label at the given distance from the start of the code, which may be outside it.
func (a *Assembler) LabelAt(offset int) Label {
	a.labels = append(a.labels, int32(offset))
	return Label(len(a.labels))
}

// Move moves a label that LabelAt made.
func (a *Assembler) Move(l Label, offset int) { a.labels[l-1] = int32(offset) }

// Offset returns where a bound label is.
func (a *Assembler) Offset(l Label) int { return int(a.labels[l-1]) }

// Finish fills in the distances to labels.
func (a *Assembler) Finish() []byte {
	for _, f := range a.fixups {
		from := f.at + 4
		if f.from != 0 {
			from = a.Offset(f.from)
		}
		binary.LittleEndian.PutUint32(a.Code[f.at:], uint32(a.Offset(f.target)-from))
	}
	return a.Code
}

// UsesOf returns the places of the distances to the chosen labels.
func (a *Assembler) UsesOf(isChosen func(Label) bool) (places []int32) {
	for _, f := range a.fixups {
		if isChosen(f.target) {
			places = append(places, int32(f.at))
		}
	}
	return places
}

// Bytes appends raw bytes.
func (a *Assembler) Bytes(bytes ...byte) { a.Code = append(a.Code, bytes...) }

// Immediate appends a little-endian value.
func (a *Assembler) Immediate(size Size, value int64) {
	a.Code = binary.LittleEndian.AppendUint64(a.Code, uint64(value))[:len(a.Code)+int(size)]
}

// Distance appends the four-byte distance to target: from the given label, or from the end of the field if that is 0.
func (a *Assembler) Distance(from, target Label) {
	a.fixups = append(a.fixups, fixup{len(a.Code), target, from})
	a.Immediate(Long, 0)
}

func fitsByte(value int64) bool { return value == int64(int8(value)) }

// FitsLong reports whether a value can be an instruction's immediate.
func FitsLong(value int64) bool { return value == int64(int32(value)) }

func (r Reg) high() byte {
	if r == None {
		return 0
	}
	return byte(r) >> 3 & 1
}

func extensions(reg Reg, rm Operand) byte { return reg.high()<<2 | rm.index.high()<<1 | rm.base.high() }

func (a *Assembler) modRM(reg Reg, rm Operand) {
	const needsSIB, noBase = 4, 5
	field := byte(reg&7) << 3
	base, index := byte(rm.base&7), byte(needsSIB)
	if rm.index != None {
		index = byte(rm.index & 7)
	}
	mode, size := byte(0x80), Long
	switch {
	case !rm.inMemory:
		a.Bytes(0xC0 | field | base)
		return
	case rm.label != 0:
		a.Bytes(field | noBase)
		a.Distance(0, rm.label)
		return
	case rm.base == None:
		mode, base = 0, noBase
	case rm.offset == 0 && base != noBase:
		mode, size = 0, 0
	case fitsByte(int64(rm.offset)) && !rm.longOffset:
		mode, size = 0x40, Byte
	}
	if rm.index != None || base == needsSIB || rm.base == None {
		a.Bytes(mode|field|needsSIB, rm.scale<<6|index<<3|base)
	} else {
		a.Bytes(mode | field | base)
	}
	a.Immediate(size, int64(rm.offset))
}

// Opcode is an instruction with a register and a register-or-memory operand: a mandatory prefix in the third byte,
// the opcode map in the second (1 for 0F, 2 for 0F 38, 3 for 0F 3A), and the opcode in the first.
type Opcode uint32

// Op encodes an instruction. For the size Byte, the opcode is the one for bytes.
func (a *Assembler) Op(op Opcode, size Size, reg Reg, rm Operand) {
	if size == Word {
		a.Bytes(0x66)
	}
	if prefix := byte(op >> 16); prefix != 0 {
		a.Bytes(prefix)
	}
	// Without a REX prefix, the byte registers from SP on would be AH and its kin.
	if rex := 0x40 | byte(size&Quad) | extensions(reg, rm); rex != 0x40 || size == Byte {
		a.Bytes(rex)
	}
	a.Bytes([...][]byte{nil, {0x0F}, {0x0F, 0x38}, {0x0F, 0x3A}}[op>>8&3]...)
	a.Bytes(byte(op))
	a.modRM(reg, rm)
}

// Vex encodes an instruction with a VEX prefix. The size Quad sets its W bit. The middle register may be None.
func (a *Assembler) Vex(op Opcode, size Size, reg, middle Reg, rm Operand) {
	if a.NoVex {
		a.withoutVex(op, size, reg, middle, rm)
		return
	}
	tail := ^byte(max(middle, 0))&15<<3 | byte(op&Wide>>22) | op.prefixBits()
	if ext, table := extensions(reg, rm), byte(op>>8&3); ext&3 == 0 && table == 1 && size != Quad {
		a.Bytes(0xC5, ^ext&4<<5|tail, byte(op))
	} else {
		a.Bytes(0xC4, ^ext<<5|table, byte(size&Quad)<<4|tail, byte(op))
	}
	a.modRM(reg, rm)
}
