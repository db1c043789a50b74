package continuation

import (
	"sync/atomic"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/env"
)

const virtualClass = "java/lang/VirtualThread"

var (
	virtualState        = env.Field[int32]{Class: virtualClass, Name: "state"}
	virtualNotified     = env.Field[bool]{Class: virtualClass, Name: "notified"}
	virtualListed       = env.Field[bool]{Class: virtualClass, Name: "onWaitingList"}
	virtualTimeout      = env.Field[int64]{Class: virtualClass, Name: "timeout"}
	virtualNext         = env.RefField{Class: virtualClass, Name: "next"}
	virtualContinuation = env.RefField{Class: virtualClass, Name: "cont"}
)

// unmounting has the library's numbers for the states of a virtual thread.
type unmounting struct{ running, blocking, blocked, waiting, wait, timedWaiting, timedWait int32 }

func newUnmounting(t *env.Thread) *unmounting {
	c := t.Class(virtualClass)
	if c.FieldNamed(virtualListed.Name) == nil {
		return nil
	}
	state := func(name string) int32 { return virtualStateNamed(t, name) }
	return &unmounting{
		running: state("RUNNING"), blocking: state("BLOCKING"), blocked: state("BLOCKED"), waiting: state("WAITING"),
		wait: state("WAIT"), timedWaiting: state("TIMED_WAITING"), timedWait: state("TIMED_WAIT"),
	}
}

// virtualStateNamed reads a constant from the class file, so it reaches no safepoint once the class is loaded.
func virtualStateNamed(t *env.Thread, name string) int32 {
	c := t.Class(virtualClass)
	return int32(c.File.Pool.Bits(c.File.ConstantValue(env.MustField(c, name).Member)))
}

func stateOf(virtual heap.Ref) *atomic.Int32 {
	return (*atomic.Int32)(unsafe.Pointer(virtualState.At(virtual)))
}
