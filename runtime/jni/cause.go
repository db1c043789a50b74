package jni

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"
	"os"

	"govm/runtime/cc/machine"
)

// possibleCause explains that a library is for another machine, since the loader says only that there is no such file.
func possibleCause(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	return causeIn(file)
}

func causeIn(file io.Reader) string {
	const machineOffset = 18
	var header [machineOffset + 2]byte
	if _, err := io.ReadFull(file, header[:]); err != nil || string(header[:len(elf.ELFMAG)]) != elf.ELFMAG {
		return ""
	}
	var order binary.ByteOrder = binary.LittleEndian
	if elf.Data(header[elf.EI_DATA]) == elf.ELFDATA2MSB {
		order = binary.BigEndian
	}
	var cause string
	own := machineName(machine.ELF)
	switch target := elf.Machine(order.Uint16(header[machineOffset:])); {
	case target != machine.ELF && machineName(target) != "":
		cause = fmt.Sprintf("can't load %s .so on a %s platform", machineName(target), own)
	case target != machine.ELF:
		cause = fmt.Sprintf("can't load this .so (machine code=0x%x) on a %s platform", uint16(target), own)
	case order == binary.BigEndian:
		cause = "endianness mismatch"
	case elf.Class(header[elf.EI_CLASS]) == elf.ELFCLASS32:
		cause = "architecture word width mismatch, can't load 32-bit .so on a 64-bit platform"
	default:
		return ""
	}
	return " (Possible cause: " + cause + ")"
}

func machineName(m elf.Machine) string {
	return map[elf.Machine]string{
		elf.EM_386: "IA 32", elf.EM_X86_64: "AMD 64", elf.EM_ARM: "ARM", elf.EM_AARCH64: "AARCH64",
		elf.EM_PPC: "Power PC 32", elf.EM_PPC64: "Power PC 64 LE", elf.EM_S390: "IBM System/390",
		elf.EM_RISCV: "RISC-V", elf.EM_LOONGARCH: "LoongArch",
	}[m]
}
