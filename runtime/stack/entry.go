package stack

import (
	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/thread"
)

// A continuation runs above the frame of the native enterSpecial, its entry. While some of its frames are still in the
// heap, a return barrier stands in their place. Package continuation has the method; this file has what walks need.

// ContinuationClass declares the entry's method.
const ContinuationClass = "jdk/internal/vm/Continuation"

// The slots of an entry's frame. The first three are enterSpecial's arguments.
const (
	EntryContinuation code.Slot = -1 - iota
	EntryResumes
	EntryIsVirtual
	// EntryHeld is how many monitors the carrier held, and EntryResult takes what the continuation returns.
	EntryHeld
	EntryResult
	EntrySlots = iota
)

// FramesEnd returns where the frames of the continuation with the given entry end.
func FramesEnd(entry thread.Frame) thread.Frame { return entry - EntrySlots*8 }

// IsVirtualEntry reports whether f is where a virtual thread's frames end and its carrier's begin.
func (t *Stack) IsVirtualEntry(f *Frame) bool {
	entry := heap.Meta(t.Code.ContinuationEntry.Load())
	return entry != 0 && f.MethodMeta() == entry && uint8(*f.FP.Slot(EntryIsVirtual)) != 0
}

// endsCurrent reports whether f is the first frame that is not the current thread's.
func (t *Stack) endsCurrent(f *Frame) bool { return t.Current != t.Object && t.IsVirtualEntry(f) }

// VirtualEntry returns the entry of the virtual thread that is on t's stack, if there is one.
func (t *Stack) VirtualEntry() (Frame, bool) {
	if t.Code.ContinuationEntry.Load() != 0 {
		for f := range t.ThawedFrames() {
			if t.IsVirtualEntry(&f) {
				return f, true
			}
		}
	}
	return Frame{}, false
}

// BarrierEntry is the slot of a barrier that has the entry.
const BarrierEntry code.Slot = 1

// IsBarrier reports whether a step has arrived at a return barrier.
func (t *Stack) IsBarrier(fp thread.Frame, pc heap.Meta) bool {
	return pc == t.Code.InCompiled && uintptr(*fp.Slot(0)) == t.Code.Compiler.Stub(abi.StubThaw)
}

// EntryBehind returns the entry of the continuation whose frozen frames a barrier stands for.
func EntryBehind(barrier thread.Frame) thread.Frame { return thread.Frame(*barrier.Slot(BarrierEntry)) }

// ThawTop is for a thread that has dropped a frame. It thaws the caller, if that is frozen.
func (t *Stack) ThawTop() {
	if t.IsBarrier(t.FP, t.PC) {
		t.FP, t.PC = t.Thawer.ThawAt(t.FP)
	}
}
