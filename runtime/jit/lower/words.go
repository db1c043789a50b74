package lower

import (
	"fmt"
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/ssa"
)

// Portable code has no abi.Word in an instruction, but reads each from the table of its roots. So to move it to
// another run takes no knowledge of the processor, beyond its calls of stubs.

// Shaping describes all of the target that portable code depends on.
func (t Target) Shaping() string {
	return fmt.Sprintf("%v %d %d %d", t.Barriers, t.Features, t.Vectors.Size, t.Vectors.LoopSize)
}

// isNumber reports whether a value is a constant that an instruction may hold.
func (t Target) isNumber(v *ssa.Value) bool {
	return v.Op == ssa.Const && (v.Word == abi.NoWord || !t.IsPortable)
}

// word returns a constant or an entry of the table.
func (f *function) word(kind abi.WordKind, record heap.Meta) Operand {
	word := abi.Word{Kind: kind, Record: record}
	if !f.IsPortable {
		return Const(int64(word.Bits()))
	}
	if !slices.Contains(f.code.Words, word) {
		f.code.Words = append(f.code.Words, word)
	}
	return RootAt(f.code.FirstWord + slices.Index(f.code.Words, word))
}

// wordIn returns a constant, or else a register into which it loads the word. Either can meet an operand in memory.
func (f *function) wordIn(r Reg, kind abi.WordKind, record heap.Meta) Operand {
	word := f.word(kind, record)
	if word.Kind == Constant {
		return word
	}
	f.Move(Int32, R(r), word)
	return R(r)
}

// keyIn is wordIn for the key of a class.
func (f *function) keyIn(r Reg, c *class.Class) Operand {
	if !f.IsPortable {
		return Const(int64(c.Record.Key))
	}
	return f.wordIn(r, abi.ClassKeyOf, c.Meta)
}

// holds tests whether a place has what wordIn gave.
func holds(place, word Operand) Test {
	if word.Kind == Register {
		return Compare(Int32, word, ssa.Eq, place)
	}
	return Compare(Int32, place, ssa.Eq, word)
}

func (f *function) tableSize() int {
	if len(f.code.Words) == 0 {
		return len(f.code.Roots)
	}
	return f.code.FirstWord + len(f.code.Words)
}
