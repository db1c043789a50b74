package a64

// Address is a way to name memory that one instruction has.
type Address struct {
	mode        addressMode
	base, index Reg
	// amount is the offset, or the shift of the index.
	amount int64
}

type addressMode uint8

const (
	withOffset addressMode = iota
	withIndex
	movedBefore
	movedAfter
)

// At is base + offset, for an offset that FitsOffset.
func At(base Reg, offset int64) Address { return Address{withOffset, base, None, offset} }

// Indexed is base + index<<shift, for a shift that FitsShift.
func Indexed(base, index Reg, shift int) Address {
	return Address{withIndex, base, index, int64(shift)}
}

// Before adds to the base, and then is that.
func Before(base Reg, step int64) Address { return Address{movedBefore, base, None, step} }

// After is the base, and then adds to that.
func After(base Reg, step int64) Address { return Address{movedAfter, base, None, step} }

// FitsOffset reports whether an access of the size can have the offset.
func FitsOffset(size Size, offset int64) bool { return isScaled(size, offset) || fitsSigned(offset, 9) }

func isScaled(size Size, offset int64) bool {
	return offset%int64(size) == 0 && uint64(offset)/uint64(size) < 1<<12
}

// FitsShift reports whether an access of the size can shift its index so far.
func FitsShift(size Size, shift int) bool { return shift == 0 || shift == size.Log2() }

// Load reads memory into a register of either kind, and clears the rest of that.
func (a *Assembler) Load(size Size, r Reg, from Address) { a.access(1<<22, size, r, from) }

// LoadSigned reads a Byte or a Half, and extends its sign to a Word.
func (a *Assembler) LoadSigned(size Size, r Reg, from Address) { a.access(3<<22, size, r, from) }

// Store writes the low bytes of a register of either kind.
func (a *Assembler) Store(size Size, r Reg, to Address) { a.access(0, size, r, to) }

func (a *Assembler) access(direction uint32, size Size, r Reg, place Address) {
	word := 0x38000000 | direction | uint32(size.Log2()&3)<<30 | uint32(size&Quad)<<19
	if r.IsVector() {
		word |= 1 << 26
	}
	index := X0
	switch {
	case place.mode == withIndex:
		if !FitsShift(size, int(place.amount)) {
			panic("an index has a shift that its access lacks")
		}
		word |= 0x00206800 | uint32(min(place.amount, 1))<<12
		index = place.index
	case place.mode == movedBefore:
		word |= signed(place.amount, 9)<<12 | 0xC00
	case place.mode == movedAfter:
		word |= signed(place.amount, 9)<<12 | 0x400
	case isScaled(size, place.amount):
		word |= 1<<24 | uint32(place.amount>>size.Log2())<<10
	default:
		word |= signed(place.amount, 9) << 12
	}
	a.emit(word, r, place.base, index)
}

// LoadLiteral reads the Word or the Double at a label into a register of either kind.
func (a *Assembler) LoadLiteral(size Size, r Reg, at Label) {
	word := 0x18000000 | size.wide()>>1 | r.number()
	if r.IsVector() {
		word |= 1 << 26
	}
	a.emitFor(word, nearField, at)
}

// The atomic instructions take an address that is a multiple of their size.

// LoadExclusive is ldxr.
func (a *Assembler) LoadExclusive(size Size, r, address Reg) {
	a.emit(0x085F7C00|uint32(size.Log2())<<30, r, address, X0)
}

// StoreExclusive is stlxr, which has release order. It sets failed to 0 if it has stored.
func (a *Assembler) StoreExclusive(size Size, failed, r, address Reg) {
	a.emit(StoreExclusiveBits|uint32(size.Log2())<<30, r, address, failed)
}

// An instruction is a StoreExclusive if it has these bits under this mask.
const StoreExclusiveBits, StoreExclusiveMask = 0x0800FC00, 0x3FE0FC00

// CompareAndSwap is LSE's casal. It leaves in expected what the place held.
func (a *Assembler) CompareAndSwap(size Size, expected, value, address Reg) {
	a.emit(0x08E0FC00|uint32(size.Log2())<<30, value, address, expected)
}

// FetchAdd is LSE's ldaddal.
func (a *Assembler) FetchAdd(size Size, addend, old, address Reg) {
	a.emit(0x38E00000|uint32(size.Log2())<<30, old, address, addend)
}
