package libjvm

import (
	"debug/elf"
	"encoding/binary"
	"maps"
	"slices"

	"govm/internal/must"
	"govm/runtime/cc/machine"
)

// library is a shared object whose functions only jump to addresses of this process.
type library struct {
	soname, needs, runPath string
	functions              map[string]uintptr
}

// The file is mapped twice: to run, and above that to write, as older loaders change the dynamic section in place.
const (
	largestPage  = 64 << 10
	headerSize   = 64
	segmentSize  = 56
	segmentCount = 4
)

// versionDefinition is an Elf64_Verdef with its one Elf64_Verdaux.
type versionDefinition struct {
	Revision, Flags, Index, Count uint16
	Hash, Auxiliary, Next         uint32
	Name, NextName                uint32
}

type writer struct {
	file, names []byte
	dynamic     []elf.Dyn64
}

// add appends records, and returns their offset.
func add[T any](w *writer, records ...T) uint64 {
	w.file = append(w.file, make([]byte, -len(w.file)&15)...)
	offset := len(w.file)
	w.file = must.Get(binary.Append(w.file, binary.LittleEndian, records))
	return uint64(offset)
}

func (w *writer) name(text string) uint32 {
	offset := len(w.names)
	w.names = append(append(w.names, text...), 0)
	return uint32(offset)
}

func (w *writer) tag(tag elf.DynTag, value uint64) {
	w.dynamic = append(w.dynamic, elf.Dyn64{Tag: int64(tag), Val: value})
}

func (l library) encode() []byte {
	w := &writer{file: make([]byte, headerSize+segmentCount*segmentSize), names: []byte{0}}
	w.tag(elf.DT_SONAME, uint64(w.name(l.soname)))
	if l.needs != "" {
		w.tag(elf.DT_NEEDED, uint64(w.name(l.needs)))
		w.tag(elf.DT_RUNPATH, uint64(w.name(l.runPath)))
	}
	w.addFunctions(l.functions)
	w.addVersions(l.soname, len(l.functions))
	w.tag(elf.DT_STRTAB, add(w, w.names...))
	w.tag(elf.DT_STRSZ, uint64(len(w.names)))
	w.tag(elf.DT_NULL, 0)
	w.putHeaders(add(w, w.dynamic...))
	return w.file
}

func (w *writer) addFunctions(functions map[string]uintptr) {
	symbols := []elf.Sym64{{}}
	// The hash table has one bucket, with the last symbol. Each symbol leads to the one before.
	hash := []uint32{1, uint32(len(functions) + 1), uint32(len(functions)), 0}
	for i, name := range slices.Sorted(maps.Keys(functions)) {
		const someSection = 1
		var code [machine.ThunkSize]byte
		machine.PutThunk(code[:], functions[name], 0)
		symbols = append(symbols, elf.Sym64{
			Name: w.name(name), Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_FUNC), Shndx: someSection,
			Value: add(w, code[:]...), Size: machine.ThunkSize,
		})
		hash = append(hash, uint32(i))
	}
	w.tag(elf.DT_HASH, add(w, hash...))
	w.tag(elf.DT_SYMTAB, add(w, symbols...))
	w.tag(elf.DT_SYMENT, elf.Sym64Size)
}

// addVersions gives all functions the one version.
func (w *writer) addVersions(soname string, functions int) {
	const fileIndex, versionIndex = 1, 2
	define := func(index uint16, name string) versionDefinition {
		const auxiliaryOffset = 20
		return versionDefinition{
			Revision: 1, Index: index, Count: 1, Hash: hashOf(name), Auxiliary: auxiliaryOffset, Name: w.name(name),
		}
	}
	file := define(fileIndex, soname)
	file.Flags, file.Next = uint16(elf.VER_FLG_BASE), uint32(binary.Size(file))
	w.tag(elf.DT_VERDEF, add(w, file, define(versionIndex, version)))
	w.tag(elf.DT_VERDEFNUM, 2)
	indexes := slices.Repeat([]uint16{versionIndex}, functions+1)
	indexes[0] = 0
	w.tag(elf.DT_VERSYM, add(w, indexes...))
}

// hashOf is the System V ABI's hash function.
func hashOf(name string) (hash uint32) {
	for _, c := range []byte(name) {
		hash = hash<<4 + uint32(c)
		hash ^= hash >> 24 & 0xf0
	}
	return hash & 0x0fffffff
}

func (w *writer) putHeaders(dynamic uint64) {
	size := uint64(len(w.file))
	header := elf.Header64{
		Type: uint16(elf.ET_DYN), Machine: uint16(machine.ELF), Version: uint32(elf.EV_CURRENT),
		Ehsize: headerSize, Phoff: headerSize, Phentsize: segmentSize, Phnum: segmentCount,
	}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01") // 64 bits, little-endian, version 1
	code := elf.Prog64{
		Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_X), Filesz: size, Memsz: size, Align: largestPage,
	}
	data := elf.Prog64{
		Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_W), Align: largestPage,
		Off: dynamic, Vaddr: dynamic + (size/largestPage+1)*largestPage, Filesz: size - dynamic, Memsz: size - dynamic,
	}
	section := data
	section.Type, section.Align = uint32(elf.PT_DYNAMIC), 8
	// Without this one, the loader would make every stack executable.
	stack := elf.Prog64{Type: uint32(elf.PT_GNU_STACK), Flags: uint32(elf.PF_R | elf.PF_W)}
	var head writer
	add(&head, header)
	add(&head, code, data, section, stack)
	copy(w.file, head.file)
}
