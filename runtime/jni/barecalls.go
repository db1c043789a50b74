package jni

import (
	"govm/gc/heap"
	"govm/runtime/cc"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
)

// These are the direct calls that direct.go describes. All code here is bare.

func runDirectly(in *cc.Incoming) bool {
	t := at[Env](in.Pointer(0)).Thread
	t.VM.Engine.RunDirectly(t, abi.StubContinue)
	return true
}

func (e *Env) mayRunDirectly() bool {
	t := e.Thread
	return e.direct.isTimed.Load() && e.pending == 0 && !t.Debug.Attention && !t.Suspended.Load()
}

// CanCallDirectly implements env.CState.
func (e *Env) CanCallDirectly(id uint32) bool {
	entry := methodIDs.get(uintptr(id))
	f := entry.native.Load()
	if f == nil || !e.mayRunDirectly() || !e.frame.TryPrepare(&entry.signature) {
		return false
	}
	e.direct.function = f.address // another thread may unregister it
	return true
}

// CallDirectly implements env.CState.
func (e *Env) CallDirectly(id uint32) (finished bool) {
	t, entry := e.Thread, methodIDs.get(uintptr(id))
	e.passArguments(entry)
	outer := e.hideLocals()
	t.EnterSafe()
	e.frame.CallBrief(e.direct.function)
	if t.TryLeaveSafe() {
		if e.mayRunDirectly() {
			if result, ok := tryValue(entry.result, e.resultBits(entry.result)); ok {
				t.Result = uint64(result)
				e.restoreLocals(outer)
				return true
			}
		}
		t.EnterSafe()
	}
	e.direct.native = nativeCall{true, entry.result, outer}
	return false
}

// tryValue is Env.value.
func tryValue(letter byte, bits uint64) (_ env.Value, ok bool) {
	if letter != 'L' {
		return primitive(letter, bits), true
	}
	r, ok := Object(bits).tryRef()
	return env.Ref(r), ok
}

// quickCall is the shortcut of Env.callJava.
type quickCall struct {
	dispatch dispatch
	form     form
	letter   byte
}

func (q *quickCall) run(in *cc.Incoming) bool {
	e, a := at[Env](in.Pointer(0)), arguments{in}
	if !e.tryLeaveForJava(a) {
		return false
	}
	var call javaCall
	return e.callJavaDirectly(&call, q.prepare(e, a, &call), in)
}

// tryLeaveForJava leaves the safe region if a direct call may follow.
func (e *Env) tryLeaveForJava(a arguments) bool {
	if !e.direct.isTimed.Load() || !cc.HasStandardFloats() || !e.Thread.TryLeaveSafe() {
		return false
	}
	if !e.mayRunDirectly() || !e.stack.HasRoom(a.Incoming) || e.locals.isFull() {
		e.Thread.EnterSafe()
		return false
	}
	return true
}

// callJavaDirectly makes a call that is prepared, or declines for the method 0.
func (e *Env) callJavaDirectly(call *javaCall, method heap.Meta, in *cc.Incoming) (answered bool) {
	if method != 0 {
		result, finished := e.Thread.CallDirectly(&call.Upcall, method)
		if !finished {
			e.direct.java = *call
			e.direct.java.isUnfinished = true
			return false
		}
		in.Return(call.deliver(result))
	}
	e.Thread.EnterSafe()
	return method != 0
}

// deliver converts the result for C.
func (call *javaCall) deliver(result env.Value) uint64 {
	if call.local == 0 {
		return uint64(result)
	}
	if !call.constructs {
		*call.local.slot() = result.Ref()
	}
	if call.local.peek() == 0 {
		return 0
	}
	return uint64(call.local)
}

// prepare returns the method to call, or 0.
func (q *quickCall) prepare(e *Env, a arguments, call *javaCall) heap.Meta {
	entry := methodIDs.get(a.Pointer(q.dispatch.idIndex()))
	receiver := a.object(1).strong()
	if entry == nil || receiver == 0 || q.letter == 'L' && entry.result != 'L' && q.dispatch != construct {
		return 0
	}
	m := entry.target.Load()
	method := q.choose(m, receiver)
	if method == 0 || !e.Thread.TryPlaceCall(&call.Upcall, method) {
		return 0
	}
	first := 0
	if entry.staticOwner == 0 {
		call.SetArgument(0, env.Ref(receiver))
		first = 1
	}
	var given javaArguments
	if entry.parameters != "" {
		given.start(a, q.dispatch.idIndex()+1, q.form)
	}
	for i := range len(entry.parameters) {
		v, ok := tryValue(entry.parameters[i], given.next(entry.parameters[i]))
		if !ok {
			return 0
		}
		call.SetArgument(first+i, v)
	}
	switch {
	case q.dispatch == construct:
		return e.prepareConstructor(call, m)
	case q.letter == 'L':
		call.local = objectAt(e.locals.addInRoom(receiver), localKind) // a null slot would count as free
	}
	return method
}

// choose is loader.Dispatch, once that has cached its answer. For a constructor, the receiver is the class.
func (q *quickCall) choose(m *class.Method, receiver heap.Ref) heap.Meta {
	switch dispatch := m.Record().Dispatch; {
	case q.dispatch == construct && (receiver != m.Class.Mirror() || m.IsStatic()):
		return 0
	case m.IsStatic() && !m.Class.IsInitialized():
		return 0
	case q.dispatch != virtual || m.IsStatic() || dispatch == meta.Direct:
		return m.Meta
	case dispatch == meta.ByInterface:
		return meta.ClassAt(receiver.Class()).Interface(heap.Base(), m.Meta)
	default:
		return *meta.ClassAt(receiver.Class()).Virtual(dispatch)
	}
}

// prepareConstructor allocates the receiver, and returns the method to call, or 0.
func (e *Env) prepareConstructor(call *javaCall, m *class.Method) heap.Meta {
	t, c := e.Thread, m.Class
	if !c.IsInitialized() || c.Flags.Has(classfile.Abstract|classfile.Interface) || c == t.VM.Known.Class {
		return 0
	}
	object := t.TryNew(c)
	if object == 0 {
		return 0
	}
	call.local = objectAt(e.locals.addInRoom(object), localKind)
	call.constructs = true
	call.SetArgument(0, env.Ref(object))
	return m.Meta
}

func quickNewBuffer(in *cc.Incoming) bool {
	e, constructor := at[Env](in.Pointer(0)), newBuffer.Load()
	if constructor == nil || !e.tryLeaveForJava(arguments{in}) {
		return false
	}
	var call javaCall
	var method heap.Meta
	if e.Thread.TryPlaceCall(&call.Upcall, constructor.Meta) {
		call.SetArgument(1, env.Value(in.Int[1]))
		call.SetArgument(2, env.Value(in.Int[2]))
		method = e.prepareConstructor(&call, constructor)
	}
	return e.callJavaDirectly(&call, method, in)
}

// quickAttach answers a thread that is attached already.
func quickAttach(in *cc.Incoming) bool {
	pointer := built.current.Get()
	if pointer != 0 {
		*at[uintptr](in.Pointer(1)) = pointer
	}
	return pointer != 0
}

func quickGetEnv(in *cc.Incoming) bool { return isSupported(arguments{in}.int(2)) && quickAttach(in) }
