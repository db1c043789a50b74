package code

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/classfile"
	"govm/runtime/flat"
)

// SavedBody is a Body in the start-up snapshot.
type SavedBody struct {
	start            heap.Meta
	slots, stackBase uint16
	handlers         flat.Slice[Handler]
	sites            flat.Slice[site]
	locals           flat.Slice[Slot]
	jumps            flat.Slice[jump]
}

// Save adds b's tables to the block.
func (b *Body) Save(to *flat.Block) SavedBody {
	return SavedBody{
		start: b.Start, slots: uint16(b.Slots), stackBase: uint16(b.stackBase), handlers: flat.Put(to, b.Handlers),
		sites: flat.Put(to, b.sites), locals: flat.Put(to, b.locals), jumps: flat.Put(to, b.jumps),
	}
}

// Revive returns the body of the given method.
func (s *SavedBody) Revive(from flat.Block, file *classfile.File, method *classfile.Member) *Body {
	bytecode, _ := file.Code(method)
	return &Body{
		Start: s.start, Slots: int(s.slots), Bytecode: bytecode, Handlers: slices.Clone(s.handlers.In(from)),
		file: file, method: method,
		sites: s.sites.In(from), locals: s.locals.In(from), stackBase: int(s.stackBase), jumps: s.jumps.In(from),
	}
}

// Instrs yields each instruction with the index of its bytecode. It also yields the later words of a switch.
func (b *Body) Instrs(yield func(bci int, instr *Instr) bool) {
	for i, site := range b.sites {
		if pc := b.Start + heap.Meta(i*InstrSize); !site.calling && !yield(b.BCI(pc), InstrAt(pc)) {
			return
		}
	}
}
