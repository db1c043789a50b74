package abi

import (
	"strings"

	"govm/gc/heap"
	"govm/runtime/class"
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
	// StubInvalid is called in place of going on after a call, in code that was invalidated.
	StubInvalid
	// StubThaw is the return address of a frame whose caller is still frozen. It leaves with ExitThawing.
	StubThaw
	// StubOnPreempt and StubOnFault are signal handlers.
	StubOnPreempt
	StubOnFault
	// The stubs from here to StubUnpin are the code of natives. They fall back on StubInterpret.
	StubIdentityHash
	StubArrayCopy
	StubBytesEqual
	StubHashBytes
	StubCompareBytes
	StubIndexOfByte
	StubHasNegatives
	StubCountPositives
	StubClone
	StubNewArray
	StubIsInstance
	StubIsAssignableFrom
	StubIsInterface
	StubIsArray
	StubIsPrimitive
	StubAccessFlags
	StubModifiers
	StubCurrentThread
	StubCarrier
	StubSetCurrentThread
	StubScopedValues
	StubSetScopedValues
	StubPin
	StubUnpin
	// Only compiled code and other stubs call the rest.
	StubSlow
	StubLock
	StubUnlock
	StubCopyChecked
	// StubMove copies the fifth parameter's count of bytes from the address in the first to that in the third. They may
	// overlap, and no other thread sees part of an element. Of the general registers it keeps all that values may
	// have, other than the parameters'.
	StubMove
	StubCount
)

// StubFor returns the code that compiled callers run for a native.
func StubFor(m *class.Method) Stub {
	className, name := m.Class.Name, m.Name
	if className == "java/lang/StringLatin1" || className == "java/lang/StringCoding" {
		name += m.Descriptor
	}
	switch className[strings.LastIndexByte(className, '/')+1:] + "." + name {
	case "Object.hashCode", "System.identityHashCode":
		return StubIdentityHash
	case "Thread.currentThread":
		return StubCurrentThread
	case "Thread.currentCarrierThread":
		return StubCarrier
	case "Thread.setCurrentThread":
		return StubSetCurrentThread
	case "Thread.scopedValueCache":
		return StubScopedValues
	case "Thread.setScopedValueCache":
		return StubSetScopedValues
	case "Continuation.pin":
		return StubPin
	case "Continuation.unpin":
		return StubUnpin
	case "System.arraycopy":
		return StubArrayCopy
	case "StringLatin1.equals([B[B)Z":
		return StubBytesEqual
	case "StringLatin1.hashCode([B)I":
		return StubHashBytes
	case "StringLatin1.compareTo([B[BII)I":
		return StubCompareBytes
	case "StringLatin1.indexOfChar([BIII)I":
		return StubIndexOfByte
	case "StringCoding.hasNegatives([BII)Z":
		return StubHasNegatives
	case "StringCoding.countPositives([BII)I":
		return StubCountPositives
	case "Object.clone":
		return StubClone
	case "Array.newArray":
		return StubNewArray
	case "Class.isInstance":
		return StubIsInstance
	case "Class.isAssignableFrom":
		return StubIsAssignableFrom
	case "Class.isInterface":
		return StubIsInterface
	case "Class.isArray":
		return StubIsArray
	case "Class.isPrimitive":
		return StubIsPrimitive
	case "Reflection.getClassAccessFlags":
		return StubAccessFlags
	case "Class.getModifiers":
		return StubModifiers
	}
	return StubInterpret
}

// StubSize is the room of each stub.
const StubSize = 512

// StubsSize is the room that the stubs take.
const StubsSize = int(StubCount) * StubSize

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
