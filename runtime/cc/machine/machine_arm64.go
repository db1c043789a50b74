package machine

import (
	"debug/elf"
	"encoding/binary"
)

// ELF is the architecture's number in an ELF header.
const ELF = elf.EM_AARCH64

// PutThunk writes code that jumps to target with value in x10, which C passes nothing in.
func PutThunk(code []byte, target, value uintptr) {
	binary.LittleEndian.PutUint32(code, 0x5800008a)     // ldr x10, value
	binary.LittleEndian.PutUint32(code[4:], 0x580000b0) // ldr x16, target
	binary.LittleEndian.PutUint32(code[8:], 0xd61f0200) // br x16
	binary.LittleEndian.PutUint64(code[16:], uint64(value))
	binary.LittleEndian.PutUint64(code[24:], uint64(target))
}

// follow returns where control goes after an instruction, unless that is unknown or may take long.
func follow(pc uintptr) (successors []uintptr, ok bool) {
	word := binary.LittleEndian.Uint32(codeAt(pc))
	// target reads a signed count of instructions from so many bits.
	target := func(lowest, bits int) uintptr { return pc + uintptr(int32(word<<(32-lowest-bits))>>(32-bits))*4 }
	switch {
	case word == 0xd65f03c0: // ret
		return nil, true
	case word&0xfc000000 == 0x14000000: // b
		return []uintptr{target(0, 26)}, true
	case word&0xff000000 == 0x54000000, word&0x7e000000 == 0x34000000: // b.cond, cbz, cbnz
		return []uintptr{pc + 4, target(5, 19)}, true
	case word&0x7e000000 == 0x36000000: // tbz, tbnz
		return []uintptr{pc + 4, target(5, 14)}, true
	case word == 0xd503201f, word&0xffffff1f == 0xd503241f, word&0xffffff1f == 0xd503231f: // nop, bti, pac and aut
		return []uintptr{pc + 4}, true
	}
	isBranchOrSystem := word&0x1c000000 == 0x14000000
	isMemoryCopy := word&0x3b200c00 == 0x19000400
	isUndefined := word>>16 == 0
	return []uintptr{pc + 4}, !isBranchOrSystem && !isMemoryCopy && !isUndefined
}

// CallSite is the bytes before what may be a return address.
type CallSite [4]byte

// EndsInCall reports whether they are a call. It is bare, in the sense of package cc.
//
//go:nosplit
func (s *CallSite) EndsInCall() bool {
	isDirect := s[3]&0xfc == 0x94                                  // bl
	return isDirect || s[3] == 0xd6 && s[2] == 0x3f && s[1] < 0x04 // blr
}
