package stack

import (
	"slices"

	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/thread"
)

// IsCompiled reports whether the frame runs machine code.
func (f Frame) IsCompiled() bool { return f.Scope != nil }

// ReadSlot returns a slot as the interpreter would have it, or 0 for a dead value or an object never allocated.
func (f Frame) ReadSlot(slot code.Slot) uint64 {
	if f.Scope == nil {
		return *f.FP.Slot(slot)
	}
	where, isLive := f.LocationOf(slot)
	if !isLive || where.Kind() == abi.InObjects {
		return 0
	}
	return f.Compiled.Read(where)
}

// LocationOf returns where a compiled frame has one of the interpreter's slots.
func (f Frame) LocationOf(slot code.Slot) (where abi.Location, isLive bool) {
	i := slices.Index(f.Scope.Slots, slot)
	if i < 0 {
		return 0, false
	}
	return f.values()[i], true
}

// InterpreterFP returns the frame pointer that one of t's frames has in the interpreter, or will have there.
func (t *Stack) InterpreterFP(f Frame) thread.Frame {
	if f.Scope == nil {
		return f.FP
	}
	fp, isCompiled := t.Code.Compiler.Caller(f.Compiled)
	if isCompiled {
		fp -= code.HeaderSlots * 8
	}
	for s := f.Scope.Caller; s != nil; s = s.Caller {
		fp -= thread.Frame(s.Method.BodyAt(s.PC).CallAt(s.PC).Link().Distance) * 8
	}
	return fp
}

// values returns a compiled frame's values, from those of f's own method on.
func (f Frame) values() []abi.Location {
	values := f.Compiled.Values
	for inner := f.Compiled.Scope; inner != f.Scope; inner = inner.Caller {
		values = values[ValuesOf(inner):]
	}
	return values
}
