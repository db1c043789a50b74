package rawmonitor

import (
	"time"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
	"govm/runtime/thread"
)

// caller is a thread that uses a monitor.
type caller struct {
	// id is the kernel's, which stays the same when the thread attaches or detaches.
	id int32
	// java is nil unless it is a Java thread.
	java *jni.Env
}

func callerOf(c *jvmti.Call) caller {
	if c.JNI == nil || c.JNI.Thread.Object == 0 {
		return caller{id: int32(unix.Gettid())}
	}
	return caller{c.JNI.Thread.TID.Load(), c.JNI}
}

func (c caller) isSuspended() bool { return c.java != nil && javathread.IsSuspended(c.java.Thread) }

func (c caller) awaitResumption() {
	c.java.Enter(c.java.Thread.AwaitResumption)
}

// prepareWait returns the caller's entry for a wait set, and how it then sleeps.
func (c caller) prepareWait() (w *waiter, sleep func(timeout time.Duration)) {
	if c.java != nil {
		w = &waiter{wake: c.java.Thread.Wake}
		return w, func(timeout time.Duration) { c.sleepInJava(w, timeout) }
	}
	woken := make(chan struct{})
	return &waiter{wake: func() { close(woken) }}, func(timeout time.Duration) {
		var expired <-chan time.Time
		if timeout != 0 {
			expired = time.After(timeout)
		}
		select {
		case <-woken:
		case <-expired:
		}
	}
}

// sleepInJava also ends at an interrupt.
func (c caller) sleepInJava(w *waiter, timeout time.Duration) {
	t := c.java.Thread
	var deadline int64 = thread.Forever
	if timeout != 0 {
		deadline = thread.Now() + int64(timeout)
	}
	c.java.Enter(func() {
		t.Await(deadline, func() bool { return w.isDone.Load() || t.Interrupted() })
	})
}

// takeInterrupt clears the interrupt that it reports.
func (c caller) takeInterrupt() (isInterrupted bool) {
	if c.java == nil {
		return false
	}
	t := c.java.Thread
	c.java.Enter(func() {
		isInterrupted = t.Interrupted()
		if isInterrupted {
			*env.ThreadInterrupted.At(t.Object) = false
			*env.ThreadInterrupted.At(t.Current) = false
		}
	})
	return isInterrupted
}
