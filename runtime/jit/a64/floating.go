package a64

// FloatOpcode is an instruction on floats, with zeroes for its operands. The size Double makes it one on doubles.
type FloatOpcode uint32

// These take two registers.
const (
	Fmul FloatOpcode = 0x1E200800
	Fdiv FloatOpcode = 0x1E201800
	Fadd FloatOpcode = 0x1E202800
	Fsub FloatOpcode = 0x1E203800
	Fmax FloatOpcode = 0x1E204800
	Fmin FloatOpcode = 0x1E205800
)

// These take one. The three that round go to the nearest even number, up and down.
const (
	Fmov   FloatOpcode = 0x1E204000
	Fneg   FloatOpcode = 0x1E214000
	Fsqrt  FloatOpcode = 0x1E21C000
	Frintn FloatOpcode = 0x1E244000
	Frintp FloatOpcode = 0x1E24C000
	Frintm FloatOpcode = 0x1E254000
	// FcvtToDouble is for the size Word, and FcvtToFloat for Double.
	FcvtToDouble FloatOpcode = 0x1E22C000
	FcvtToFloat  FloatOpcode = 0x1E224000
)

// These go between a general and a vector register. Fcvtzs saturates, and gives 0 for NaN.
const (
	Scvtf         FloatOpcode = 0x1E220000
	Fcvtzs        FloatOpcode = 0x1E380000
	FmovToGeneral FloatOpcode = 0x1E260000
	FmovToVector  FloatOpcode = 0x1E270000
)

// precision returns the bit that chooses doubles.
func (s Size) precision() uint32 { return uint32(s&Double) << 19 }

// Float computes d from two registers.
func (a *Assembler) Float(op FloatOpcode, size Size, d, n, m Reg) {
	a.emit(uint32(op)|size.precision(), d, n, m)
}

// FloatUnary computes d from one.
func (a *Assembler) FloatUnary(op FloatOpcode, size Size, d, n Reg) { a.Float(op, size, d, n, V0) }

// Transfer takes the sizes of the general and of the vector register.
func (a *Assembler) Transfer(op FloatOpcode, general, floating Size, d, n Reg) {
	a.FloatUnary(op|FloatOpcode(general.wide()), floating, d, n)
}

// FloatMulAdd gives n*m + addend, with one rounding.
func (a *Assembler) FloatMulAdd(size Size, d, n, m, addend Reg) {
	a.emit(0x1F000000|size.precision()|addend.number()<<10, d, n, m)
}

// FloatCompare sets the flags. For NaN, those are NotEqual, Less, Higher and Plus.
func (a *Assembler) FloatCompare(size Size, n, m Reg) { a.emit(0x1E202000|size.precision(), V0, n, m) }

// TryFloatConstant puts the number that has the bits in d, if one instruction can.
func (a *Assembler) TryFloatConstant(size Size, d Reg, bits uint64) (ok bool) {
	const clearVector = 0x6F00E400
	fraction, copies := 19, 5 // the zeroes at the end, and the length of the exponent's run of equal bits
	if size == Double {
		fraction, copies = 48, 8
	}
	if bits == 0 {
		a.Emit(clearVector | d.number())
		return true
	}
	exponent := bits >> (fraction + 6) & (1<<(copies+1) - 1)
	if bits&(1<<fraction-1) != 0 || exponent != 1<<copies && exponent != 1<<copies-1 {
		return false
	}
	field := uint32(bits>>(size.Bits()-1)<<7 | bits>>fraction&0x7F)
	a.Emit(0x1E201000 | size.precision() | field<<13 | d.number())
	return true
}
