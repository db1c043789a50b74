package heapwalk

import (
	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/continuation"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/gchost"
	"govm/runtime/javathread"
	"govm/runtime/jvmti"
	"govm/runtime/loader"
	"govm/runtime/stack"
)

// rootFinder reports roots by the most telling kind first, so that the vaguer kinds name only objects that had none.
type rootFinder struct {
	*graph
	named map[heap.Ref]bool
}

func (g *graph) newRootFinder() rootFinder { return rootFinder{g, make(map[heap.Ref]bool)} }

func (r rootFinder) root(k kind, object heap.Ref, place *local) {
	r.named[object] = true
	r.offer(reference{kind: k, object: object, index: noIndex, local: place})
}

// unlessNamed returns a visitor for one of the vaguer kinds.
func (r rootFinder) unlessNamed(k kind) gc.RootVisitor {
	return func(slot *heap.Ref) {
		if !r.named[*slot] {
			r.root(k, *slot, nil)
		}
	}
}

func (g *graph) roots() {
	r, vm := g.newRootFinder(), g.Thread.VM
	vm.JNI.VisitGlobals(func(slot *heap.Ref) { r.root(jniGlobal, *slot, nil) })
	for _, c := range loader.Classes() {
		if !c.Record.Unloadable {
			r.root(systemClass, c.Mirror(), nil)
		}
	}
	threads := javathread.Threads(vm)
	for _, t := range threads {
		r.thread(t)
	}
	for _, t := range threads {
		for i := range t.Locks[:t.Held] {
			r.unlessNamed(monitor)(&t.Locks[i].Object)
		}
		t.VisitOwnRoots(r.unlessNamed(otherRoot))
		t.VisitStack(r.unlessNamed(otherRoot))
	}
	gchost.VisitGlobals(vm, r.unlessNamed(otherRoot))
}

func (r rootFinder) thread(t *env.Thread) {
	r.root(threadRoot, t.Object, nil)
	if s, isAlive := r.StackOf(t.Object); isAlive {
		r.stack(t.Object, s)
	}
	if t.Current != t.Object {
		r.root(threadRoot, t.Current, nil)
		if s, isAlive := r.StackOf(t.Current); isAlive && !s.IsCopy {
			r.stack(t.Current, s)
		}
	}
	if t.C == nil {
		return
	}
	// Local references do not say whose they are, so they all count as the top frame's.
	place := r.placeIn(t.Current)
	for f := range t.Frames() {
		place.method = jvmti.LocationOf(f).Method
		break
	}
	t.C.VisitRoots(func(slot *heap.Ref) { r.root(jniLocal, *slot, &place) })
}

// unmountedStack reports the frames that a virtual thread has in the heap. They are roots only while it is reachable.
func (g *graph) unmountedStack(virtual heap.Ref) {
	if !continuation.HasStarted(g.Thread, virtual) {
		return
	}
	if s, isAlive := g.StackOf(virtual); isAlive && s.IsCopy {
		r := g.newRootFinder()
		r.stack(virtual, s)
		for f := range s.Frames {
			s.Stack.VisitFrame(f, r.unlessNamed(otherRoot))
		}
	}
}

func (r rootFinder) placeIn(thread heap.Ref) local {
	return local{threadTag: r.tags.Get(thread), threadID: int64(jvmti.KeyOf(thread)), slot: noIndex}
}

func (r rootFinder) stack(thread heap.Ref, s jvmti.Stack) {
	place, frames := r.placeIn(thread), debug.FramesOf(thread, s.Whereabouts)
	for f := range s.Frames {
		at := jvmti.LocationOf(f)
		place.method, place.location = at.Method, at.BCI
		r.frame(frames, f, place)
		place.depth++
	}
}

// frame numbers the operand stack's slots after those of the local variables.
func (r rootFinder) frame(frames debug.Frames, f stack.Frame, place local) {
	body := f.Body()
	if body == nil { // it has only arguments
		f.VisitSlots(func(slot *heap.Ref) { r.root(jniLocal, *slot, &place) })
		return
	}
	locals, operands := body.Words(f.PC)
	for i, word := range append(locals, operands...) {
		if word.Kind == code.Reference && word.Slot != 0 {
			value, _ := frames.Local(f, word.Slot)
			place.slot = int32(i)
			r.root(stackLocal, value.Ref(), &place)
		}
	}
}
