package class

import (
	"slices"
	"sync/atomic"

	"govm/runtime/classfile"
	"govm/runtime/meta"
)

// Pool is one version of a class: a class file and its run-time constant pool. A class gets another each time that it
// is redefined. An index means something only in the pool whose file it was read from, so whoever holds one across a
// safepoint holds the pool too. The first pool lasts as long as the class.
type Pool struct {
	Class *Class
	File  *classfile.File
	// Original is the class file as it was before retransformable agents changed it, or nil if none has.
	Original []byte
	// Sites holds the linked invokedynamic instructions. The class's lock guards it.
	Sites map[Site]*Entry
	// Later is nil in the first pool.
	*Later
	resolved atomic.Pointer[[]atomic.Pointer[entryGroup]]
}

// entryGroup is made when one of its slots is first asked for. A run resolves little of most pools.
type entryGroup [entriesPerGroup]atomic.Pointer[Entry]

const entriesPerGroup = 16

// Later is what it takes to free a pool before its class.
type Later struct {
	// OwnArena has the bodies that are translated from the pool's file.
	OwnArena *meta.Arena
	// Constants are the pool's places among the class's constants. The class's lock guards them.
	Constants []int
	// Token is held by the frozen frames that run the pool's code.
	Token meta.Token
	// TasksBefore counts the compilations that had begun when the pool was replaced.
	TasksBefore int
}

// History is what only a redefined class has.
type History struct {
	// Pools lists the later pools that are not yet freed, with the current one last. It changes only in a pause.
	Pools []*Pool
	// FreeConstants are the places that freed pools had. The class's lock guards them, and Library.
	FreeConstants []int
	// Library is the constant pool against which the library reads annotations, which it may hold for any time.
	Library *classfile.MergedPool
}

// Pool returns the pool of c's current file.
func (c *Class) Pool() *Pool { return c.PoolOf(c.File) }

// PoolOf returns the pool of a file that c has, or that one of its bodies has.
func (c *Class) PoolOf(file *classfile.File) *Pool {
	if c.History != nil {
		for _, p := range slices.Backward(c.History.Pools) {
			if p.File == file {
				return p
			}
		}
	}
	return &c.FirstPool
}

// Arena returns where the bodies go that are translated from p's file.
func (p *Pool) Arena() *meta.Arena {
	if p.Later != nil {
		return p.OwnArena
	}
	return p.Class.Arena
}

// Resolved returns the cache slot of an entry.
func (p *Pool) Resolved(index uint16) *atomic.Pointer[Entry] {
	if p.resolved.Load() == nil {
		p.resolved.CompareAndSwap(nil, new(make([]atomic.Pointer[entryGroup], p.File.Pool.Len()/entriesPerGroup+1)))
	}
	group := &(*p.resolved.Load())[index/entriesPerGroup]
	if group.Load() == nil {
		group.CompareAndSwap(nil, new(entryGroup))
	}
	slot := &group.Load()[index%entriesPerGroup]
	if p.Class.saved != nil && p.Later == nil && slot.Load() == nil {
		p.Class.reviveEntry(index, slot)
	}
	return slot
}

// MakeCurrent gives p's class the file of p, which has the same members in the same order. It leaves the methods'
// bodies to its caller. The world is stopped.
func (p *Pool) MakeCurrent() {
	c := p.Class
	if c.History == nil {
		c.History = new(History)
	}
	c.History.Pools = append(c.History.Pools, p)
	if !c.ReassignsStaticFinals() { // or else an old frame still may
		c.reassigns.Store(nil)
	}
	c.File = p.File
	for i := range c.Methods {
		c.Methods[i].Member = &p.File.Methods[i]
	}
	fields := c.DeclaredFields()
	for i := range fields {
		fields[i].Member = &p.File.Fields[i]
	}
	c.methodIndex.Store(nil) // its keys would keep an old file's bytes
}
