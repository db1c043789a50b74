// Package gc is the border between the collectors and the runtime. A collector knows nothing of threads or
// bytecode: it gets roots and safepoints from a Host, and class shapes from package heap.
package gc

import (
	"errors"

	"govm/gc/heap"
)

// Collector is a heap and its collection policy. Its methods may be called from any thread. Those that take a
// Mutator are called by that thread while it is running, and may reach a safepoint; the Mutator is nil for a
// caller that is not a Java thread.
type Collector interface {
	// Attach and Detach bracket a thread's life. Neither reaches a safepoint, and no pause is in progress.
	Attach(m *heap.Mutator)
	Detach(m *heap.Mutator)
	// Allocate is the slow path, after m.TryAllocate has failed. It returns size zeroed bytes, which the caller
	// formats before its next safepoint, or the error for the OutOfMemoryError's message.
	Allocate(m *heap.Mutator, size uintptr) (heap.Addr, error)
	// Collect collects the whole heap, in the way that suits the cause. In a critical section it does nothing.
	Collect(m *heap.Mutator, cause Cause)
	// SettleOverdraft is for a thread that is Overdrawn, before it begins its next outermost critical section.
	SettleOverdraft(m *heap.Mutator)
	// Walk visits every object, live or dead, but no filler. The world must be stopped.
	Walk(visit func(heap.Ref))
	// Usage reports the current sizes.
	Usage() Usage
	// Tune changes the manageable flags, whose values have passed Check.
	Tune(flags Manageable)
	// Close ends the collector's threads and unmaps the heap. A process that is about to exit need not call it.
	Close() error
}

// The errors of Allocate.
var (
	ErrHeapSpace     = errors.New("Java heap space")
	ErrOverheadLimit = errors.New("GC overhead limit exceeded")
)

// RootVisitor may read and replace a root. It has finished with the slot when it returns. A slot may hold null.
type RootVisitor func(slot *heap.Ref)

// Host is the runtime as a collector sees it.
type Host interface {
	// StopTheWorld runs operation on the calling goroutine while every Java thread is at a safepoint or in a
	// safe region. Callers take turns, and the caller's own thread m (or nil) counts as stopped while it waits.
	// No other pause can start between the end of the operation and m's next safepoint.
	StopTheWorld(m *heap.Mutator, operation func())
	// Blocked runs wait with m in a safe region.
	Blocked(m *heap.Mutator, wait func())
	// ThreadName names m's thread for a log line.
	ThreadName(m *heap.Mutator) string
	// Metaspace returns the sizes of class metadata.
	Metaspace() MetaspaceUsage
	// FreeClasses frees the records of the classes that Unlink found dead. A collector calls it, in a pause or
	// outside one, once no dead object that names them can be walked.
	FreeClasses()
	// PrepareRoots does what it can, outside a pause, to make the next call of Roots short. Only a collector with a
	// load barrier calls it.
	PrepareRoots()
	// Handshake returns once each Java thread has been at a safepoint or in a safe region, and any pause has ended.
	// It makes no thread wait for another.
	Handshake()

	// The methods below need a stopped world.

	// Roots visits the strong roots, each once.
	Roots(visit RootVisitor)
	// ClassRoots visits Shape.Mirror of each unloadable class. A collection that unloads classes clears the
	// dead ones; any other treats them as strong. Within a pause the order stays the same until one is cleared.
	ClassRoots(visit RootVisitor)
	// WeakRoots visits the interned strings. The collector clears the dead ones.
	WeakRoots(visit RootVisitor)
	// Unlink forgets the strings and classes whose roots were cleared.
	Unlink()
	// PendingReferences is the strong root that heads the references waiting for the Reference Handler, chained
	// through their discovered fields. The collector puts its finds in front.
	PendingReferences() *heap.Ref
	// SoftClock returns SoftReference.clock. The runtime advances it after each pause.
	SoftClock() int64
}
