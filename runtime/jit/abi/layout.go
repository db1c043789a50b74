package abi

import (
	"unsafe"

	"govm/runtime/meta"
	"govm/runtime/thread"
)

// These are only there to take offsets of.
var (
	someThread thread.Thread
	someClass  meta.Class
)

// Where compiled code finds the fields of a thread.Thread.
const (
	ThreadTop          = int(unsafe.Offsetof(someThread.Mutator) + unsafe.Offsetof(someThread.Mutator.Top))
	ThreadEnd          = int(unsafe.Offsetof(someThread.End))
	ThreadNotes        = int(unsafe.Offsetof(someThread.Notes))
	ThreadNoteRoom     = int(unsafe.Offsetof(someThread.NoteRoom))
	ThreadLimit        = int(unsafe.Offsetof(someThread.Limit))
	ThreadFP           = int(unsafe.Offsetof(someThread.FP))
	ThreadPC           = int(unsafe.Offsetof(someThread.PC))
	ThreadCurrent      = int(unsafe.Offsetof(someThread.Current))
	ThreadObject       = int(unsafe.Offsetof(someThread.Object))
	ThreadScopedValues = int(unsafe.Offsetof(someThread.ScopedValues))
	ThreadPins         = int(unsafe.Offsetof(someThread.Pins))
	ThreadLocks        = int(unsafe.Offsetof(someThread.Locks))
	ThreadLocksLength  = ThreadLocks + 8
	ThreadHeld         = int(unsafe.Offsetof(someThread.Held))
	ThreadGoSP         = int(unsafe.Offsetof(someThread.GoSP))
	ThreadGoBP         = int(unsafe.Offsetof(someThread.GoBP))
	ThreadGoLeave      = int(unsafe.Offsetof(someThread.GoLeave))
	ThreadResult       = int(unsafe.Offsetof(someThread.Result))
	ThreadTarget       = int(unsafe.Offsetof(someThread.Target))
	ThreadReason       = int(unsafe.Offsetof(someThread.Reason))
	ThreadCaught       = int(unsafe.Offsetof(someThread.Caught))
	ThreadJNIEnv       = int(unsafe.Offsetof(someThread.JNIEnv))
	ThreadSystemSP     = int(unsafe.Offsetof(someThread.SystemSP))
	ThreadPhase        = int(unsafe.Offsetof(someThread.Phase))
	ThreadArgs         = int(unsafe.Offsetof(someThread.Args))
)

// LockReentry marks a thread.Lock whose object the thread held already. As one word, an entry has the object in its
// low half. Compiled code leaves the depth in the high half zero.
const LockReentry = 1 << 32

// Where it finds the fields of a meta.Class, a meta.Method and a thread.Header.
const (
	ClassKind           = int(unsafe.Offsetof(someClass.Kind))
	ClassSize           = int(unsafe.Offsetof(someClass.Size))
	ClassElementShift   = int(unsafe.Offsetof(someClass.ElementShift))
	ClassKey            = int(unsafe.Offsetof(someClass.Key))
	ClassDepth          = int(unsafe.Offsetof(someClass.Depth))
	ClassElement        = int(unsafe.Offsetof(someClass.Element))
	ClassDisplay        = int(unsafe.Offsetof(someClass.Display))
	ClassFlags          = int(unsafe.Offsetof(someClass.Flags))
	ClassModifiers      = int(unsafe.Offsetof(someClass.Modifiers))
	ClassArray          = int(unsafe.Offsetof(someClass.Array))
	ClassSuper          = int(unsafe.Offsetof(someClass.Super))
	ClassSort           = int(unsafe.Offsetof(someClass.Sort))
	ClassInterfaceTable = int(meta.InterfaceTableOffset)
	ClassInterfaceMask  = ClassInterfaceTable + 4
	MethodEntry         = int(unsafe.Offsetof(meta.Method{}.Entry))
	MethodArgs          = int(unsafe.Offsetof(meta.Method{}.Args))
	MethodCode          = int(unsafe.Offsetof(meta.Method{}.Code))
	HeaderMethod        = int(unsafe.Offsetof(thread.Header{}.Method))
)
