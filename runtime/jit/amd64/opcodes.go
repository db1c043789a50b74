package amd64

import (
	"math/bits"

	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// The prefixes and maps of the packed instructions. Those with a q are for lanes of 8 bytes.
const (
	p0F, p38, p3A    Opcode = 0x660100, 0x660200, 0x660300
	q0F, q38, q3A           = p0F | ExtendedW1, p38 | ExtendedW1, p3A | ExtendedW1
	floats, doubles  Opcode = 0x100, q0F
	withF3, withF338 Opcode = 0xF30100, 0xF30200
	withF2           Opcode = 0xF20100
	// e38 and w38 are only in AVX-512, the second with the bit W.
	e38, w38 = p38 | Extended, p38 | Extended | W1
)

// row has an operation's instruction for bytes, shorts, ints, longs, floats and doubles, or 0.
type row [6]Opcode

func log2(size int) int { return bits.TrailingZeros(uint(size)) }

func (r *row) of(e simd.Element) Opcode {
	if e.IsFloating() {
		return r[2+log2(e.Size())]
	}
	return r[log2(e.Size())]
}

// bySize is for a row that has only the integers, which serve for floats too.
func (r *row) bySize(e simd.Element) Opcode { return r[log2(e.Size())] }

var vectorOpcodes = [simd.OpCount]row{
	simd.Add:    {p0F | 0xFC, p0F | 0xFD, p0F | 0xFE, q0F | 0xD4, floats | 0x58, doubles | 0x58},
	simd.Sub:    {p0F | 0xF8, p0F | 0xF9, p0F | 0xFA, q0F | 0xFB, floats | 0x5C, doubles | 0x5C},
	simd.Mul:    {0, p0F | 0xD5, p38 | 0x40, w38 | 0x40, floats | 0x59, doubles | 0x59},
	simd.Div:    {4: floats | 0x5E, doubles | 0x5E},
	simd.Min:    {p38 | 0x38, p0F | 0xEA, p38 | 0x39, w38 | 0x39},
	simd.Max:    {p38 | 0x3C, p0F | 0xEE, p38 | 0x3D, w38 | 0x3D},
	simd.And:    {p0F | 0xDB, p0F | 0xDB, p0F | 0xDB, p0F | 0xDB, floats | 0x54, doubles | 0x54},
	simd.Or:     {p0F | 0xEB, p0F | 0xEB, p0F | 0xEB, p0F | 0xEB, floats | 0x56, doubles | 0x56},
	simd.Xor:    {p0F | 0xEF, p0F | 0xEF, p0F | 0xEF, p0F | 0xEF, floats | 0x57, doubles | 0x57},
	simd.AndNot: {p0F | 0xDF, p0F | 0xDF, p0F | 0xDF, p0F | 0xDF, floats | 0x55, doubles | 0x55},

	simd.MinUnsigned:           {p0F | 0xDA, p38 | 0x3A, p38 | 0x3B, w38 | 0x3B},
	simd.MaxUnsigned:           {p0F | 0xDE, p38 | 0x3E, p38 | 0x3F, w38 | 0x3F},
	simd.AddSaturating:         {p0F | 0xEC, p0F | 0xED},
	simd.SubSaturating:         {p0F | 0xE8, p0F | 0xE9},
	simd.AddSaturatingUnsigned: {p0F | 0xDC, p0F | 0xDD},
	simd.SubSaturatingUnsigned: {p0F | 0xD8, p0F | 0xD9},
	simd.MulHalves:             {3: q0F | 0xF4},

	simd.Shl:       {0, w38 | 0x12, p38 | 0x47, p38 | W1 | 0x47},
	simd.Shr:       {0, w38 | 0x11, p38 | 0x46, w38 | 0x46},
	simd.Ushr:      {0, w38 | 0x10, p38 | 0x45, p38 | W1 | 0x45},
	simd.Rotate:    {2: e38 | 0x15, w38 | 0x15},
	simd.ShlAll:    {0, p0F | 0xF1, p0F | 0xF2, q0F | 0xF3},
	simd.ShrAll:    {0, p0F | 0xE1, p0F | 0xE2, q0F | Extended | 0xE2},
	simd.UshrAll:   {0, p0F | 0xD1, p0F | 0xD2, q0F | 0xD3},
	simd.RotateAll: {2: p0F | Extended | 0x72, q0F | Extended | 0x72},

	simd.Abs:          {p38 | 0x1C, p38 | 0x1D, p38 | 0x1E, w38 | 0x1F},
	simd.Sqrt:         {4: floats | 0x51, doubles | 0x51},
	simd.BitCount:     {e38 | 0x54, w38 | 0x54, e38 | 0x55, w38 | 0x55},
	simd.LeadingZeros: {2: e38 | 0x44, w38 | 0x44},
	simd.Round:        {5: q3A | 0x09},
	simd.MulAdd:       {4: p38 | 0xB8, p38 | W1 | 0xB8},

	simd.Permute:  {e38 | 0x8D, w38 | 0x8D, p38 | 0x36, w38 | 0x36, p38 | 0x36, w38 | 0x36},
	simd.Compress: {e38 | 0x63, w38 | 0x63, e38 | 0x8B, w38 | 0x8B, e38 | 0x8B, w38 | 0x8B},
	simd.Expand:   {e38 | 0x62, w38 | 0x62, e38 | 0x89, w38 | 0x89, e38 | 0x89, w38 | 0x89},
}

// constantShifts have the opcodes for a count in the instruction, and the digits that stand in for a register.
var constantShifts = [...]struct {
	row
	digit Reg
}{
	simd.ShlAll:    {row{0, p0F | 0x71, p0F | 0x72, q0F | 0x73}, 6},
	simd.ShrAll:    {row{0, p0F | 0x71, p0F | 0x72, q0F | Extended | 0x72}, 4},
	simd.UshrAll:   {row{0, p0F | 0x71, p0F | 0x72, q0F | 0x73}, 2},
	simd.RotateAll: {row{2: p0F | Extended | 0x72, q0F | Extended | 0x72}, 1},
}

var (
	broadcasts     = row{p38 | 0x78, p38 | 0x79, p38 | 0x58, q38 | 0x59}
	extractions    = row{p3A | 0x14, p3A | 0x15, p3A | 0x16, p3A | W1 | 0x16}
	equalities     = row{p0F | 0x74, p0F | 0x75, p0F | 0x76, p38 | 0x29, floats | 0xC2, doubles | 0xC2}
	greaterThans   = row{p0F | 0x64, p0F | 0x65, p0F | 0x66, p38 | 0x37}
	signsToGeneral = row{ByteSigns, 0, floats | 0x50, p0F | 0x50}

	// These read or write a mask register. The comparison without signs comes just before the signed one.
	comparisons = row{p3A | 0x3F, q3A | 0x3F, p3A | 0x1F, q3A | 0x1F, floats | 0xC2, doubles | 0xC2}
	signsToMask = row{withF338 | 0x29, withF338 | W1 | 0x29, withF338 | 0x39, withF338 | W1 | 0x39}
	maskToLanes = row{withF338 | 0x28, withF338 | W1 | 0x28, withF338 | 0x38, withF338 | W1 | 0x38}
	maskedLoads = row{withF2 | 0x6F, withF2 | W1 | 0x6F, withF3 | 0x6F, withF3 | W1 | 0x6F}
)

const (
	shuffleBytes, shuffleInts, shiftBytes = p38, p0F | 0x70, p0F | 0x73
	permuteInts, permuteLongs             = p38 | 0x0C, p3A | W1
	upper16, upper32                      = p3A | 0x39, q3A | 0x3B
	blendBytes, ternaryLogic              = p3A | 0x4C, p3A | Extended | 0x25
	moveLow8, duplicateLow8               = withF3 | 0x7E, withF2 | 0x12
	maskToGeneral, generalToMask          = withF2 | 0x93, withF2 | 0x92
	loadUnderSigns, storeUnderSigns       = p38 | 0x8C, p38 | 0x8E
)

// predicates are the immediates of the comparisons.
var predicates = [...]int64{
	ssa.Eq: 0, ssa.Lt: 1, ssa.Le: 2, ssa.Ne: 4, ssa.Ge: 5, ssa.Gt: 6,
	ssa.Below: 1, ssa.BelowEq: 2, ssa.NotBelow: 5, ssa.Above: 6,
	ssa.FloatEq: 0, ssa.FloatLt: 1, ssa.FloatLe: 2, ssa.NotFloatEq: 4, ssa.NotFloatLt: 5, ssa.NotFloatLe: 6,
}

// conversions has a row for each element that is converted from, in the order of a row.
var conversions = [...]row{
	2: {4: floats | 0x5B, withF3 | 0xE6},
	3: {4: floats | Extended | W1 | 0x5B, withF3 | Extended | W1 | 0xE6},
	4: {2: withF3 | 0x5B, p0F | Extended | 0x7A, 0, floats | 0x5A},
	5: {2: q0F | 0xE6, q0F | Extended | 0x7A, doubles | 0x5A},
}

func conversion(i simd.Instr) Opcode {
	from := log2(i.From.Size())
	if i.From.IsFloating() {
		from += 2
	}
	return conversions[from].of(i.Element)
}

// sizeChange returns the last digit of the opcodes that go between two sizes of integer.
func sizeChange(small, large simd.Element) Opcode {
	return [...]Opcode{0, 3, 5}[log2(small.Size())] + Opcode(log2(large.Size()/small.Size())-1)
}

// hasVectorInstr is the Has of the machine's simd.Unit.
func (f features) hasVectorInstr(i simd.Instr) bool {
	size := i.Element.Size()
	switch i.Op {
	case simd.Broadcast, simd.Iota, simd.Extract, simd.UpperHalf, simd.Keep, simd.Extend, simd.ZeroExtend:
		return true
	case simd.Narrow:
		return f.has(avx512) || i.From.Size() == 2*size
	case simd.Convert:
		return f.allows(conversion(i))
	case simd.Compare:
		return f.has(avx512) || comparesWithoutMask(i)
	case simd.CompareBits:
		return f.has(avx512) && (i.Size() == 64 || size == 2 || !comparesWithoutMask(i))
	case simd.MaskBits:
		return f.has(avx512) || size != 2
	case simd.BitsMask:
		return f.has(avx512)
	case simd.Blend:
		return f.has(avx2)
	case simd.MaskedLoad, simd.MaskedStore:
		return i.Size() >= 16 && (f.has(avx512) || f.has(avx2) && size >= 4)
	default:
		return f.allows(vectorOpcodes[i.Op].of(i.Element)) && f.has(needs(i)) || f.permutesWithin16(i)
	}
}

func (f features) allows(op Opcode) bool { return op != 0 && (op&Extended == 0 || f.has(avx512)) }

// needs returns what an instruction of the table takes beyond its encoding.
func needs(i simd.Instr) features {
	const never = ^features(0)
	switch op, size := i.Op, i.Element.Size(); {
	case op == simd.Permute && size >= 4 && i.Size() < 32, (op == simd.Compress || op == simd.Expand) && i.Size() < 16:
		return never
	case op == simd.BitCount, op == simd.Permute && size == 1, (op == simd.Compress || op == simd.Expand) && size < 4:
		return iceLake
	case op == simd.Shl, op == simd.Shr, op == simd.Ushr, op == simd.MulAdd:
		return avx2
	}
	return 0
}

func (f features) permutesWithin16(i simd.Instr) bool {
	return i.Op == simd.Permute && i.Size() <= 16 && (i.Element == simd.Byte || i.Element.Size() == 4 && f.has(avx2))
}

func comparesWithoutMask(i simd.Instr) bool {
	return i.Size() < 64 && (i.Element.IsFloating() || i.Cond == ssa.Eq || i.Cond == ssa.Gt)
}
