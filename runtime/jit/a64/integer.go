package a64

import "math/bits"

// Opcode is an instruction on general registers, for the size Word and with zeroes for its operands.
type Opcode uint32

// These take two registers, of which the second may be shifted, or a register and an immediate.
const (
	Add  Opcode = 0x0B000000
	Adds Opcode = 0x2B000000
	Sub  Opcode = 0x4B000000
	Subs Opcode = 0x6B000000
	And  Opcode = 0x0A000000
	Orr  Opcode = 0x2A000000
	Eor  Opcode = 0x4A000000
	Ands Opcode = 0x6A000000
)

// These take two registers.
const (
	Mul  Opcode = 0x1B007C00
	Sdiv Opcode = 0x1AC00C00
	Lslv Opcode = 0x1AC02000
	Lsrv Opcode = 0x1AC02400
	Asrv Opcode = 0x1AC02800
	// Smull multiplies two words to a Double, and Smulh gives the upper half of the product of two Doubles.
	Smull Opcode = 0x9B207C00
	Smulh Opcode = 0x9B407C00
	// These add a byte, or eight, to a CRC-32C.
	Crc32cb Opcode = 0x1AC05000
	Crc32cx Opcode = 0x9AC05C00
)

// These take one register. Rev32 is for the size Word, and Rev64 for Double.
const (
	Rbit  Opcode = 0x5AC00000
	Rev32 Opcode = 0x5AC00800
	Rev64 Opcode = 0x5AC00C00
	Clz   Opcode = 0x5AC01000
)

// These give their first register if a condition holds. If not they give the second, or that plus one, or negated.
const (
	Csel  Opcode = 0x1A800000
	Csinc Opcode = 0x1A800400
	Csneg Opcode = 0x5A800400
)

// Shift is a kind of shift.
type Shift uint32

// The kinds of shift.
const (
	LSL Shift = iota
	LSR
	ASR
)

// Op computes d from two registers.
func (a *Assembler) Op(op Opcode, size Size, d, n, m Reg) { a.emit(uint32(op)|size.wide(), d, n, m) }

// Unary computes d from one.
func (a *Assembler) Unary(op Opcode, size Size, d, n Reg) { a.Op(op, size, d, n, X0) }

// Shifted is Op with m shifted.
func (a *Assembler) Shifted(op Opcode, size Size, d, n, m Reg, kind Shift, count int) {
	a.Op(op|Opcode(kind<<22)|Opcode(shiftCount(size, count)<<10), size, d, n, m)
}

func shiftCount(size Size, count int) uint32 { return unsigned(int64(count), 3+size.Log2()) }

// Copy is mov between general registers.
func (a *Assembler) Copy(size Size, d, n Reg) { a.Op(Orr, size, d, ZR, n) }

// MulSub gives from - n*m.
func (a *Assembler) MulSub(size Size, d, n, m, from Reg) {
	a.emit(0x1B008000|size.wide()|from.number()<<10, d, n, m)
}

// Select is for Csel and its kin.
func (a *Assembler) Select(op Opcode, size Size, d, n, m Reg, c Condition) {
	a.Op(op|Opcode(c<<12), size, d, n, m)
}

// Set gives 1 if the condition holds, and else 0.
func (a *Assembler) Set(d Reg, c Condition) { a.Select(Csinc, Word, d, ZR, ZR, c.Not()) }

// bitfield is sbfm or ubfm.
func (a *Assembler) bitfield(isSigned bool, size Size, d, n Reg, rotation, highest uint32) {
	word := uint32(0x53000000)
	if isSigned {
		word = 0x13000000
	}
	a.emit(word|size.wide()|size.wide()>>9|rotation<<16|highest<<10, d, n, X0)
}

// Shift shifts by a constant.
func (a *Assembler) Shift(kind Shift, size Size, d, n Reg, count int) {
	by, highest := shiftCount(size, count), uint32(size.Bits()-1)
	if kind == LSL {
		a.bitfield(false, size, d, n, -by&highest, highest-by)
	} else {
		a.bitfield(kind == ASR, size, d, n, by, highest)
	}
}

// RotateRight rotates by a constant.
func (a *Assembler) RotateRight(size Size, d, n Reg, count int) {
	a.emit(0x13800000|size.wide()|size.wide()>>9|shiftCount(size, count)<<10, d, n, n)
}

// SignExtend widens the low bytes of n to the size.
func (a *Assembler) SignExtend(size Size, d, n Reg, from Size) {
	a.bitfield(true, size, d, n, 0, uint32(from.Bits()-1))
}

// ZeroExtend keeps the low Byte or Half of n.
func (a *Assembler) ZeroExtend(d, n Reg, from Size) {
	a.bitfield(false, Word, d, n, 0, uint32(from.Bits()-1))
}

// TryImmediate is Op with a constant in place of m, if an instruction has room for that. Only the constant's low bytes
// count. In a sum or a difference, n may be SP but not ZR. Only an opcode that sets the flags may have ZR for d.
func (a *Assembler) TryImmediate(op Opcode, size Size, d, n Reg, k int64) (ok bool) {
	const isArithmetic, subtracts, variant = 1 << 24, 1 << 30, 3 << 29
	if size != Double {
		k = int64(int32(k))
	}
	if op&isArithmetic == 0 {
		field, ok := bitmask(size, k)
		if ok {
			a.emit(0x12000000|uint32(op&variant)|size.wide()|field<<10, d, n, X0)
		}
		return ok
	}
	if k < 0 {
		op, k = op^subtracts, -k
	}
	field := uint64(k)
	if field >= 1<<12 {
		if field&^(0xFFF<<12) != 0 {
			return false
		}
		field = 1<<12 | field>>12
	}
	a.emit(0x11000000|uint32(op&variant)|size.wide()|uint32(field)<<10, d, n, X0)
	return true
}

// Immediate is TryImmediate for a constant that is sure to fit.
func (a *Assembler) Immediate(op Opcode, size Size, d, n Reg, k int64) {
	if !a.TryImmediate(op, size, d, n, k) {
		panic("a number is too large for its instruction")
	}
}

// bitmask encodes the immediate of a logical instruction: a pattern that repeats, and is one rotated run of ones.
func bitmask(size Size, k int64) (field uint32, ok bool) {
	pattern := uint64(k)
	if size != Double {
		pattern = pattern<<32 | pattern&(1<<32-1)
	}
	if pattern == 0 || ^pattern == 0 {
		return 0, false
	}
	// Turn a run's start to the lowest bit. That run and the zeroes above it are then the period.
	start := bits.TrailingZeros64(pattern&(pattern+1)) & 63
	turned := bits.RotateLeft64(pattern, -start)
	ones := bits.TrailingZeros64(^turned)
	period := ones + bits.LeadingZeros64(turned)
	if bits.RotateLeft64(pattern, period) != pattern {
		return 0, false
	}
	rotation, length := -start&(period-1), (-2*period|(ones-1))&63
	return uint32(period&64<<6 | rotation<<6 | length), true
}

// Constant puts the low bytes of k in d, with up to four instructions. It leaves the flags alone.
func (a *Assembler) Constant(size Size, d Reg, k int64) {
	const movn, movz, movk = 0x12800000, 0x52800000, 0x72800000
	if size != Double || k>>32 == 0 {
		size = Word
	}
	// The first instruction sets the other pieces to zeroes or to ones, whichever leaves fewer to do.
	first, rest := uint32(movz), uint16(0)
	if piecesOtherThan(0xFFFF, size, k) < piecesOtherThan(0, size, k) {
		first, rest = movn, 0xFFFF
	}
	count := piecesOtherThan(rest, size, k)
	if count > 1 && a.TryImmediate(Orr, size, d, ZR, k) {
		return
	}
	opcode, flip := first, rest
	for i := range uint32(size / 2) {
		if piece := uint16(k >> (16 * i)); piece != rest || count == 0 && i == 0 {
			a.Emit(opcode | size.wide() | i<<21 | uint32(piece^flip)<<5 | d.number())
			opcode, flip = movk, 0
		}
	}
}

func piecesOtherThan(piece uint16, size Size, k int64) (count int) {
	for i := range size / 2 {
		if uint16(k>>(16*i)) != piece {
			count++
		}
	}
	return count
}
