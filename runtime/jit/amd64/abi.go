// Package amd64 turns an allocated graph into machine code, and has the stubs that join that code to Go.
//
// Compiled code runs on the Java stack. R15 holds the thread and R14 the heap's base; AX and DX are scratch; no
// register survives a call. The callee's record is in AX, the first arguments, of whatever type, are in the Params
// registers and the rest in the thread's Args, and the result comes back in AX.
//
// A compiled frame is named by the address of the return address that leads back into it. Above that are its homes,
// then the return address into its caller. If it left through the stub for slow paths, its registers are below.
package amd64

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"govm/gc/heap"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/meta"
	"govm/runtime/thread"
)

const (
	self, base = R15, R14
	scratch    = X15
	usable     = 0x7FFF_FFFF &^ (1<<AX | 1<<DX | 1<<SP | 1<<self | 1<<base)
)

var params = [abi.RegisterParams]Reg{SI, DI, CX, R8, R9, R10}

// Supported reports whether this processor can run the code: it needs the level x86-64-v3.
func Supported() bool {
	return cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
}

// Where the code finds things.
var (
	someThread thread.Thread
	someClass  meta.Class
)

const (
	threadTop     = int(unsafe.Offsetof(someThread.Mutator) + unsafe.Offsetof(someThread.Mutator.Top))
	threadEnd     = int(unsafe.Offsetof(someThread.End))
	threadLimit   = int(unsafe.Offsetof(someThread.Limit))
	threadFP      = int(unsafe.Offsetof(someThread.FP))
	threadObject  = int(unsafe.Offsetof(someThread.Current))
	threadCarrier = int(unsafe.Offsetof(someThread.Object))
	threadScoped  = int(unsafe.Offsetof(someThread.ScopedValues))
	threadPins    = int(unsafe.Offsetof(someThread.Pins))
	threadLocks   = int(unsafe.Offsetof(someThread.Locks))
	threadHeld    = int(unsafe.Offsetof(someThread.Held))
	threadGoSP    = int(unsafe.Offsetof(someThread.GoSP))
	threadGoBP    = int(unsafe.Offsetof(someThread.GoBP))
	threadGoLeave = int(unsafe.Offsetof(someThread.GoLeave))
	threadResult  = int(unsafe.Offsetof(someThread.Result))
	threadTarget  = int(unsafe.Offsetof(someThread.Target))
	threadExit    = int(unsafe.Offsetof(someThread.Reason))
	threadCaught  = int(unsafe.Offsetof(someThread.Caught))
	threadArgs    = int(unsafe.Offsetof(someThread.Args))

	classKind      = int(unsafe.Offsetof(someClass.Kind))
	classSize      = int(unsafe.Offsetof(someClass.Size))
	classShift     = int(unsafe.Offsetof(someClass.ElementShift))
	classKey       = int(unsafe.Offsetof(someClass.Key))
	classDepth     = int(unsafe.Offsetof(someClass.Depth))
	classElement   = int(unsafe.Offsetof(someClass.Element))
	classDisplay   = int(unsafe.Offsetof(someClass.Display))
	classFlags     = int(unsafe.Offsetof(someClass.Flags))
	classModifiers = int(unsafe.Offsetof(someClass.Modifiers))
	classArray     = int(unsafe.Offsetof(someClass.Array))
	classSort      = int(unsafe.Offsetof(someClass.Sort))
	classInterface = int(meta.InterfaceTableOffset)
	methodCode     = int(unsafe.Offsetof(meta.Method{}.Code))
)

func field(object Reg, offset int) Operand { return Indexed(base, object, 8, offset) }

// record is the place at offset in the metadata record whose Meta is in r, which may be None.
func record(r Reg, offset int) Operand { return Indexed(base, r, 1, offset-heap.MetaBelow) }

// CallPatch returns the bytes of a call that goes so far from its own start.
func CallPatch(distance int) []byte {
	var patch Assembler
	patch.Call(patch.LabelAt(distance))
	return patch.Finish()
}
