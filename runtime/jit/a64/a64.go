// Package a64 encodes the arm64 instructions that the compiler uses: those of ARMv8.0 with NEON, CRC32 and the atomics
// of LSE. A method writes one instruction unless it says otherwise, and panics if an operand does not fit.
package a64

import (
	"encoding/binary"
	"math/bits"
)

// Reg is a general register, or from V0 on a vector register.
type Reg int8

// The registers that have names. The others are X0+n and V0+n.
const (
	X0 Reg = 0
	LR Reg = 30
	// ZR reads as zero. As the base of an address, and in an addition of an immediate, its number means SP.
	ZR, SP Reg = 31, 31
	V0     Reg = 32
	// None stands for no register.
	None Reg = -1
)

// IsVector reports whether r is a vector register, which is where floats are too.
func (r Reg) IsVector() bool { return r >= V0 }

func (r Reg) number() uint32 {
	if r == None {
		panic("an instruction lacks a register")
	}
	return uint32(r) & 31
}

// Size is the size in bytes of an operand, or of a vector's lane.
type Size uint8

// The sizes, by Arm's names.
const (
	Byte   Size = 1
	Half   Size = 2
	Word   Size = 4
	Double Size = 8
	Quad   Size = 16
)

// Bits returns the size in bits.
func (s Size) Bits() int { return 8 * int(s) }

// Log2 returns the shift that multiplies by the size.
func (s Size) Log2() int { return bits.TrailingZeros8(uint8(s)) }

// wide returns the bit by which an instruction on general registers takes all 64 bits.
func (s Size) wide() uint32 { return uint32(s&Double) << 28 }

// InstrSize is the size of every instruction.
const InstrSize = 4

// How far a jump or a call reaches, and how far a conditional jump or a reference to a label.
const (
	JumpReach  = 128 << 20
	LabelReach = 1 << 20
)

// Label is a place in the code. The zero Label is none.
type Label int32

// Assembler collects machine code.
type Assembler struct {
	Code   []byte
	labels []int32
	fixups []fixup
	// straightFrom is the offset since which no jump or return can have arrived.
	straightFrom int
}

// fixup is a field for the distance to a label.
type fixup struct {
	at     int
	kind   fixupKind
	target Label
	// table is what an entry of a table counts from.
	table Label
}

type fixupKind uint8

const (
	farField   fixupKind = iota // 26 bits of instructions
	nearField                   // 19 bits of instructions, from the bit 5
	tableEntry                  // 32 bits of bytes
)

const unbound = -1 << 31

// NewLabel returns a label that is not bound yet.
func (a *Assembler) NewLabel() Label {
	a.labels = append(a.labels, unbound)
	return Label(len(a.labels))
}

// Bind puts a label at the next instruction.
func (a *Assembler) Bind(l Label) {
	a.Move(l, len(a.Code))
	a.straightFrom = len(a.Code)
}

// Here returns a new label at the next instruction.
func (a *Assembler) Here() Label {
	l := a.NewLabel()
	a.Bind(l)
	return l
}

// Move puts a label at a distance from the start of the code, which may be outside it.
func (a *Assembler) Move(l Label, offset int) { a.labels[l-1] = int32(offset) }

func (a *Assembler) offset(l Label) int {
	if a.labels[l-1] == unbound {
		panic("a label was never bound")
	}
	return int(a.labels[l-1])
}

// Finish fills in the distances to labels.
func (a *Assembler) Finish() []byte {
	for _, f := range a.fixups {
		word, count := a.wordAt(f.at), int64(a.offset(f.target)-f.at)/InstrSize
		switch f.kind {
		case farField:
			word = word&^(1<<26-1) | signed(count, 26)
		case nearField:
			word = word&^((1<<19-1)<<5) | signed(count, 19)<<5
		case tableEntry:
			word = uint32(a.offset(f.target) - a.offset(f.table))
		}
		binary.LittleEndian.PutUint32(a.Code[f.at:], word)
	}
	return a.Code
}

func (a *Assembler) wordAt(offset int) uint32 { return binary.LittleEndian.Uint32(a.Code[offset:]) }

// Emit appends four bytes.
func (a *Assembler) Emit(word uint32) { a.Code = binary.LittleEndian.AppendUint32(a.Code, word) }

// emit appends an instruction that has registers in the three usual fields.
func (a *Assembler) emit(word uint32, d, n, m Reg) {
	a.Emit(word | m.number()<<16 | n.number()<<5 | d.number())
}

func (a *Assembler) emitFor(word uint32, kind fixupKind, target Label) {
	a.fixups = append(a.fixups, fixup{at: len(a.Code), kind: kind, target: target})
	a.Emit(word)
}

// Distance appends the four-byte distance from a table to a target.
func (a *Assembler) Distance(table, target Label) {
	a.fixups = append(a.fixups, fixup{len(a.Code), tableEntry, target, table})
	a.Emit(0)
}

// Keeps reports whether control can only have come straight from the instruction at an offset, and no later one has r
// for its destination. It does not know of a base that is written back, or of an atomic's second result.
func (a *Assembler) Keeps(offset int, r Reg) bool {
	if offset < a.straightFrom {
		return false
	}
	for at := offset + InstrSize; at < len(a.Code); at += InstrSize {
		word := a.wordAt(at)
		if isJumpOrSystem := word>>26&7 == 0b101; !isJumpOrSystem && word&31 == r.number() {
			return false
		}
	}
	return true
}

func fitsSigned(value int64, width int) bool { return value>>(width-1) == value>>63 }

func signed(value int64, width int) uint32 {
	if !fitsSigned(value, width) {
		panic("a number is too large for its instruction")
	}
	return uint32(value) & (1<<width - 1)
}

func unsigned(value int64, width int) uint32 {
	if value>>width != 0 {
		panic("a number is too large for its instruction")
	}
	return uint32(value)
}
