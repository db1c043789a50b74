package amd64

import (
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"govm/gc/heap"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/lower"
	"govm/runtime/jit/masm"
	"govm/runtime/jit/ssa"
	"govm/runtime/jit/x86"
)

// disassemble lists instructions as an independent decoder reads them.
func disassemble(code []byte) string {
	var lines []string
	for len(code) > 0 {
		instr, err := x86asm.Decode(code, 64)
		if err != nil {
			return err.Error()
		}
		lines = append(lines, x86asm.IntelSyntax(instr, 0, nil))
		code = code[instr.Len:]
	}
	return strings.Join(lines, "; ")
}

func TestSelection(t *testing.T) {
	const rbx, rcx, rsi = masm.Reg(x86.BX), masm.Reg(x86.CX), masm.Reg(x86.SI)
	place := masm.At(rsi, 8)
	op := func(op ssa.Op, to, x masm.Reg, y masm.Operand) func(masm.Assembler) {
		return func(a masm.Assembler) { a.Op(op, masm.Int32, to, x, y) }
	}
	move := func(size masm.Size, to, from masm.Operand) func(masm.Assembler) {
		return func(a masm.Assembler) { a.Move(size, to, from) }
	}
	setIf := func(test masm.Test) func(masm.Assembler) {
		return func(a masm.Assembler) { a.SetIf(test, rbx) }
	}
	const widen = "; movzx ebx, al"
	for want, write := range map[string]func(masm.Assembler){
		"add ebx, 0x5":                       op(ssa.Add, rbx, rbx, masm.Const(5)),
		"lea ebx, ptr [rcx+0x5]":             op(ssa.Add, rbx, rcx, masm.Const(5)),
		"lea ebx, ptr [rcx+rsi]":             op(ssa.Add, rbx, rcx, masm.R(rsi)),
		"neg ebx; add ebx, ecx":              op(ssa.Sub, rbx, rcx, masm.R(rbx)),
		"xor ebx, ecx":                       op(ssa.Xor, rbx, rcx, masm.R(rbx)),
		"mov ebx, ecx; shr ebx, 0x3":         op(ssa.Ushr, rbx, rcx, masm.Const(35)),
		"and ebx, dword ptr [rsi+0x8]":       op(ssa.And, rbx, rbx, place),
		"mov ebx, -0x1":                      move(masm.Int32, masm.R(rbx), masm.Const(-1)),
		"mov rbx, -0x1":                      move(masm.Int64, masm.R(rbx), masm.Const(-1)),
		"movzx ebx, byte ptr [rsi+0x8]":      move(masm.Int8, masm.R(rbx), place),
		"mov word ptr [rsi+0x8], 0x2345":     move(masm.Int16, place, masm.Const(0x12345)),
		"test ecx, ecx; setz al" + widen:     setIf(masm.IsZero(masm.Int32, masm.R(rcx))),
		"test cl, 0x4; setz al" + widen:      setIf(masm.AnyBits(masm.Int8, masm.R(rcx), masm.Const(4)).Not()),
		"cmp rcx, 0x0; setbe al" + widen:     setIf(masm.Compare(masm.Int64, masm.R(rcx), ssa.BelowEq, masm.Const(0))),
		"setnz al" + widen:                   setIf(masm.Succeeded().Not()),
		"":                                   func(a masm.Assembler) { a.Fence(ssa.AcquireReleaseFence) },
		"lock add dword ptr [rsp-0x40], 0x0": func(a masm.Assembler) { a.Fence(ssa.FullFence) },
	} {
		a := Machine(3).NewAssembler()
		write(a)
		if got := disassemble(a.Link(0)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRootsAreReadFromTheTableAfterTheCode(t *testing.T) {
	a := Machine(3).NewAssembler()
	a.Move(masm.Int32, masm.R(masm.Reg(x86.BX)), masm.RootAt(1))
	end := a.Size()
	table := a.EndCode(2)
	instr, err := x86asm.Decode(a.Link(4096), 64)
	if err != nil {
		t.Fatal(err)
	}
	if place, _ := instr.Args[1].(x86asm.Mem); end+int(place.Disp) != table+4 || a.Size() != table+8 {
		t.Errorf("%s ends at %d, and the table is from %d to %d", instr, end, table, a.Size())
	}
}

func TestAPatchFillsItsRoom(t *testing.T) {
	a := Machine(3).NewAssembler()
	a.ReservePatch()
	if patch := Machine(3).CallPatch(0x105); len(patch) != a.Size() || disassemble(patch) != "call .+0x100" {
		t.Errorf("the patch is %s, for %d bytes", disassemble(patch), a.Size())
	}
}

func TestEveryStubHasItsRoomUnderEveryBarrier(t *testing.T) {
	for _, barriers := range []heap.Barriers{{Cards: true}, {Cards: true, Snapshot: true}, {Cards: true, Load: true}} {
		code, entryReturn := lower.Target{Machine: Machine(3), Barriers: barriers}.Stubs(abi.Environment{})
		if len(code) != abi.StubsSize || abi.Stub(entryReturn/abi.StubSize) != abi.StubEnter {
			t.Errorf("%+v: %d bytes, and entered methods return to %d", barriers, len(code), entryReturn)
		}
	}
}
