package x86

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
	"pgregory.net/rapid"
)

// disassemble lists the code's instructions as an independent decoder reads them.
func disassemble(a *Assembler) string {
	var lines []string
	for code := a.Finish(); len(code) > 0; {
		instr, err := x86asm.Decode(code, 64)
		if err != nil {
			return fmt.Sprintf("%v at % x", err, code)
		}
		lines, code = append(lines, x86asm.IntelSyntax(instr, 0, nil)), code[instr.Len:]
	}
	return strings.Join(lines, "; ")
}

func TestEncodings(t *testing.T) {
	for want, write := range map[string]func(a *Assembler){
		"add eax, ecx":                       func(a *Assembler) { a.Op(Add, Long, AX, R(CX)) },
		"or r8, r15":                         func(a *Assembler) { a.Op(Or, Quad, R8, R(R15)) },
		"and ebx, dword ptr [rsp]":           func(a *Assembler) { a.Op(And, Long, BX, At(SP, 0)) },
		"sub rsi, qword ptr [r13]":           func(a *Assembler) { a.Op(Sub, Quad, SI, At(R13, 0)) },
		"xor edi, dword ptr [r12+0x7f]":      func(a *Assembler) { a.Op(Xor, Long, DI, At(R12, 127)) },
		"cmp rsp, qword ptr [r15+0x80]":      func(a *Assembler) { a.Op(Cmp, Quad, SP, At(R15, 128)) },
		"mov eax, dword ptr [r14+8*r12+0xc]": func(a *Assembler) { a.Op(Load, Long, AX, Indexed(R14, R12, 8, 12)) },
		"mov word ptr [rdx+2*rcx], r9w":      func(a *Assembler) { a.Op(Store, Word, R9, Indexed(DX, CX, 2, 0)) },
		"mov byte ptr [rax], sil":            func(a *Assembler) { a.Op(StoreByte, Byte, SI, At(AX, 0)) },
		"lea rdx, ptr [4*rbp+0x10]":          func(a *Assembler) { a.Op(Lea, Quad, DX, Indexed(None, BP, 4, 16)) },
		"test r10d, r10d":                    func(a *Assembler) { a.Op(Test, Long, R10, R(R10)) },
		"imul rdx, rax":                      func(a *Assembler) { a.Op(Imul, Quad, DX, R(AX)) },
		"movzx ecx, byte ptr [rbx]":          func(a *Assembler) { a.Op(ZeroByte, Long, CX, At(BX, 0)) },
		"movzx ecx, di":                      func(a *Assembler) { a.Op(ZeroWord, Long, CX, R(DI)) },
		"movsx eax, bpl":                     func(a *Assembler) { a.Op(SignByte, Byte, AX, R(BP)) },
		"movsx r11d, word ptr [rcx-0x2]":     func(a *Assembler) { a.Op(SignWord, Long, R11, At(CX, -2)) },
		"movsxd rdx, r8d":                    func(a *Assembler) { a.Op(SignLong, Quad, DX, R(R8)) },
		"popcnt r9, rsi":                     func(a *Assembler) { a.Op(Popcnt, Quad, R9, R(SI)) },
		"tzcnt eax, r13d":                    func(a *Assembler) { a.Op(Tzcnt, Long, AX, R(R13)) },
		"lzcnt rbx, rcx":                     func(a *Assembler) { a.Op(Lzcnt, Quad, BX, R(CX)) },
		"lock cmpxchg qword ptr [rdx], r8":   func(a *Assembler) { a.Op(LockedCmpxchg, Quad, R8, At(DX, 0)) },
		"lock xadd dword ptr [rdx], eax":     func(a *Assembler) { a.Op(LockedXadd, Long, AX, At(DX, 0)) },
		"xchg rcx, rsi":                      func(a *Assembler) { a.Op(Xchg, Quad, SI, R(CX)) },
		"not eax; neg r8; imul rcx; idiv r9d": func(a *Assembler) {
			a.Do(Not, Long, R(AX))
			a.Do(Neg, Quad, R(R8))
			a.Do(MulWide, Quad, R(CX))
			a.Do(Idiv, Long, R(R9))
		},
		"jmp rdx; call qword ptr [r15+0x8]": func(a *Assembler) {
			a.Do(JumpTo, Long, R(DX))
			a.Do(CallTo, Long, At(R15, 8))
		},
		"rol eax, 0x7; shl r8, 0x3f": func(a *Assembler) {
			a.Shift(Rol, Long, AX, 7)
			a.Shift(Shl, Quad, R8, 63)
		},
		"shr edx, 0x2; sar rdx, 0x20": func(a *Assembler) {
			a.Shift(Shr, Long, DX, 2)
			a.Shift(Sar, Quad, DX, 32)
		},
		"add ecx, 0x7f; sub rsp, 0x80": func(a *Assembler) {
			a.WithConstant(Add, Long, R(CX), 127)
			a.WithConstant(Sub, Quad, R(SP), 128)
		},
		"cmp byte ptr [rax], 0x0": func(a *Assembler) { a.WithConstant(Cmp, Byte, At(AX, 0), 0) },
		"test dil, 0x1; test ebx, 0x1": func(a *Assembler) {
			a.WithConstant(Test, Byte, R(DI), 1)
			a.WithConstant(Test, Long, R(BX), 1)
		},
		"mov word ptr [rdx], 0x1234": func(a *Assembler) { a.WithConstant(Store, Word, At(DX, 0), 0x1234) },
		"mov byte ptr [rdx], 0x12":   func(a *Assembler) { a.WithConstant(Store, Byte, At(DX, 0), 0x12) },
		"imul r8d, esi, 0x3e8":       func(a *Assembler) { a.MulConstant(Long, R8, R(SI), 1000) },
		"mov r9d, -0x1":              func(a *Assembler) { a.Constant(R9, 1<<32-1) },
		"mov rax, -0x2":              func(a *Assembler) { a.Constant(AX, -2) },
		"mov r14, 0x100000000":       func(a *Assembler) { a.Constant(R14, 1<<32) },
		"push rcx; pop r12; bswap r8d; bswap rax": func(a *Assembler) {
			a.Push(CX)
			a.Pop(R12)
			a.Bswap(Long, R8)
			a.Bswap(Quad, AX)
		},
		"cdq; cqo; pause; ret": func(a *Assembler) {
			a.SignOfAX(Long)
			a.SignOfAX(Quad)
			a.Pause()
			a.Ret()
		},
		"lock add dword ptr [rsp-0x40], 0x0": func(a *Assembler) { a.Fence() },
		"setl sil; cmovnbe r8, rdx": func(a *Assembler) {
			a.Set(Less, SI)
			a.MoveIf(Above, Quad, R8, R(DX))
		},
		"jmp .-0x5": func(a *Assembler) { a.Jump(a.Here()) },
		"ret; jmp .-0x2": func(a *Assembler) {
			a.Ret()
			a.Jump(a.Here())
		},
		"ret; jp .-0x2": func(a *Assembler) {
			a.Ret()
			a.JumpIf(Parity, a.Here())
		},
		"jnl .+0xfa; call .-0x4b": func(a *Assembler) {
			a.JumpIf(GreaterOrEqual, a.LabelAt(256))
			a.Call(a.LabelAt(-64))
		},
		"lea rax, ptr [rip+0x1]; ret": func(a *Assembler) {
			end := a.NewLabel()
			a.Op(Lea, Quad, AX, AtLabel(end))
			a.Ret()
			a.Bind(end)
		},
	} {
		var a Assembler
		write(&a)
		if disassemble(&a) != want {
			t.Errorf("% x is %q, want %q", a.Code, disassemble(&a), want)
		}
	}
}

// The decoder knows no VEX, so these bytes are the GNU assembler's.
func TestVexEncodings(t *testing.T) {
	const x1, x2, x9 = X0 + 1, X0 + 2, X0 + 9
	for _, row := range []struct {
		text, want  string
		op          Opcode
		size        Size
		reg, middle Reg
		rm          Operand
	}{
		{"shlx eax, ecx, edx", "c4e269f7c1", Shlx, Long, AX, DX, R(CX)},
		{"sarx r8, r9, r10", "c442aaf7c1", Sarx, Quad, R8, R10, R(R9)},
		{"shrx rsi, rdi, rax", "c4e2fbf7f7", Shrx, Quad, SI, AX, R(DI)},
		{"vmovss xmm1, [rsp+8]", "c5fa104c2408", LoadScalar, Long, x1, None, At(SP, 8)},
		{"vmovsd [r14+r8*8+16], xmm9", "c4017b114cc610", StoreScalar.Double(), Long, x9, None, Indexed(R14, R8, 8, 16)},
		{"vsqrtsd xmm0, xmm1, xmm1", "c5f351c1", SqrtScalar.Double(), Long, X0, x1, R(x1)},
		{"vaddss xmm9, xmm1, xmm2", "c57258ca", AddScalar, Long, x9, x1, R(x2)},
		{"vmulsd xmm0, xmm9, xmm15", "c4c13359c7", MulScalar.Double(), Long, X0, x9, R(X15)},
		{"vsubss xmm1, xmm2, [rdx]", "c5ea5c0a", SubScalar, Long, x1, x2, At(DX, 0)},
		{"vdivsd xmm1, xmm15, xmm2", "c5835eca", DivScalar.Double(), Long, x1, X15, R(x2)},
		{"vcvtsi2sd xmm1, xmm1, rcx", "c4e1f32ac9", IntToScalar.Double(), Quad, x1, x1, R(CX)},
		{"vcvttss2si r9d, xmm2", "c57a2cca", ScalarToInt, Long, R9, None, R(x2)},
		{"vcvtss2sd xmm0, xmm1, xmm1", "c5f25ac1", ScalarToOther, Long, X0, x1, R(x1)},
		{"vucomiss xmm1, xmm9", "c4c1782ec9", CompareFloat, Long, x1, None, R(x9)},
		{"vucomisd xmm1, xmm2", "c5f92eca", CompareDouble, Long, x1, None, R(x2)},
		{"vmovaps xmm9, xmm1", "c57828c9", MoveVector, Long, x9, None, R(x1)},
		{"vxorps xmm1, xmm2, xmm15", "c4c16857cf", XorVector, Long, x1, x2, R(X15)},
		{"vmovq xmm15, rax", "c461f96ef8", ToVector, Quad, X15, None, R(AX)},
		{"vmovd esi, xmm2", "c5f97ed6", FromVector, Long, x2, None, R(SI)},
		{"vmovdqu ymm2, [rsi+rax]", "c5fe6f1406", LoadVector | Wide, Long, x2, None, Indexed(SI, AX, 1, 0)},
		{"vmovdqu [rcx+r9-16], xmm1", "c4a17a7f4c09f0", StoreVector, Long, x1, None, Indexed(CX, R9, 1, -16)},
		{"vpcmpeqb ymm0, ymm1, ymm2", "c5f574c2", EqualBytes | Wide, Long, X0, x1, R(x2)},
		{"vpmovmskb eax, ymm9", "c4c17dd7c1", ByteSigns | Wide, Long, AX, None, R(x9)},
		{"vroundsd xmm1, xmm2, xmm2, before its mode", "c4e3690bca", RoundDouble, Long, x1, x2, R(x2)},
	} {
		var a Assembler
		a.Vex(row.op, row.size, row.reg, row.middle, row.rm)
		if fmt.Sprintf("%x", a.Code) != row.want {
			t.Errorf("%s is %x, want %s", row.text, a.Code, row.want)
		}
	}
}

func TestEveryAddressDecodes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		register := func(label string, least Reg) Reg {
			return Reg(rapid.Int8Range(int8(least), int8(R15)).Draw(t, label))
		}
		decoded := func(r Reg) x86asm.Reg {
			if r == None {
				return 0
			}
			return x86asm.RAX + x86asm.Reg(r)
		}
		to := register("to", AX)
		base, index := register("base", None), register("index", None)
		if index == SP {
			index = None
		}
		scale, offset := 1<<rapid.IntRange(0, 3).Draw(t, "scale"), rapid.Int32().Draw(t, "offset")
		var a Assembler
		a.Op(Load, Quad, to, Indexed(base, index, scale, int(offset)))
		instr, err := x86asm.Decode(a.Code, 64)
		place, _ := instr.Args[1].(x86asm.Mem)
		if err != nil || instr.Len != len(a.Code) || instr.Args[0] != decoded(to) ||
			place.Base != decoded(base) || place.Index != decoded(index) ||
			int32(place.Disp) != offset || index != None && int(place.Scale) != scale {
			t.Fatalf("% x is %v, %v", a.Code, instr, err)
		}
	})
}

func TestJumpsReachAcrossAnyPadding(t *testing.T) {
	for size := range 300 {
		var a Assembler
		a.Ret()
		start := a.Here()
		a.Nop(size)
		a.JumpIf(Equal, start)
		instr, err := x86asm.Decode(a.Finish()[1+size:], 64)
		text := disassemble(&a)
		isAllNops := strings.Count(text, "nop") == strings.Count(text, ";")-1
		if err != nil || instr.Args[0] != x86asm.Rel(1-len(a.Code)) || !isAllNops {
			t.Fatalf("over %d bytes: %s", size, text)
		}
	}
}
