package vm

import (
	"sync/atomic"
	"time"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/thread"
)

// host is the VM as the collectors see it.
type host struct{ *VM }

func (h host) StopTheWorld(m *heap.Mutator, operation func()) {
	h.VM.StopTheWorld(threadOf(m), func() {
		operation()
		if clock := h.known.softClock; clock != nil {
			*heap.At[int64](clock.Class.Mirror(), clock.Offset) = thread.Now() / int64(time.Millisecond)
		}
		if handler := h.references.handler.Load(); handler != nil && h.references.head != 0 {
			handler.Wake()
		}
	})
}

func (h host) Blocked(m *heap.Mutator, wait func()) {
	if m == nil {
		wait()
	} else {
		threadOf(m).Blocked(wait)
	}
}

func (h host) ThreadName(m *heap.Mutator) string { return threadOf(m).Name() }
func (h host) Metaspace() gc.MetaspaceUsage      { return h.VM.Metaspace() }
func (h host) FreeClasses()                      { h.freeClasses() }
func (h host) PendingReferences() *heap.Ref      { return &h.references.head }

func (h host) Unlink() {
	h.unlink()
	if h.Compiler.ReleaseHeld() {
		h.sweepCode(0)
	}
}

// PrepareRoots has the stacks walked once, so that the pause finds their classes revived and their reference maps made.
func (h host) PrepareRoots() {
	h.world.Handshake(func(t *thread.Thread) {
		for f := range threadOf(&t.Mutator).ThawedFrames() {
			if f.scope == nil {
				f.visitSlots(func(*heap.Ref) {})
			}
		}
	})
	h.registry.touchMirrors()
}

func (h host) Roots(visit gc.RootVisitor) {
	for _, t := range h.world.Threads() {
		threadOf(&t.Mutator).visitRoots(visit)
	}
	for _, c := range h.registry.permanent {
		visit(&c.Record.Mirror)
	}
	h.VisitGlobals(visit)
}

// VisitGlobals visits the strong roots that belong to no thread and no class, in a pause.
func (vm *VM) VisitGlobals(visit gc.RootVisitor) {
	vm.registry.globals.visit(visit)
	visit(&vm.references.head)
	vm.waiters.visit(visit)
}

func (h host) ClassRoots(visit gc.RootVisitor) {
	for _, c := range h.registry.unloadable {
		visit(&c.Record.Mirror)
	}
}

func (h host) WeakRoots(visit gc.RootVisitor) {
	h.strings.visit(visit)
	h.Compiler.VisitWeakRoots(visit)
	for _, l := range h.registry.loaders.items {
		if l != nil {
			visit(&l.Object)
		}
	}
	for _, m := range h.registry.modules.items {
		if m != nil {
			visit(&m.Object)
		}
	}
}

func (h host) SoftClock() int64 {
	if clock := h.known.softClock; clock != nil {
		return *heap.At[int64](clock.Class.Mirror(), clock.Offset)
	}
	return 0
}

// pendingReferences are the references that collections have found and the Reference Handler has not yet taken.
type pendingReferences struct {
	head    heap.Ref
	handler atomic.Pointer[Thread]
}

// HasPendingReferences reports whether TakePendingReferences has any to give.
func (t *Thread) HasPendingReferences() bool { return t.VM.references.head != 0 }

// AwaitPendingReferences waits until there are pending references.
func (t *Thread) AwaitPendingReferences() {
	t.VM.references.handler.Store(t)
	t.Await(thread.Forever, t.HasPendingReferences)
}

// TakePendingReferences returns the first of the pending references, and forgets them.
func (t *Thread) TakePendingReferences() (head heap.Ref) {
	head, t.VM.references.head = t.VM.references.head, 0
	return head
}
