package jvmti

import (
	"unsafe"

	"govm/runtime/cc"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/jni"
)

// Call is an agent's call of a function. Its methods take the number of an argument, where the jvmtiEnv is 0, and fail
// with the error that the specification gives for a bad one.
type Call struct {
	Env *Environment
	// JNI is nil unless the caller is a Java thread.
	JNI *jni.Env
	// Thread is the caller, running. It is nil in a Heapless function and in the OnLoad phase.
	Thread *env.Thread

	in        *cc.Incoming
	allocated []uintptr
}

// Pointer returns an argument that is a pointer, which may be NULL.
func (c *Call) Pointer(i int) uintptr {
	if i < cc.IntRegisters {
		return c.in.Pointer(i)
	}
	return *At[uintptr](c.in.Stack + uintptr(i-cc.IntRegisters)*8)
}

// Int returns a jint or an enumeration.
func (c *Call) Int(i int) int { return int(int32(c.Pointer(i))) }

// Long returns a jlong or a jlocation.
func (c *Call) Long(i int) int64 { return int64(c.Pointer(i)) }

// Bool returns a jboolean.
func (c *Call) Bool(i int) bool { return uint8(c.Pointer(i)) != 0 }

// FloatBits returns the function's one jfloat or jdouble.
func (c *Call) FloatBits() uint64 { return c.in.Float(0) }

// Text returns a string, as C has it.
func (c *Call) Text(i int) string {
	Require(c.Pointer(i) != 0, ErrNullPointer)
	return cc.GoString(c.Pointer(i))
}

// Handle returns a jobject that may be null.
func (c *Call) Handle(i int) env.Handle { return c.JNI.Handle(jni.Object(c.Pointer(i))) }

// Object returns a jobject.
func (c *Call) Object(i int) env.Handle {
	object := c.Handle(i)
	Require(!object.IsNull(), ErrInvalidObject)
	return object
}

// Class returns a jclass, which stays loaded until the call ends.
func (c *Call) Class(i int) *class.Class { return c.ClassOf(jni.Object(c.Pointer(i))) }

// ClassOf is Class for a jclass from a list.
func (c *Call) ClassOf(o jni.Object) *class.Class {
	mirror := c.JNI.Handle(o)
	Require(c.Thread.IsInstance(mirror, env.MirrorClass), ErrInvalidClass)
	return env.ClassFor(mirror.Ref())
}

// Keep keeps a class loaded until the call ends, and returns its mirror.
func (c *Call) Keep(k *class.Class) env.Handle {
	c.Thread.KeepAlive(k.Mirror())
	return c.Thread.Handle(k.Mirror())
}

// Field returns the field for a jclass at i and the jfieldID after it.
func (c *Call) Field(i int) *class.Field {
	k := c.Class(i)
	Require(k.Primitive == 0, ErrInvalidClass)
	f := jni.FieldID(c.Pointer(i + 1)).Field()
	Require(f != nil && (f.IsStatic() || k.Is(f.Class)), ErrInvalidFieldID)
	return f
}

// Local returns a local reference for a result.
func (c *Call) Local(object env.Handle) jni.Object { return c.JNI.Local(object.Ref()) }

// LocalClass returns a local reference to a class.
func (c *Call) LocalClass(k *class.Class) jni.Object { return c.Local(c.Keep(k)) }

// Pause runs f with the world stopped. It may fail.
func (c *Call) Pause(f func()) {
	var code Error
	table.VM.StopTheWorld(c.Thread, func() { code = Catch(f) })
	Require(code == ErrNone, code)
}

// Exclusively is Pause for a call that may come before the VM has threads.
func (c *Call) Exclusively(f func()) {
	if c.Thread == nil {
		f()
	} else {
		c.Pause(f)
	}
}

// At views C's memory.
func At[T any](address uintptr) *T { return (*T)(unsafe.Pointer(address)) }

// Out returns what an argument points to. It must not be NULL.
func Out[T any](c *Call, i int) *T {
	Require(c.Pointer(i) != 0, ErrNullPointer)
	return At[T](c.Pointer(i))
}

// Optional is Out for an argument that may be NULL, which gives nil.
func Optional[T any](c *Call, i int) *T { return At[T](c.Pointer(i)) }

// List views the array at the argument items, whose length is the argument count.
func List[T any](c *Call, count, items int) []T {
	Require(c.Int(count) >= 0, ErrIllegalArgument)
	return unsafe.Slice(Out[T](c, items), c.Int(count))
}

// allocate is JVMTI's Allocate.
func (c *Call) allocate(size uintptr) uintptr {
	if size == 0 {
		return 0
	}
	block := cc.Malloc(size)
	Require(block != 0, ErrOutOfMemory)
	c.allocated = append(c.allocated, block)
	return block
}

func (c *Call) freeResults() {
	for _, block := range c.allocated {
		cc.Free(block)
	}
}

// NewArray returns a copy of the items that the agent is to deallocate, or NULL for none. T has no Go pointer.
func NewArray[T any](c *Call, items []T) uintptr {
	var item T
	block := c.allocate(unsafe.Sizeof(item) * uintptr(len(items)))
	copy(unsafe.Slice(At[T](block), len(items)), items)
	return block
}

// Results writes the length of a list where the argument count points, and a NewArray where the next one does.
func Results[T any](c *Call, count int, items []T) {
	length, array := Out[int32](c, count), Out[uintptr](c, count+1)
	*length, *array = int32(len(items)), NewArray(c, items)
}

// NewText returns a C string that the agent is to deallocate.
func (c *Call) NewText(text string) uintptr { return NewArray(c, append([]byte(text), 0)) }

// SetText writes a NewText where an argument points.
func (c *Call) SetText(i int, text string) { *Out[uintptr](c, i) = c.NewText(text) }

// SetBool writes a jboolean where an argument points.
func (c *Call) SetBool(i int, value bool) { *Out[bool](c, i) = value }

// SetInt writes a jint where an argument points.
func (c *Call) SetInt(i, value int) { *Out[int32](c, i) = int32(value) }

// SetOptionalText is SetText for an argument that may be NULL. An empty text gives NULL.
func (c *Call) SetOptionalText(i int, text string) {
	switch result := Optional[uintptr](c, i); {
	case result == nil:
	case text == "":
		*result = 0
	default:
		*result = c.NewText(text)
	}
}
