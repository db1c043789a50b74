package vm

import (
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/meta"
	"govm/runtime/thread"

	"govm/gc/heap"
)

// A continuation runs on its carrier's stack, above the frame of the native enterSpecial: its entry. To yield is to
// move those frames into the heap (freeze.go) and return from the entry. To go on is to move them back above a new
// entry (thaw.go) and return from the native that yielded. Neither nests on Go's stack, so an upcall in between pins
// the continuation.

const continuationClass = "jdk/internal/vm/Continuation"

// The slots of an entry's frame. The first three are enterSpecial's arguments.
const (
	entryContinuation code.Slot = -1 - iota
	entryResumes
	entryIsVirtual
	// entryHeld is how many monitors the carrier held, and entryResult takes what the continuation returns.
	entryHeld
	entryResult
	entrySlots = iota
)

// framesEnd returns where the frames of the continuation with the given entry end.
func framesEnd(entry thread.Frame) thread.Frame { return entry - entrySlots*8 }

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

func (t *Thread) prepareContinuations() *continuations {
	entry := t.top().Method()
	entry.Record().Traits |= meta.Hidden
	k := &continuations{
		entry: entry.Meta, first: t.method(entry.Class, "enter", "(L"+continuationClass+";Z)V"),
		chunk: t.Class(chunkClass), words: t.ArrayOf(t.VM.Primitive('J')), references: t.ArrayOf(t.VM.known.object),
		exit: t.stub(code.Instr{}, code.Instr{Op: code.ReturnNothing}) + code.InstrSize, unmounting: t.newUnmounting(),
	}
	t.VM.continuations.CompareAndSwap(nil, k)
	return t.VM.continuations.Load()
}

// EnterContinuation is Continuation.enterSpecial.
func (t *Thread) EnterContinuation() Value {
	k := t.VM.continuations.Load()
	if k == nil {
		k = t.prepareContinuations()
	}
	entry := t.FP
	*entry.Slot(entryHeld) = uint64(t.Held)
	if t.operand(entryResumes).Bool() {
		if waiter := t.thaw(); waiter != 0 {
			t.remount(k, waiter)
		}
		return Int(NotPinned)
	}
	const distance = entrySlots + code.HeaderSlots
	frame := entry - distance*8
	link := code.Link{Next: k.exit, Result: entryResult, Distance: distance}
	*frame.Header() = thread.Header{Link: link, Method: k.first.Meta}
	*frame.Slot(code.SlotOf(0)), *frame.Slot(code.SlotOf(1)) = *entry.Slot(entryContinuation), 0
	t.FP, t.PC = frame, k.first.Record().Entry
	t.poll(false)
	t.jumped = true
	return Void
}

// Yield is Continuation.doYield.
func (t *Thread) Yield() Value {
	k := t.VM.continuations.Load()
	s, pinning := t.survey(k)
	if pinning == NotPinned {
		t.makeRoom(k, s)
		t.freeze(s, 0)
	}
	return Int(pinning)
}

// Pinning is Continuation.isPinned0, for the innermost continuation.
func (t *Thread) Pinning() Pinning {
	k := t.VM.continuations.Load()
	for f := range t.ThawedFrames() {
		if k != nil && f.method() == k.entry {
			_, pinning := t.survey(k)
			return pinning
		}
	}
	return NotPinned
}

// isVirtualEntry reports whether f is where a virtual thread's frames end and its carrier's begin.
func (t *Thread) isVirtualEntry(f *Frame) bool {
	k := t.VM.continuations.Load()
	return k != nil && f.method() == k.entry && Value(*f.FP.Slot(entryIsVirtual)).Bool()
}

// endsCurrent reports whether f is the first frame that is not the current thread's.
func (t *Thread) endsCurrent(f *Frame) bool { return t.Current != t.Object && t.isVirtualEntry(f) }

// virtualEntry returns the entry of the virtual thread that is on t's stack, if there is one.
func (t *Thread) virtualEntry() (Frame, bool) {
	if t.VM.continuations.Load() != nil {
		for f := range t.ThawedFrames() {
			if t.isVirtualEntry(&f) {
				return f, true
			}
		}
	}
	return Frame{}, false
}
