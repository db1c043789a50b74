package machine

import (
	"bytes"
	"debug/elf"
	"encoding/binary"

	"golang.org/x/arch/x86/x86asm"
)

// ELF is the architecture's number in an ELF header.
const ELF = elf.EM_X86_64

// PutThunk writes code that jumps to target with value in r11, which C passes nothing in.
func PutThunk(code []byte, target, value uintptr) {
	copy(code, "\x49\xbb")                      // mov r11, value
	copy(code[10:], "\xff\x25\x00\x00\x00\x00") // jmp [the next word]
	binary.LittleEndian.PutUint64(code[2:], uint64(value))
	binary.LittleEndian.PutUint64(code[16:], uint64(target))
}

// follow returns where control goes after an instruction, unless that is unknown or may take long.
func follow(pc uintptr) (successors []uintptr, ok bool) {
	const endbr64 = "\xf3\x0f\x1e\xfa"
	code := codeAt(pc)
	if bytes.HasPrefix(code, []byte(endbr64)) {
		return []uintptr{pc + uintptr(len(endbr64))}, true
	}
	instruction, err := x86asm.Decode(code, 64)
	if err != nil || instruction.Op == 0 || instruction.Prefix[0].IsVEX() { // the decoder knows too little of AVX
		return nil, false
	}
	next := pc + uintptr(instruction.Len)
	distance, isRelative := instruction.Args[0].(x86asm.Rel)
	switch instruction.Op {
	case x86asm.RET:
		return nil, true
	case x86asm.JMP:
		return []uintptr{next + uintptr(distance)}, isRelative
	case x86asm.CALL, x86asm.LCALL, x86asm.LJMP, x86asm.LRET, x86asm.IRET, x86asm.IRETD, x86asm.IRETQ,
		x86asm.SYSCALL, x86asm.SYSENTER, x86asm.INT, x86asm.HLT, x86asm.UD1, x86asm.UD2:
		return nil, false
	}
	if isRelative {
		return []uintptr{next, next + uintptr(distance)}, true
	}
	return []uintptr{next}, !isOnStrings(instruction)
}

// isOnStrings reports whether the instruction is one of those that a prefix repeats.
func isOnStrings(instruction x86asm.Inst) bool {
	opcode := byte(instruction.Opcode >> 24)
	return opcode >= 0xa4 && opcode <= 0xa7 || opcode >= 0xaa && opcode <= 0xaf
}

// CallSite is the bytes before what may be a return address.
type CallSite [7]byte

// EndsInCall reports whether they may end in a call. It is bare, in the sense of package cc.
//
//go:nosplit
func (s *CallSite) EndsInCall() bool {
	const direct, indirect, operationBits, callOperation = 0xe8, 0xff, 0x38, 0x10
	for i := range len(s) - 1 {
		if s[i] == indirect && s[i+1]&operationBits == callOperation {
			return true
		}
	}
	return s[len(s)-5] == direct
}
