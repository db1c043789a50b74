package abi

import (
	"govm/gc/heap"
	"govm/runtime/intrinsic"
	"govm/runtime/thread"
)

// Stub is a routine at the start of the code cache. Its place is known before it is written.
type Stub int

// The stubs.
const (
	// StubInterpret is the code of a method that has none: it makes an interpreter frame and leaves with ExitCalling.
	StubInterpret Stub = iota
	// StubEnter calls the thread's Target with the arguments in the top frame, which it reuses but for the header.
	StubEnter
	// StubContinue returns the thread's Result to the compiled frame on top.
	StubContinue
	// StubReturn is StubContinue for a frame that has just left, and StubRestore for one that left with ExitSlow.
	StubReturn
	StubRestore
	// StubLeave leaves at once, for the Reason that the thread already has.
	StubLeave
	// StubInvalid is called in place of going on after a call, in code that was invalidated.
	StubInvalid
	// StubThaw is the return address of a frame whose caller is still frozen. It leaves with ExitThawing.
	StubThaw
	// StubOnPreempt and StubOnFault are signal handlers.
	StubOnPreempt
	StubOnFault
	// StubCallGo is the code of a method that Go implements. It makes the frame that StubInterpret would, and calls
	// the host's Native, which costs a fraction of leaving.
	StubCallGo
	// The stubs from here to StubUnpin are the code of natives. They fall back on StubCallGo.
	StubIdentityHash
	StubArrayCopy
	StubBytesEqual
	StubHashBytes
	StubCompareBytes
	StubIndexOfByte
	StubHasNegatives
	StubCountPositives
	StubMismatch
	StubInflateToChars
	StubInflateToBytes
	StubCompress
	StubGetChars
	StubCastagnoli
	StubClone
	StubNewArray
	StubIsInstance
	StubIsAssignableFrom
	StubAccessFlags
	StubModifiers
	StubCurrentThread
	StubCarrier
	StubSetCurrentThread
	StubScopedValues
	StubSetScopedValues
	StubPin
	StubUnpin
	// StubCallJNI is the code of a native in C, and StubDowncall that of linkToNative. They fall back on
	// StubInterpret.
	StubCallJNI
	StubDowncall
	// Only compiled code and other stubs call the rest.
	StubSlow
	StubLock
	StubUnlock
	StubNote
	StubCopyChecked
	// StubCallC calls the thread's Target as the BriefCall in Temp says, and returns from the method that is in Result.
	StubCallC
	// StubMove copies the fifth parameter's count of bytes from the address in the first to that in the third. They may
	// overlap, and no other thread sees part of an element. Of the general registers it keeps all that values may
	// have, other than the parameters'.
	StubMove
	StubCount
)

var intrinsicStubs = [intrinsic.Count]Stub{
	intrinsic.IdentityHash:      StubIdentityHash,
	intrinsic.ArrayCopy:         StubArrayCopy,
	intrinsic.Latin1Equals:      StubBytesEqual,
	intrinsic.Latin1Hash:        StubHashBytes,
	intrinsic.Latin1Compare:     StubCompareBytes,
	intrinsic.Latin1IndexOfChar: StubIndexOfByte,
	intrinsic.HasNegatives:      StubHasNegatives,
	intrinsic.CountPositives:    StubCountPositives,
	intrinsic.Mismatch:          StubMismatch,
	intrinsic.InflateToChars:    StubInflateToChars,
	intrinsic.InflateToBytes:    StubInflateToBytes,
	intrinsic.Compress:          StubCompress,
	intrinsic.GetChars:          StubGetChars,
	intrinsic.CRC32CArray:       StubCastagnoli,
	intrinsic.Clone:             StubClone,
	intrinsic.NewArray:          StubNewArray,
	intrinsic.IsInstance:        StubIsInstance,
	intrinsic.IsAssignableFrom:  StubIsAssignableFrom,
	intrinsic.AccessFlags:       StubAccessFlags,
	intrinsic.Modifiers:         StubModifiers,
	intrinsic.CurrentThread:     StubCurrentThread,
	intrinsic.CurrentCarrier:    StubCarrier,
	intrinsic.SetCurrentThread:  StubSetCurrentThread,
	intrinsic.ScopedValues:      StubScopedValues,
	intrinsic.SetScopedValues:   StubSetScopedValues,
	intrinsic.Pin:               StubPin,
	intrinsic.Unpin:             StubUnpin,
}

// StubFor returns the code that compiled callers run for a method that Go implements.
func StubFor(row *intrinsic.Row) Stub {
	if row.With(intrinsic.Stub) {
		return intrinsicStubs[row.ID]
	}
	return StubCallGo
}

// LongestCopy is the count of elements above which a copy is left to Go, which polls on the way.
const LongestCopy = 1 << 20

// Native runs the method of the top frame, which is fp. If it is not done, compiled code is left for the thread's
// Reason.
type Native func(t *thread.Thread, fp thread.Frame, method heap.Meta) (result uint64, done bool)

// StubSize is the room of each stub.
const StubSize = 512

// StubsSize is the room that the stubs take.
const StubsSize = int(StubCount) * StubSize

// IsCalled reports whether the stub is reached by a call. Go or the kernel runs the others, or a return leads to them.
func (s Stub) IsCalled() bool { return s == StubInterpret || s == StubInvalid || s >= StubCallGo }

// Offset returns where the stub is in the code cache.
func (s Stub) Offset() int { return int(s) * StubSize }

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
