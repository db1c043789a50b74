package debug

import (
	"maps"

	"govm/runtime/env"
	"govm/runtime/stack"
)

// These functions are for a thread that acts on its own Requests. None reaches a safepoint.

func (r *Requests) placeOf(t *env.Thread, f stack.Frame) place {
	return placeIn(t, r.base, f)
}

// Notes counts the frames that have a note.
func (r *Requests) Notes() int { return len(r.notes) }

// HasNote reports whether one of t's frames has a note.
func (r *Requests) HasNote(t *env.Thread, f stack.Frame) bool { return r.notes[r.placeOf(t, f)] != nil }

// IsToExit reports whether f is the frame that Exit ends.
func (r *Requests) IsToExit(t *env.Thread, f stack.Frame) bool {
	return r.Exit != nil && r.Exit.place == r.placeOf(t, f)
}

// GiveLocals writes the values that have been set into an interpreter frame that has a note.
func (r *Requests) GiveLocals(t *env.Thread, f stack.Frame) {
	n := r.notes[r.placeOf(t, f)]
	for slot, v := range n.locals {
		*f.FP.Slot(slot) = uint64(v.Bits)
	}
	clear(n.locals)
	r.dropEmptyNotes()
}

// FollowsTopFrame reports whether any of the methods in t's top frame, a compiled one, must not end unnoticed.
func FollowsTopFrame(t *env.Thread) bool {
	r, f := RequestsOf(t), t.TopFrame()
	for ; r != nil && f.Scope != nil; f.Scope = f.Scope.Caller {
		if r.HasNote(t, f) {
			return true
		}
	}
	return t.Debug.Interprets
}

// HasMadeObjects reports whether MakeObjects has made the objects of t's top frame.
func HasMadeObjects(t *env.Thread) bool {
	n := noteOnTop(t)
	return n != nil && n.objects != nil
}

// noteOnTop returns the note of t's top frame, or nil.
func noteOnTop(t *env.Thread) *note {
	if r := RequestsOf(t); r != nil && len(r.notes) > 0 {
		return r.notes[r.placeOf(t, t.TopFrame())]
	}
	return nil
}

// Deoptimizing says that t's top frame is about to be deoptimised. It returns the objects that MakeObjects has made for
// that, if any.
func Deoptimizing(t *env.Thread) (objects env.RemovedObjects) {
	r := RequestsOf(t)
	if r == nil || len(r.notes) == 0 && r.Exit == nil {
		return nil
	}
	if n := noteOnTop(t); n != nil {
		for _, object := range n.objects {
			objects = append(objects, t.Handle(object))
		}
		n.objects = nil
		r.dropEmptyNotes()
	}
	for f := t.TopFrame(); f.Scope != nil; f.Scope = f.Scope.Caller {
		from, to := r.placeOf(t, f), place{offset: r.base - t.InterpreterFP(f)}
		if n := r.notes[from]; n != nil {
			delete(r.notes, from)
			r.notes[to], r.Unsettled = n, true
		}
		if r.Exit != nil && r.Exit.place == from {
			r.Exit.place = to
		}
	}
	Refresh(t)
	return objects
}

// ExitWatchers returns those who have asked WatchExit for t's top frame.
func ExitWatchers(t *env.Thread) []int {
	if n := noteOnTop(t); n != nil {
		return n.watchers
	}
	return nil
}

// EndTopFrame drops what was asked of t's top frame.
func EndTopFrame(t *env.Thread) {
	r := RequestsOf(t)
	if r == nil || len(r.notes) == 0 && r.Exit == nil {
		return
	}
	top, before := r.placeOf(t, t.TopFrame()).offset, len(r.notes)
	maps.DeleteFunc(r.notes, func(at place, _ *note) bool { return at.offset >= top })
	if r.Exit != nil && r.Exit.place.offset >= top {
		r.Exit = nil
	} else if len(r.notes) == before {
		return
	}
	Refresh(t)
}
