package x86

// What an Opcode for Packed may have besides. The last two need Extended.
const (
	// W1 sets the bit W, and ExtendedW1 does so only in an EVEX prefix.
	W1 Opcode = 1 << (25 + iota)
	ExtendedW1
	// Extended is for an instruction that has only the EVEX encoding of AVX-512.
	Extended
	// Masked limits the instruction to the lanes in K1, and Zeroing clears the others.
	Masked
	Zeroing
)

// K1 is the one mask register in use.
const K1 Reg = 1

// Packed encodes an instruction on vectors of a size in bytes. The middle register may be None.
func (a *Assembler) Packed(op Opcode, size int, reg, middle Reg, rm Operand) {
	if size == 64 || op&Extended != 0 {
		a.evex(op, size, reg, middle, rm)
		return
	}
	if size == 32 {
		op |= Wide
	}
	w := Long
	if op&W1 != 0 {
		w = Quad
	}
	a.Vex(op, w, reg, middle, rm)
}

// ShiftPacked shifts vectors by a constant. The digit tells the shifts of one opcode apart.
func (a *Assembler) ShiftPacked(op Opcode, digit Reg, size int, to, from Reg, count int64) {
	if a.NoVex {
		a.copyVector(to, from)
		a.Op(op, Long, digit, R(to))
	} else {
		a.Packed(op, size, digit, to, R(from))
	}
	a.Immediate(Byte, count)
}

func bitIf(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}

// prefixBits returns the two bits that stand for the mandatory prefix.
func (op Opcode) prefixBits() byte {
	prefix := byte(op >> 16)
	return bitIf(prefix == 0x66, 1) | bitIf(prefix == 0xF3, 2) | bitIf(prefix == 0xF2, 3)
}

// evex names only the first 16 vector registers.
func (a *Assembler) evex(op Opcode, size int, reg, middle Reg, rm Operand) {
	const lowRegister, fixed, lowMiddle = 0x10, 4, 8
	a.Bytes(0x62,
		^extensions(reg, rm)<<5|lowRegister|byte(op>>8&3),
		bitIf(op&(W1|ExtendedW1) != 0, 0x80)|^byte(max(middle, 0))&15<<3|fixed|op.prefixBits(),
		bitIf(op&Zeroing != 0, 0x80)|byte(size/32)<<5|lowMiddle|bitIf(op&Masked != 0, byte(K1)),
		byte(op))
	rm.longOffset = true // a short one would be scaled
	a.modRM(reg, rm)
}

// withoutVex encodes the SSE instruction that a VEX one stands for. That overwrites its first operand, so X15 may be
// needed to save the second.
func (a *Assembler) withoutVex(op Opcode, size Size, reg, middle Reg, rm Operand) {
	switch {
	case op&Wide != 0 || reg == X15 && rm == R(X15) && middle != None && middle != X15:
		panic("an instruction needs AVX")
	case middle == None || middle == reg:
	case rm == R(reg) && middle == X15: // exchange the two
		a.Op(XorVector, Long, reg, R(X15))
		a.Op(XorVector, Long, X15, R(reg))
		a.Op(XorVector, Long, reg, R(X15))
		rm = R(X15)
	case rm == R(reg):
		a.copyVector(X15, reg)
		a.copyVector(reg, middle)
		rm = R(X15)
	default:
		a.copyVector(reg, middle)
	}
	a.Op(op, size, reg, rm)
}

func (a *Assembler) copyVector(to, from Reg) {
	if to != from {
		a.Op(MoveVector, Long, to, R(from))
	}
}
