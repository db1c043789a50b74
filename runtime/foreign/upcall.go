package foreign

import (
	"fmt"
	"sync"

	"govm/runtime/cc"
	"govm/runtime/env"
	"govm/runtime/jni"
	"govm/runtime/loader"
)

const callRegsClass = abiPackage + "UpcallLinker$CallRegs"

var (
	argumentStorages = env.RefField{Class: callRegsClass, Name: "argRegs"}
	resultStorages   = env.RefField{Class: callRegsClass, Name: "retRegs"}
	handleType       = env.RefField{Class: handleClass, Name: "type"}
)

// upcall is a method handle that C may call.
type upcall struct {
	signature
	target jni.Object
	// bufferSize is 0 unless the result takes several registers.
	bufferSize uintptr
}

// upcalls has those that are not freed yet, by the addresses that C calls.
var upcalls sync.Map // from uintptr to *upcall

// makeUpcall is UpcallLinker.makeUpcallStub.
func makeUpcall(t *env.Thread, a env.Args) env.Value {
	methodType, registers := handleType.Get(t, a.Ref(0)), a.Ref(2)
	u := &upcall{
		signature:  readSignature(t, methodType, argumentStorages.Get(t, registers), resultStorages.Get(t, registers)),
		bufferSize: uintptr(a.Long(4)),
	}
	function, err := cc.NewCallback(u.handle)
	if err != nil {
		t.Throw(env.OutOfMemoryError, err.Error())
	}
	u.target = jni.NewGlobal(a.Ref(0))
	upcalls.Store(function, u)
	return env.Long(function)
}

// freeUpcall is UpcallStubs.freeUpcallStub0, which runs when the arena is closed.
func freeUpcall(_ *env.Thread, a env.Args) env.Value {
	function := uintptr(a.Long(0))
	u, found := upcalls.LoadAndDelete(function)
	if found {
		cc.FreeCallback(function)
		jni.DeleteGlobal(u.(*upcall).target)
	}
	return env.Bool(found)
}

func (u *upcall) handle(in *cc.Incoming) {
	var buffer uintptr
	if u.bufferSize != 0 {
		buffer = cc.Malloc(u.bufferSize)
		if buffer == 0 {
			cc.Abort("there is no memory for the result of an upcall")
		}
		defer cc.Free(buffer)
	}
	e := callingThread()
	e.Enter(func() {
		t := e.Thread
		exception := t.Try(func() { u.answer(in, u.call(e, in, buffer), buffer) })
		if !exception.IsNull() {
			abandon(t, exception)
		}
	})
}

// callingThread attaches a thread that C has started. It is a daemon, and stays attached until it ends.
func callingThread() *jni.Env {
	e := jni.Current()
	if e == nil {
		e = jni.Attach("", 0, true)
	}
	switch {
	case e == nil:
		cc.Abort("a thread of C's could not be attached for an upcall")
	case !e.Thread.IsSafe():
		cc.Abort("a function that was linked as critical has called Java")
	}
	return e
}

// call does what invokeBasic does.
func (u *upcall) call(e *jni.Env, in *cc.Incoming, buffer uintptr) env.Value {
	values, arguments := e.Arguments(1 + len(u.parameters))
	for _, p := range u.parameters {
		var bits uint64
		switch p.area {
		case returnBuffer:
			bits = uint64(buffer)
		case indirectResult:
			bits = in.Indirect
		default:
			bits = in.Get(p.place)
		}
		values[1+p.index] = p.carrier.toJava(bits)
	}
	t, target := e.Thread, e.Ref(u.target)
	values[0] = env.Ref(target)
	return t.Call(loader.HandleTarget(t, target), arguments...)
}

// answer puts Java's result in the registers.
func (u *upcall) answer(in *cc.Incoming, result env.Value, buffer uintptr) {
	switch len(u.results) {
	case 0:
		// On x86-64, a function that returns a struct in memory also gives back its address, the first argument.
		// The library leaves that out.
		in.IntResult[0] = in.Int[0]
	case 1:
		*u.results[0].in(&in.Results) = u.result.toC(result)
	default:
		for _, register := range u.results {
			*register.in(&in.Results) = *at[uint64](buffer)
			buffer += register.size()
		}
	}
}

// abandon ends the process, since an exception cannot pass through C. The library does so itself for what the target
// throws, so this is an error such as a stack overflow on the way there.
func abandon(t *env.Thread, exception env.Handle) {
	fmt.Fprintf(t.VM.Output, "Unrecoverable uncaught exception in an upcall: %v\n", t.DescribeException(exception))
	t.Halt(1)
}
