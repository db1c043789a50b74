package vm

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
)

// FrameWord is a word of a frame's locals or operand stack, as the class file numbers them.
type FrameWord struct {
	IsObject bool
	Object   Handle
	Bits     uint64
}

// IsCompiled reports whether the frame runs machine code.
func (f Frame) IsCompiled() bool { return f.scope != nil }

// WordsOf returns a frame's locals and operand stack. A native method has none. What compiled code has no more use
// for, or has never allocated, is null or zero. It reaches no safepoint.
func (t *Thread) WordsOf(f Frame) (locals, stack []FrameWord) {
	body := f.body()
	if body == nil {
		return nil, nil
	}
	read := func(places []code.Word) []FrameWord {
		words := make([]FrameWord, len(places))
		for i, place := range places {
			bits := place.Constant
			if place.Slot != 0 {
				bits = f.read(place.Slot)
			}
			switch place.Kind {
			case code.Reference:
				words[i] = FrameWord{IsObject: true, Object: t.Handle(heap.Ref(bits))}
			case code.Int, code.Float:
				words[i].Bits = uint64(uint32(bits))
			default:
				words[i].Bits = bits
			}
		}
		return words
	}
	localPlaces, stackPlaces := body.Words(f.PC)
	return read(localPlaces), read(stackPlaces)
}

func (f Frame) read(slot code.Slot) uint64 {
	if f.scope == nil {
		return *f.FP.Slot(slot)
	}
	i := slices.Index(f.scope.Slots, slot)
	if i < 0 || f.values()[i].Kind() == abi.InObjects {
		return 0
	}
	return f.compiled.Read(f.values()[i])
}

// values returns a compiled frame's values, from those of f's own method on.
func (f Frame) values() []abi.Location {
	values := f.compiled.Values
	for inner := f.compiled.Scope; inner != f.scope; inner = inner.Caller {
		values = values[valuesOf(inner):]
	}
	return values
}
