package class

import (
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/code"
)

// A method can have several bodies. New calls run the current one, and a frame stays in the one that it began in.
// Bodies do not overlap, so the address of an instruction tells its body: what stands for a place in a method, be it a
// frame, a line of a stack trace or a compiled scope, asks BodyAt.

// BodySlot holds a method's current Body.
type BodySlot struct {
	atomic.Pointer[code.Body]
	saved *savedBody
}

// Load returns the body that new calls run, or nil if the method has not been translated.
func (s *BodySlot) Load() *code.Body {
	if body := s.Pointer.Load(); body != nil || s.saved == nil {
		return body
	}
	return s.revive()
}

// BodyAt returns the body, current or old, that has the instruction at pc. It is nil if pc is in a stub.
func (m *Method) BodyAt(pc heap.Meta) *code.Body {
	body := m.Body.Load()
	for body != nil && !body.Contains(pc) {
		if plain := body.Plain(); plain != nil && plain.Contains(pc) {
			return plain.Body
		}
		body = body.Previous
	}
	return body
}

// PlainOf returns the plain twin of one of m's bodies, which it makes if need be. Its error is the arena's.
func (m *Method) PlainOf(body *code.Body) (*code.Plain, error) {
	return body.MakePlain(m.Class.Meta, m.Class.PoolOf(body.File()).Arena())
}

// BodyOfVersion returns the body that has the given Version, or nil if there is none, or it has been freed.
func (m *Method) BodyOfVersion(version uint32) *code.Body {
	body := m.Body.Load()
	for body != nil && body.Version != version {
		body = body.Previous
	}
	return body
}

// Version counts how often m's body has been replaced.
func (m *Method) Version() uint32 {
	if body := m.Body.Pointer.Load(); body != nil { // one that is still in the snapshot is a first one
		return body.Version
	}
	return 0
}

// SetBody makes body the current one, and leaves the code that depends on the old one to its caller,
// jit.Compiler.ReplaceBodies. The world is stopped.
func (m *Method) SetBody(body *code.Body) {
	old := m.Body.Load()
	body.Previous, body.Version = old, m.Version()+1
	m.Body.Store(body)
	if record := m.Record(); old != nil && record.Entry == old.Start {
		record.Entry = body.Start
	}
}

// SwapTwins makes the twin of the current body, with or without probes, the current one. Both keep their Version, and
// stay side by side in the list. The world is stopped.
func (m *Method) SwapTwins(twin *code.Body) {
	old := m.Body.Load()
	older := old.Previous
	if older == twin {
		older = twin.Previous
	}
	twin.Previous = old
	m.Body.Store(twin)
	old.Previous = older
	if record := m.Record(); record.Entry == old.Start {
		record.Entry = twin.Start
	}
}
