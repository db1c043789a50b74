package abi

import (
	"sync/atomic"
	"unsafe"

	"govm/runtime/cc"
	"govm/runtime/code"
)

// Compiled code calls a brief C function, in the sense of package cc, without leaving to Go. No code is made for a
// signature: StubCallJNI and StubDowncall put the arguments in the thread's Args, and StubCallC loads C's registers
// from there as a BriefCall says. The thread stays running, so nothing moves meanwhile.

// BriefCall describes a call whose arguments all go in registers.
type BriefCall struct {
	// Function is a JNI native's function while that is brief, and otherwise 0.
	Function atomic.Uintptr
	// Class is what a static JNI native gets for its class.
	Class uintptr
	// Verdicts is nil for a downcall that must go through Go. Otherwise it says which functions are brief.
	Verdicts *Verdicts
	// sources has the index in Args for each cc.Place.
	sources [cc.RegisterPlaces]uint32
	// handles counts the arguments up to the last reference.
	handles   uint32
	hasFloats uint32
	Result    ResultKind
}

// ResultKind says what becomes of C's result.
type ResultKind uint32

// The kinds of result. A ResultWord is void, an int or a long.
const (
	ResultWord ResultKind = iota
	ResultFloating
	ResultBoolean
)

// The words of the thread's Args that StubCallJNI fills, beyond any arguments that fit in registers.
const (
	ArgEnv = 2*cc.RegisterPlaces + iota
	ArgClass
	// ArgHandles is where the arguments' handles begin.
	ArgHandles
)

// Pass sends a word of Args to a place, and reports whether that is a register.
func (c *BriefCall) Pass(index int, to cc.Place) bool {
	if int(to) >= cc.RegisterPlaces {
		return false
	}
	c.sources[to] = uint32(index)
	if to >= cc.FloatPlace(0) {
		c.hasFloats = 1
	}
	return true
}

// PassHandle is Pass for a reference, of which C gets the address, or 0 for null.
func (c *BriefCall) PassHandle(index int, to cc.Place) bool {
	c.handles = max(c.handles, uint32(index+1))
	return c.Pass(ArgHandles+index, to)
}

// JNIEntry is what the Entry of a native in C points to.
type JNIEntry struct {
	code.Instr
	// Call is the address of its BriefCall, which lives as long as the class.
	Call uintptr
}

// Verdict says whether a function is brief.
type Verdict struct {
	Function uintptr
	// Code is the words that have a brief function's machine code, and empty for any other. Each call compares them
	// with the copy, since a program may load another library at the same address, or write machine code of its own.
	Code, Copy []uint64
}

// Verdicts is a cache, by some bits of the function's address.
type Verdicts [1 << VerdictBits]atomic.Pointer[Verdict]

// The bits that choose a verdict's place. Functions are mostly aligned.
const VerdictShift, VerdictBits = 4, 9

// Place returns where a function's verdict is cached.
func (v *Verdicts) Place(function uintptr) *atomic.Pointer[Verdict] {
	return &v[function>>VerdictShift%uintptr(len(v))]
}

var someCall BriefCall

// Where the stubs find the fields of these types. A downcall's entry has in Y the offset at which a NativeEntryPoint
// has the address of its BriefCall.
const (
	CallFunction      = int(unsafe.Offsetof(someCall.Function))
	CallClass         = int(unsafe.Offsetof(someCall.Class))
	CallVerdicts      = int(unsafe.Offsetof(someCall.Verdicts))
	CallSources       = int(unsafe.Offsetof(someCall.sources))
	CallHandles       = int(unsafe.Offsetof(someCall.handles))
	CallHasFloats     = int(unsafe.Offsetof(someCall.hasFloats))
	CallResult        = int(unsafe.Offsetof(someCall.Result))
	EntryCall         = int(unsafe.Offsetof(JNIEntry{}.Call))
	EntryY            = int(unsafe.Offsetof(code.Instr{}.Y))
	VerdictFunction   = int(unsafe.Offsetof(Verdict{}.Function))
	VerdictCode       = int(unsafe.Offsetof(Verdict{}.Code))
	VerdictCodeLength = VerdictCode + 8
	VerdictCopy       = int(unsafe.Offsetof(Verdict{}.Copy))
)
