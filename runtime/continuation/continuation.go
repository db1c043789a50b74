package continuation

import (
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/loader"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// A continuation runs on its carrier's stack, above the frame of the native enterSpecial: its entry. To yield is to
// move those frames into the heap (freeze.go) and return from the entry. To go on is to move them back above a new
// entry (thaw.go) and return from the native that yielded. Neither nests on Go's stack, so an upcall in between pins
// the continuation.

// Pinning is why a continuation cannot yield, in the library's numbers.
type Pinning int32

// The reasons.
const (
	NotPinned       Pinning = 0
	PinnedByLibrary Pinning = 2
	PinnedByUpcall  Pinning = 3
	PinnedByMonitor Pinning = 4
)

// linkage is the methods, classes and stubs that continuations need. It is made when the first one runs.
type linkage struct {
	// entry is the record of enterSpecial, and first the method with which every continuation starts.
	entry heap.Meta
	first *class.Method
	// These are the classes of a chunk and of its two arrays.
	chunk, words, references *class.Class
	// exit is the instruction to which a continuation's first frame returns.
	exit heap.Meta
	// unmounting is nil if the library's virtual threads keep their carriers in monitors.
	unmounting *unmounting
}

var prepared atomic.Pointer[linkage]

func prepare(t *env.Thread) *linkage {
	entry := t.TopFrame().Method()
	linked := &linkage{
		entry:      entry.Meta,
		first:      t.MethodOf(entry.Class, "enter", "(L"+stack.ContinuationClass+";Z)V"),
		chunk:      t.Class(chunkClass),
		words:      t.ArrayOf(t.VM.Primitive('J')),
		references: t.ArrayOf(t.VM.Known.Object),
		exit:       loader.NewStub(t, code.Instr{}, code.Instr{Op: code.ReturnNothing}) + code.InstrSize,
		unmounting: newUnmounting(t),
	}
	prepared.CompareAndSwap(nil, linked)
	t.Code.ContinuationEntry.Store(uint32(entry.Meta))
	return prepared.Load()
}

// Enter is Continuation.enterSpecial. It starts the continuation, or goes on where that has yielded.
func Enter(t *env.Thread, _ env.Args) env.Outcome {
	linked := prepared.Load()
	if linked == nil {
		linked = prepare(t)
	}
	entry := t.FP
	*entry.Slot(stack.EntryHeld) = uint64(t.Held)
	if t.Operand(stack.EntryResumes).Bool() {
		if waiter := thaw(t); waiter != 0 {
			return remount(t, linked, waiter)
		}
		if parks.inUse.Load() {
			endPark(t)
		}
		return t.ReturnFromFrame(env.Int(NotPinned)) // from the thawed doYield
	}
	const distance = stack.EntrySlots + code.HeaderSlots
	frame := entry - distance*8
	link := code.Link{Next: linked.exit, Result: stack.EntryResult, Distance: distance}
	*frame.Header() = thread.Header{Link: link, Method: linked.first.Meta}
	*frame.Slot(code.SlotOf(0)), *frame.Slot(code.SlotOf(1)) = *entry.Slot(stack.EntryContinuation), 0
	t.FP, t.PC = frame, linked.first.Record().Entry
	return env.Pushed
}

// Yield is Continuation.doYield. It returns from the entry, or else to its caller with the reason for pinning.
func Yield(t *env.Thread, _ env.Args) env.Outcome {
	linked := prepared.Load()
	s, pinning := survey(t, linked)
	if pinning == NotPinned {
		allocateChunks(t, linked, s)
		if t.VM.Events.Parked.HasSubscribers() {
			beginPark(t)
		}
		freeze(t, s, 0)
	}
	return t.ReturnFromFrame(env.Int(pinning))
}

// PinningOf is Continuation.isPinned0, for the innermost continuation.
func PinningOf(t *env.Thread) Pinning {
	linked := prepared.Load()
	for f := range t.ThawedFrames() {
		if linked != nil && f.MethodMeta() == linked.entry {
			_, pinning := survey(t, linked)
			return pinning
		}
	}
	return NotPinned
}
