package a64

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
	"pgregory.net/rapid"
)

// disassemble lists instructions as an independent decoder reads them.
func disassemble(write func(a *Assembler)) string {
	var a Assembler
	write(&a)
	var lines []string
	for code := a.Finish(); len(code) > 0; code = code[InstrSize:] {
		instr, err := arm64asm.Decode(code)
		if err != nil {
			return fmt.Sprintf("%#x: %v", code[:InstrSize], err)
		}
		lines = append(lines, strings.TrimSpace(arm64asm.GNUSyntax(instr)))
	}
	return strings.Join(lines, "; ")
}

func expect(t *testing.T, want string, write func(a *Assembler)) {
	t.Helper()
	if got := disassemble(write); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Each register has a different number, and one has the highest bit of its field.
const (
	xd, xn, xm, xa = X0 + 1, X0 + 18, X0 + 7, X0 + 28
	vd, vn, vm, va = V0 + 1, V0 + 18, V0 + 7, V0 + 28
)

// eachWidth checks an instruction for both sizes. The text has R for the letter of a general register, and F for that
// of a float.
func eachWidth(t *testing.T, text string, write func(a *Assembler, size Size)) {
	t.Helper()
	for size, letters := range map[Size]*strings.Replacer{
		Word: strings.NewReplacer("R", "w", "F", "s"), Double: strings.NewReplacer("R", "x", "F", "d"),
	} {
		expect(t, letters.Replace(text), func(a *Assembler) { write(a, size) })
	}
}

func TestIntegerInstructions(t *testing.T) {
	for name, op := range map[string]Opcode{
		"add": Add, "adds": Adds, "sub": Sub, "subs": Subs, "and": And, "ands": Ands, "orr": Orr, "eor": Eor,
	} {
		eachWidth(t, name+" R1, R18, R7", func(a *Assembler, s Size) { a.Op(op, s, xd, xn, xm) })
		eachWidth(t, name+" R1, R18, #0x3f0", func(a *Assembler, s Size) { a.Immediate(op, s, xd, xn, 0x3F0) })
		for text, kind := range map[string]Shift{"lsl": LSL, "lsr": LSR, "asr": ASR} {
			eachWidth(t, name+" R1, R18, R7, "+text+" #19", func(a *Assembler, s Size) {
				a.Shifted(op, s, xd, xn, xm, kind, 19)
			})
		}
	}
	for name, op := range map[string]Opcode{"mul": Mul, "sdiv": Sdiv, "lsl": Lslv, "lsr": Lsrv, "asr": Asrv} {
		eachWidth(t, name+" R1, R18, R7", func(a *Assembler, s Size) { a.Op(op, s, xd, xn, xm) })
	}
	for name, op := range map[string]Opcode{"csel": Csel, "csinc": Csinc, "csneg": Csneg} {
		eachWidth(t, name+" R1, R18, R7, hi", func(a *Assembler, s Size) { a.Select(op, s, xd, xn, xm, Higher) })
	}
	for name, kind := range map[string]Shift{"lsl": LSL, "lsr": LSR, "asr": ASR} {
		eachWidth(t, name+" R1, R18, #5", func(a *Assembler, s Size) { a.Shift(kind, s, xd, xn, 5) })
	}
	for text, write := range map[string]func(*Assembler, Size){
		"rbit R1, R18":                 func(a *Assembler, s Size) { a.Unary(Rbit, s, xd, xn) },
		"clz R1, R18":                  func(a *Assembler, s Size) { a.Unary(Clz, s, xd, xn) },
		"mov R1, R18":                  func(a *Assembler, s Size) { a.Copy(s, xd, xn) },
		"msub R1, R18, R7, R28":        func(a *Assembler, s Size) { a.MulSub(s, xd, xn, xm, xa) },
		"ror R1, R18, #5":              func(a *Assembler, s Size) { a.RotateRight(s, xd, xn, 5) },
		"sxtb R1, w18":                 func(a *Assembler, s Size) { a.SignExtend(s, xd, xn, Byte) },
		"sxth R1, w18":                 func(a *Assembler, s Size) { a.SignExtend(s, xd, xn, Half) },
		"sub R1, R18, #0x5":            func(a *Assembler, s Size) { a.Immediate(Add, s, xd, xn, -5) },
		"cmn R18, #0xfff":              func(a *Assembler, s Size) { a.Immediate(Subs, s, ZR, xn, -0xFFF) },
		"add R1, R18, #0xfff, lsl #12": func(a *Assembler, s Size) { a.Immediate(Add, s, xd, xn, 0xFFF000) },
	} {
		eachWidth(t, text, write)
	}
	for text, write := range map[string]func(*Assembler){
		"smull x1, w18, w7":   func(a *Assembler) { a.Op(Smull, Double, xd, xn, xm) },
		"smulh x1, x18, x7":   func(a *Assembler) { a.Op(Smulh, Double, xd, xn, xm) },
		"crc32cb w1, w18, w7": func(a *Assembler) { a.Op(Crc32cb, Word, xd, xn, xm) },
		"crc32cx w1, w18, x7": func(a *Assembler) { a.Op(Crc32cx, Word, xd, xn, xm) },
		"rev w1, w18":         func(a *Assembler) { a.Unary(Rev32, Word, xd, xn) },
		"rev x1, x18":         func(a *Assembler) { a.Unary(Rev64, Double, xd, xn) },
		"sxtw x1, w18":        func(a *Assembler) { a.SignExtend(Double, xd, xn, Word) },
		"uxtb w1, w18":        func(a *Assembler) { a.ZeroExtend(xd, xn, Byte) },
		"uxth w1, w18":        func(a *Assembler) { a.ZeroExtend(xd, xn, Half) },
		"cset w1, lt":         func(a *Assembler) { a.Set(xd, Less) },
		"mov x1, sp":          func(a *Assembler) { a.Immediate(Add, Double, xd, SP, 0) },
	} {
		expect(t, text, write)
	}
}

func TestAnAdditionRefusesWhatItHasNoRoomFor(t *testing.T) {
	for _, k := range []int64{0x1001, -0x1001, 1 << 24, math.MinInt64} {
		if a := new(Assembler); a.TryImmediate(Add, Double, xd, xn, k) || len(a.Code) != 0 {
			t.Errorf("%#x was taken", k)
		}
	}
}

// masks returns every immediate of a logical instruction, by the manual's definition.
func masks() map[uint64]bool {
	all := make(map[uint64]bool)
	for period := 2; period <= 64; period *= 2 {
		for ones := 1; ones < period; ones++ {
			var pattern uint64
			for at := 0; at < 64; at += period {
				pattern |= (1<<ones - 1) << at
			}
			for rotation := range period {
				all[bits.RotateLeft64(pattern, rotation)] = true
			}
		}
	}
	return all
}

func TestEveryBitmaskIsEncodedAndNothingElse(t *testing.T) {
	all := masks()
	for mask := range all {
		and := func(size Size) func(*Assembler) {
			return func(a *Assembler) { a.Immediate(And, size, xd, xn, int64(mask)) }
		}
		expect(t, fmt.Sprintf("and x1, x18, #%#x", mask), and(Double))
		if uint32(mask) == uint32(mask>>32) {
			expect(t, fmt.Sprintf("and w1, w18, #%#x", uint32(mask)), and(Word))
		}
		for bit := range 64 {
			if _, ok := bitmask(Double, int64(mask^1<<bit)); ok != all[mask^1<<bit] {
				t.Fatalf("%#x: encoded is %t", mask^1<<bit, ok)
			}
		}
	}
}

// evaluate runs the listing of a Constant.
func evaluate(listing string) (value uint64) {
	step := regexp.MustCompile(`^(mov[kzn]?|orr) ([wx])1, (?:[wx]zr, )?#(\w+)(?:, lsl #(\d+))?$`)
	for line := range strings.SplitSeq(listing, "; ") {
		parts := step.FindStringSubmatch(line)
		k, _ := strconv.ParseUint(parts[3], 0, 64)
		shift, _ := strconv.Atoi(parts[4])
		switch parts[1] {
		case "movk":
			value = value&^(0xFFFF<<shift) | k<<shift
		case "movn":
			value = ^(k << shift)
		default:
			value = k << shift
		}
		if parts[2] == "w" {
			value = uint64(uint32(value))
		}
	}
	return value
}

func TestAConstantHasItsValue(t *testing.T) {
	piece := rapid.OneOf(rapid.SampledFrom([]uint16{0, 0xFFFF, 0xFF00, 0x5555}), rapid.Uint16())
	rapid.Check(t, func(t *rapid.T) {
		var k uint64
		for _, p := range rapid.SliceOfN(piece, 4, 4).Draw(t, "pieces") {
			k = k<<16 | uint64(p)
		}
		for size, want := range map[Size]uint64{Word: uint64(uint32(k)), Double: k} {
			listing := disassemble(func(a *Assembler) { a.Constant(size, xd, int64(k)) })
			if evaluate(listing) != want {
				t.Fatalf("%#x is %s", want, listing)
			}
		}
	})
}

func TestAccesses(t *testing.T) {
	for _, form := range []struct {
		size           Size
		r              Reg
		suffix, itself string
	}{
		{Byte, xd, "b", "w1"}, {Half, xd, "h", "w1"}, {Word, xd, "", "w1"}, {Double, xd, "", "x1"},
		{Byte, vd, "", "b1"}, {Half, vd, "", "h1"}, {Word, vd, "", "s1"}, {Double, vd, "", "d1"}, {Quad, vd, "", "q1"},
	} {
		furthest := 4095 * int64(form.size)
		places := map[string]Address{
			"r [x18]": At(xn, 0), fmt.Sprintf("r [x18,#%d]", furthest): At(xn, furthest),
			"ur [x18,#-256]": At(xn, -256), "r [x18,x7]": Indexed(xn, xm, 0),
			"r [x18,#-8]!": Before(xn, -8), "r [x18],#8": After(xn, 8),
		}
		if form.size > Byte {
			places["ur [x18,#255]"] = At(xn, 255)
			places[fmt.Sprintf("r [x18,x7,lsl #%d]", form.size.Log2())] = Indexed(xn, xm, form.size.Log2())
		}
		for text, place := range places {
			name, address, _ := strings.Cut(text, " ")
			rest := form.suffix + " " + form.itself + ", " + address
			expect(t, "ld"+name+rest, func(a *Assembler) { a.Load(form.size, form.r, place) })
			expect(t, "st"+name+rest, func(a *Assembler) { a.Store(form.size, form.r, place) })
			if form.suffix != "" {
				expect(t, "ld"+name+"s"+rest, func(a *Assembler) { a.LoadSigned(form.size, form.r, place) })
			}
		}
		if FitsOffset(form.size, furthest+int64(form.size)) || FitsOffset(form.size, -257) {
			t.Errorf("an access of %d bytes takes an offset that is too large", form.size)
		}
	}
	eachWidth(t, "ldr R1, .+0x0", func(a *Assembler, s Size) { a.LoadLiteral(s, xd, a.Here()) })
	eachWidth(t, "ldr F1, .+0x0", func(a *Assembler, s Size) { a.LoadLiteral(s, vd, a.Here()) })
	eachWidth(t, "ldxr R1, [x18]", func(a *Assembler, s Size) { a.LoadExclusive(s, xd, xn) })
	eachWidth(t, "stlxr w7, R1, [x18]", func(a *Assembler, s Size) { a.StoreExclusive(s, xm, xd, xn) })
}

// The decoder knows no LSE, so these words are from LLVM's assembler.
func TestTheAtomicsOfLSE(t *testing.T) {
	for want, write := range map[uint32]func(*Assembler){
		0x88E1FE47: func(a *Assembler) { a.CompareAndSwap(Word, xd, xm, xn) },   // casal w1, w7, [x18]
		0xC8E1FE47: func(a *Assembler) { a.CompareAndSwap(Double, xd, xm, xn) }, // casal x1, x7, [x18]
		0xB8E10247: func(a *Assembler) { a.FetchAdd(Word, xd, xm, xn) },         // ldaddal w1, w7, [x18]
		0xF8E10247: func(a *Assembler) { a.FetchAdd(Double, xd, xm, xn) },       // ldaddal x1, x7, [x18]
	} {
		var a Assembler
		write(&a)
		got := binary.LittleEndian.Uint32(a.Code)
		if got != want || got&StoreExclusiveMask == StoreExclusiveBits {
			t.Errorf("got %#x, want %#x and no exclusive store", got, want)
		}
	}
}

func TestControl(t *testing.T) {
	ahead := func(a *Assembler, distance int) Label {
		l := a.NewLabel()
		a.Move(l, distance)
		return l
	}
	for c, name := range strings.Fields("eq ne cs cc mi pl vs vc hi ls ge lt gt le") {
		expect(t, "b."+name+" .+0xffffc", func(a *Assembler) { a.JumpIf(Condition(c), ahead(a, LabelReach-4)) })
	}
	eachWidth(t, "cbz R1, .+0x8", func(a *Assembler, s Size) { a.JumpIfZero(Equal, s, xd, ahead(a, 8)) })
	eachWidth(t, "cbnz R1, .+0x8", func(a *Assembler, s Size) { a.JumpIfZero(NotEqual, s, xd, ahead(a, 8)) })
	for text, write := range map[string]func(*Assembler){
		"b .+0x7fffffc":           func(a *Assembler) { a.Jump(ahead(a, JumpReach-4)) },
		"bl .+0xfffffffff8000000": func(a *Assembler) { a.Call(ahead(a, -JumpReach)) },
		"adr x1, .+0x104":         func(a *Assembler) { a.AddressOf(xd, ahead(a, 0x104)) },
		"br x18":                  func(a *Assembler) { a.JumpTo(xn) },
		"blr x18":                 func(a *Assembler) { a.CallTo(xn) },
	} {
		expect(t, text, write)
	}
	for text, word := range map[string]uint32{
		"nop": Nop, "yield": Yield, "ret": Ret, "dmb ish": FenceAll, "dmb ishld": FenceLoads, "dmb ishst": FenceStores,
	} {
		expect(t, text, func(a *Assembler) { a.Emit(word) })
	}
}

func TestAJumpBeyondItsReachIsRefused(t *testing.T) {
	for reach, write := range map[int]func(*Assembler, Label){
		JumpReach:  (*Assembler).Jump,
		LabelReach: func(a *Assembler, l Label) { a.JumpIf(Equal, l) },
	} {
		for _, distance := range []int{reach, -reach - InstrSize} {
			t.Run(fmt.Sprint(distance), func(t *testing.T) {
				var a Assembler
				target := a.NewLabel()
				a.Move(target, distance)
				write(&a, target)
				defer func() {
					if recover() == nil {
						t.Errorf("it became %#x", a.Code)
					}
				}()
				a.Finish()
			})
		}
	}
}

func TestFloatInstructions(t *testing.T) {
	for name, op := range map[string]FloatOpcode{
		"fmul": Fmul, "fdiv": Fdiv, "fadd": Fadd, "fsub": Fsub, "fmax": Fmax, "fmin": Fmin,
	} {
		eachWidth(t, name+" F1, F18, F7", func(a *Assembler, s Size) { a.Float(op, s, vd, vn, vm) })
	}
	for name, op := range map[string]FloatOpcode{
		"fmov": Fmov, "fneg": Fneg, "fsqrt": Fsqrt, "frintn": Frintn, "frintp": Frintp, "frintm": Frintm,
	} {
		eachWidth(t, name+" F1, F18", func(a *Assembler, s Size) { a.FloatUnary(op, s, vd, vn) })
	}
	for text, write := range map[string]func(*Assembler, Size){
		"fmadd F1, F18, F7, F28": func(a *Assembler, s Size) { a.FloatMulAdd(s, vd, vn, vm, va) },
		"fcmp F18, F7":           func(a *Assembler, s Size) { a.FloatCompare(s, vn, vm) },
		"fmov R1, F18":           func(a *Assembler, s Size) { a.Transfer(FmovToGeneral, s, s, xd, vn) },
		"fmov F1, R18":           func(a *Assembler, s Size) { a.Transfer(FmovToVector, s, s, vd, xn) },
		"scvtf F1, w18":          func(a *Assembler, s Size) { a.Transfer(Scvtf, Word, s, vd, xn) },
		"scvtf F1, x18":          func(a *Assembler, s Size) { a.Transfer(Scvtf, Double, s, vd, xn) },
		"fcvtzs w1, F18":         func(a *Assembler, s Size) { a.Transfer(Fcvtzs, Word, s, xd, vn) },
		"fcvtzs x1, F18":         func(a *Assembler, s Size) { a.Transfer(Fcvtzs, Double, s, xd, vn) },
		"movi v1.2d, #0x0":       func(a *Assembler, s Size) { a.TryFloatConstant(s, vd, 0) },
	} {
		eachWidth(t, text, write)
	}
	expect(t, "fcvt d1, s18", func(a *Assembler) { a.FloatUnary(FcvtToDouble, Word, vd, vn) })
	expect(t, "fcvt s1, d18", func(a *Assembler) { a.FloatUnary(FcvtToFloat, Double, vd, vn) })
}

// One instruction has the numbers ±(16 to 31)/16 times 2⁻³ to 2⁴.
func TestFloatConstants(t *testing.T) {
	for exponent := -5; exponent <= 6; exponent++ {
		for numerator := -63; numerator < 64; numerator++ {
			if numerator > -32 && numerator < 32 {
				continue
			}
			x := math.Ldexp(float64(numerator)/32, exponent)
			want := ""
			if numerator%2 == 0 && exponent >= -3 && exponent <= 4 {
				want = fmt.Sprintf("fmov F1, #%.18e", x)
			}
			eachWidth(t, want, func(a *Assembler, size Size) {
				bits := math.Float64bits(x)
				if size == Word {
					bits = uint64(math.Float32bits(float32(x)))
				}
				a.TryFloatConstant(size, vd, bits)
			})
		}
	}
}

// eachLane checks an instruction for some sizes of lane. The text has T for the arrangement, W for that of lanes that
// are twice as large, H for that of half a register, and E for the letter of a lane.
func eachLane(t *testing.T, text string, lanes []Size, write func(a *Assembler, lane Size)) {
	t.Helper()
	whole, half := [...]string{"16b", "8h", "4s", "2d", ""}, [...]string{"8b", "4h", "2s", "1d"}
	for _, lane := range lanes {
		i := lane.Log2()
		arrangements := strings.NewReplacer("T", whole[i], "W", whole[i+1], "H", half[i], "E", "bhsd"[i:i+1])
		expect(t, arrangements.Replace(text), func(a *Assembler) { write(a, lane) })
	}
}

var (
	allLanes   = []Size{Byte, Half, Word, Double}
	shortLanes = allLanes[:3]
	floatLanes = allLanes[2:]
)

func TestVectorsOfIntegers(t *testing.T) {
	binary := func(lanes []Size, opcodes map[string]VectorOpcode) {
		for name, op := range opcodes {
			eachLane(t, name+" v1.T, v18.T, v7.T", lanes, func(a *Assembler, s Size) { a.Vector(op, s, vd, vn, vm) })
		}
	}
	binary(allLanes, map[string]VectorOpcode{
		"add": VAdd, "sub": VSub, "sqadd": VSqadd, "uqadd": VUqadd, "sqsub": VSqsub, "uqsub": VUqsub,
		"sshl": VSshl, "ushl": VUshl, "cmeq": VCmeq, "cmtst": VCmtst, "cmgt": VCmgt, "cmge": VCmge,
		"cmhi": VCmhi, "cmhs": VCmhs, "trn1": VTrn1,
	})
	binary(shortLanes, map[string]VectorOpcode{"mul": VMul, "smax": VSmax, "smin": VSmin, "umax": VUmax, "umin": VUmin})
	binary(allLanes[:1], map[string]VectorOpcode{
		"and": VAnd, "bic": VBic, "orr": VOrr, "eor": VEor, "bsl": VBsl, "bit": VBit, "bif": VBif,
	})
	unary := func(text string, lanes []Size, op VectorOpcode) {
		eachLane(t, text, lanes, func(a *Assembler, s Size) { a.VectorUnary(op, s, vd, vn) })
	}
	unary("abs v1.T, v18.T", allLanes, VAbs)
	unary("neg v1.T, v18.T", allLanes, VNeg)
	unary("clz v1.T, v18.T", shortLanes, VClz)
	unary("cnt v1.T, v18.T", allLanes[:1], VCnt)
	unary("uaddlp v1.W, v18.T", shortLanes, VUaddlp)
	unary("xtn v1.H, v18.W", shortLanes, VXtn)
	unary("sqxtn v1.H, v18.W", shortLanes, VSqxtn)
	shift := func(text string, lanes []Size, op ShiftOpcode) {
		eachLane(t, text+", #3", lanes, func(a *Assembler, s Size) { a.VectorShift(op, s, vd, vn, 3) })
	}
	shift("sshr v1.T, v18.T", allLanes, VSshr)
	shift("ushr v1.T, v18.T", allLanes, VUshr)
	shift("usra v1.T, v18.T", allLanes, VUsra)
	shift("shl v1.T, v18.T", allLanes, VShl)
	shift("sshll v1.W, v18.H", shortLanes, VSshll)
	shift("ushll v1.W, v18.H", shortLanes, VUshll)
}

func TestVectorsOfFloats(t *testing.T) {
	for name, op := range map[string]FloatOpcode{
		"fadd": VFadd, "fsub": VFsub, "fmul": VFmul, "fdiv": VFdiv, "fmax": VFmax, "fmin": VFmin, "fmla": VFmla,
		"fcmeq": VFcmeq, "fcmge": VFcmge, "fcmgt": VFcmgt,
	} {
		eachLane(t, name+" v1.T, v18.T, v7.T", floatLanes, func(a *Assembler, s Size) { a.Float(op, s, vd, vn, vm) })
	}
	for name, op := range map[string]FloatOpcode{
		"fabs": VFabs, "fsqrt": VFsqrt, "frintn": VFrintn, "frintp": VFrintp, "frintm": VFrintm,
		"scvtf": VScvtf, "fcvtzs": VFcvtzs,
	} {
		eachLane(t, name+" v1.T, v18.T", floatLanes, func(a *Assembler, s Size) { a.FloatUnary(op, s, vd, vn) })
	}
	expect(t, "fcvtl v1.2d, v18.2s", func(a *Assembler) { a.FloatUnary(VFcvtl, Double, vd, vn) })
	expect(t, "fcvtn v1.2s, v18.2d", func(a *Assembler) { a.FloatUnary(VFcvtn, Double, vd, vn) })
}

func TestMovesOfLanes(t *testing.T) {
	eachLane(t, "dup v1.T, v18.E[0]", allLanes, func(a *Assembler, s Size) { a.Duplicate(s, vd, vn) })
	eachLane(t, "dup v1.T, w18", shortLanes, func(a *Assembler, s Size) { a.Duplicate(s, vd, xn) })
	eachLane(t, "mov E1, v18.E[1]", allLanes, func(a *Assembler, s Size) { a.Extract(s, vd, vn, 1) })
	eachLane(t, "umov w1, v18.E[7]", allLanes[:2], func(a *Assembler, s Size) { a.Extract(s, xd, vn, 7) })
	eachLane(t, "mov v1.E[1], v18.E[0]", allLanes, func(a *Assembler, s Size) { a.Insert(s, vd, 1, vn) })
	for text, write := range map[string]func(*Assembler){
		"dup v1.2d, x18":                   func(a *Assembler) { a.Duplicate(Double, vd, xn) },
		"mov w1, v18.s[3]":                 func(a *Assembler) { a.Extract(Word, xd, vn, 3) },
		"mov x1, v18.d[1]":                 func(a *Assembler) { a.Extract(Double, xd, vn, 1) },
		"mov v1.d[1], x18":                 func(a *Assembler) { a.Insert(Double, vd, 1, xn) },
		"ext v1.16b, v18.16b, v18.16b, #4": func(a *Assembler) { a.RotateBytes(vd, vn, 4) },
		"tbl v1.16b, {v18.16b}, v7.16b":    func(a *Assembler) { a.Vector(VTbl, Byte, vd, vn, vm) },
	} {
		expect(t, text, write)
	}
}
