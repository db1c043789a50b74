package continuation

import (
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// frameShape is a frame of at most 64 slots at a place in code that is never freed.
type frameShape struct {
	at          stack.Location
	slots       int
	isReference uint64
}

// shapeOf returns nil for a frame that has no frameShape.
func (s *stackSurvey) shapeOf(fp thread.Frame, pc heap.Meta) *frameShape {
	at := stack.LocationAt(fp, pc)
	shape := &s.shapes[at.Hash()>>24]
	if shape.at == at {
		return shape
	}
	f := stack.Frame{FP: fp, PC: pc}
	if at.ClassRecord().Unloadable || f.Slots() > 64 || at.LaterPool() != nil {
		return nil
	}
	*shape = frameShape{at: at, slots: f.Slots()}
	f.VisitSlots(func(slot *heap.Ref) { shape.isReference |= 1 << ((fp-thread.Frame(unsafe.Pointer(slot)))/8 - 1) })
	return shape
}
