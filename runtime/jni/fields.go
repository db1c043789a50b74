package jni

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/debug"
	"govm/runtime/env"
)

// field returns the field that an accessor's arguments name, and the object that has it.
func (e *Env) field(a arguments) (*class.Field, heap.Ref) {
	f := FieldID(a.Int[2]).Field()
	if f == nil {
		e.Thread.Throw(noSuchField, "")
	}
	if f.IsStatic() {
		return f, f.Class.Mirror()
	}
	return f, e.nonNull(a.object(1))
}

func getField(letter byte) body {
	return func(e *Env, a arguments) uint64 {
		if debug.Events.FieldAccessed.HasSubscribers() {
			e.reportAccess(a, nil)
		}
		f, object := e.field(a)
		return e.bits(letter, e.Thread.Read(object, f.Offset, letter))
	}
}

func setField(letter byte) body {
	return func(e *Env, a arguments) uint64 {
		if debug.Events.FieldAccessed.HasSubscribers() {
			var stored env.Arg = e.stored(a, letter)
			if letter == 'L' {
				stored = e.Handle(a.object(3))
			}
			e.reportAccess(a, stored)
		}
		f, object := e.field(a)
		e.Thread.Write(object, f.Offset, letter, e.stored(a, letter))
		e.Thread.Fence.Full() // it may be volatile
		return 0
	}
}

// stored returns the value that a setter's arguments give.
func (e *Env) stored(a arguments, letter byte) env.Value {
	if letter == 'L' {
		return env.Ref(e.Ref(a.object(3)))
	}
	return a.storedPrimitive(letter)
}

func (a arguments) storedPrimitive(letter byte) env.Value {
	if letter == 'F' || letter == 'D' {
		return env.Value(a.Float(0))
	}
	return env.Value(a.Int[3])
}

// reportAccess tells a debugger that watches the field of a native's access to it. For a read, stored is nil.
func (e *Env) reportAccess(a arguments, stored env.Arg) {
	t, kind := e.Thread, debug.Writes
	if stored == nil {
		kind = debug.Reads
	}
	f, object := e.field(a)
	if !debug.IsWatched(f, kind) || t.FP == t.Top() {
		return
	}
	access := debug.Access{Thread: t, Field: f, Stored: stored}
	if !f.IsStatic() {
		access.Object = t.Handle(object)
	}
	debug.Events.FieldAccessed.Publish(access)
}
