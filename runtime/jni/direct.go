package jni

import (
	"sync/atomic"
	"time"

	"govm/runtime/cc"
	"govm/runtime/env"
)

// To tell Go's scheduler of a call of C, or of a call back, costs more than most such calls. But compiled code needs
// the scheduler no more than C does. So when it calls a native, Go is left once, as if for C (LeaveGo). From then on
// bare code makes direct calls in both directions (barecalls.go), until something needs Go.
//
//   - A direct call declines before it has changed anything, or it is begun. If it then needs Go, it is left
//     unfinished, and the very next thing that Go does on the thread is to finish it.
//   - Go does not preempt such a thread, so the compiler would get no samples of it. A timer asks for that poll
//     instead. Compiled code is entered or resumed directly only while the timer runs.

// pollInterval is that of Go's own preemption.
const pollInterval = 10 * time.Millisecond

// direct is a thread's state for direct calls.
type direct struct {
	// frame is for LeaveGo, whose return must not overwrite a native's result.
	frame cc.Frame
	timer *time.Timer
	// isTimed is set while the timer's request for a poll is still to come.
	isTimed atomic.Bool
	// function is that of the native which is about to be called.
	function uintptr
	native   nativeCall
	java     javaCall
}

// nativeCall is a direct call of C that is unfinished.
type nativeCall struct {
	isUnfinished bool
	result       byte
	outer        localFrame
}

// javaCall is a direct call of Java.
type javaCall struct {
	env.Upcall
	// local is the reference that is kept for the result, if that is one.
	local Object
	// constructs is set if it has the result already.
	constructs   bool
	isUnfinished bool
}

// allowDirectCalls starts the timer, and makes room for a result.
func (e *Env) allowDirectCalls() {
	e.locals.ensureRoom()
	d := &e.direct
	if d.isTimed.Load() || e.Thread.VM.CheckJNI || !e.Thread.VM.Compiler.Enabled {
		return
	}
	d.isTimed.Store(true)
	if d.timer != nil {
		d.timer.Reset(pollInterval)
		return
	}
	d.timer = time.AfterFunc(pollInterval, func() {
		d.isTimed.Store(false)
		e.Thread.RequestPoll()
	})
}

// LeaveGo implements env.CState.
func (e *Env) LeaveGo() {
	e.allowDirectCalls()
	if e.mayRunDirectly() {
		e.direct.frame.Int[0] = uint64(e.Pointer())
		e.direct.frame.Call(built.direct)
	}
}

// FinishCall implements env.CState.
func (e *Env) FinishCall() env.Value {
	call := &e.direct.native
	if !call.isUnfinished { // only its monitor was left
		return env.Value(e.Thread.Result)
	}
	call.isUnfinished = false
	return e.returnFromC(call.result, &callState{locals: call.outer})
}

// finishJava answers the call from C whose shortcut has left a direct call unfinished.
func (e *Env) finishJava(in *cc.Incoming) {
	call := e.direct.java
	e.direct.java.isUnfinished = false
	e.runAndLeave(func() {
		returned := false
		defer func() {
			if !returned {
				call.local.delete()
			}
		}()
		in.Return(call.deliver(e.Thread.FinishCall(&call.Upcall)))
		returned = true
	})
}
