package threads

// JDK 21 shows no locks of virtual threads. These rules infer a deadlock from where the threads stand.

import (
	"fmt"
	"slices"

	"govm/attach/report"
	pb "govm/proto/govmv1"
	"govm/tools/finding"
)

// findHiddenMonitorCycle reasons by exclusion: each monitor that a thread waits for has an owner, so if no other thread
// can be that, the waiters hold each other's.
func (e *examination) findHiddenMonitorCycle() {
	waiters := e.those(func(t *watched) bool {
		return e.isAtHiddenMonitor(t) || t.still && t.lock != nil && t.owner == nil && t.State == pb.Thread_BLOCKED
	})
	if len(waiters) < 2 || !slices.ContainsFunc(waiters, e.isAtHiddenMonitor) {
		return
	}
	others := e.those(func(t *watched) bool {
		return e.mayHoldMonitor(t) && !slices.Contains(waiters, t) && !slices.Contains(waiters, t.owner)
	})
	f := finding.Finding{
		Kind: kindDeadlock, Confidence: finding.Likely, Try: []string{orderAdvice},
		Title: fmt.Sprintf("Deadlock: %s wait for monitors, in %s", names(waiters), placesOf(waiters)),
	}
	noteWaiters(&f, waiters)
	switch {
	case len(others) == 0:
		f.Note("The JDK does not show a virtual thread's monitors, but no other thread is seen to hold one")
	case len(groupBy(waiters, func(t *watched) string { return whereabouts(t.Thread) })) > 1:
		f.Confidence = finding.Possible
		f.Note("The JDK does not show a virtual thread's monitors, so they may wait for %s instead", names(others))
	default: // a queue at one place
		return
	}
	e.noteStill(&f)
	e.report(f, waiters...)
}

// isAtHiddenMonitor tells a virtual thread that is said to run Java code, while its carrier uses next to no time.
func (e *examination) isAtHiddenMonitor(t *watched) bool {
	seemsToRun := t.State == pb.Thread_RUNNABLE && len(t.Frames) > 0 && !t.Frames[0].Native && t.AwaitedClass == nil
	return t.mounted && t.still && seemsToRun && !e.isSingle() && t.isTimed && t.runnableFor < e.stillFor()/10
}

// mayHoldMonitor tells a thread that may have held one of the program's all along. A virtual one cannot unmount then.
func (e *examination) mayHoldMonitor(t *watched) bool {
	return t.mounted || holdsOwnMonitor(t.Thread) && holdsOwnMonitor(e.first[t.Id])
}

// holdsOwnMonitor leaves out those that the JDK's code has entered, as every selector does.
func holdsOwnMonitor(t *pb.Thread) bool {
	return slices.ContainsFunc(t.GetFrames(), func(frame *pb.Frame) bool {
		isHeld := func(lock *pb.Lock) bool { return slices.Contains(report.HeldLocks(t), lock.Object) }
		return isProgram(frame) && slices.ContainsFunc(frame.Locks, isHeld)
	})
}

// findHiddenLockCycle names virtual threads that stay at a ReentrantLock.
func (e *examination) findHiddenLockCycle() {
	isLock := func(f *pb.Frame) bool { return f.ClassName == "java.util.concurrent.locks.ReentrantLock" }
	waiters := e.those(func(t *watched) bool {
		return t.Virtual && t.still && t.lock == nil && slices.ContainsFunc(t.Frames, isLock) && e.queueHasStayed(t)
	})
	if len(waiters) < 2 || e.isSingle() {
		return
	}
	f := finding.Finding{
		Kind: kindDeadlock, Confidence: finding.Likely, Try: []string{orderAdvice, unlockAdvice},
		Title: fmt.Sprintf("Deadlock, or a lock that is not released: %s wait in %s",
			names(waiters), placesOf(waiters)),
	}
	noteWaiters(&f, waiters)
	f.Note("The JDK shows neither which lock a virtual thread waits for, nor who holds it")
	if others := slices.DeleteFunc(e.othersAtWork(waiters), hasMoved); len(others) > 0 {
		f.Confidence = finding.Possible
		f.Note("It may be held by %s, in %s", names(others), placesOf(others))
	}
	e.noteStill(&f)
	e.report(f, waiters...)
}
