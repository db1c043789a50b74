package jni

import (
	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/cc"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/jit/abi"
)

// Env is a thread's JNIEnv. Only that thread uses it.
type Env struct {
	functions uintptr // first, as C expects
	Thread    *env.Thread
	// pending is the exception that C has yet to clear or return with.
	pending heap.Ref
	locals  localTable
	// pushed has the base of the frame below each that PushLocalFrame began. The present native's start at firstPushed.
	pushed      []uint
	firstPushed int
	frame       cc.Frame
	direct      direct
	// arguments point to values, so that a call of Java allocates nothing.
	values    []env.Value
	arguments []env.Arg
	// stack bounds a recursion through C.
	stack *cc.Stack
	// attached is set for a thread that C started, and endings counts the times that its key's destructor has run.
	attached bool
	endings  int
	// unchecked names the function after which -Xcheck:jni expects a check for an exception.
	unchecked string
}

// Of returns the Env of the calling thread t. C must be available.
func Of(t *env.Thread) *Env {
	if e, ok := t.C.(*Env); ok {
		return e
	}
	return newEnv(t)
}

func newEnv(t *env.Thread) *Env {
	e := &Env{functions: addressOf(&tables().env), Thread: t, stack: cc.SystemStack()}
	t.C = e
	t.ShedFences()
	t.JNIEnv, t.SystemSP = e.Pointer(), cc.SystemSP()
	tables().current.Set(e.Pointer())
	t.AtExit = append(t.AtExit, func() {
		t.ExitUnframedAll()
		for t.Criticals > 0 {
			t.LeaveCritical()
		}
		tables().current.Set(0)
	})
	return e
}

// Current returns the calling thread's Env, or nil if it is not attached or has never asked for one.
func Current() *Env { return at[Env](tables().current.Get()) }

// Detached runs f, which calls C during a pause. To that C the thread is no Java thread, as it could never leave the
// safe region.
func Detached(f func()) {
	if e := Current(); e != nil {
		tables().current.Set(0)
		defer tables().current.Set(e.Pointer())
	}
	f()
}

// Pointer returns the JNIEnv pointer.
func (e *Env) Pointer() uintptr { return addressOf(e) }

// VisitRoots visits the local references and the pending exception, in a pause.
func (e *Env) VisitRoots(visit gc.RootVisitor) {
	visit(&e.pending)
	e.locals.visit(visit)
}

// Enter runs f with the thread running, for a call from C. It reports whether f returned. If not, the exception that
// it threw is pending in C.
func (e *Env) Enter(f func()) (returned bool) {
	e.Thread.LeaveSafe()
	e.Thread.AwaitResumption()
	return e.runAndLeave(f)
}

// runAndLeave is Enter for a thread that is running already.
func (e *Env) runAndLeave(f func()) (returned bool) {
	t := e.Thread
	scope := t.Scope()
	defer func() {
		if !returned {
			env.CatchThrown(recover())
			e.pending, t.Pending = t.Pending, 0
		}
		t.Release(scope)
		t.EnterSafe()
	}()
	f()
	return true
}

// localFrame is the frame of local references that a call of C hides.
type localFrame struct {
	top, base   uint
	firstPushed int
}

func (e *Env) hideLocals() localFrame {
	outer := localFrame{top: e.locals.top, firstPushed: e.firstPushed}
	outer.base, e.firstPushed = e.locals.push(), len(e.pushed)
	return outer
}

func (e *Env) restoreLocals(outer localFrame) {
	e.locals.pop(outer.top, outer.base)
	e.pushed = e.pushed[:e.firstPushed]
	e.firstPushed = outer.firstPushed
}

// callState is what a call of C hides from that C, and restores afterwards.
type callState struct {
	locals localFrame
	// pending is an exception that C has ignored when it called Java.
	pending env.Handle
}

// begin opens the frame of local references for a call of C.
func (e *Env) begin(outer *callState) {
	outer.locals = e.hideLocals()
	if e.pending != 0 {
		outer.pending, e.pending = e.Thread.Handle(e.pending), 0
	}
}

// end undoes begin, and throws the exception that C has left pending.
func (e *Env) end(outer *callState) {
	e.restoreLocals(outer.locals)
	if e.unchecked != "" {
		e.unchecked = ""
	}
	thrown := e.pending
	e.pending = outer.pending.Ref()
	if thrown != 0 {
		e.Thread.Rethrow(e.Thread.Handle(thrown))
	}
}

// CallC calls a C function of integers and pointers in a frame of local references of its own, and throws the
// exception that it leaves pending. The thread is running, also in arguments, which may make local references.
func (e *Env) CallC(function uintptr, arguments func() []uintptr) (result uintptr) {
	e.callC(function, arguments, &result)
	return result
}

// TryCallC is CallC that drops the exception.
func (e *Env) TryCallC(function uintptr, arguments func() []uintptr) (result uintptr) {
	e.Thread.Try(func() { e.callC(function, arguments, &result) })
	return result
}

func (e *Env) callC(function uintptr, arguments func() []uintptr, result *uintptr) {
	var outer callState
	e.begin(&outer)
	defer e.end(&outer)
	words := arguments()
	e.Thread.Blocked(func() { *result = cc.Call(function, words...) })
}

// Frame returns the frame of the thread's calls of C.
func (e *Env) Frame() *cc.Frame { return &e.frame }

// CallFrame is CallC with the arguments and the results in Frame.
func (e *Env) CallFrame(function uintptr) {
	var outer callState
	e.begin(&outer)
	e.Thread.EnterSafe()
	e.frame.Call(function)
	e.Thread.LeaveSafe()
	e.end(&outer)
}

// Service is this package as the packages below it call it.
type Service struct{}

// theVM is the process's VM, once Install has run.
var theVM *env.VM

// Install makes the VM call C through this package. It costs nothing until a native does.
func Install(vm *env.VM) {
	theVM = vm
	vm.JNI = new(Service)
}

// Bind returns the number under which Call runs a native, and how compiled code may call it.
func (*Service) Bind(m *class.Method) (uint32, *abi.BriefCall) {
	id := IDOfMethod(m)
	return uint32(id), methodIDs.get(uintptr(id)).briefCall
}

// VisitGlobals visits the global references, in a pause.
func (*Service) VisitGlobals(visit gc.RootVisitor) { globals.visit(visit) }

// VisitWeakGlobals visits the weak references, in a pause.
func (*Service) VisitWeakGlobals(visit gc.RootVisitor) { weaks.visit(visit) }

// WeakGlobals counts the weak references, cleared ones too, in a pause.
func (*Service) WeakGlobals() int { return weaks.count() }

// Forget drops the ids of an unloaded class's members.
func (*Service) Forget(c *class.Class) {
	methodIDs.forget(c)
	fieldIDs.forget(c)
}
