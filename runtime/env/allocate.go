package env

import (
	"math"
	"strconv"
	"strings"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/event"
	"govm/runtime/meta"
)

// maxArrayLength is HotSpot's limit.
const maxArrayLength = math.MaxInt32 - 2

// AllocateRaw returns a zeroed object of the given size. It does not initialise c, and makes no handle.
func (t *Thread) AllocateRaw(c *class.Class, size uintptr, length int) (object heap.Ref) {
	if at := t.TryAllocate(size); at != 0 {
		object = heap.Format(at, c.Meta, length)
	} else {
		object = allocateSlowly(t, c, size, length)
	}
	if allocated := &t.VM.Events.Allocated; allocated.HasSubscribers() {
		allocated.Publish(event.Allocation{Thread: t.Base(), Object: object, Class: c, Size: int64(size)})
	}
	return object
}

func allocateSlowly(t *Thread, c *class.Class, size uintptr, length int) heap.Ref {
	t.Restore()
	at := t.TryAllocate(size)
	if at == 0 {
		var err error
		if at, err = t.VM.Collector.Allocate(&t.Mutator, size); err != nil {
			throwHeapExhausted(t, err)
		}
	}
	object := heap.Format(at, c.Meta, length)
	if interval := t.VM.AllocationInterval.Load(); interval != 0 {
		sampleAllocation(t, object, c, size, interval)
	}
	return object
}

// Allocate initialises c and returns an instance on which no constructor has run.
func (t *Thread) Allocate(c *class.Class) Handle {
	t.Initialize(c)
	return t.Handle(t.AllocateRaw(c, c.InstanceSize, 0))
}

// New makes an instance of a library class with the constructor of the given descriptor.
func (t *Thread) New(className, descriptor string, args ...Arg) Handle {
	c := t.Class(className)
	object := t.Allocate(c)
	t.Call(t.MethodOf(c, "<init>", descriptor), append([]Arg{object}, args...)...)
	return object
}

// NewArray returns a zeroed array of the given array class.
func (t *Thread) NewArray(c *class.Class, length int) Handle {
	if length < 0 {
		t.Throw("java/lang/NegativeArraySizeException", strconv.Itoa(length))
	}
	if length > maxArrayLength {
		throwOutOfMemory(t, "Requested array size exceeds VM limit")
	}
	return t.Handle(t.AllocateRaw(c, heap.ArraySize(length, c.Record.ElementShift), length))
}

// NewPrimitiveArray returns a zeroed array of the primitive type with the given descriptor.
func (t *Thread) NewPrimitiveArray(descriptor byte, length int) Handle {
	return t.NewArray(t.ArrayOf(t.VM.Primitive(descriptor)), length)
}

// NewBytes returns a byte[] with a copy of data, which must not be a view of the heap.
func (t *Thread) NewBytes(data []byte) Handle {
	array := t.NewPrimitiveArray('B', len(data))
	copy(heap.Elements[byte](array.Ref()), data)
	return array
}

// NewObjects returns an array of the named library class, and fills it from element.
func (t *Thread) NewObjects(className string, length int, element func(i int) Arg) Handle {
	array := t.NewArray(t.ArrayOf(t.Class(className)), length)
	for i := range length {
		scope := t.Scope()
		t.SetElement(array, i, element(i))
		t.Release(scope)
	}
	return array
}

// NewArrayOf returns an array of the named library class that holds the elements.
func (t *Thread) NewArrayOf(className string, elements ...Handle) Handle {
	return t.NewObjects(className, len(elements), func(i int) Arg { return elements[i] })
}

// NewStrings returns a String[].
func (t *Thread) NewStrings(texts []string) Handle {
	return t.NewObjects("java/lang/String", len(texts), func(i int) Arg { return t.NewString(texts[i]) })
}

// NewMultiArray returns an array of the given array class, with its first dimensions made.
func (t *Thread) NewMultiArray(c *class.Class, lengths []int32) Handle {
	const arraysBetweenPolls = 64
	if lengths[0] == 0 { // the inner lengths are checked although nothing is made of them
		for _, length := range lengths {
			if length < 0 {
				t.NewArray(c, int(length))
			}
		}
	}
	array := t.NewArray(c, int(lengths[0]))
	for i := 0; len(lengths) > 1 && i < int(lengths[0]); i++ {
		if i%arraysBetweenPolls == arraysBetweenPolls-1 {
			t.PollInNative()
		}
		scope := t.Scope()
		t.SetElement(array, i, t.NewMultiArray(c.Element, lengths[1:]))
		t.Release(scope)
	}
	return array
}

// RegisterFinalizer tells the library of a new object, if its class has a finalize method.
func (t *Thread) RegisterFinalizer(object Handle) {
	if object.Ref().Shape().Finalizable && !t.VM.NoFinalization {
		t.CallStatic("java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V", object)
	}
}

// CheckInstantiable throws the named error if c can have no instances of its own.
func (t *Thread) CheckInstantiable(c *class.Class, errorClass string) {
	if c.Flags.Has(classfile.Abstract | classfile.Interface) {
		t.Throw(errorClass, c.String())
	}
	if c == t.VM.Known.Class {
		t.Throw(strings.Replace(errorClass, "Instantiation", "IllegalAccess", 1), c.String())
	}
}

// InstanceOf reports whether an object, which is not null, is an instance of c.
func InstanceOf(object heap.Ref, c *class.Class) bool {
	return meta.ClassAt(object.Class()).Is(c.Record.Key, c.Record.Depth)
}

// NewDirectBuffer returns a ByteBuffer over memory that it does not own.
func NewDirectBuffer(t *Thread, address uintptr, capacity int) Handle {
	constructor := DirectBufferConstructor(t)
	buffer := t.Allocate(constructor.Class)
	t.Call(constructor, buffer, Long(address), Long(capacity))
	return buffer
}

// DirectBufferConstructor returns the one that NewDirectBuffer calls.
func DirectBufferConstructor(t *Thread) *class.Method {
	c := t.Class("java/nio/DirectByteBuffer")
	if m := c.Method("<init>", "(JJ)V"); m != nil {
		return m
	}
	return t.MethodOf(c, "<init>", "(JI)V")
}
