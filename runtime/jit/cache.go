package jit

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/internal/sigaction"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/lower"
	"govm/runtime/thread"
)

// ErrCacheFull is the error for code that finds no room.
var ErrCacheFull = errors.New("the code cache is full")

const (
	granule        = 64
	granulesInPage = 1 << 12
)

// cache hands out the memory for machine code.
type cache struct {
	mapping
	// entryReturn is the address to which methods that Go entered return.
	entryReturn uintptr
	// free is in the order of the offsets, and no two of its extents touch. All extents are whole granules.
	free []extent
	used int
	// owners finds the blob at an address. Stack walks read it without a lock.
	owners []atomic.Pointer[[granulesInPage]*Blob]
}

type extent struct{ offset, size int }

// open maps the memory, and writes the stubs.
func (c *cache) open(target lower.Target, resume heap.Meta) error {
	if err := c.mapTwice(); err != nil {
		return fmt.Errorf("cannot map the code cache: %w", err)
	}
	goHandler := sigaction.Of(unix.SIGURG).Handler // the same for every signal
	stubs, entryReturn := target.Stubs(abi.Environment{
		Resume: resume, CacheStart: c.start(), CacheSize: len(c.run), GoHandler: goHandler,
	})
	c.entryReturn, c.used = c.start()+uintptr(entryReturn), copy(c.write, stubs)
	c.publish(extent{0, c.used})
	c.free = []extent{{c.used, len(c.run) - c.used}}
	c.owners = make([]atomic.Pointer[[granulesInPage]*Blob], len(c.run)/granule/granulesInPage+1)
	sigaction.Handle(unix.SIGURG, c.stub(abi.StubOnPreempt))
	for _, fault := range [...]unix.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGILL, unix.SIGFPE} {
		sigaction.Handle(fault, c.stub(abi.StubOnFault))
	}
	return nil
}

func (c *cache) stub(s abi.Stub) uintptr { return c.start() + uintptr(s.Offset()) }

func (c *cache) hasRoom(size int) bool {
	return slices.ContainsFunc(c.free, func(e extent) bool { return e.size >= size })
}

func (c *cache) allocate(size int) (extent, error) {
	size = int(heap.AlignUp(uintptr(size), granule))
	i := slices.IndexFunc(c.free, func(e extent) bool { return e.size >= size })
	if i < 0 {
		return extent{}, ErrCacheFull
	}
	taken := extent{c.free[i].offset, size}
	c.free[i] = extent{taken.offset + size, c.free[i].size - size}
	if c.free[i].size == 0 {
		c.free = slices.Delete(c.free, i, i+1)
	}
	c.used += size
	return taken, nil
}

func (c *cache) release(e extent) {
	c.own(e, nil)
	c.used -= e.size
	i, _ := slices.BinarySearchFunc(c.free, e.offset, func(free extent, offset int) int { return free.offset - offset })
	c.free = slices.Insert(c.free, i, e)
	for _, i := range [...]int{i, i - 1} {
		if i >= 0 && i+1 < len(c.free) && c.free[i].offset+c.free[i].size == c.free[i+1].offset {
			c.free[i].size += c.free[i+1].size
			c.free = slices.Delete(c.free, i+1, i+2)
		}
	}
}

func (c *cache) own(e extent, b *Blob) {
	for g := e.offset / granule; g < (e.offset+e.size)/granule; g++ {
		page := &c.owners[g/granulesInPage]
		if page.Load() == nil {
			page.Store(new([granulesInPage]*Blob))
		}
		page.Load()[g%granulesInPage] = b
	}
}

// Enter runs one of the stubs that lead into compiled code, until the method that Go entered has returned. Whenever
// the code leaves for another t.Reason, serve returns the address of the stub to go on with, or 0 to stop.
// The methods that Go implements are first offered to native.
func (c *Compiler) Enter(t *thread.Thread, stub abi.Stub, serve func() uintptr, native abi.Native) {
	enter(t, c.cache.stub(stub), serve, native)
}

// Stub returns a stub's address.
func (c *Compiler) Stub(s abi.Stub) uintptr { return c.cache.stub(s) }
