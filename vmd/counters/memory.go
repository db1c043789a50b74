package counters

import (
	"strconv"

	"govm/attach/perfdata"
	"govm/gc"
	pb "govm/proto/govmv1"
)

// memory holds the counters of generations, their spaces and metaspace.
type memory struct {
	// Z has no survivor spaces, and shows a young generation only under ZGenerational.
	hasYoung, hasSurvivors     bool
	youngCapacity, oldCapacity perfdata.Long
	eden, old                  space
	survivors                  [2]space
	metaspace, classSpace      space
}

type space struct {
	used, capacity, maxCapacity perfdata.Long
}

func (s space) set(figures gc.Space) {
	s.used.Set(int64(figures.Used))
	s.capacity.Set(int64(figures.Capacity))
	s.maxCapacity.Set(int64(figures.MaxCapacity))
}

// AddHeap adds the counters of a new heap, whose resolved configuration and first sizes are given.
func (c *Counters) AddHeap(config *gc.Config, u gc.Usage) {
	f := c.File
	constant := func(name string, bytes uintptr) { f.Constant(name, pb.Counter_BYTES, int64(bytes)) }
	newSpace := func(prefix string) space {
		return space{size(f, prefix+".used"), size(f, prefix+".capacity"), size(f, prefix+".maxCapacity")}
	}
	heapSpace := func(generation, n int, name string, first gc.Space) space {
		prefix := "sun.gc.generation." + strconv.Itoa(generation) + ".space." + strconv.Itoa(n)
		f.ConstantString(prefix+".name", name)
		constant(prefix+".initCapacity", first.Capacity)
		return newSpace(prefix)
	}
	generation := func(prefix, name string, spaces int64, least, most uintptr) perfdata.Long {
		if config.Collector == gc.G1 { // either generation may have none of the regions
			least = 0
		}
		f.ConstantString(prefix+".name", name)
		f.Constant(prefix+".spaces", pb.Counter_NONE, spaces)
		constant(prefix+".minCapacity", least)
		constant(prefix+".maxCapacity", most)
		return size(f, prefix+".capacity")
	}
	c.hasSurvivors = config.Collector != gc.Z
	c.hasYoung = c.hasSurvivors || config.ZGenerational
	oldSpace := "old"
	if c.hasYoung && !c.hasSurvivors {
		c.youngCapacity = generation("sun.gc.generation.0", "young", 1, config.MinHeapSize, config.MaxHeapSize)
		c.eden, oldSpace = heapSpace(0, 0, "space", u.Eden), "space"
	}
	if c.hasSurvivors {
		c.youngCapacity = generation("sun.gc.generation.0", "new", 3, config.NewSize, config.MaxNewSize)
		c.eden = heapSpace(0, 0, "eden", u.Eden)
		c.survivors = [2]space{heapSpace(0, 1, "s0", u.Survivors[0]), heapSpace(0, 2, "s1", u.Survivors[1])}
	}
	c.oldCapacity = generation("sun.gc.generation.1", "old", 1, u.Old.Capacity, u.Old.MaxCapacity)
	c.old = heapSpace(1, 0, oldSpace, u.Old)
	c.metaspace, c.classSpace = newSpace("sun.gc.metaspace"), newSpace("sun.gc.compressedclassspace")
	constant("sun.gc.metaspace.minCapacity", 0)
	constant("sun.gc.compressedclassspace.minCapacity", 0)
	c.setMemory(&u, gc.MetaspaceUsage{})
	c.addCollections(config, &u)
}

func (m *memory) setMemory(u *gc.Usage, meta gc.MetaspaceUsage) {
	if m.hasYoung {
		m.youngCapacity.Set(int64(u.Eden.Capacity + u.Survivors[0].Capacity + u.Survivors[1].Capacity))
		m.eden.set(u.Eden)
	}
	if m.hasSurvivors {
		m.survivors[0].set(u.Survivors[0])
		m.survivors[1].set(u.Survivors[1])
	}
	m.oldCapacity.Set(int64(u.Old.Capacity))
	m.old.set(u.Old)
	m.metaspace.set(gc.Space{Used: meta.Used, Capacity: meta.Committed, MaxCapacity: meta.Reserved})
	m.classSpace.set(gc.Space{Used: meta.ClassUsed, Capacity: meta.ClassCommitted, MaxCapacity: meta.ClassReserved})
}
