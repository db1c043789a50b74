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

// continuations is what the VM needs at hand to run them. It is made for the first.
type continuations struct {
	entry                    heap.Meta
	first                    *class.Method
	chunk, words, references *class.Class
	// exit is the instruction to which a continuation's first frame returns.
	exit heap.Meta
	// unmounting is nil if the library's virtual threads keep their carriers in monitors.
	unmounting *unmounting
}

var prepared atomic.Pointer[continuations]

func prepareContinuations(t *env.Thread) *continuations {
	entry := t.TopFrame().Method()
	k := &continuations{
		entry: entry.Meta, first: t.MethodOf(entry.Class, "enter", "(L"+stack.ContinuationClass+";Z)V"),
		chunk: t.Class(chunkClass), words: t.ArrayOf(t.VM.Primitive('J')), references: t.ArrayOf(t.VM.Known.Object),
		exit: loader.NewStub(t, code.Instr{}, code.Instr{Op: code.ReturnNothing}) + code.InstrSize, unmounting: newUnmounting(t),
	}
	prepared.CompareAndSwap(nil, k)
	t.Code.ContinuationEntry.Store(uint32(entry.Meta))
	return prepared.Load()
}

// Enter is Continuation.enterSpecial. It starts the continuation, or goes on where that has yielded.
func Enter(t *env.Thread, _ env.Args) env.Outcome {
	k := prepared.Load()
	if k == nil {
		k = prepareContinuations(t)
	}
	entry := t.FP
	*entry.Slot(stack.EntryHeld) = uint64(t.Held)
	if t.Operand(stack.EntryResumes).Bool() {
		if waiter := thaw(t); waiter != 0 {
			return remount(t, k, waiter)
		}
		return t.ReturnFromFrame(env.Int(NotPinned)) // from the thawed doYield
	}
	const distance = stack.EntrySlots + code.HeaderSlots
	frame := entry - distance*8
	link := code.Link{Next: k.exit, Result: stack.EntryResult, Distance: distance}
	*frame.Header() = thread.Header{Link: link, Method: k.first.Meta}
	*frame.Slot(code.SlotOf(0)), *frame.Slot(code.SlotOf(1)) = *entry.Slot(stack.EntryContinuation), 0
	t.FP, t.PC = frame, k.first.Record().Entry
	return env.Pushed
}

// Yield is Continuation.doYield. It returns from the entry, or else to its caller with the reason for pinning.
func Yield(t *env.Thread, _ env.Args) env.Outcome {
	k := prepared.Load()
	s, pinning := survey(t, k)
	if pinning == NotPinned {
		allocateChunks(t, k, s)
		freeze(t, s, 0)
	}
	return t.ReturnFromFrame(env.Int(pinning))
}

// PinningOf is Continuation.isPinned0, for the innermost continuation.
func PinningOf(t *env.Thread) Pinning {
	k := prepared.Load()
	for f := range t.ThawedFrames() {
		if k != nil && f.MethodMeta() == k.entry {
			_, pinning := survey(t, k)
			return pinning
		}
	}
	return NotPinned
}
