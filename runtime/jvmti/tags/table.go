package tags

import (
	"sync"
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/jvmti"
)

// Table has one environment's tags. It finds an object by its identity hash, which stays the same when the object
// moves, and does not keep it alive. Its methods are for running threads and pauses, and reach no safepoint.
type Table struct {
	mu      sync.Mutex
	entries []entry
	// first has one more than the index of each hash's first entry, and unused that of the first entry without a tag.
	first  map[int32]int32
	unused int32
	// freed are the tags of the objects that have died, until they are reported.
	freed []int64
}

type entry struct {
	object heap.Ref
	hash   int32
	// next is one more than the index of the next entry in the same list.
	next int32
	tag  int64
}

var (
	tables jvmti.Local[Table]
	// visiting is set once the collectors know of the tables.
	visiting sync.Once
)

// Of returns an environment's tags.
func Of(e *jvmti.Environment) *Table { return tables.Of(e) }

// hashOf returns 0 for an object that has no identity hash, and so no tag.
func hashOf(object heap.Ref) int32 {
	return int32(atomic.LoadUint64(object.Mark()) & heap.HashMask >> heap.HashShift)
}

// find returns one more than the index of an object's entry, or 0.
func (table *Table) find(object heap.Ref) int32 {
	at := table.first[hashOf(object)]
	for at != 0 && table.entries[at-1].object != object {
		at = table.entries[at-1].next
	}
	return at
}

// Get returns an object's tag, or 0 if it has none.
func (table *Table) Get(object heap.Ref) int64 {
	table.mu.Lock()
	defer table.mu.Unlock()
	if at := table.find(object); at != 0 {
		return table.entries[at-1].tag
	}
	return 0
}

// Set tags an object, or for 0 takes its tag away. The thread t is the caller.
func (table *Table) Set(t *env.Thread, object heap.Ref, tag int64) {
	visiting.Do(func() { t.VM.Hooks.WeakRoots = visitWeakRoots })
	table.mu.Lock()
	defer table.mu.Unlock()
	switch at := table.find(object); {
	case at == 0 && tag != 0:
		table.add(entry{object: object, hash: t.IdentityHash(object), tag: tag})
	case at == 0:
	case tag == 0:
		table.remove(at)
	default:
		table.entries[at-1].tag = tag
	}
}

func (table *Table) add(e entry) {
	if table.first == nil {
		table.first = make(map[int32]int32)
	}
	if table.unused == 0 {
		table.entries = append(table.entries, entry{})
		table.unused = int32(len(table.entries))
	}
	at := table.unused
	table.unused, e.next = table.entries[at-1].next, table.first[e.hash]
	table.entries[at-1], table.first[e.hash] = e, at
}

func (table *Table) remove(at int32) {
	removed := table.entries[at-1]
	switch previous := table.first[removed.hash]; {
	case previous != at:
		for table.entries[previous-1].next != at {
			previous = table.entries[previous-1].next
		}
		table.entries[previous-1].next = removed.next
	case removed.next != 0:
		table.first[removed.hash] = removed.next
	default:
		delete(table.first, removed.hash)
	}
	table.entries[at-1], table.unused = entry{next: table.unused}, at
}

// All yields the tagged objects with their tags. The loop must not use the table, and must pass an object that it keeps
// to KeepAlive.
func (table *Table) All(yield func(object heap.Ref, tag int64) bool) {
	table.mu.Lock()
	defer table.mu.Unlock()
	for _, e := range table.entries {
		if e.tag != 0 && !yield(e.object, e.tag) {
			return
		}
	}
}

// visit has a collector update the objects, and drops those that it clears. It keeps their tags if they are wanted.
func (table *Table) visit(visit gc.RootVisitor, keepsFreed bool) {
	for i := range table.entries {
		e := &table.entries[i]
		if e.tag == 0 {
			continue
		}
		visit(&e.object)
		if e.object != 0 {
			continue
		}
		if keepsFreed {
			table.freed = append(table.freed, e.tag)
		}
		table.remove(int32(i + 1))
	}
}

func (table *Table) takeFreed() (tags []int64) {
	table.mu.Lock()
	defer table.mu.Unlock()
	tags, table.freed = table.freed, nil
	return tags
}
