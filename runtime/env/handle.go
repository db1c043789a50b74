package env

import (
	"govm/gc"
	"govm/gc/heap"
)

// Handle is a reference that the collectors keep up to date. One that a Thread made lasts until the native or the
// slow path in hand returns. The zero Handle is null.
type Handle struct{ Slot *heap.Ref }

// Ref returns the reference as it is now.
func (h Handle) Ref() heap.Ref {
	if h.Slot == nil {
		return 0
	}
	return *h.Slot
}

// Value returns the reference as it is now.
func (h Handle) Value() Value { return Ref(h.Ref()) }

// IsNull reports whether the reference is null.
func (h Handle) IsNull() bool { return h.Ref() == 0 }

const handlesInBlock = 64

// handleStack grows by blocks, so that slots never move.
type handleStack struct {
	blocks []*[handlesInBlock]heap.Ref
	count  int
}

func (s *handleStack) push(r heap.Ref) Handle {
	if s.count == len(s.blocks)*handlesInBlock {
		s.blocks = append(s.blocks, new([handlesInBlock]heap.Ref))
	}
	slot := &s.blocks[s.count/handlesInBlock][s.count%handlesInBlock]
	*slot = r
	s.count++
	return Handle{slot}
}

func (s *handleStack) visit(visit gc.RootVisitor) {
	for i := range s.count {
		visit(&s.blocks[i/handlesInBlock][i%handlesInBlock])
	}
}

// Handle returns a new handle to r.
func (t *Thread) Handle(r heap.Ref) Handle { return t.handles.push(r) }

// Scope is a point to which a thread's handles can be released.
type Scope int

// Scope begins a scope, for code that would otherwise make handles without bound.
func (t *Thread) Scope() Scope { return Scope(t.handles.count) }

// Release drops the handles made since the scope began.
func (t *Thread) Release(s Scope) { t.handles.count = int(s) }

// Global returns a handle to r that lasts for ever, and that any running thread may read.
func (vm *VM) Global(r heap.Ref) Handle {
	vm.globalsMu.Lock()
	defer vm.globalsMu.Unlock()
	return vm.globals.push(r)
}

// VisitGlobalHandles visits the handles that Global has made, in a pause.
func (vm *VM) VisitGlobalHandles(visit gc.RootVisitor) { vm.globals.visit(visit) }
