// Package heapwalk has JVMTI's functions that show an agent the heap, in their present form and in that of JVMTI 1.0.
//
// An agent's callbacks run in a pause, on the thread that has called the function. So objects stand still for a whole
// walk, and the callbacks may use only the Heapless functions.
package heapwalk

import (
	"runtime"
	"unsafe"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
	"govm/runtime/jvmti/tags"
	"govm/runtime/stack"
)

// Register adds the family.
func Register(t *jvmti.Table) {
	const needs = jvmti.CanTagObjects
	t.Add(
		jvmti.InLivePhase(108, "ForceGarbageCollection", 0, forceCollection),
		jvmti.InLivePhase(109, "IterateOverObjectsReachableFromObject", needs, iterateFromObject),
		jvmti.InLivePhase(110, "IterateOverReachableObjects", needs, iterateFromRoots),
		jvmti.InLivePhase(111, "IterateOverHeap", needs, func(c *jvmti.Call) { iterateInstances(c, nil, 1) }),
		jvmti.InLivePhase(112, "IterateOverInstancesOfClass", needs, func(c *jvmti.Call) {
			iterateInstances(c, c.Class(1), 2)
		}),
		jvmti.InLivePhase(115, "FollowReferences", needs, followReferences),
		jvmti.InLivePhase(116, "IterateThroughHeap", needs, iterateThroughHeap),
	)
}

func forceCollection(c *jvmti.Call) {
	c.Thread.VM.Collector.Collect(&c.Thread.Mutator, gc.ForcedByAgent)
	tags.ReportFreed(c.Thread)
}

// walk is one call of a function.
type walk struct {
	*jvmti.Call
	tags     *tags.Table
	layouts  map[*class.Class]*layout
	userData uintptr
	// aborted is set once a callback has ended the walk.
	aborted bool
	// shared is what the callbacks get pointers to.
	shared *sharedMemory
}

type sharedMemory struct {
	tag, referrerTag int64
	details          details
}

// newWalk takes the number of the argument that the agent wants passed to its callbacks.
func newWalk(c *jvmti.Call, userData int) *walk {
	return &walk{
		Call: c, tags: tags.Of(c.Env), layouts: make(map[*class.Class]*layout), userData: c.Pointer(userData),
		shared: new(sharedMemory),
	}
}

// run runs f with the world stopped.
func (w *walk) run(f func()) {
	if debug.IsStarted() {
		makeRemovedObjects(w.Thread)
	}
	var pinned runtime.Pinner
	defer pinned.Unpin()
	pinned.Pin(w.shared)
	w.Pause(func() { jni.Detached(f) })
}

// makeRemovedObjects makes those that escape analysis has removed from the frames of the threads that are on a stack.
func makeRemovedObjects(t *env.Thread) {
	hasRemoved := func(f stack.Frame) bool { return f.IsCompiled() && f.Compiled.HasRemovedObjects() }
	var owners []env.Handle
	t.VM.StopTheWorld(t, func() {
		for _, other := range javathread.Threads(t.VM) {
			for f := range other.Frames() {
				if hasRemoved(f) {
					owners = append(owners, t.Handle(other.Current))
					break
				}
			}
		}
	})
	for _, owner := range owners {
		debug.MakeObjects(t, owner, hasRemoved)
	}
}

// eachObject visits all objects, also the dead ones that no collection has found yet, until the walk is aborted.
func (w *walk) eachObject(visit func(object heap.Ref)) {
	w.run(func() {
		w.Thread.VM.Collector.Walk(func(object heap.Ref) {
			if !w.aborted && class.Of(object).Mirror() != 0 {
				visit(object)
			}
		})
	})
}

// classTag returns the tag of an object's class.
func (w *walk) classTag(object heap.Ref) uintptr {
	return uintptr(w.tags.Get(class.Of(object).Mirror()))
}

// lendTag gives call a pointer to a copy of an object's tag, and keeps what it has left there.
func (w *walk) lendTag(object heap.Ref, copied *int64, call func(pointer uintptr)) {
	tag := w.tags.Get(object)
	*copied = tag
	call(uintptr(unsafe.Pointer(copied)))
	if *copied != tag {
		w.tags.Set(w.Thread, object, *copied)
	}
}
