package abi

import (
	"sort"

	"govm/gc/heap"
	"govm/runtime/class"
)

// Origin is the instruction of the register form that some machine code stands for. The zero value is none.
type Origin struct {
	// Source counts from 1 in the function's Sources, and Index from that one's Start.
	Source, Index uint16
}

// Source is a method as it is compiled into a function: the function's own, or one inlined at a call.
type Source struct {
	Method *class.Method
	Start  heap.Meta
	Call   Origin
}

// Mark gives the origin of the code from Offset to the next mark. Code without an origin runs before the frame is
// made, or after it is dropped.
type Mark struct {
	Offset int32
	Origin
}

// OriginAt returns the origin for a thread that was interrupted at an offset.
func (c *Code) OriginAt(offset int) Origin {
	after := sort.Search(len(c.Marks), func(i int) bool { return int(c.Marks[i].Offset) > offset })
	if after == 0 {
		return Origin{}
	}
	return c.Marks[after-1].Origin
}
