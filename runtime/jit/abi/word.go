package abi

import (
	"govm/gc/heap"
	"govm/runtime/meta"
)

// Word is a number that differs between runs. Code that is to be saved reads those from its table, and other code has
// them in its instructions.
type Word struct {
	Kind   WordKind
	Record heap.Meta
}

// WordKind says what a word is.
type WordKind uint8

// The kinds. All but ClassKeyOf are the Record itself.
const (
	NoWord WordKind = iota
	ClassRecord
	ClassKeyOf
	MethodRecord
	Selector
)

// Bits returns the number.
func (w Word) Bits() uint32 {
	if w.Kind == ClassKeyOf {
		return uint32(meta.ClassAt(w.Record).Key)
	}
	return uint32(w.Record)
}
