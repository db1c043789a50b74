package cc

import (
	"sync"
	"unsafe"

	"govm/runtime/cc/machine"
)

// FloatRegisters is how many vector registers take arguments.
const FloatRegisters = 8

// Frame is a call's arguments and results. A float is its bits in the low half of a word.
//
// The arguments are read before the function starts, and the results written after it has returned. So one Frame
// serves all the calls of a thread, even nested ones. Keep it: it has to be in Go's heap.
type Frame struct {
	// Int is rdi, rsi, rdx, rcx, r8 and r9, or x0 to x7.
	Int [IntRegisters]uint64
	// Float is xmm0 to xmm7, or d0 to d7. A variadic function is told that all are in use.
	Float [FloatRegisters]uint64
	// Stack is the arguments in memory, from the lowest address up.
	Stack []uint64
	// Indirect is arm64's x8, the address for a large result.
	Indirect uint64
	Results
	// Errno is errno just after the call, if CaptureErrno was set before it.
	Errno        int32
	CaptureErrno bool
	function     uintptr
}

// Results are the registers in which a function answers. The bits above a narrow result are undefined.
type Results struct {
	// IntResult is rax and rdx, or x0 and x1.
	IntResult [2]uint64
	// FloatResult is xmm0 and xmm1, or d0 to d3.
	FloatResult [4]uint64
}

// Call calls a function that may block, call back or run for long.
func (f *Frame) Call(function uintptr) {
	f.function = function
	cgocall(&callFrame, unsafe.Pointer(f))
}

// CallBrief calls a function that returns soon and never calls back. Go's scheduler and collector wait for it, and may
// interrupt its system calls. A Shortcut may use it for any function, as the scheduler has been told already.
func (f *Frame) CallBrief(function uintptr) {
	f.function = function
	onSystemStack(&callFrame, unsafe.Pointer(f))
}

var frames = sync.Pool{New: func() any { return new(Frame) }}

// Call is [Frame.Call] for integers and pointers. A Go pointer that is converted in the argument list stays valid.
//
//go:uintptrescapes
func Call(function uintptr, arguments ...uintptr) uintptr {
	f := frames.Get().(*Frame)
	defer frames.Put(f)
	f.Stack = f.Stack[:0]
	for i, argument := range arguments {
		if i < IntRegisters {
			f.Int[i] = uint64(argument)
		} else {
			f.Stack = append(f.Stack, uint64(argument))
		}
	}
	f.Call(function)
	return uintptr(f.IntResult[0])
}

// shortCall is the frame of CallBrief.
type shortCall struct{ function, first, second, result uintptr }

// CallBrief is [Frame.CallBrief] for up to two integers.
func CallBrief(function, first, second uintptr) uintptr {
	call := shortCall{function: function, first: first, second: second}
	onSystemStack(&callShort, unsafe.Pointer(&call))
	return call.result
}

// Kind is the class of a scalar argument.
type Kind uint8

// An Integer, which may be a pointer, is extended to 64 bits by the caller. A Floating is a float or a double.
const (
	Integer Kind = iota
	Floating
)

// Place is where an argument travels. The integer registers come first, then the vector ones, then the stack's words.
type Place uint16

const (
	firstFloat Place = IntRegisters
	firstStack       = firstFloat + FloatRegisters
)

// RegisterPlaces is how many places are registers.
const RegisterPlaces = IntRegisters + FloatRegisters

// IntPlace is the place of an integer register, by its index in a Frame.
func IntPlace(register int) Place { return Place(register) }

// FloatPlace is the place of a vector register.
func FloatPlace(register int) Place { return firstFloat + Place(register) }

// StackPlace is the place of a word on the stack.
func StackPlace(word int) Place { return firstStack + Place(word) }

// Signature has the place of each argument of a function.
type Signature struct {
	Places     []Place
	stackWords int
}

// Classify places scalar arguments. On Linux both architectures follow one rule, for variadic functions too.
func Classify(arguments ...Kind) Signature {
	s := Signature{Places: make([]Place, len(arguments))}
	next := [...]Place{Integer: 0, Floating: firstFloat}
	end := [...]Place{Integer: firstFloat, Floating: firstStack}
	for i, kind := range arguments {
		if next[kind] < end[kind] {
			s.Places[i] = next[kind]
			next[kind]++
		} else {
			s.Places[i] = firstStack + Place(s.stackWords)
			s.stackWords++
		}
	}
	return s
}

// Add adds an argument whose place the caller has chosen.
func (s *Signature) Add(place Place) {
	s.Places = append(s.Places, place)
	s.stackWords = max(s.stackWords, int(place)-int(firstStack)+1)
}

// Prepare makes room for a signature's arguments.
func (f *Frame) Prepare(s *Signature) {
	if !f.TryPrepare(s) {
		f.Stack = make([]uint64, s.stackWords)
	}
}

// TryPrepare is Prepare that gives up rather than allocate.
func (f *Frame) TryPrepare(s *Signature) bool {
	if cap(f.Stack) < s.stackWords {
		return false
	}
	f.Stack = f.Stack[:s.stackWords]
	return true
}

// Set stores an argument of the signature that f is prepared for.
func (f *Frame) Set(place Place, bits uint64) {
	switch {
	case place < firstFloat:
		f.Int[place] = bits
	case place < firstStack:
		f.Float[place-firstFloat] = bits
	default:
		f.Stack[place-firstStack] = bits
	}
}

// cgocall lets its argument escape, which keeps a Frame off the goroutine's stack: a callback may move that.
//
//go:linkname cgocall runtime.cgocall
func cgocall(trampoline *byte, argument unsafe.Pointer) int32

// onSystemStack is cgocall without a word to the scheduler.
//
//go:noescape
func onSystemStack(trampoline *byte, argument unsafe.Pointer) int32

// callHere calls C on the present stack, for bare functions.
func callHere(function, a, b, c, d uintptr) uintptr

// The trampolines, in assembly.
var (
	//go:linkname callFrame govm_cc_callFrame
	callFrame byte
	//go:linkname callShort govm_cc_callShort
	callShort byte
)

// IsBrief reports whether a function's machine code shows it fit for CallBrief. Ask once, as it takes microseconds.
func IsBrief(function uintptr) bool { return machine.IsBrief(function) }

// BriefCode returns the memory that has all the code of a brief function, if that is one short run. Else it returns
// nil. While those bytes stay the same, the function stays brief.
func BriefCode(function uintptr) []byte { return machine.BriefCode(function) }
