// Package gchost is the VM as the collectors see it: it stops the world, and gathers the roots of all other packages.
// Its functions run in a pause, or are asked for one.
package gchost

import (
	"time"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/continuation"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/exec"
	"govm/runtime/loader"
	"govm/runtime/sampler"
	"govm/runtime/thread"
)

// New returns the host for the VM's collector.
func New(vm *env.VM) gc.Host { return host{vm} }

type host struct{ *env.VM }

func (h host) StopTheWorld(m *heap.Mutator, operation func()) {
	t := env.ThreadOf(m)
	env.RefuseInCritical(t)
	h.World.WithoutCriticals(t.Base(), func() { h.pause(t, operation) })
}

func (h host) pause(t *env.Thread, operation func()) {
	h.VM.StopTheWorld(t, func() {
		operation()
		if clock := h.Known.SoftClock; clock != nil {
			*heap.At[int64](clock.Class.Mirror(), clock.Offset) = thread.Now() / int64(time.Millisecond)
		}
		if handler := h.References.Handler.Load(); handler != nil && h.References.Head != 0 {
			handler.Wake()
		}
	})
}

func (h host) Blocked(m *heap.Mutator, wait func()) {
	if m == nil {
		wait()
	} else {
		env.RefuseInCritical(env.ThreadOf(m))
		env.ThreadOf(m).Blocked(wait)
	}
}

func (h host) ThreadName(m *heap.Mutator) string { return env.ThreadOf(m).Name() }

func (h host) Metaspace() gc.MetaspaceUsage { return loader.Metaspace() }

func (h host) FreeClasses() { loader.FreeClasses(h.VM) }

func (h host) PendingReferences() *heap.Ref { return &h.References.Head }

func (h host) Unlink() {
	loader.Unlink(h.VM)
	if h.Compiler.ReleaseHeld() {
		exec.SweepCode(h.VM, 0)
	}
}

// PrepareRoots has the stacks walked once, so that the pause finds their classes revived and their reference maps made.
func (h host) PrepareRoots() {
	h.World.Handshake(func(t *thread.Thread) {
		for f := range env.ThreadOf(&t.Mutator).ThawedFrames() {
			if f.Scope == nil {
				f.VisitSlots(func(*heap.Ref) {})
			}
		}
	})
	loader.TouchMirrors()
}

func (h host) Handshake() { h.World.Handshake(func(*thread.Thread) {}) }

func (h host) Roots(visit gc.RootVisitor) {
	for _, t := range h.World.Threads() {
		env.ThreadOf(&t.Mutator).VisitRoots(visit)
	}
	loader.VisitPermanentMirrors(visit)
	VisitGlobals(h.VM, visit)
}

// VisitGlobals visits the strong roots that belong to no thread and no class, in a pause.
func VisitGlobals(vm *env.VM, visit gc.RootVisitor) {
	vm.VisitGlobalHandles(visit)
	vm.JNI.VisitGlobals(visit)
	visit(&vm.References.Head)
	continuation.VisitWaiters(visit)
	debug.VisitRoots(visit)
}

func (h host) ClassRoots(visit gc.RootVisitor) {
	loader.VisitUnloadableMirrors(visit)
}

func (h host) WeakRoots(visit gc.RootVisitor) {
	h.Strings.Visit(visit)
	h.JNI.VisitWeakGlobals(visit)
	if more := h.Hooks.WeakRoots; more != nil {
		more(visit)
	}
	h.Compiler.VisitWeakRoots(visit)
	loader.VisitWeakRoots(visit)
	sampler.VisitWeakRoots(visit)
}

func (h host) SoftClock() int64 {
	if clock := h.Known.SoftClock; clock != nil {
		return *heap.At[int64](clock.Class.Mirror(), clock.Offset)
	}
	return 0
}
