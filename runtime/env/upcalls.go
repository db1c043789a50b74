package env

import (
	"sync/atomic"
	"unsafe"

	"govm/gc"
	"govm/runtime/class"
	"govm/runtime/jit/abi"
	"govm/runtime/thread"
)

// Loader is package loader, as this package calls up to it.
type Loader interface {
	// BootClass loads a class of the boot loader, or throws NoClassDefFoundError.
	BootClass(t *Thread, name string) *class.Class
	Initialize(t *Thread, c *class.Class)
	ArrayOf(t *Thread, element *class.Class) *class.Class
}

// Engine is package exec, as this package calls up to it.
type Engine interface {
	// Execute runs the top frame until control comes back to entry, and reports whether an exception brought it.
	Execute(t *Thread, entry thread.Frame) (threw bool)
	// Resume is Execute for a thread that has just left compiled code, for its Reason.
	Resume(t *Thread, entry thread.Frame) (threw bool)
	// RunDirectly calls the top frame's method: a compiled one for abi.StubEnter, or a native in C for StubContinue.
	// It goes on in compiled code until the thread has a Reason that needs Go. It is bare.
	RunDirectly(t *Thread, stub abi.Stub)
	// ReturnObserved is ReturnFromNative for a thread that has a debugger's attention.
	ReturnObserved(t *Thread, result Value) Outcome
}

// JNI is package jni, as the packages below it call up to it.
type JNI interface {
	// Bind returns the number under which Call runs a native that is in C, for the top frame. It also says how
	// compiled code may call it, or gives nil.
	Bind(m *class.Method) (uint32, *abi.BriefCall)
	Call(t *Thread, number uint32) Value

	// The rest need a stopped world. Forget is told of a class that is unloaded.
	VisitGlobals(visit gc.RootVisitor)
	VisitWeakGlobals(visit gc.RootVisitor)
	WeakGlobals() int
	Forget(c *class.Class)
}

// CState is what package jni keeps for a thread that has called C.
// Package jni also describes the direct calls that most of these methods serve.
type CState interface {
	VisitRoots(visit gc.RootVisitor)
	// LeaveGo runs Engine.RunDirectly as if that were C, or does nothing.
	LeaveGo()
	// CanCallDirectly reports whether CallDirectly may follow. That is JNI.Call, with the result in the thread's
	// Result. If it has not finished, FinishCall must come next. Only FinishCall is not bare.
	CanCallDirectly(number uint32) bool
	CallDirectly(number uint32) (finished bool)
	FinishCall() Value
}

// Class returns a class of the boot loader, by its internal name, without initialising it.
func (t *Thread) Class(name string) *class.Class {
	recent := &recentClasses[uintptr(unsafe.Pointer(unsafe.StringData(name)))%uintptr(len(recentClasses))]
	c := recent.Load()
	if c == nil || c.Name != name {
		c = t.VM.Loader.BootClass(t, name)
		recent.Store(c)
	}
	return c
}

// recentClasses has boot classes by the address of their name, which in a native is a constant.
var recentClasses [251]atomic.Pointer[class.Class]

// Initialize returns once c is initialised, or is being initialised by t.
func (t *Thread) Initialize(c *class.Class) {
	if !c.IsInitialized() {
		t.VM.Loader.Initialize(t, c)
	}
}

// ArrayOf returns the class of arrays of element.
func (t *Thread) ArrayOf(element *class.Class) *class.Class {
	if array := element.Array.Load(); array != nil {
		return array
	}
	return t.VM.Loader.ArrayOf(t, element)
}
