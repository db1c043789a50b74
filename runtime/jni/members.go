package jni

// This file gives the ids of methods and fields, by name or from reflection.

import (
	"govm/runtime/classfile"
	"govm/runtime/native/reflection"
)

const (
	noSuchMethod = "java/lang/NoSuchMethodError"
	noSuchField  = "java/lang/NoSuchFieldError"
)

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
