package a64

// Condition is a state of the flags.
type Condition uint32

// The conditions. Each one's opposite differs in the lowest bit.
const (
	Equal Condition = iota
	NotEqual
	HigherOrSame
	Lower
	Minus
	Plus
	Overflow
	NoOverflow
	Higher
	LowerOrSame
	GreaterOrEqual
	Less
	Greater
	LessOrEqual
)

// Not returns the opposite condition.
func (c Condition) Not() Condition { return c ^ 1 }

// The instructions without operands, for Emit.
const (
	Nop, Yield = 0xD503201F, 0xD503203F
	// The fences are for the inner shareable domain, in which all threads are.
	FenceAll, FenceLoads, FenceStores = 0xD5033BBF, 0xD50339BF, 0xD5033ABF
	// Ret goes to the address in LR.
	Ret = 0xD65F03C0
)

// Align pads the code to a multiple of unit. What follows may be entered without a label.
func (a *Assembler) Align(unit int) {
	for len(a.Code)%unit != 0 {
		a.Emit(Nop)
	}
	a.straightFrom = len(a.Code)
}

// Jump is b.
func (a *Assembler) Jump(to Label) { a.emitFor(0x14000000, farField, to) }

// JumpIf is b.cond.
func (a *Assembler) JumpIf(c Condition, to Label) { a.emitFor(0x54000000|uint32(c), nearField, to) }

// JumpIfZero is cbz for Equal, and cbnz for NotEqual.
func (a *Assembler) JumpIfZero(c Condition, size Size, r Reg, to Label) {
	a.emitFor(0x34000000|size.wide()|unsigned(int64(c), 1)<<24|r.number(), nearField, to)
}

// JumpTo is br.
func (a *Assembler) JumpTo(address Reg) { a.emit(0xD61F0000, X0, address, X0) }

// Call is bl.
func (a *Assembler) Call(to Label) {
	a.emitFor(0x94000000, farField, to)
	a.straightFrom = len(a.Code)
}

// CallTo is blr.
func (a *Assembler) CallTo(address Reg) {
	a.emit(0xD63F0000, X0, address, X0)
	a.straightFrom = len(a.Code)
}

// AddressOf is adr.
func (a *Assembler) AddressOf(d Reg, l Label) { a.emitFor(0x10000000|d.number(), nearField, l) }
