package lower

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/ssa"
)

// A native's stub serves the calls that are too short to be worth the way through Go. It is called like a method, so it
// may use any register, and the upper halves of its arguments may hold anything. It declines any case by going to the
// native itself, so until it is sure to succeed it keeps Result and the arguments.

type stubWriter struct {
	writer
	environment abi.Environment
	// entryReturn is the offset to which the methods that Go entered return.
	entryReturn int
	// temps are general registers other than the machine's Params. There are at least five.
	temps   []Reg
	decline Label
	// copyUnchecked is where arrayCopy has no more to check.
	copyUnchecked Label
}

// Stubs returns the stubs' code, and the offset to which methods that Go entered return.
func (t Target) Stubs(environment abi.Environment) (code []byte, entryReturn int) {
	w := &stubWriter{writer: writer{t.NewAssembler(), t}, environment: environment}
	for r := range Reg(regalloc.Registers) {
		if t.General.Has(r) && !slices.Contains(t.Params, r) {
			w.temps = append(w.temps, r)
		}
	}
	for s := range abi.StubCount {
		if s.IsCalled() {
			w.Entry()
		}
		w.write(s)
		w.EndBody()
		w.EndLiterals()
		if w.Size() > (s + 1).Offset() {
			panic("a stub has outgrown its room")
		}
		w.Align(abi.StubSize)
	}
	return w.Link(0), w.entryReturn
}

func (w *stubWriter) write(s abi.Stub) {
	w.decline = w.StubLabel(abi.StubCallGo)
	if s == abi.StubCallJNI || s == abi.StubDowncall {
		w.decline = w.StubLabel(abi.StubInterpret)
	}
	switch s {
	case abi.StubLock:
		w.lock()
	case abi.StubUnlock:
		w.unlock()
	case abi.StubNote:
		w.note()

	case abi.StubArrayCopy:
		w.arrayCopy()
	case abi.StubCopyChecked:
		w.copyChecked()
	case abi.StubMove:
		w.moveBytes()
	case abi.StubClone:
		w.clone()
	case abi.StubNewArray:
		w.newArray()
	case abi.StubIdentityHash:
		w.identityHash()

	case abi.StubBytesEqual:
		w.bytesEqual()
	case abi.StubHashBytes:
		w.hashBytes()
	case abi.StubCompareBytes:
		w.compareBytes()
	case abi.StubIndexOfByte:
		w.indexOfByte()
	case abi.StubHasNegatives:
		w.hasNegatives()
	case abi.StubCountPositives:
		w.countPositives()
	case abi.StubMismatch:
		w.mismatch()
	case abi.StubInflateToChars:
		w.inflate(1)
	case abi.StubInflateToBytes:
		w.inflate(0)
	case abi.StubCompress:
		w.compress()
	case abi.StubGetChars:
		w.getChars()
	case abi.StubCastagnoli:
		w.castagnoli()

	case abi.StubIsInstance:
		w.isInstance()
	case abi.StubIsAssignableFrom:
		w.isAssignableFrom()
	case abi.StubAccessFlags:
		w.classFlags(abi.ClassFlags)
	case abi.StubModifiers:
		w.classFlags(abi.ClassModifiers)

	case abi.StubCallJNI:
		w.callJNI()
	case abi.StubDowncall:
		w.downcall()
	case abi.StubCallC:
		w.callC()

	case abi.StubCurrentThread:
		w.getFromThread(abi.ThreadCurrent)
	case abi.StubCarrier:
		w.getFromThread(abi.ThreadObject)
	case abi.StubSetCurrentThread:
		w.setInThread(abi.ThreadCurrent, w.Params[1])
	case abi.StubScopedValues:
		w.getFromThread(abi.ThreadScopedValues)
	case abi.StubSetScopedValues:
		w.setInThread(abi.ThreadScopedValues, w.Params[0])
	case abi.StubPin:
		w.countPins(1)
	case abi.StubUnpin:
		w.countPins(-1)

	default:
		w.writeSwitch(s)
	}
}

// clearUpper clears the upper half of an argument that is an int or a reference.
func (w *stubWriter) clearUpper(r Reg) { w.Move(Int32, R(r), R(r)) }

func (w *stubWriter) declineIfNull(reference Reg) {
	w.clearUpper(reference)
	w.JumpIf(IsZero(Int32, R(reference)), w.decline)
}

func (w *stubWriter) returnConst(k int64) { w.returnValue(Const(k)) }

func (w *stubWriter) returnValue(value Operand) {
	w.Move(Int32, R(w.Result), value)
	w.Return()
}

// returnUnlessZero is for a value that is zero until Go has computed it.
func (w *stubWriter) returnUnlessZero(value Reg) {
	w.JumpIf(IsZero(Int32, R(value)), w.decline)
	w.returnValue(R(value))
}

// eachIndex writes a loop over the indexes from that in a register up to end, which falls through when it is done.
func (w *stubWriter) eachIndex(index, end Reg, body func()) { w.eachStep(index, end, 1, body) }

func (w *stubWriter) eachStep(index, end Reg, step int64, body func()) {
	test := w.NewLabel()
	w.Jump(test)
	round := w.here()
	body()
	w.Op(ssa.Add, Int32, index, index, Const(step))
	w.Bind(test)
	w.JumpIf(Compare(Int32, R(index), ssa.Lt, R(end)), round)
}

// identityHash is System.identityHashCode(Object).
func (w *stubWriter) identityHash() {
	object, hash := w.Params[0], w.Temp
	w.declineIfNull(object)
	w.Move(Int32, R(hash), w.field(object, heap.HashShift/8))
	w.Op(ssa.And, Int32, hash, hash, Const(heap.HashMask>>heap.HashShift))
	w.returnUnlessZero(hash)
}

func (w *stubWriter) getFromThread(offset int) { w.returnValue(w.inThread(offset)) }

func (w *stubWriter) setInThread(offset int, reference Reg) {
	w.Move(Int32, w.inThread(offset), R(reference))
	w.Return()
}

func (w *stubWriter) countPins(change int64) {
	w.Increase(Int32, w.inThread(abi.ThreadPins), change)
	w.Return()
}
