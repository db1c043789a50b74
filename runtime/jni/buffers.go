package jni

import (
	"math"
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
)

var (
	bufferAddress  = env.Field[int64]{Class: "java/nio/Buffer", Name: "address"}
	bufferCapacity = env.Field[int32]{Class: "java/nio/Buffer", Name: "capacity"}
	directBuffer   atomic.Pointer[class.Class]
	newBuffer      atomic.Pointer[class.Method]
)

func newDirectByteBuffer(e *Env, a arguments) uint64 {
	if newBuffer.Load() == nil {
		newBuffer.Store(env.DirectBufferConstructor(e.Thread))
	}
	e.allowDirectCalls()
	return e.local(env.NewDirectBuffer(e.Thread, a.Pointer(1), int(a.Int[2])))
}

// asDirectBuffer returns the object if it is a direct buffer, and else null.
func (e *Env) asDirectBuffer(o Object) heap.Ref {
	if directBuffer.Load() == nil {
		directBuffer.Store(e.Thread.Class("sun/nio/ch/DirectBuffer"))
	}
	if buffer := e.Ref(o); buffer != 0 && env.InstanceOf(buffer, directBuffer.Load()) {
		return buffer
	}
	return 0
}

func getDirectBufferAddress(e *Env, a arguments) uint64 {
	if buffer := e.asDirectBuffer(a.object(1)); buffer != 0 {
		return uint64(*bufferAddress.At(buffer))
	}
	return 0
}

func getDirectBufferCapacity(e *Env, a arguments) uint64 {
	if buffer := e.asDirectBuffer(a.object(1)); buffer != 0 {
		return uint64(*bufferCapacity.At(buffer))
	}
	return math.MaxUint64
}
