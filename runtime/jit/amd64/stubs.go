package amd64

import (
	"strings"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// Stub is a routine at the start of the code cache. Its place is known before it is written.
type Stub int

// The stubs.
const (
	// Interpret is the code of a method that has none: it makes an interpreter frame and leaves with Calling.
	Interpret Stub = iota
	// Enter calls the thread's Target with the arguments in the top frame, which it reuses but for the header.
	Enter
	// Continue returns the thread's Result to the compiled frame on top.
	Continue
	// Return is Continue for a frame that has just left, and Restore for one that left with Slow.
	Return
	Restore
	// Invalid is called in place of going on after a call, in code that was invalidated.
	Invalid
	// OnPreempt and OnFault are signal handlers.
	OnPreempt
	OnFault
	// The stubs from here to slow are the code of natives. They fall back on Interpret.
	identityHash
	arrayCopy
	copyChecked
	move
	bytesEqual
	hashBytes
	compareBytes
	indexOfByte
	hasNegatives
	countPositives
	clone
	newArray
	isInstance
	isAssignableFrom
	isInterface
	isArray
	isPrimitive
	accessFlags
	modifiers
	currentThread
	carrier
	setCurrentThread
	scopedValues
	setScopedValues
	pin
	unpin
	slow
	lock
	unlock
	stubCount
)

// StubFor returns the code that compiled callers run for a native.
func StubFor(m *class.Method) Stub {
	className, name := m.Class.Name, m.Name
	if className == "java/lang/StringLatin1" || className == "java/lang/StringCoding" {
		name += m.Descriptor
	}
	switch className[strings.LastIndexByte(className, '/')+1:] + "." + name {
	case "Object.hashCode", "System.identityHashCode":
		return identityHash
	case "Thread.currentThread":
		return currentThread
	case "Thread.currentCarrierThread":
		return carrier
	case "Thread.setCurrentThread":
		return setCurrentThread
	case "Thread.scopedValueCache":
		return scopedValues
	case "Thread.setScopedValueCache":
		return setScopedValues
	case "Continuation.pin":
		return pin
	case "Continuation.unpin":
		return unpin
	case "System.arraycopy":
		return arrayCopy
	case "StringLatin1.equals([B[B)Z":
		return bytesEqual
	case "StringLatin1.hashCode([B)I":
		return hashBytes
	case "StringLatin1.compareTo([B[BII)I":
		return compareBytes
	case "StringLatin1.indexOfChar([BIII)I":
		return indexOfByte
	case "StringCoding.hasNegatives([BII)Z":
		return hasNegatives
	case "StringCoding.countPositives([BII)I":
		return countPositives
	case "Object.clone":
		return clone
	case "Array.newArray":
		return newArray
	case "Class.isInstance":
		return isInstance
	case "Class.isAssignableFrom":
		return isAssignableFrom
	case "Class.isInterface":
		return isInterface
	case "Class.isArray":
		return isArray
	case "Class.isPrimitive":
		return isPrimitive
	case "Reflection.getClassAccessFlags":
		return accessFlags
	case "Class.getModifiers":
		return modifiers
	}
	return Interpret
}

const stubSize = 512

// StubsSize is the room that the stubs take.
const StubsSize = int(stubCount) * stubSize

// Offset returns where the stub is in the code cache.
func (s Stub) Offset() int { return int(s) * stubSize }

// Environment is what the stubs need to know of the process.
type Environment struct {
	// Resume is the instruction at which an interpreted method returns to compiled code.
	Resume heap.Meta
	// CacheStart and CacheSize give the addresses of compiled code.
	CacheStart uintptr
	CacheSize  int
	// GoHandler is the signal handler of Go's runtime.
	GoHandler uintptr
}

// ResumeLink is the link of an interpreter frame whose caller is compiled. It sits right under the return address.
func ResumeLink(resume heap.Meta) code.Link {
	return code.Link{Next: resume, Result: code.SlotOf(0), Distance: code.HeaderSlots}
}

type stubWriter struct {
	Assembler
	Environment
	interpret, copyUnchecked Label
}

// Stubs returns the stubs' code, and the offset to which methods that Go entered return.
func Stubs(environment Environment) (bytes []byte, entryReturn int) {
	w := &stubWriter{Environment: environment}
	w.interpret = w.Here()
	for s, write := range [stubCount]func(){
		Interpret: w.toInterpreter, Enter: func() { entryReturn = w.enter() }, Continue: w.resume, Return: w.answer, Restore: w.restore,
		Invalid: w.invalid, OnPreempt: w.onPreempt, OnFault: w.onFault, identityHash: w.identityHash, arrayCopy: w.arrayCopy, copyChecked: w.copyChecked, move: w.move,
		bytesEqual: w.bytesEqual, clone: w.clone, newArray: w.newArray, isInstance: w.isInstance, isAssignableFrom: w.isAssignableFrom,
		hashBytes: w.hashBytes, compareBytes: w.compareBytes, indexOfByte: w.indexOfByte, hasNegatives: w.hasNegatives, countPositives: w.countPositives,
		isInterface: w.isInterface, isArray: w.hasTrait(classSort, meta.IsArray), isPrimitive: w.hasTrait(classSort, meta.IsPrimitive),
		accessFlags: w.flagsAt(classFlags), modifiers: w.flagsAt(classModifiers),
		slow: func() { w.saveAndLeave(Slow) }, lock: w.lock, unlock: w.unlock,
		currentThread: w.onThread(Load, AX, threadObject), carrier: w.onThread(Load, AX, threadCarrier), setCurrentThread: w.onThread(Store, DI, threadObject),
		scopedValues: w.onThread(Load, AX, threadScoped), setScopedValues: w.onThread(Store, SI, threadScoped), pin: w.countPins(1), unpin: w.countPins(-1),
	} {
		if write(); len(w.Code) > Stub(s+1).Offset() {
			panic("a stub has outgrown its room")
		}
		w.Align(stubSize)
	}
	return w.Finish(), entryReturn
}

// fromGo switches to the Java stack. The trampoline has put the thread in its register, and its way back in BX.
func (w *stubWriter) fromGo() {
	w.Op(Store, Quad, SP, At(self, threadGoSP))
	w.Op(Store, Quad, BP, At(self, threadGoBP))
	w.Op(Store, Quad, BX, At(self, threadGoLeave))
	w.Op(Load, Quad, SP, At(self, threadFP))
	w.Constant(base, int64(uintptr(heap.Addr(0).Pointer())))
}

// toGo leaves with the stack pointer as the thread's frame, and AX as its Result.
func (w *stubWriter) toGo(exit int64) {
	w.Op(Store, Quad, AX, At(self, threadResult))
	w.Op(Store, Quad, SP, At(self, threadFP))
	w.WithConstant(Store, Long, At(self, threadExit), exit)
	w.Op(Load, Quad, SP, At(self, threadGoSP))
	if w.Op(Load, Quad, BP, At(self, threadGoBP)); exit == Returned {
		w.Ret()
	} else {
		w.Do(JumpTo, Long, At(self, threadGoLeave))
	}
}

func slotAt(index int) Operand { return At(SP, 8*int(code.SlotOf(index))) }

func (w *stubWriter) toInterpreter() {
	link := ResumeLink(w.Resume)
	w.Push(AX)
	w.Constant(DX, *(*int64)(unsafe.Pointer(&link)))
	w.Push(DX)
	for i, r := range params {
		w.Op(Store, Quad, r, slotAt(i))
	}
	w.toGo(Calling)
}

func (w *stubWriter) enter() (returnOffset int) {
	w.fromGo()
	for i, r := range params {
		w.Op(Load, Quad, r, slotAt(i))
	}
	w.Op(Load, Long, AX, At(SP, int(unsafe.Offsetof(thread.Header{}.Method))))
	w.Do(CallTo, Long, At(self, threadTarget))
	returnOffset = len(w.Code)
	w.toGo(Returned)
	return returnOffset
}

// eachSaved moves the registers to or from their places below the frame. Signals arrive on a stack of their own.
func (w *stubWriter) eachSaved(general, vector Opcode) {
	for r := range Reg(ssa.Registers) {
		if usable>>r&1 != 0 && r < X0 {
			w.Op(general, Quad, r, slotAt(int(r)))
		} else if usable>>r&1 != 0 {
			w.Vex(vector.Double(), Long, r, None, slotAt(int(r)))
		}
	}
}

func (w *stubWriter) saveAndLeave(exit int64) {
	w.eachSaved(Store, StoreScalar)
	w.toGo(exit)
}

func (w *stubWriter) answer() {
	w.fromGo()
	w.Op(Load, Quad, AX, At(self, threadResult))
	w.Ret()
}

func (w *stubWriter) restore() {
	w.fromGo()
	w.eachSaved(Load, LoadScalar)
	w.Op(Load, Quad, AX, At(self, threadResult))
	w.Ret()
}

func (w *stubWriter) resume() {
	w.fromGo()
	w.Op(Load, Quad, AX, At(self, threadResult))
	w.Pop(DX) // and not ret, which the processor would mispredict
	w.Do(JumpTo, Long, R(DX))
}

func (w *stubWriter) invalid() {
	w.WithConstant(Sub, Quad, At(SP, 0), CallSize)
	w.toGo(Invalidated)
}
