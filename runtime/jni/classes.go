package jni

import (
	"bytes"
	"strings"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/loader"
	"govm/runtime/native/reflection"
)

const (
	noSuchMethod = "java/lang/NoSuchMethodError"
	noSuchField  = "java/lang/NoSuchFieldError"
)

func defineClass(e *Env, a arguments) uint64 {
	t := e.Thread
	owner := e.Handle(a.object(2))
	c := loader.Define(t, loader.Definition{
		Loader: loader.LoaderFor(t, owner.Ref()), Name: a.text(1),
		Bytes: bytes.Clone(view[byte](a.Pointer(3), max(0, a.int(4)))),
	})
	return uint64(e.Local(c.Mirror()))
}

func findClass(e *Env, a arguments) uint64 {
	t, name := e.Thread, a.text(1)
	if a.Int[1] == 0 {
		t.Throw(env.NoClassDefFound, "No class name given")
	}
	if strings.HasPrefix(name, "L") && strings.HasSuffix(name, ";") { // a mistake that HotSpot forgives
		name = name[1 : len(name)-1]
	}
	c := loader.RequireClass(t, callersLoader(t), name)
	mirror := t.Handle(c.Mirror())
	t.Initialize(c)
	return e.local(mirror)
}

// callersLoader returns the loader of the native in progress, or of the class that loads the library in JNI_OnLoad,
// or else the system's.
func callersLoader(t *env.Thread) *class.Loader {
	for m := range t.Callers() {
		if m.Class.Name != librariesClass {
			return m.Class.Loader
		}
		if c := env.ClassFor(t.CallStatic(librariesClass, "getFromClass", "()Ljava/lang/Class;").Ref()); c != nil {
			return c.Loader
		}
		break
	}
	system := t.GetField(env.MustField(t.Class(loader.LoaderClass), "scl"), 0)
	return loader.LoaderFor(t, system.Ref())
}

func getSuperclass(e *Env, a arguments) uint64 {
	c := e.Class(a.object(1))
	if c.IsInterface() || c.Primitive != 0 || c.Super == nil {
		return 0
	}
	return uint64(e.Local(c.Super.Mirror()))
}

func isAssignableFrom(e *Env, a arguments) uint64 {
	from, to := e.Class(a.object(1)), e.Class(a.object(2))
	return truth(from == to || from.Primitive == 0 && to.Primitive == 0 && from.Is(to))
}

func getObjectClass(e *Env, a arguments) uint64 {
	return uint64(e.Local(class.Of(e.nonNull(a.object(1))).Mirror()))
}

func (e *Env) nonNull(o Object) heap.Ref { return e.Thread.NonNull(e.Ref(o)) }

func isInstanceOf(e *Env, a arguments) uint64 {
	object := e.Ref(a.object(1))
	return truth(object == 0 || env.InstanceOf(object, e.Class(a.object(2))))
}

func getModule(e *Env, a arguments) uint64 {
	t, object := e.Thread, e.Ref(a.object(1))
	if object == 0 {
		t.Throw(env.NullPointerException, "class is null")
	}
	if class.Of(object) != t.VM.Known.Class {
		t.Throw("java/lang/IllegalArgumentException", "Invalid class")
	}
	return uint64(e.Local(t.GetField(env.MustField(t.VM.Known.Class, "module"), object).Ref()))
}

func isVirtualThread(e *Env, a arguments) uint64 {
	return truth(e.Thread.IsInstance(e.Handle(a.object(1)), "java/lang/BaseVirtualThread"))
}

func getMethodID(isStatic bool) body {
	return func(e *Env, a arguments) uint64 {
		c := e.Class(a.object(1))
		name, descriptor := a.text(2), a.text(3)
		if a.Int[2] == 0 {
			name = "<init>"
		}
		e.Thread.Initialize(c)
		m := c.FindMethod(name, descriptor)
		if m == nil || m.IsStatic() != isStatic || c.Primitive != 0 || name == "<clinit>" && m.Class != c {
			message := c.Descriptor() + "." + name + descriptor
			if isStatic {
				message = "static " + message
			}
			e.Thread.Throw(noSuchMethod, classfile.Text(message))
		}
		return uint64(IDOfMethod(m))
	}
}

func getFieldID(isStatic bool) body {
	return func(e *Env, a arguments) uint64 {
		c := e.Class(a.object(1))
		name, descriptor := a.text(2), a.text(3)
		e.Thread.Initialize(c)
		for owner := c; owner != nil; owner = owner.Super { // a field of the other kind hides none
			if f := owner.FindField(name, descriptor); f != nil && f.IsStatic() == isStatic {
				return uint64(IDOfField(f))
			}
		}
		if !isStatic {
			name = c.String() + "." + name + " " + descriptor
		}
		e.Thread.Throw(noSuchField, classfile.Text(name))
		return 0
	}
}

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

func fromReflectedMethod(e *Env, a arguments) uint64 {
	m := reflection.MethodFor(e.Thread, e.nonNull(a.object(1)))
	e.Thread.Initialize(m.Class)
	return uint64(IDOfMethod(m))
}

func fromReflectedField(e *Env, a arguments) uint64 {
	f := reflection.FieldFor(e.Thread, e.nonNull(a.object(1)))
	e.Thread.Initialize(f.Class)
	return uint64(IDOfField(f))
}

func toReflectedMethod(e *Env, a arguments) uint64 {
	m := MethodID(a.Int[2]).Method()
	if m == nil {
		e.Thread.Throw(noSuchMethod, "")
	}
	return e.local(reflection.NewExecutable(e.Thread, m))
}

func toReflectedField(e *Env, a arguments) uint64 {
	if f := FieldID(a.Int[2]).Field(); f != nil {
		for slot, declared := range f.Class.DeclaredFields() {
			if declared.Name == f.Name && declared.Descriptor == f.Descriptor {
				return e.local(reflection.NewField(e.Thread, f.Class, slot))
			}
		}
	}
	e.Thread.Throw(noSuchField, "")
	return 0
}
