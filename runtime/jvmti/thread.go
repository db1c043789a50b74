package jvmti

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/continuation"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/jni"
	"govm/runtime/stack"
)

// ThreadKey names a java.lang.Thread, platform or virtual, for good. It is the thread's id.
type ThreadKey int64

// KeyOf returns the key of a java.lang.Thread, or 0 for null.
func KeyOf(object heap.Ref) ThreadKey {
	if object == 0 {
		return 0
	}
	return ThreadKey(*env.ThreadNumber.At(object))
}

// ThreadObject returns a jthread, for which NULL stands for the current thread. It need not be alive.
func (c *Call) ThreadObject(i int) env.Handle {
	if c.Pointer(i) == 0 {
		Require(c.Thread.Current != 0, ErrInvalidThread)
		return c.Thread.Handle(c.Thread.Current)
	}
	return c.ThreadOf(jni.Object(c.Pointer(i)))
}

// ThreadOf is ThreadObject for a jthread that must not be NULL.
func (c *Call) ThreadOf(o jni.Object) env.Handle {
	object := c.JNI.Handle(o)
	Require(c.Thread.IsInstance(object, env.ThreadClass), ErrInvalidThread)
	return object
}

// LiveThread is ThreadObject for a thread that must be alive.
func (c *Call) LiveThread(i int) env.Handle {
	object := c.ThreadObject(i)
	c.RequireAlive(object.Ref())
	return object
}

// RequireAlive fails for a java.lang.Thread that has not started, or has ended.
func (c *Call) RequireAlive(object heap.Ref) {
	if continuation.IsVirtual(object) {
		Require(continuation.IsAlive(c.Thread, object), ErrThreadNotAlive)
	} else {
		Require(javathread.ThreadFor(object) != nil, ErrThreadNotAlive)
	}
}

// keyToKeep returns the key of a live thread for which the caller is about to keep something until ForgetThread.
func (c *Call) keyToKeep(object env.Handle) ThreadKey {
	if !object.IsNull() && continuation.IsVirtual(object.Ref()) {
		table.WatchVirtualThreads(c)
	}
	return KeyOf(object.Ref())
}

// Stack is a thread's stack, while it stands still.
type Stack struct{ continuation.Whereabouts }

// WithStack runs f with the stack of a java.lang.Thread, which must be alive. Unless that is the caller's own, the
// world is stopped meanwhile. So f must not reach a safepoint, but it may fail.
func (c *Call) WithStack(object env.Handle, f func(s Stack)) {
	if object.Ref() == c.Thread.Current {
		f(c.liveStack(object))
	} else {
		c.WithStoppedStack(object, f)
	}
}

// WithStoppedStack is WithStack that always stops the world.
func (c *Call) WithStoppedStack(object env.Handle, f func(s Stack)) {
	c.Pause(func() { f(c.liveStack(object)) })
}

func (c *Call) liveStack(object env.Handle) Stack {
	s, alive := c.StackOf(object.Ref())
	Require(alive, ErrThreadNotAlive)
	return s
}

// StackOf is WithStack for a caller that has stopped the world.
func (c *Call) StackOf(object heap.Ref) (s Stack, alive bool) {
	s.Whereabouts, alive = continuation.Locate(c.Thread, object)
	return s, alive
}

// Frames yields the frames from the top, as JVMTI counts them. Those that traces hide are among them, but not those
// by which a virtual thread is leaving its carrier or taking one. A suspended thread may do both, and keeps its depths.
func (s Stack) Frames(yield func(stack.Frame) bool) {
	isSwitching, yielding := s.IsSwitching(), 0
	if isSwitching {
		yielding = s.countYielding()
	}
	for f := range s.Whereabouts.Frames {
		isSwitching = isSwitching && (yielding > 0 || switchesThreads(f.Method()))
		yielding--
		if !isSwitching && !yield(f) {
			return
		}
	}
}

// IsSwitching reports whether the thread is a virtual one that is not mounted, or has yet to come back from that.
func (s Stack) IsSwitching() bool {
	if s.IsCopy || s.Stack.Debug.InTransition {
		return true
	}
	for top := range s.Whereabouts.Frames {
		return isOfVirtualThread(top.Method(), "notifyJvmtiMount")
	}
	return false
}

// countYielding counts the frames of a yield that is in progress.
func (s Stack) countYielding() (count int) {
	for f := range s.Whereabouts.Frames {
		count++
		if isOfVirtualThread(f.Method(), "yieldContinuation") {
			return count
		}
	}
	return 0
}

func isOfVirtualThread(m *class.Method, name string) bool {
	return m.Name == name && m.Class.Name == "java/lang/VirtualThread"
}

func switchesThreads(m *class.Method) bool {
	isAnnotated := func(name string) bool {
		return m.Class.Privileged && m.Class.File.HasAnnotation(m.Attributes, "Ljdk/internal/vm/annotation/"+name+";")
	}
	isYield := m.Class.Name == stack.ContinuationClass && m.Flags.Has(classfile.Native)
	return isYield || isAnnotated("JvmtiMountTransition") || isAnnotated("JvmtiHideEvents")
}

// Count counts the frames.
func (s Stack) Count() (count int) {
	for range s.Frames {
		count++
	}
	return count
}

// Location is jvmtiFrameInfo.
type Location struct {
	Method jni.MethodID
	// BCI is -1 in a native method.
	BCI int64
}

// LocationOf returns where a frame stands.
func LocationOf(f stack.Frame) Location {
	m, body := f.Method(), f.Body()
	if body == nil && m.Flags.Has(classfile.Native) {
		return Location{IDOfBody(m, nil), -1}
	}
	return Location{IDOfBody(m, body), int64(f.Location().BCI())}
}

// Frame returns the frame at a depth.
func (s Stack) Frame(depth int) stack.Frame {
	Require(depth >= 0, ErrIllegalArgument)
	for f := range s.Frames {
		if depth == 0 {
			return f
		}
		depth--
	}
	Fail(ErrNoMoreFrames)
	return stack.Frame{}
}
