package stack

import (
	"slices"

	"govm/runtime/code"
	"govm/runtime/jit/abi"
)

// IsCompiled reports whether the frame runs machine code.
func (f Frame) IsCompiled() bool { return f.Scope != nil }

// ReadSlot returns a slot as the interpreter would have it, or 0 for a dead value or an object never allocated.
func (f Frame) ReadSlot(slot code.Slot) uint64 {
	if f.Scope == nil {
		return *f.FP.Slot(slot)
	}
	i := slices.Index(f.Scope.Slots, slot)
	if i < 0 || f.values()[i].Kind() == abi.InObjects {
		return 0
	}
	return f.Compiled.Read(f.values()[i])
}

// values returns a compiled frame's values, from those of f's own method on.
func (f Frame) values() []abi.Location {
	values := f.Compiled.Values
	for inner := f.Compiled.Scope; inner != f.Scope; inner = inner.Caller {
		values = values[ValuesOf(inner):]
	}
	return values
}
