package code

import (
	"govm/gc/heap"
	cf "govm/runtime/classfile"
)

// Word says where a frame keeps one word of the class file's locals or operand stack. A long or a double is in the
// second of its two words, as on HotSpot.
type Word struct {
	// Kind is 0 if the word holds nothing.
	Kind Kind
	// Slot is 0 for a Constant.
	Slot     Slot
	Constant uint64
}

// Words undoes the translation for a frame that stands at pc. It analyses the whole method again each time.
func (b *Body) Words(pc heap.Meta) (locals, stack []Word) {
	site := b.site(pc)
	kinds := b.withoutArguments((&Types{Body: b, overlapping: true}).solve().Before(b.Index(pc)), site)
	locals, stack = make([]Word, b.Bytecode.MaxLocals), make([]Word, len(kinds)-b.stackBase)
	place := func(words []Word, index int, word Word) {
		if word.Kind.IsWide() {
			index++
		}
		if word.Kind != 0 && index < len(words) {
			words[index] = word
		}
	}
	for index, slot := range b.locals {
		if slot != 0 {
			place(locals, index, Word{Kind: kinds[slot.Index()], Slot: slot})
		}
	}
	operands := b.foldedOperands(site)
	for depth, kind := range kinds[b.stackBase:] {
		word := Word{Kind: kind, Slot: SlotOf(b.stackBase + depth)}
		if site.isFolded(depth) {
			word.Slot, word.Constant = operands[depth].slot, operands[depth].value
		}
		place(stack, depth, word)
	}
	return locals, stack
}

// Local returns where a frame that stands at pc has a local variable, and its kind, or 0 if it has no value.
func (b *Body) Local(pc heap.Meta, index int) (Slot, Kind) {
	slot := b.slotOfLocal(index)
	if slot == 0 {
		return 0, 0
	}
	return slot, (&Types{Body: b, overlapping: true}).solve().Before(b.Index(pc))[slot.Index()]
}

// Locals counts the slots that hold local variables. They are the frame's first.
func (b *Body) Locals() int { return b.stackBase }

// foldedOperands translates the method again to see what a site's folded entries stand for.
func (b *Body) foldedOperands(s site) []operand {
	if s.folded == 0 {
		return nil
	}
	t := b.retranslator()
	t.watched, t.isPlain = s.at, b.isPlain
	_ = t.translate() // it has succeeded before
	return t.seen
}

// withoutArguments drops from the kinds before a call what its callee has taken.
func (b *Body) withoutArguments(kinds []Kind, s site) []Kind {
	if !s.calling {
		return kinds
	}
	_, bci := b.split(s.at)
	pops, _ := cf.StackEffect(&b.file.Pool, b.Bytecode.Bytes, bci)
	return kinds[:len(kinds)-pops]
}
