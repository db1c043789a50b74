package jni

import (
	"sync"
	"unsafe"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
)

// Object is a jobject.
type Object uintptr

// The kinds of Object. The first three are numbered one lower than jobjectRefType's.
const (
	localKind Object = iota
	globalKind
	weakKind
	// argumentKind is a local reference whose root belongs to a frame or a class.
	argumentKind
	kindMask = 3
)

func objectAt(slot *heap.Ref, kind Object) Object { return Object(unsafe.Pointer(slot)) | kind }

func (o Object) kind() Object { return o & kindMask }

func (o Object) slot() *heap.Ref { return at[heap.Ref](uintptr(o &^ kindMask)) }

// peek reads the root without keeping a weak one's object alive. The result may only be compared.
func (o Object) peek() heap.Ref {
	if o == 0 {
		return 0
	}
	return *o.slot()
}

// Ref returns the object as it is now. The thread is running.
func (e *Env) Ref(o Object) heap.Ref {
	r := o.peek()
	if o.kind() == weakKind {
		e.Thread.KeepAlive(r)
	}
	return r
}

// Handle returns a handle to the object.
func (e *Env) Handle(o Object) env.Handle { return e.Thread.Handle(e.Ref(o)) }

// Class returns the class for a jclass, or throws NullPointerException. The class stays loaded until Enter returns.
func (e *Env) Class(o Object) *class.Class { return env.ClassFor(e.Thread.NonNull(e.Handle(o).Ref())) }

// Local returns a new local reference, or 0 for null.
func (e *Env) Local(r heap.Ref) Object {
	if r == 0 {
		return 0
	}
	return objectAt(e.locals.add(r), localKind)
}

// NewGlobal returns a new global reference, or 0 for null. The caller is a running thread.
func NewGlobal(r heap.Ref) Object { return globals.add(r, globalKind) }

// DeleteGlobal undoes NewGlobal. The caller is a running thread.
func DeleteGlobal(o Object) { globals.remove(o, globalKind) }

const slotsInBlock = 64

// localTable is a thread's local references: a stack of frames, in blocks that never move. Deleting a reference only
// clears its slot, so deleting one twice or too late does no harm. Cleared slots are reused once the blocks are full.
type localTable struct {
	blocks []*[slotsInBlock]heap.Ref
	// The present frame has the slots from base up to top.
	base, top uint
	// free lists cleared slots of the frame that begins at freeBase.
	free     []*heap.Ref
	freeBase uint
}

func (l *localTable) slot(i uint) *heap.Ref { return &l.blocks[i/slotsInBlock][i%slotsInBlock] }

func (l *localTable) add(r heap.Ref) *heap.Ref {
	l.ensureRoom()
	return l.addInRoom(r)
}

func (l *localTable) ensureRoom() {
	if l.isFull() {
		l.makeRoom()
	}
}

func (l *localTable) isFull() bool { return l.top == uint(len(l.blocks))*slotsInBlock && !l.hasFree() }

func (l *localTable) addInRoom(r heap.Ref) (slot *heap.Ref) {
	if l.hasFree() {
		last := len(l.free) - 1
		slot = l.free[last]
		l.free = l.free[:last]
	} else {
		slot = l.slot(l.top)
		l.top++
	}
	*slot = r
	return slot
}

func (l *localTable) hasFree() bool { return len(l.free) != 0 && l.freeBase == l.base }

// makeRoom collects the frame's cleared slots. It adds blocks unless those are enough to pay for the search.
func (l *localTable) makeRoom() {
	l.free, l.freeBase = l.free[:0], l.base
	for i := l.base; i < l.top; i++ {
		if slot := l.slot(i); *slot == 0 {
			l.free = append(l.free, slot)
		}
	}
	if size := l.top - l.base; uint(len(l.free)) <= size/2 {
		for range 1 + size/slotsInBlock {
			l.blocks = append(l.blocks, new([slotsInBlock]heap.Ref))
		}
	}
}

// push begins a frame, and returns the base of the one before.
func (l *localTable) push() (outer uint) {
	outer, l.base = l.base, l.top
	return outer
}

// pop ends the present frame, and any between it and the one that begins at outer.
func (l *localTable) pop(top, outer uint) {
	if len(l.free) != 0 && l.freeBase >= top {
		l.free = l.free[:0]
	}
	l.top, l.base = top, outer
}

func (l *localTable) visit(visit gc.RootVisitor) {
	for i := range l.top {
		visit(l.slot(i))
	}
}

// holds reports whether a slot is in use.
func (l *localTable) holds(slot *heap.Ref) bool {
	for i, block := range l.blocks {
		if offset := addressOf(slot) - addressOf(block); offset < unsafe.Sizeof(*block) {
			return uint(i)*slotsInBlock+uint(offset/heap.RefSize) < l.top && *slot != 0
		}
	}
	return false
}

// sharedTable holds global or weak references. Only running threads change it, so a pause reads it without the lock.
type sharedTable struct {
	mu     sync.Mutex
	blocks []*[slotsInBlock]sharedSlot
	free   []*sharedSlot
}

type sharedSlot struct {
	ref heap.Ref
	// used tells a weak reference that the collector has cleared from a deleted one.
	used bool
}

var globals, weaks sharedTable

func (s *sharedTable) add(r heap.Ref, kind Object) Object {
	if r == 0 {
		return 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.free) == 0 {
		block := new([slotsInBlock]sharedSlot)
		s.blocks = append(s.blocks, block)
		for i := range block {
			s.free = append(s.free, &block[i])
		}
	}
	last := len(s.free) - 1
	slot := s.free[last]
	s.free = s.free[:last]
	*slot = sharedSlot{r, true}
	return objectAt(&slot.ref, kind)
}

// remove ignores null, a reference of another kind, and one that is deleted already.
func (s *sharedTable) remove(o, kind Object) {
	if o.kind() != kind {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if slot := at[sharedSlot](addressOf(o.slot())); slot.used {
		*slot = sharedSlot{}
		s.free = append(s.free, slot)
	}
}

func (s *sharedTable) visit(visit gc.RootVisitor) {
	for _, block := range s.blocks {
		for i := range block {
			if block[i].ref != 0 {
				visit(&block[i].ref)
			}
		}
	}
}

func (s *sharedTable) count() int { return len(s.blocks)*slotsInBlock - len(s.free) }

// holds reports whether a slot is in use.
func (s *sharedTable) holds(slot *heap.Ref) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, block := range s.blocks {
		if offset := addressOf(slot) - addressOf(block); offset < unsafe.Sizeof(*block) {
			return offset%unsafe.Sizeof(block[0]) == 0 && at[sharedSlot](addressOf(slot)).used
		}
	}
	return false
}

// IsValid reports whether o is a reference that the thread may use. It is slow, and reads no memory that o points to
// unless it is. The thread is running.
func (e *Env) IsValid(o Object) bool {
	switch o.kind() {
	case globalKind:
		return globals.holds(o.slot())
	case weakKind:
		return weaks.holds(o.slot())
	case localKind:
		return e.locals.holds(o.slot())
	}
	for f := range e.Thread.ThawedFrames() {
		found := o.slot() == &f.Method().Class.Record.Mirror
		if f.Scope == nil {
			f.VisitSlots(func(slot *heap.Ref) { found = found || slot == o.slot() })
		}
		if found {
			return true
		}
	}
	return false
}

func at[T any](address uintptr) *T { return (*T)(unsafe.Pointer(address)) }

func addressOf[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// view returns C's memory as a slice.
func view[T any](address uintptr, length int) []T {
	if length == 0 {
		return nil
	}
	return unsafe.Slice(at[T](address), length)
}
