package arm64

import (
	"slices"

	. "govm/runtime/jit/a64" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/abi"
	"govm/runtime/jit/masm"
)

// assembler is a masm.Assembler. A masm.Size has the number of its a64.Size, and a masm.Label of its a64.Label, unless
// it is negative and stands for a stub.
type assembler struct {
	x Assembler
	features
	// exits are the places in the stubs to which the code goes.
	exits      []exit
	tail       masm.Tail[Label]
	lastAccess int
	object     objectAddress
	// The copies of a switch share its table.
	lastTable   Label
	lastTargets []masm.Label
}

// exit is the label for an offset in the code cache.
type exit struct {
	offset int
	label  Label
}

func (a *assembler) Size() int            { return len(a.x.Code) }
func (a *assembler) NewLabel() masm.Label { return masm.Label(a.x.NewLabel()) }
func (a *assembler) Bind(l masm.Label)    { a.x.Bind(Label(l)) }
func (a *assembler) Align(unit int)       { a.x.Align(unit) }
func (a *assembler) AlignLoop()           { a.x.Align(16) }

func (a *assembler) StubLabel(s abi.Stub) masm.Label { return masm.Label(-1 - s) }

// callTarget returns where a call of a label goes, and jumpTarget where a jump does: in a stub, past its Entry.
func (a *assembler) callTarget(l masm.Label) Label { return a.target(l, 0) }
func (a *assembler) jumpTarget(l masm.Label) Label { return a.target(l, InstrSize) }

func (a *assembler) target(l masm.Label, inStub int) Label {
	if l > 0 {
		return Label(l)
	}
	offset := abi.Stub(-1-l).Offset() + inStub
	i := slices.IndexFunc(a.exits, func(e exit) bool { return e.offset == offset })
	if i < 0 {
		i = len(a.exits)
		a.exits = append(a.exits, exit{offset, a.x.NewLabel()})
	}
	return a.exits[i].label
}

func (a *assembler) OutOfLine(write func()) masm.Label { return masm.Label(a.outOfLine(write)) }

func (a *assembler) outOfLine(write func()) Label { return a.tail.Defer(&a.x, write) }

func (a *assembler) EndBody() { a.tail.WriteDeferred(&a.x) }

func (a *assembler) EndLiterals() {
	a.x.Align(int(Double))
	a.tail.WriteConstants(&a.x, func(bits int64) {
		a.x.Emit(uint32(bits))
		a.x.Emit(uint32(bits >> 32))
	})
}

func (a *assembler) EndCode(roots int) (rootsOffset int) {
	a.writeVeneers()
	a.EndLiterals()
	rootsOffset = a.Size()
	a.tail.PlaceRoots(rootsOffset, a.x.Move)
	for range roots {
		a.x.Emit(0)
	}
	return rootsOffset
}

// writeVeneers gives each exit a way to its stub from any distance, since the code's place is not known yet. A veneer
// changes nothing but the scratch register.
func (a *assembler) writeVeneers() {
	for _, e := range a.exits {
		a.x.Bind(e.label)
		a.addConstant(Double, scratch, invalidReg, int64(e.offset-abi.StubInvalid.Offset()))
		a.x.JumpTo(scratch)
	}
}

// Link passes the veneers by if the stubs are within reach.
func (a *assembler) Link(offset int) []byte {
	if offset+a.Size() <= JumpReach {
		for _, e := range a.exits {
			a.x.Move(e.label, e.offset-offset)
		}
	}
	return a.x.Finish()
}

// LinkMovable keeps the veneers, which serve at any offset.
func (a *assembler) LinkMovable(int) (code []byte, stubUses []int32) { return a.x.Finish(), nil }
