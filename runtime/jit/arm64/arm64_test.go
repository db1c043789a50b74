package arm64

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/arch/arm64/arm64asm"

	"govm/gc/heap"
	"govm/runtime/jit/a64"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/lower"
	"govm/runtime/jit/masm"
	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// These tests only read code, and so run on any processor.

var (
	withLSE    = features{lse: true, crc32: true}
	withoutLSE = features{}
)

// The barriers that the collectors declare.
var allBarriers = []heap.Barriers{{Cards: true}, {Cards: true, Snapshot: true}, {Cards: true, Load: true}}

// instructions lists code as an independent decoder reads it. That knows no LSE, whose atomics get only names.
func instructions(code []byte) (lines []string) {
	for ; len(code) > 0; code = code[a64.InstrSize:] {
		instr, err := arm64asm.Decode(code)
		switch word := binary.LittleEndian.Uint32(code); {
		case word&0xBFE0FC00 == 0x88E0FC00:
			lines = append(lines, "casal")
		case word&0xBFE0FC00 == 0xB8E00000:
			lines = append(lines, "ldaddal")
		case err != nil:
			lines = append(lines, fmt.Sprintf("unknown %#x", word))
		default:
			lines = append(lines, strings.TrimSpace(arm64asm.GNUSyntax(instr)))
		}
	}
	return lines
}

func disassemble(code []byte) string { return strings.Join(instructions(code), "; ") }

// stubsOf returns the instructions of each stub.
func stubsOf(f features, barriers heap.Barriers) (stubs [abi.StubCount][]string) {
	far := abi.Environment{CacheStart: 0xFFFF_8765_4000, CacheSize: 0x7FFF_1000, GoHandler: 0x1234_5678_9ABC}
	code, _ := lower.Target{Machine: machineWith(f), Barriers: barriers}.Stubs(far)
	for s := range abi.StubCount {
		stubs[s] = instructions(code[s.Offset():][:abi.StubSize])
	}
	return stubs
}

func TestSelection(t *testing.T) {
	const x1, x2, x3 masm.Reg = 1, 2, 3
	base := named(heapReg)
	op := func(op ssa.Op, y masm.Operand) func(masm.Assembler) {
		return func(a masm.Assembler) { a.Op(op, masm.Int32, x1, x2, y) }
	}
	load := func(from masm.Operand) func(masm.Assembler) {
		return func(a masm.Assembler) { a.Move(masm.Int32, masm.R(x1), from) }
	}
	store := func(to, from masm.Operand) func(masm.Assembler) {
		return func(a masm.Assembler) { a.Move(masm.Int16, to, from) }
	}
	setIf := func(test masm.Test) func(masm.Assembler) {
		return func(a masm.Assembler) { a.SetIf(test, x1) }
	}
	far := masm.Indexed(x2, x3, 8, 0x12345678)
	for _, row := range []struct {
		write func(masm.Assembler)
		want  string
	}{
		{op(ssa.Add, masm.Const(-5)), "sub w1, w2, #0x5"},
		{op(ssa.Add, masm.Const(0x12345)), "add w1, w2, #0x12, lsl #12; add w1, w1, #0x345"},
		{op(ssa.And, masm.Const(0xFF0)), "and w1, w2, #0xff0"},
		{op(ssa.And, masm.Const(5)), "mov w17, #0x5; and w1, w2, w17"},
		{op(ssa.Ushr, masm.Const(35)), "lsr w1, w2, #3"},
		{op(ssa.Xor, masm.At(x3, 8)), "ldr w17, [x3,#8]; eor w1, w2, w17"},
		{load(masm.Indexed(x2, x3, 4, 0)), "ldr w1, [x2,x3,lsl #2]"},
		{load(masm.Indexed(x2, x3, 4, 16)), "add x16, x2, x3, lsl #2; ldr w1, [x16,#16]"},
		{load(masm.Indexed(base, x2, 1, 8-heap.MetaBelow)), "add x27, x24, x2; ldr w1, [x27,#8]"},
		{load(masm.Indexed(masm.None, x3, 4, 64)), "mov w16, #0x40; ldr w1, [x16,x3,lsl #2]"},
		{store(masm.At(x2, 0), masm.Const(0)), "strh wzr, [x2]"},
		{store(masm.Indexed(base, x2, 1, -heap.CardsBelow), masm.Const(1)), "mov w17, #0x1; strh w17, [x25,x2]"},
		{
			setIf(masm.AnyBits(masm.Int8, masm.At(x2, 0), masm.Const(-128))),
			"ldrb w16, [x2]; tst w16, #0x80; cset w1, ne",
		},
		{
			setIf(masm.Compare(masm.Int8, masm.R(x2), ssa.Lt, masm.Const(255))),
			"sxtb w16, w2; cmn w16, #0x1; cset w1, lt",
		},
		{
			setIf(masm.Compare(masm.Int64, masm.R(x1), ssa.Below, far)),
			"mov w17, #0x5678; movk w17, #0x1234, lsl #16; add x17, x2, x17; ldr x17, [x17,x3,lsl #3]; " +
				"cmp x1, x17; cset w1, cc",
		},
	} {
		a := machineWith(withLSE).NewAssembler()
		row.write(a)
		if got := disassemble(a.Link(0)); got != row.want {
			t.Errorf("got %q, want %q", got, row.want)
		}
	}
}

func TestAnObjectsAddressServesUntilItMayHaveChanged(t *testing.T) {
	const object, other masm.Reg = 1, 2
	field := masm.Indexed(named(heapReg), object, 8, 12)
	for name, row := range map[string]struct {
		between   func(masm.Assembler)
		additions int
	}{
		"a test":             {func(a masm.Assembler) { a.SetIf(masm.IsZero(masm.Int32, masm.R(object)), other) }, 1},
		"a fence":            {func(a masm.Assembler) { a.Fence(ssa.LoadFence) }, 1},
		"a new reference":    {func(a masm.Assembler) { a.Move(masm.Int32, masm.R(object), field) }, 2},
		"a label":            {func(a masm.Assembler) { a.Bind(a.NewLabel()) }, 2},
		"a call of a stub":   {func(a masm.Assembler) { a.Call(a.StubLabel(abi.StubSlow)) }, 2},
		"a call of a method": {func(a masm.Assembler) { a.CallIndirect(masm.At(other, 0)) }, 2},
	} {
		a := machineWith(withLSE).NewAssembler()
		a.Move(masm.Int32, masm.R(other), field)
		row.between(a)
		a.Move(masm.Int32, masm.R(other), field)
		if code := disassemble(a.Link(0)); strings.Count(code, "add x27") != row.additions {
			t.Errorf("with %s between: %s", name, code)
		}
	}
}

func TestRootsAreReadFromTheTableAfterTheCode(t *testing.T) {
	a := machineWith(withLSE).NewAssembler()
	a.Move(masm.Int32, masm.R(1), masm.RootAt(1))
	table := a.EndCode(2)
	got, want := instructions(a.Link(4096))[0], fmt.Sprintf("ldr w1, .+%#x", table+4)
	if got != want || a.Size() != table+8 {
		t.Errorf("got %q, want %q, and the table is from %d to %d", got, want, table, a.Size())
	}
}

func TestAPatchFillsItsRoomAtAnyDistance(t *testing.T) {
	m := machineWith(withLSE)
	a := m.NewAssembler()
	a.ReservePatch()
	if patch := m.CallPatch(-1 << 30); len(patch) != a.Size() || disassemble(patch) != "blr x26" {
		t.Errorf("the patch is %s, for %d bytes", disassemble(patch), a.Size())
	}
	enter := stubsOf(withLSE, allBarriers[0])[abi.StubEnter]
	i := slices.IndexFunc(enter, func(line string) bool { return strings.HasPrefix(line, "adr x26") })
	want := fmt.Sprintf("adr x26, .+%#x", abi.StubInvalid.Offset()-abi.StubEnter.Offset()-i*a64.InstrSize)
	if enter[i] != want {
		t.Errorf("got %q, want %q", enter[i], want)
	}
}

func TestAStubOutOfReachIsCalledThroughAVeneer(t *testing.T) {
	link := func(offset int) []string {
		a := machineWith(withLSE).NewAssembler()
		a.Call(a.StubLabel(abi.StubCallGo))
		a.Jump(a.StubLabel(abi.StubInterpret))
		a.EndCode(0)
		return instructions(a.Link(offset))
	}
	back := func(distance int) string { return fmt.Sprintf(".+%#x", uint64(-distance)) }
	const near = a64.JumpReach - 64
	want := "bl " + back(near-abi.StubCallGo.Offset()) + "; b " + back(near) // which goes past the Entry
	if got := strings.Join(link(near)[:2], "; "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	want = fmt.Sprintf("bl .+0x8; b .+0xc; add x16, x26, #%#x; br x16; sub x16, x26, #%#x; br x16",
		abi.StubCallGo.Offset()-abi.StubInvalid.Offset(), abi.StubInvalid.Offset()-a64.InstrSize)
	if got := strings.Join(link(a64.JumpReach), "; "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheStubsLeaveAloneWhatGoAndTheSystemOwn(t *testing.T) {
	foreign := regexp.MustCompile(`\b([wx](18|28|29)|sp|unknown)\b`)
	for _, f := range []features{withLSE, withoutLSE} {
		for _, barriers := range allBarriers {
			for s, lines := range stubsOf(f, barriers) {
				code := strings.Join(lines, "; ")
				if abi.Stub(s) == abi.StubCallC { // which runs C on the system's stack
					code = strings.ReplaceAll(code, "sp", "")
				}
				if found := foreign.FindString(code); found != "" {
					t.Errorf("the stub %d has %s: %s", s, found, code)
				}
				if pushes := lines[0] == "str x30, [x23,#-8]!"; pushes != abi.Stub(s).IsCalled() {
					t.Errorf("the stub %d begins with %s", s, lines[0])
				}
			}
		}
	}
}

func TestNoRegisterOfGoOrTheSystemHoldsAValue(t *testing.T) {
	m := machineWith(withLSE)
	registers := []masm.Reg{m.Thread, m.Heap, m.Stack, m.Result, m.Temp, m.FloatTemp, m.C.Kept, m.C.Spare}
	for r := range masm.Reg(abi.Registers) {
		registers = append(registers, r)
	}
	for _, r := range registers {
		if own := reg(r); own == a64.X0+18 || own >= a64.X0+28 && own <= a64.SP {
			t.Errorf("the register %d is x%d", r, own)
		}
	}
}

// eachVectorInstr visits all that the unit has of some shapes and arguments.
func eachVectorInstr(visit func(simd.Instr)) {
	elements := []simd.Element{simd.Byte, simd.Short, simd.Int, simd.Long, simd.Float, simd.Double}
	for op := range simd.OpCount {
		for _, e := range elements {
			for _, from := range elements {
				for cond := range ssa.NotFloatEq + 1 {
					shape := simd.Shape{Element: e, Lanes: vectorSize / e.Size()}
					if op == simd.UpperHalf {
						shape.Lanes /= 2
					}
					i := simd.Instr{Op: op, Shape: shape, From: from, Cond: cond}
					isCast := from != e && min(from.Size(), e.Size()) >= 4 && (from.IsFloating() || e.IsFloating())
					if hasVectorInstr(i) && (op != simd.Convert || isCast) {
						visit(i)
					}
				}
			}
		}
	}
}

func TestEveryOperationOnVectorsIsDecoded(t *testing.T) {
	eachVectorInstr(func(i simd.Instr) {
		const out, x, y, z masm.Reg = 16, 17, 18, 19
		args := []masm.Operand{masm.R(x), masm.R(y), masm.R(z)}
		if i.Op == simd.Abs || i.Op == simd.Sqrt || i.Op == simd.LeadingZeros {
			args = args[:1]
		}
		a, unknown := machineWith(withLSE).NewAssembler(), &ssa.Value{Op: ssa.Param}
		a.Lanewise(&ssa.Value{Op: ssa.Lanewise, Aux: i.Aux(), Args: []*ssa.Value{unknown, unknown}}, out, args)
		size := a.Size()
		a.EndCode(0)
		if code := disassemble(a.Link(0)[:size]); code == "" || strings.Contains(code, "unknown") {
			t.Fatalf("%+v is %q", i, code)
		}
	})
}

func TestASamplerFindsTheCallerWhileTheReturnAddressIsInItsRegister(t *testing.T) {
	const caller, stack = 0x1000, 0x2000
	a := machineWith(withLSE).NewAssembler()
	a.Entry()
	a.SpinWait()
	a.Return()
	a.ReturnUnpaired()
	code := a.Link(0)
	var pinner runtime.Pinner
	pinner.Pin(&code[0])
	defer pinner.Unpin()
	for i, isInCaller := range []bool{true, false, false, true, false, true} {
		at := uintptr(unsafe.Pointer(&code[i*a64.InstrSize]))
		r := Registers{stackReg: stack, a64.LR: caller, contextPC: at}
		if pc, sp := r.Standing(); sp != stack || isInCaller && pc != caller || !isInCaller && pc != at {
			t.Errorf("at %s, the thread stands at %#x with the stack %#x", instructions(code)[i], pc, sp)
		}
	}
}

func TestWhichLinesAreFlushed(t *testing.T) {
	const start, end = 0x10FC, 0x1104
	for name, row := range map[string]struct {
		cacheType          uint64
		data, instructions lines
	}{
		"lines of 64 bytes":     {0x8444C004, lines{0x10C0, end, 64}, lines{0x10C0, end, 64}},
		"lines of 128 and 32":   {0x84458003, lines{0x1080, end, 128}, lines{0x10E0, end, 32}},
		"coherent data":         {0x9444C004, lines{}, lines{0x10C0, end, 64}},
		"coherent instructions": {0xB444C004, lines{}, lines{}},
	} {
		data, instructions := linesToFlush(row.cacheType, start, end)
		if data != row.data || instructions != row.instructions {
			t.Errorf("%s: got %x and %x", name, data, instructions)
		}
	}
}
