package jni

import (
	"fmt"
	"sync"

	"govm/gc/heap"
	"govm/runtime/cc"
	"govm/runtime/class"
	"govm/runtime/env"
)

// checkedHandler is handler for -Xcheck:jni, which has a table of its own so that other runs pay nothing.
func (r *row) checkedHandler() cc.Handler {
	unchecked := r.handler()
	return func(in *cc.Incoming) {
		e := Current()
		if e == nil {
			_, _ = fmt.Fprintln(theVM.Output, "FATAL ERROR in native method: Using JNIEnv in non-Java thread")
			abort()
		}
		e.Enter(func() {
			if e.Pointer() != in.Pointer(0) {
				e.fatal("Using JNIEnv in the wrong thread")
			}
			e.checkState(r)
			for i := range len(r.parameters) {
				e.checkArgument(r, arguments{in}, i+1)
			}
		})
		unchecked(in)
		if r.traits&callsJava != 0 {
			e.unchecked = r.name
		}
	}
}

func (e *Env) warn(message string) { report(e.Thread, "WARNING in native method: "+message) }

func (e *Env) checkState(r *row) {
	if e.Thread.Criticals > 0 && r.traits&critical == 0 {
		_, _ = fmt.Fprintln(theVM.Output, "Warning: Calling other JNI functions in the scope of "+
			"Get/ReleasePrimitiveArrayCritical or Get/ReleaseStringCritical")
	}
	if r.traits&tolerant == 0 && e.pending != 0 {
		e.warn("JNI call made with exception pending")
	}
	if r.traits&tolerant == 0 && e.unchecked != "" {
		e.warn("JNI call made without checking exceptions when required to from " + e.unchecked)
	}
	if r.traits&tolerant == 0 || r.traits&checksException != 0 {
		e.unchecked = ""
	}
}

// checkArgument checks an argument by its letter in the row:
//
//	O  any reference        o  not null         v  a field's new value
//	l  a local reference    g  a global one     w  a weak one
//	c  a class              t  a Throwable      T  a class of those
//	s  a string             a  an array         p  a primitive array
//	m  any method           i  an instance's    I  a static one
//	f  an instance's field  F  a static one     -  anything
func (e *Env) checkArgument(r *row, a arguments, i int) {
	o := a.object(i)
	switch letter := r.parameters[i-1]; letter {
	case 'O':
		e.checkReference(o)
	case 'o':
		e.checkObject(o, "Null object passed to JNI")
	case 'v':
		if r.letter == 'L' {
			e.checkReference(o)
		}
	case 'l':
		e.checkKind(o, o.kind() == localKind || o.kind() == argumentKind, "local", r.name)
	case 'g':
		e.checkKind(o, o.kind() == globalKind, "global", r.name)
	case 'w':
		e.checkKind(o, o.kind() == weakKind, "weak global", r.name)
	case 'c':
		e.checkClass(o)
	case 't':
		e.checkThrowable(class.Of(e.checkObject(o, "Null object passed to JNI")))
	case 'T':
		e.checkThrowable(e.checkClass(o))
	case 's':
		e.require(class.Of(e.checkObject(o, notAString)) == theVM.Known.String, notAString)
	case 'a', 'p':
		e.checkArray(o, r.letter, letter == 'p')
	case 'm', 'i', 'I':
		e.checkMethod(a, MethodID(o), letter)
	case 'f', 'F':
		e.checkField(a, r.letter, letter == 'F')
	}
}

const notAString = "JNI string operation received a non-string"

func (e *Env) require(condition bool, message string) {
	if !condition {
		e.fatal(message)
	}
}

func (e *Env) checkReference(o Object) {
	e.require(o == 0 || e.IsValid(o), "Bad global or local ref passed to JNI")
}

func (e *Env) checkObject(o Object, ifNull string) heap.Ref {
	e.checkReference(o)
	e.require(o.peek() != 0, ifNull)
	return e.Ref(o)
}

func (e *Env) checkKind(o Object, isRight bool, kind, function string) {
	e.checkReference(o)
	e.require(o == 0 || isRight, "Invalid "+kind+" JNI handle passed to "+function)
}

func (e *Env) checkClass(o Object) *class.Class {
	mirror := e.checkObject(o, "JNI received a null class")
	e.require(class.Of(mirror) == theVM.Known.Class, "JNI received a class argument that is not a class")
	return env.ClassFor(mirror)
}

func (e *Env) checkThrowable(c *class.Class) {
	e.require(c.Is(e.Thread.Class(env.Throwable)),
		"JNI Throw or ThrowNew received a class argument that is not a Throwable or Throwable subclass")
}

func (e *Env) checkArray(o Object, letter byte, mustBePrimitive bool) {
	const notAnArray = "Non-array passed to JNI array operations"
	element := class.Of(e.checkObject(o, notAnArray)).Element
	e.require(element != nil, notAnArray)
	switch {
	case letter == 'L':
		e.require(element.Primitive == 0, "Object array expected but not received for JNI array operation")
	case letter != 0 || mustBePrimitive:
		e.require(element.Primitive != 0, "Primitive type array expected but not received for JNI array operation")
		e.require(letter == 0 || element.Primitive == letter, "Array element type mismatch in JNI")
	}
}

func (e *Env) checkMethod(a arguments, id MethodID, letter byte) {
	const wrongClass = "Wrong object class or methodID passed to JNI call"
	m := id.Method()
	e.require(m != nil, wrongClass)
	if letter == 'i' {
		e.require(!m.IsStatic(), "Static method ID passed to JNI call of an instance method")
		e.require(env.InstanceOf(e.Ref(a.object(1)), m.Class), wrongClass)
		return
	}
	e.require(letter != 'I' || m.IsStatic(), "Non-static method ID passed to JNI call of a static method")
	e.require(e.Class(a.object(1)).Is(m.Class), wrongClass)
}

func (e *Env) checkField(a arguments, letter byte, isStatic bool) {
	f := FieldID(a.Int[2]).Field()
	e.require(f != nil, "Wrong field ID passed to JNI")
	kind := "instance"
	if isStatic {
		kind = "static"
		e.require(f.IsStatic(), "Non-static field ID passed to JNI")
		e.require(e.Class(a.object(1)).Is(f.Class), "Wrong static field ID passed to JNI")
	} else {
		e.require(!f.IsStatic(), "Static field ID passed to JNI")
		e.require(env.InstanceOf(e.Ref(a.object(1)), f.Class), "Wrong field ID passed to JNI")
	}
	e.require(letterOf(f.Descriptor) == letter, "Field type ("+kind+") mismatch in JNI get/set field operations")
}

// guard lies on both sides of a copy. Its length keeps the copy aligned.
const guard = "\xab\xab\xab\xab\xab\xab\xab\xab\xab\xab\xab\xab\xab\xab\xab\xab"

const guardSize = uintptr(len(guard))

// guarded has the size of each copy that C has not released, by its address.
var guarded sync.Map

func newGuarded(size uintptr) uintptr {
	start := cc.Malloc(size + 2*guardSize)
	if start == 0 {
		return 0
	}
	block := start + guardSize
	copy(view[byte](start, len(guard)), guard)
	copy(view[byte](block+size, len(guard)), guard)
	guarded.Store(block, size)
	return block
}

func (e *Env) freeGuarded(block uintptr) {
	fail := func(message string) {
		e.Thread.LeaveSafe()
		e.fatal(message)
	}
	size, known := guarded.LoadAndDelete(block)
	if !known {
		fail("Release of elements or chars that JNI did not hand out, or that are released already")
	}
	for _, side := range [...]uintptr{block - guardSize, block + size.(uintptr)} {
		if string(view[byte](side, len(guard))) != guard {
			fail("Release of elements or chars: failed bounds check")
		}
	}
	cc.Free(block - guardSize)
}
