package abi

import (
	"testing"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// Offsets come from the compiler, but the width of each access is written by hand.
func TestFieldsAreAsWideAsTheCodeTakesThem(t *testing.T) {
	var someThread thread.Thread
	var c meta.Class
	for width, fields := range map[uintptr]map[string]uintptr{
		8: {
			"Top":         unsafe.Sizeof(someThread.Mutator.Top),
			"End":         unsafe.Sizeof(someThread.End),
			"NoteRoom":    unsafe.Sizeof(someThread.NoteRoom),
			"Limit":       unsafe.Sizeof(someThread.Limit),
			"FP":          unsafe.Sizeof(someThread.FP),
			"Held":        unsafe.Sizeof(someThread.Held),
			"Result":      unsafe.Sizeof(someThread.Result),
			"Target":      unsafe.Sizeof(someThread.Target),
			"an argument": unsafe.Sizeof(someThread.Args[0]),
			"a lock":      unsafe.Sizeof(thread.Lock{}),
			"a link":      unsafe.Sizeof(code.Link{}),
			"Code":        unsafe.Sizeof(meta.Method{}.Code),
		},
		4: {
			"Object":      unsafe.Sizeof(someThread.Object),
			"PC":          unsafe.Sizeof(someThread.PC),
			"Entry":       unsafe.Sizeof(meta.Method{}.Entry),
			"Reason":      unsafe.Sizeof(someThread.Reason),
			"Caught":      unsafe.Sizeof(someThread.Caught),
			"Key":         unsafe.Sizeof(c.Key),
			"Depth":       unsafe.Sizeof(c.Depth),
			"Element":     unsafe.Sizeof(c.Element),
			"Mirror":      unsafe.Sizeof(c.Mirror),
			"a supertype": unsafe.Sizeof(c.Display[0]),
		},
		1: {
			"Args":         unsafe.Sizeof(meta.Method{}.Args),
			"Kind":         unsafe.Sizeof(c.Kind),
			"ElementShift": unsafe.Sizeof(c.ElementShift),
			"Clearing":     unsafe.Sizeof(heap.Phase.Clearing),
		},
	} {
		for name, got := range fields {
			if got != width {
				t.Errorf("%s has %d bytes, and the code uses %d", name, got, width)
			}
		}
	}
}

func TestTheStubsReadAThreadAsGoWritesIt(t *testing.T) {
	owner := thread.Thread{Locks: []thread.Lock{{Object: 7}, thread.Lock{Object: 9}.Reentry(), {}}, Held: 2}
	at := func(offset int) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(&owner), offset) }
	if length, held := *(*int)(at(ThreadLocksLength)), *(*int)(at(ThreadHeld)); length != 3 || held != 2 {
		t.Errorf("room for %d locks, %d held", length, held)
	}
	if entries := **(**[2]uint64)(at(ThreadLocks)); entries != [2]uint64{7, 9 | LockReentry} {
		t.Errorf("the entries are %#x", entries)
	}
}

// StubInterpret pushes the method and then the link.
func TestTwoPushesMakeAFrameHeader(t *testing.T) {
	link := ResumeLink(0x40)
	stack := [code.HeaderSlots]uint64{*(*uint64)(unsafe.Pointer(&link)), 0x80}
	header := (*thread.Header)(unsafe.Pointer(&stack))
	if header.Link != link || header.Method != 0x80 || unsafe.Sizeof(*header) > unsafe.Sizeof(stack) {
		t.Errorf("the header is %+v", *header)
	}
}

func TestArrayCopyTellsKindsByTheirDistance(t *testing.T) {
	if heap.RefArray != heap.PrimitiveArray+1 || heap.ArrayBase%8 != 0 {
		t.Error("the kinds of array must be neighbours, with elements that start on a word")
	}
}
