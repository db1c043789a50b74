package javathread

import (
	"govm/runtime/env"
)

// CheckInterrupt clears a pending interrupt and throws InterruptedException for it.
func CheckInterrupt(t *env.Thread, message string) {
	if t.Interrupted() {
		*env.ThreadInterrupted.At(t.Object) = false
		if ServeRequests(t) == env.Threw {
			panic(env.Thrown{})
		}
		t.Throw("java/lang/InterruptedException", message)
	}
}

// Unpark gives t its permit. Any goroutine may call it.
func Unpark(t *env.Thread) {
	if !t.Permit.Swap(true) {
		t.Wake()
	}
}

// Stop makes another thread, or t, throw an exception at its next poll.
func Stop(t *env.Thread, target *env.Thread, exception env.Handle) {
	if target == t {
		t.Rethrow(exception)
	}
	t.VM.StopTheWorld(t, func() {
		if ThreadFor(target.Object) == target {
			target.AsyncException, *env.ThreadInterrupted.At(target.Object) = exception.Ref(), true
			target.RequestPoll()
			target.Wake()
		}
	})
}

// Suspend holds t at its next poll, or lets it go on. Any goroutine may call it.
func Suspend(t *env.Thread, suspended bool) {
	t.Suspended.Store(suspended)
	t.RequestPoll()
	t.Wake()
}

// IsSuspended may be called from any goroutine.
func IsSuspended(t *env.Thread) bool { return t.Suspended.Load() }

// ServeRequests does what Suspend and Stop ask.
func ServeRequests(t *env.Thread) env.Outcome {
	t.AwaitResumption()
	if t.AsyncException != 0 {
		t.Pending, t.AsyncException = t.AsyncException, 0
		return env.Threw
	}
	return env.Stayed
}
