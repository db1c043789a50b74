package env

import (
	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/stack"
)

// FrameWord is a word of a frame's locals or operand stack, as the class file numbers them.
type FrameWord struct {
	IsObject bool
	Object   Handle
	Bits     uint64
}

// WordsOf returns a frame's locals and operand stack. A native method has none. What compiled code has no more use
// for, or has never allocated, is null or zero. It reaches no safepoint.
func WordsOf(t *Thread, f stack.Frame) (locals, stack []FrameWord) {
	body := f.Body()
	if body == nil {
		return nil, nil
	}
	read := func(places []code.Word) []FrameWord {
		words := make([]FrameWord, len(places))
		for i, place := range places {
			bits := place.Constant
			if place.Slot != 0 {
				bits = f.ReadSlot(place.Slot)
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
