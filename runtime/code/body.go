package code

import (
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/classfile"
)

// Body is a translated method.
type Body struct {
	// Start is the first instruction.
	Start heap.Meta
	// Slots is the size of the frame, without its header.
	Slots int
	// Bytecode is what was translated.
	Bytecode classfile.Code
	Handlers []Handler
	// Previous is the body that this one replaced, in which frames may still run, and Version counts the replacements.
	Previous *Body
	Version  uint32
	// Epoch is the one in which the body was made.
	Epoch uint32
	// Obsolete is set once the method does something else than this body.
	Obsolete bool
	// Probes is nil in an ordinary body.
	Probes *Probes

	file   *classfile.File
	method *classfile.Member
	sites  []site
	// locals gives the slot of each local variable, 0 for one that is never used. It ends with the last that is.
	locals    []Slot
	stackBase int
	// jumps has each jsr and ret, by position.
	jumps []jump

	maps referenceMaps

	plain   atomic.Pointer[Plain]
	isPlain bool
	// faults is nil until an instruction has thrown.
	faults atomic.Pointer[[]uint8]
}

// File returns the class file that has the bytecode, its constant pool and its line numbers.
func (b *Body) File() *classfile.File { return b.file }

// Member returns the method in File.
func (b *Body) Member() *classfile.Member { return b.method }

// MarkObsolete sets Obsolete, also in b's twin. The world is stopped.
func (b *Body) MarkObsolete() {
	b.Obsolete = true
	if p := b.Plain(); p != nil {
		p.Obsolete = true
	}
}

// epoch changes only in a pause.
var epoch uint32

// Epoch counts the times that bodies of live classes were freed. An address that was noted in one epoch does not mean
// a body that was made there in a later one.
func Epoch() uint32 { return epoch }

// NextEpoch is called when such bodies are about to be freed. The world is stopped.
func NextEpoch() { epoch++ }

// position is a bytecode index plus the code's length times the number of a subroutine context.
type position int32

// site ties an instruction to the state before a bytecode.
type site struct {
	at position
	// folded has a bit for each operand-stack entry that is not in its own slot.
	folded uint16
	// calling marks a call's later words, where a frame stands while its callee runs.
	calling bool
}

func (s site) isFolded(depth int) bool { return s.folded>>depth&1 != 0 }

// Handler is an entry of the exception table.
type Handler struct {
	start, end position
	Target     heap.Meta
	CatchType  uint16
	// Entered is set once the handler has caught something.
	Entered bool
}

func (b *Body) site(pc heap.Meta) site { return b.sites[(pc-b.Start)/InstrSize] }

// slotOfLocal takes any index, and returns 0 if no such local is used.
func (b *Body) slotOfLocal(index int) Slot {
	if index < 0 || index >= len(b.locals) {
		return 0
	}
	return b.locals[index]
}

// Contains reports whether pc is one of the body's instructions.
func (b *Body) Contains(pc heap.Meta) bool {
	return pc >= b.Start && int(pc-b.Start) < len(b.sites)*InstrSize
}

// BCI returns the index of the bytecode that the instruction at pc stands for.
func (b *Body) BCI(pc heap.Meta) int { return int(b.site(pc).at) % len(b.Bytecode.Bytes) }

// Covers reports whether h's range has the instruction at pc.
func (b *Body) Covers(h *Handler, pc heap.Meta) bool {
	at := b.site(pc).at
	return at >= h.start && at < h.end
}

// ExceptionSlot is where a handler expects the exception.
func (b *Body) ExceptionSlot() Slot { return SlotOf(b.stackBase) }
