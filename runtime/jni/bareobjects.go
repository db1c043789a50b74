package jni

import (
	"govm/gc/heap"
	"govm/runtime/cc"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/meta"
)

// The shortcuts for references, classes and fields. All code here is bare.

// quickBody is the part of a shortcut that runs with the thread running. The letter is its row's.
type quickBody func(e *Env, a arguments, letter byte) (result uint64, done bool)

// quick is a shortcut that needs the heap.
type quick struct {
	body   quickBody
	letter byte
}

func (q *quick) run(in *cc.Incoming) bool {
	e := at[Env](in.Pointer(0))
	if !e.Thread.TryLeaveSafe() {
		return false
	}
	result, done := q.body(e, arguments{in}, q.letter)
	e.Thread.EnterSafe()
	if done {
		in.Return(result)
	}
	return done
}

func ifNonePending(in *cc.Incoming) bool { return at[Env](in.Pointer(0)).pending == 0 }

func quickEnsureCapacity(in *cc.Incoming) bool { return ensureLocalCapacity(nil, arguments{in}) == ok }

// tryRef is Env.Ref, and fails for a weak reference whose reading needs a barrier.
func (o Object) tryRef() (_ heap.Ref, ok bool) {
	if o.kind() == weakKind && heap.ReferentIsSlow() {
		return 0, false
	}
	return o.peek(), true
}

// strong is tryRef that returns null for a failure too.
func (o Object) strong() heap.Ref {
	r, _ := o.tryRef()
	return r
}

func quickIsSame(e *Env, a arguments, _ byte) (uint64, bool) { return isSameObject(e, a), true }

func quickDelete(e *Env, a arguments, _ byte) (uint64, bool) { return deleteLocalRef(e, a), true }

// quickLocal is Env.Local, for what a step that may have failed has given.
func (e *Env) quickLocal(r heap.Ref, found bool) (uint64, bool) {
	if r == 0 || !found || e.locals.isFull() {
		return 0, r == 0 && found
	}
	return uint64(objectAt(e.locals.addInRoom(r), localKind)), true
}

func quickNewLocal(e *Env, a arguments, _ byte) (uint64, bool) {
	return e.quickLocal(a.object(1).tryRef())
}

func quickPush(e *Env, a arguments, _ byte) (uint64, bool) {
	depth := len(e.pushed)
	if depth == cap(e.pushed) || uint(a.int(1)) > maxLocalCapacity {
		return 0, false
	}
	e.pushed = e.pushed[:depth+1]
	e.pushed[depth] = e.locals.push()
	return ok, true
}

func quickPop(e *Env, a arguments, _ byte) (uint64, bool) {
	result, found := a.object(1).tryRef()
	leavesRoom := len(e.pushed) > e.firstPushed && e.locals.base < e.locals.top
	if !found || result != 0 && !leavesRoom {
		return 0, false
	}
	e.popFrame()
	return e.quickLocal(result, true)
}

// quickRecord returns the record for a jclass, or nil.
func (e *Env) quickRecord(o Object) *meta.Class {
	mirror := o.strong()
	if mirror == 0 || mirror.Class() != e.Thread.VM.Known.Class.Meta {
		return nil
	}
	if record := *heap.At[heap.Meta](mirror, class.MirrorRecordOffset); record != 0 {
		return meta.ClassAt(record)
	}
	return nil
}

func isInstance(object heap.Ref, c *meta.Class) bool {
	return object == 0 || meta.ClassAt(object.Class()).Is(c.Key, c.Depth)
}

func quickIsInstance(e *Env, a arguments, _ byte) (uint64, bool) {
	object, found := a.object(1).tryRef()
	if c := e.quickRecord(a.object(2)); c != nil && found {
		return truth(isInstance(object, c)), true
	}
	return 0, false
}

func quickGetClass(e *Env, a arguments, _ byte) (uint64, bool) {
	if object := a.object(1).strong(); object != 0 {
		return e.quickLocal(object.Shape().Mirror, true)
	}
	return 0, false
}

// quickField returns where the field is that the arguments name, or null.
func quickField(a arguments) (object heap.Ref, offset uintptr) {
	id := FieldID(a.Int[2])
	if debug.Events.FieldAccessed.HasSubscribers() {
		return 0, 0
	}
	if offset := id.instanceOffset(); offset != 0 {
		return a.object(1).strong(), offset
	}
	if f := id.Field(); f != nil {
		return f.Class.Mirror(), f.Offset
	}
	return 0, 0
}

func quickGetField(e *Env, a arguments, letter byte) (uint64, bool) {
	object, offset := quickField(a)
	switch {
	case object == 0:
		return 0, false
	case letter == 'L':
		return e.quickLocal(env.TryLoad(object, offset))
	}
	return uint64(env.ReadPrimitive(object, offset, letter)), true
}

func quickSetField(_ *Env, a arguments, letter byte) (uint64, bool) {
	object, offset := quickField(a)
	if f := FieldID(a.Int[2]).Field(); object == 0 || f == nil || f.Flags.Has(classfile.Volatile) {
		return 0, false
	}
	if letter == 'L' {
		value, found := a.object(3).tryRef()
		return 0, found && env.TryStore(object, offset, value)
	}
	env.WritePrimitive(object, offset, letter, a.storedPrimitive(letter))
	return 0, true
}

// quickBuffer returns the direct buffer that the arguments name, or null.
func quickBuffer(a arguments) heap.Ref {
	buffer, c := a.object(1).strong(), directBuffer.Load()
	if c == nil || !isInstance(buffer, c.Record) {
		return 0
	}
	return buffer
}

func quickBufferAddress(_ *Env, a arguments, _ byte) (uint64, bool) {
	if buffer := quickBuffer(a); buffer != 0 && bufferAddress.TryAt(buffer) != nil {
		return uint64(*bufferAddress.TryAt(buffer)), true
	}
	return 0, false
}

func quickBufferCapacity(_ *Env, a arguments, _ byte) (uint64, bool) {
	if buffer := quickBuffer(a); buffer != 0 && bufferCapacity.TryAt(buffer) != nil {
		return uint64(*bufferCapacity.TryAt(buffer)), true
	}
	return 0, false
}
