package class

import (
	"sync"
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/meta"
)

const pageBits = 12

type tablePage [1 << pageBits]atomic.Pointer[Class]

// table finds a class by its id. Like the heap whose objects it explains, there is one in a process.
var table struct {
	pages [1 << pageBits]*tablePage
	mu    sync.Mutex
	last  uint32
	free  []uint32
}

func tableSlot(id uint32) *atomic.Pointer[Class] {
	return &table.pages[id>>pageBits%(1<<pageBits)][id%(1<<pageBits)]
}

// withID returns nil for an id that is 0 or free.
func withID(id uint32) *Class {
	if c := tableSlot(id).Load(); c != nil {
		return c
	}
	return revive(id)
}

// register gives c an id. The metadata area is full long before the ids run out.
func register(c *Class) uint32 {
	table.mu.Lock()
	defer table.mu.Unlock()
	id := table.last + 1
	if n := len(table.free); n > 0 {
		id, table.free = table.free[n-1], table.free[:n-1]
	} else {
		table.last = id
	}
	if table.pages[id>>pageBits] == nil {
		table.pages[id>>pageBits] = new(tablePage)
	}
	tableSlot(id).Store(c)
	return id
}

// Forget frees the id of a class that nothing names any more.
func (c *Class) Forget() { unregister(c.Record.ID) }

func unregister(id uint32) {
	table.mu.Lock()
	defer table.mu.Unlock()
	tableSlot(id).Store(nil)
	table.free = append(table.free, id)
}

// At returns the class whose record is at the given place.
func At(record heap.Meta) *Class { return withID(meta.ClassAt(record).ID) }

// Of returns an object's class.
func Of(object heap.Ref) *Class { return At(object.Class()) }

// MethodAt returns the method whose record is at the given place.
func MethodAt(at heap.Meta) *Method {
	record := meta.MethodAt(at)
	c := At(record.Class)
	if int(record.Index) < len(c.Methods) {
		return &c.Methods[record.Index]
	}
	c.Mu.Lock()
	defer c.Mu.Unlock()
	return c.intrinsics[int(record.Index)-len(c.Methods)]
}

// All returns the live classes, and revives those of the start-up snapshot. The world is stopped.
func All() (classes []*Class) {
	table.mu.Lock()
	defer table.mu.Unlock()
	for id := uint32(1); id <= table.last; id++ {
		if c := withID(id); c != nil && c.Published && c.Mirror() != 0 {
			classes = append(classes, c)
		}
	}
	return classes
}

// ByKey returns the loaded class, not an array, that has the key, or nil. A key that has outlived its class may give
// another one.
func ByKey(key meta.Key) *Class {
	table.mu.Lock()
	defer table.mu.Unlock()
	if id := uint32(key >> 8); uint8(key) == 0 && id != 0 && id <= table.last {
		if c := withID(id); c != nil && c.Published && c.Mirror() != 0 {
			return c
		}
	}
	return nil
}

// MirrorRecordOffset is where a mirror names its class's record, after the two words that package heap knows.
const MirrorRecordOffset = heap.MirrorStaticRefsOffset + 4

// ForMirror returns the class that a java.lang.Class stands for. It is nil for null, and for a mirror that was never
// attached.
func ForMirror(mirror heap.Ref) *Class {
	if mirror == 0 || *heap.At[heap.Meta](mirror, MirrorRecordOffset) == 0 {
		return nil
	}
	return At(*heap.At[heap.Meta](mirror, MirrorRecordOffset))
}
