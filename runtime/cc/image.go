//go:build !cgo

package cc

import (
	"debug/elf"
	"unsafe"
)

const maxSymbols = 12

// image is what a dynamic program has and the binary lacks. The loader reads it for the life of the process.
var image programImage

type programImage struct {
	headers     [24]elf.Prog64
	dynamic     [16]elf.Dyn64
	symbols     [maxSymbols]elf.Sym64
	relocations [2]elf.Rela64
	// hash has one bucket, whose chain leads through the exported symbols.
	hash struct {
		buckets, symbols, bucket uint32
		chain                    [maxSymbols]uint32
	}
	names [256]byte
	// The counts of what is filled. The first symbol and the first name are empty.
	headerCount, dynamicCount, lastSymbol, relocationCount, namesEnd int
}

// describeProgram fills image, and points the auxiliary vector at it.
func describeProgram(v vectors, l loader) {
	m := &image
	m.needs("libc.so.6") // musl answers to these names too
	if !l.hasOneLibrary {
		m.needs("libdl.so.2")
		m.needs("libpthread.so.0")
	}
	m.imports("__libc_start_main", &libc.startMain)
	m.imports("dlsym", &libc.dlsym)
	m.exports("sigaction", &sigactionEntry)
	m.exports("signal", &signalEntry)
	m.exports("bsd_signal", &signalEntry)
	m.exports("sysv_signal", &sysvSignalEntry)
	m.exports("__sysv_signal", &sysvSignalEntry)
	m.exports("pthread_sigmask", &threadMaskEntry)
	m.exports("sigprocmask", &processMaskEntry)
	m.hash.buckets, m.hash.symbols = 1, uint32(m.lastSymbol+1)

	m.tag(elf.DT_STRTAB, addressOf(&m.names))
	m.tag(elf.DT_STRSZ, unsafe.Sizeof(m.names))
	m.tag(elf.DT_SYMTAB, addressOf(&m.symbols))
	m.tag(elf.DT_SYMENT, elf.Sym64Size)
	m.tag(elf.DT_HASH, addressOf(&m.hash))
	m.tag(elf.DT_RELA, addressOf(&m.relocations)) //nolint:misspell // ELF's name
	m.tag(elf.DT_RELASZ, unsafe.Sizeof(m.relocations))
	m.tag(elf.DT_RELAENT, unsafe.Sizeof(m.relocations[0]))
	m.tag(elf.DT_DEBUG, 0)

	m.segment(elf.PT_PHDR, addressOf(&m.headers), unsafe.Sizeof(m.headers))
	m.segment(elf.PT_INTERP, addressOf(&loaderPath), unsafe.Sizeof(loaderPath))
	m.segment(elf.PT_DYNAMIC, addressOf(&m.dynamic), unsafe.Sizeof(m.dynamic))
	// A program's first thread-local word is where Go keeps the goroutine. It starts as zero.
	m.segment(elf.PT_TLS, addressOf(&m.headers), word).Filesz = 0
	for _, own := range unsafe.Slice(at[elf.Prog64](*v.aux(auxHeaders)), *v.aux(auxHeaderCount)) {
		if kind := elf.ProgType(own.Type); kind == elf.PT_LOAD || kind == elf.PT_GNU_STACK {
			*m.segment(kind, 0, 0) = own
		}
	}
	*v.aux(auxHeaders) = addressOf(&m.headers)
	*v.aux(auxHeaderCount) = uintptr(m.headerCount)
	*v.aux(auxLoaderBase) = l.base
	*v.aux(auxEntry) = addressOf(&startEntry)
}

func (m *programImage) name(text string) uint32 {
	offset := m.namesEnd + 1
	m.namesEnd = offset + copy(m.names[offset:], text)
	return uint32(offset)
}

func (m *programImage) tag(tag elf.DynTag, value uintptr) {
	m.dynamic[m.dynamicCount] = elf.Dyn64{Tag: int64(tag), Val: uint64(value)}
	m.dynamicCount++
}

func (m *programImage) needs(library string) { m.tag(elf.DT_NEEDED, uintptr(m.name(library))) }

func (m *programImage) function(name string) uint32 {
	m.lastSymbol++
	m.symbols[m.lastSymbol] = elf.Sym64{Name: m.name(name), Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_FUNC)}
	return uint32(m.lastSymbol)
}

func (m *programImage) imports(name string, to *uintptr) {
	info := elf.R_INFO(m.function(name), globalData)
	m.relocations[m.relocationCount] = elf.Rela64{Off: uint64(addressOf(to)), Info: info}
	m.relocationCount++
}

func (m *programImage) exports(name string, entry *byte) {
	const someSection = 1
	index := m.function(name)
	m.symbols[index].Shndx, m.symbols[index].Value = someSection, uint64(addressOf(entry))
	m.hash.chain[index], m.hash.bucket = m.hash.bucket, index
}

func (m *programImage) segment(kind elf.ProgType, address, size uintptr) *elf.Prog64 {
	s := &m.headers[m.headerCount]
	m.headerCount++
	*s = elf.Prog64{
		Type: uint32(kind), Flags: uint32(elf.PF_R | elf.PF_W), Align: uint64(word),
		Vaddr: uint64(address), Filesz: uint64(size), Memsz: uint64(size),
	}
	return s
}
