package x86

// The opcodes for Op. Unless a name says otherwise, the register is the destination.
const (
	Add Opcode = 0x03
	Or  Opcode = 0x0B
	And Opcode = 0x23
	Sub Opcode = 0x2B
	Xor Opcode = 0x33
	Cmp Opcode = 0x3B

	Load          Opcode = 0x8B
	Store         Opcode = 0x89
	StoreByte     Opcode = 0x88
	Lea           Opcode = 0x8D
	Test          Opcode = 0x85
	Imul          Opcode = 0x1AF
	ZeroByte      Opcode = 0x1B6
	ZeroWord      Opcode = 0x1B7
	SignByte      Opcode = 0x1BE
	SignWord      Opcode = 0x1BF
	SignLong      Opcode = 0x63
	Popcnt        Opcode = 0xF301B8
	Tzcnt         Opcode = 0xF301BC
	Lzcnt         Opcode = 0xF301BD
	ScanForward   Opcode = 0x1BC
	ScanBackward  Opcode = 0x1BD
	LockedCmpxchg Opcode = 0xF001B1
	LockedXadd    Opcode = 0xF001C1
	CRC32Byte     Opcode = 0xF202F0
	CRC32         Opcode = 0xF202F1
	Xchg          Opcode = 0x87
)

// The opcodes for Vex. Those for scalars are the ones for floats; Double gives their twins.
const (
	Shlx Opcode = 0x6602F7
	Sarx Opcode = 0xF302F7
	Shrx Opcode = 0xF202F7

	LoadScalar    Opcode = 0xF30110
	StoreScalar   Opcode = 0xF30111
	SqrtScalar    Opcode = 0xF30151
	AddScalar     Opcode = 0xF30158
	MulScalar     Opcode = 0xF30159
	SubScalar     Opcode = 0xF3015C
	MinScalar     Opcode = 0xF3015D
	MaxScalar     Opcode = 0xF3015F
	DivScalar     Opcode = 0xF3015E
	IntToScalar   Opcode = 0xF3012A
	ScalarToInt   Opcode = 0xF3012C
	ScalarToOther Opcode = 0xF3015A
	CompareFloat  Opcode = 0x12E
	CompareDouble Opcode = 0x66012E
	RoundDouble   Opcode = 0x66030B
	MoveVector    Opcode = 0x128
	AndVector     Opcode = 0x154
	OrVector      Opcode = 0x156
	XorVector     Opcode = 0x157
	ToVector      Opcode = 0x66016E
	FromVector    Opcode = 0x66017E
	LoadVector    Opcode = 0xF3016F
	StoreVector   Opcode = 0xF3017F
	EqualBytes    Opcode = 0x660174
	ByteSigns     Opcode = 0x6601D7

	// MulAddScalar adds the product of the other two to the register. It is for doubles with the size Quad.
	MulAddScalar Opcode = 0x6602B9

	// Wide makes a vector instruction work on 32 bytes.
	Wide Opcode = 1 << 24
)

// Double returns the twin for doubles of an opcode for floats.
func (op Opcode) Double() Opcode { return op - 0xF30000 + 0xF20000 }

// Unary is an instruction with one operand: its opcode, and above that the digit that stands in for a register.
type Unary uint16

// The instructions for Do and Shift.
const (
	Not     Unary = 0x2F7
	Neg     Unary = 0x3F7
	MulWide Unary = 0x5F7
	Idiv    Unary = 0x7F7
	JumpTo  Unary = 0x4FF
	CallTo  Unary = 0x2FF
	Rol     Unary = 0x0C1
	Shl     Unary = 0x4C1
	Shr     Unary = 0x5C1
	Sar     Unary = 0x7C1
)

// Do encodes an instruction with one operand.
func (a *Assembler) Do(op Unary, size Size, rm Operand) { a.Op(Opcode(op&0xFF), size, Reg(op>>8), rm) }

// Shift shifts by a constant.
func (a *Assembler) Shift(op Unary, size Size, r Reg, count int) {
	a.Do(op, size, R(r))
	a.Bytes(byte(count))
}

// ShiftByCX shifts by the count in that register.
func (a *Assembler) ShiftByCX(op Unary, size Size, r Reg) { a.Do(op&^0xFF|0xD3, size, R(r)) }

// WithConstant encodes Add, Or, And, Sub, Xor, Cmp, Test or Store with a constant as the source.
func (a *Assembler) WithConstant(op Opcode, size Size, rm Operand, value int64) {
	opcode, digit := Opcode(0x81), Reg(op>>3)
	width := min(size, Long)
	switch {
	case op == Store:
		opcode, digit = 0xC7, 0
	case op == Test:
		opcode, digit = 0xF7, 0
	case size != Byte && fitsByte(value):
		opcode, width = 0x83, Byte
	}
	if size == Byte {
		opcode--
	}
	a.Op(opcode, size, digit, rm)
	a.Immediate(width, value)
}

// MulConstant multiplies by a constant.
func (a *Assembler) MulConstant(size Size, to Reg, rm Operand, value int64) {
	a.Op(0x69, size, to, rm)
	a.Immediate(Long, value)
}

// embedded encodes an instruction that has its register in the opcode's last byte.
func (a *Assembler) embedded(size Size, r Reg, opcode ...byte) {
	if rex := 0x40 | byte(size&Quad) | r.high(); rex != 0x40 {
		a.Bytes(rex)
	}
	opcode[len(opcode)-1] += byte(r & 7)
	a.Bytes(opcode...)
}

// Constant loads a general register, and leaves the flags alone.
func (a *Assembler) Constant(r Reg, value int64) {
	switch {
	case value == int64(uint32(value)):
		a.embedded(Long, r, 0xB8)
		a.Immediate(Long, value)
	case FitsLong(value):
		a.WithConstant(Store, Quad, R(r), value)
	default:
		a.embedded(Quad, r, 0xB8)
		a.Immediate(Quad, value)
	}
}

// Push pushes a register.
func (a *Assembler) Push(r Reg) { a.embedded(Long, r, 0x50) }

// Pop pops a register.
func (a *Assembler) Pop(r Reg) { a.embedded(Long, r, 0x58) }

// Bswap reverses a register's bytes.
func (a *Assembler) Bswap(size Size, r Reg) { a.embedded(size, r, 0x0F, 0xC8) }

// SignOfAX fills DX with the sign of AX.
func (a *Assembler) SignOfAX(size Size) { a.embedded(size, AX, 0x99) }

// Ret returns.
func (a *Assembler) Ret() { a.Bytes(0xC3) }

// Pause tells the processor that it is in a spin loop.
func (a *Assembler) Pause() { a.Bytes(0xF3, 0x90) }

// ZeroUpper clears the upper halves of the vector registers, which would slow down Go's own code.
func (a *Assembler) ZeroUpper() {
	if !a.NoVex {
		a.Bytes(0xC5, 0xF8, 0x77)
	}
}

// Fence orders earlier stores before later loads. A locked instruction does so faster than mfence.
func (a *Assembler) Fence() {
	a.Bytes(0xF0)
	a.WithConstant(Add, Long, At(SP, -64), 0)
}

// Condition is a condition code. Flipping its lowest bit gives its opposite.
type Condition byte

// The conditions.
const (
	Overflow Condition = iota
	NoOverflow
	Below
	AboveOrEqual
	Equal
	NotEqual
	BelowOrEqual
	Above
	Sign
	NoSign
	Parity
	NoParity
	Less
	GreaterOrEqual
	LessOrEqual
	Greater
)

// Set sets the low byte of a register to 0 or 1.
func (a *Assembler) Set(c Condition, r Reg) { a.Op(0x190+Opcode(c), Byte, 0, R(r)) }

// MoveIf is a conditional move.
func (a *Assembler) MoveIf(c Condition, size Size, to Reg, rm Operand) {
	a.Op(0x140+Opcode(c), size, to, rm)
}

func (a *Assembler) branch(target Label, short byte, long ...byte) {
	if at := a.Offset(target); at > 0 && fitsByte(int64(at-len(a.Code)-2)) {
		a.Bytes(short, byte(at-len(a.Code)-2))
		return
	}
	a.Bytes(long...)
	a.Distance(0, target)
}

// Jump jumps.
func (a *Assembler) Jump(target Label) { a.branch(target, 0xEB, 0xE9) }

// JumpIf jumps on a condition.
func (a *Assembler) JumpIf(c Condition, target Label) {
	a.branch(target, 0x70+byte(c), 0x0F, 0x80+byte(c))
}

// CallSize is the size of a Call.
const CallSize = 5

// Call calls.
func (a *Assembler) Call(target Label) {
	a.Bytes(0xE8)
	a.Distance(0, target)
}

// Nop appends size bytes that do nothing.
func (a *Assembler) Nop(size int) {
	nops := [...]string{
		"", "\x90", "\x66\x90", "\x0F\x1F\x00", "\x0F\x1F\x40\x00", "\x0F\x1F\x44\x00\x00", "\x66\x0F\x1F\x44\x00\x00",
		"\x0F\x1F\x80\x00\x00\x00\x00", "\x0F\x1F\x84\x00\x00\x00\x00\x00",
	}
	for ; size > 0; size -= min(size, len(nops)-1) {
		a.Code = append(a.Code, nops[min(size, len(nops)-1)]...)
	}
}

// Align pads to a multiple of unit.
func (a *Assembler) Align(unit int) { a.Nop(-len(a.Code) & (unit - 1)) }
