package debug

import (
	"maps"
	"slices"
	"unsafe"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/continuation"
	"govm/runtime/env"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// place names a frame. It stays the same when the frame is frozen or thawed, and unless that is inlined, when it is
// deoptimised.
type place struct {
	// offset is how far the frame, or the one that it is inlined into, would lie from the base in the interpreter.
	offset thread.Frame
	// inlined counts the methods that it is inlined into.
	inlined int
}

func placeIn(t *env.Thread, base thread.Frame, f stack.Frame) (at place) {
	for ; f.Scope != nil && f.Scope.Caller != nil; f.Scope = f.Scope.Caller {
		at.inlined++
	}
	at.offset = base - t.InterpreterFP(f)
	return at
}

// note is what a frame owes to the debugger.
type note struct {
	watchers []int
	// locals are the values that have been set, and that the frame has yet to take.
	locals map[code.Slot]*Value
	// objects are those that escape analysis has removed from a compiled frame, in its innermost method's note.
	objects []heap.Ref
}

func (n *note) visit(visit gc.RootVisitor) {
	for _, v := range n.locals {
		v.visit(visit)
	}
	for i := range n.objects {
		visit(&n.objects[i])
	}
}

// Value is a Java value with its kind. A reference in it is raw, unless this package holds it.
type Value struct {
	Kind code.Kind
	Bits env.Value
}

func (v *Value) visit(visit gc.RootVisitor) {
	if v.Kind == code.Reference {
		visit((*heap.Ref)(unsafe.Pointer(&v.Bits)))
	}
}

// ForcedExit ends a frame before its time.
type ForcedExit struct {
	place place
	// Repeats is set if the caller is to make the call again. Otherwise it gets the Result.
	Repeats bool
	Result  Value
}

// baseOf returns where the frames of t's virtual thread begin, or else t's own.
func baseOf(t *env.Thread, isVirtual bool) thread.Frame {
	if isVirtual {
		if entry, isMounted := t.VirtualEntry(); isMounted {
			return entry.FP
		}
	}
	return t.Top()
}

// Frames are those of a java.lang.Thread, while they stand still: the world is stopped, or they are the caller's own.
type Frames struct {
	object heap.Ref
	where  continuation.Whereabouts
	base   thread.Frame
}

// FramesOf takes a thread that is alive, and where it has been found.
func FramesOf(object heap.Ref, where continuation.Whereabouts) Frames {
	return Frames{object, where, baseOf(where.Stack, continuation.IsVirtual(object))}
}

func (s Frames) placeOf(f stack.Frame) place { return placeIn(s.where.Stack, s.base, f) }

// find returns nil if the frame has no note.
func (s Frames) find(f stack.Frame) *note {
	if r := findRequests(s.object); r != nil {
		return r.notes[s.placeOf(f)]
	}
	return nil
}

// edit changes a frame's note. The world is stopped.
func (s Frames) edit(f stack.Frame, change func(*note)) {
	r, at := requestsFor(s.object), s.placeOf(f)
	if r.notes[at] == nil {
		r.notes[at] = &note{locals: make(map[code.Slot]*Value)}
	}
	change(r.notes[at])
	r.Unsettled = true
	if f.IsCompiled() {
		s.where.Stack.VM.Compiler.InvalidateForDebugger(f.Compiled.Blob)
	}
	s.refresh()
}

func (s Frames) refresh() {
	if !s.where.IsCopy {
		Refresh(s.where.Stack)
	}
}

// WatchExit has a FrameExit published when a frame ends, and reports false if the watcher has asked for that before.
// The world is stopped.
func (s Frames) WatchExit(f stack.Frame, watcher int) bool {
	if n := s.find(f); n != nil && slices.Contains(n.watchers, watcher) {
		return false
	}
	s.edit(f, func(n *note) { n.watchers = append(n.watchers, watcher) })
	return true
}

// UnwatchExits undoes all of a watcher's calls of WatchExit. The world is stopped.
func (s Frames) UnwatchExits(watcher int) {
	if r := findRequests(s.object); r != nil {
		for _, n := range r.notes {
			n.watchers = slices.DeleteFunc(n.watchers, func(other int) bool { return other == watcher })
		}
		r.dropEmptyNotes()
		s.refresh()
	}
}

func (r *Requests) dropEmptyNotes() {
	maps.DeleteFunc(r.notes, func(_ place, n *note) bool { return len(n.watchers)+len(n.locals)+len(n.objects) == 0 })
}

// ForceExit ends the top frame f when the thread goes on, and reports false if one is to end already. The world is
// stopped.
func (s Frames) ForceExit(f stack.Frame, exit ForcedExit) bool {
	r := requestsFor(s.object)
	if r.Exit != nil {
		return false
	}
	exit.place = s.placeOf(f)
	r.Exit = &exit
	s.refresh()
	return true
}

// SetLocal gives a slot a value of the kind that it has. The world is stopped.
func (s Frames) SetLocal(f stack.Frame, slot code.Slot, v Value) {
	s.edit(f, func(n *note) { n.locals[slot] = &v })
}

// Local returns the value of a slot, or reports false if that is an object which MakeObjects has yet to make.
func (s Frames) Local(f stack.Frame, slot code.Slot) (value env.Value, exists bool) {
	if n := s.find(f); n != nil && n.locals[slot] != nil {
		return n.locals[slot].Bits, true
	}
	if f.IsCompiled() {
		if where, isLive := f.LocationOf(slot); isLive && where.Kind() == abi.InObjects {
			object := s.Removed(f, where.Index())
			return env.Ref(object), object != 0
		}
	}
	return env.Value(f.ReadSlot(slot)), true
}

func innermost(f stack.Frame) stack.Frame {
	f.Scope, f.PC = f.Compiled.Scope, f.Compiled.Scope.PC
	return f
}

// Removed returns one of the objects that escape analysis has removed from a compiled frame, or null until MakeObjects.
func (s Frames) Removed(f stack.Frame, index int) heap.Ref {
	if n := s.find(innermost(f)); n != nil && n.objects != nil {
		return n.objects[index]
	}
	return 0
}

// MakeObjects makes the objects that escape analysis has removed from those of a thread's frames that are wanted. They
// are the ones with which the frames go on. It reaches safepoints, and throws if the heap is full.
func MakeObjects(t *env.Thread, thread env.Handle, wanted func(stack.Frame) bool) {
	// The objects cannot be allocated in the pause that finds them, and a thread that is not suspended moves on.
	// A walk of the heap must not find what is then left of the stock.
	defer t.Release(t.Scope())
	stock := make(map[*abi.Site][]env.RemovedObjects)
	for {
		var missing []*abi.Site
		t.VM.StopTheWorld(t, func() { missing = placeObjects(t, thread.Ref(), wanted, stock) })
		if missing == nil {
			return
		}
		for _, site := range missing {
			stock[site] = append(stock[site], env.AllocateRemoved(t, site.Objects))
		}
	}
}

// placeObjects gives frames their objects from the stock, and returns the sites for which that has too few.
func placeObjects(
	t *env.Thread, object heap.Ref, wanted func(stack.Frame) bool, stock map[*abi.Site][]env.RemovedObjects,
) (missing []*abi.Site) {
	where, isAlive := continuation.Locate(t, object)
	if !isAlive {
		return nil
	}
	s := FramesOf(object, where)
	var previous jit.Frame // whose inlined methods share its objects
	for f := range where.Frames {
		site := f.Compiled.Site
		lacksObjects := f.IsCompiled() && site.HasRemovedObjects() && s.Removed(f, 0) == 0
		if !lacksObjects || f.Compiled == previous || !wanted(f) {
			continue
		}
		previous = f.Compiled
		if len(stock[site]) == 0 {
			missing = append(missing, site)
			continue
		}
		objects := stock[site][0]
		stock[site] = stock[site][1:]
		objects.Fill(t, f.Compiled)
		s.edit(innermost(f), func(n *note) {
			for _, made := range objects {
				n.objects = append(n.objects, made.Ref())
			}
		})
	}
	return missing
}
