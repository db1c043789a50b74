package amd64

import (
	"slices"

	"govm/runtime/jit/abi"
	"govm/runtime/jit/masm"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// assembler is a masm.Assembler. A masm.Label has the number of its x86.Label, and a masm.Size of its x86.Size.
type assembler struct {
	x Assembler
	features
	// iota is the place of the bytes for simd.Iota, once they are needed.
	iota Label
	// stubs has the labels of the stubs that the code uses.
	stubs      [abi.StubCount]Label
	tail       masm.Tail[Label]
	lastAccess int
	// The copies of a switch share its table.
	lastTable   Label
	lastTargets []masm.Label
}

func (a *assembler) Size() int            { return len(a.x.Code) }
func (a *assembler) NewLabel() masm.Label { return masm.Label(a.x.NewLabel()) }
func (a *assembler) Bind(l masm.Label)    { a.x.Bind(Label(l)) }
func (a *assembler) Align(unit int)       { a.x.Align(unit) }
func (a *assembler) AlignLoop()           { a.x.Align(16) }

func (a *assembler) StubLabel(s abi.Stub) masm.Label {
	if a.stubs[s] == 0 {
		a.stubs[s] = a.x.NewLabel()
	}
	return masm.Label(a.stubs[s])
}

func (a *assembler) OutOfLine(write func()) masm.Label { return masm.Label(a.outOfLine(write)) }

func (a *assembler) outOfLine(write func()) Label { return a.tail.Defer(&a.x, write) }

func (a *assembler) EndBody() { a.tail.WriteDeferred(&a.x) }

func (a *assembler) EndLiterals() {
	a.x.Align(8)
	a.tail.WriteConstants(&a.x, func(bits int64) { a.x.Immediate(Quad, bits) })
}

func (a *assembler) EndCode(roots int) (rootsOffset int) {
	a.EndLiterals()
	rootsOffset = a.Size()
	a.tail.PlaceRoots(rootsOffset, a.x.Move)
	a.x.Bytes(make([]byte, 4*roots)...)
	return rootsOffset
}

func (a *assembler) Link(offset int) []byte {
	for s, label := range a.stubs {
		if label != 0 {
			a.x.Move(label, abi.Stub(s).Offset()-offset)
		}
	}
	return a.x.Finish()
}

func (a *assembler) LinkMovable(offset int) (code []byte, stubUses []int32) {
	code = a.Link(offset)
	return code, a.x.UsesOf(func(l Label) bool { return slices.Contains(a.stubs[:], l) })
}

// operand returns a register or memory. A constant becomes a literal after the code.
func (a *assembler) operand(size Size, o masm.Operand) Operand {
	switch o.Kind {
	case masm.Register:
		return R(Reg(o.Reg))
	case masm.Memory:
		return Indexed(Reg(o.Reg), Reg(o.Index), int(o.Scale), int(o.Value))
	case masm.Constant:
		o.Value = zeroExtend(size, o.Value)
	}
	return AtLabel(a.tail.Literal(&a.x, o))
}

func zeroExtend(size Size, k int64) int64 {
	unused := 64 - 8*size
	return int64(uint64(k) << unused >> unused)
}

// immediate returns an operand as an instruction of the size takes it for an immediate, if it can.
func immediate(size Size, o masm.Operand) (k int64, ok bool) {
	unused := 64 - 8*size
	k = o.Value << unused >> unused
	return k, o.Kind == masm.Constant && FitsLong(k)
}

// registerOf returns an operand's register, or None if it is no register.
func registerOf(o masm.Operand) Reg {
	if o.Kind != masm.Register {
		return None
	}
	return Reg(o.Reg)
}

func inThread(offset int) Operand { return At(threadReg, offset) }
