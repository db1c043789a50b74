package jni

import (
	"bytes"
	"strings"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/loader"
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
