package thread

import (
	"math"
	"sync/atomic"
)

// criticals keeps collections and critical sections apart. In such a section C holds the address of an array, while
// its thread is safe. A collection waits for the sections in progress, and no thread begins its first meanwhile, so
// the wait is no longer than the longest of them. Other threads run on, and other pauses do not wait.
//
// Each side raises its own count before it reads the other's, so at least one of them sees the other.
type criticals struct {
	// inside counts the threads in a section, and excluders the calls of WithoutCriticals.
	inside, excluders atomic.Uint32
}

// EnterCritical begins a critical section, which may be inside another. It may reach a safepoint before it does.
func (t *Thread) EnterCritical() {
	for !t.TryEnterCritical() {
		t.Blocked(func() { awaitZero(&t.world.criticals.excluders) })
	}
}

// TryEnterCritical is EnterCritical that gives up rather than wait. It and LeaveCritical may run on C's stack.
//
//go:nosplit
func (t *Thread) TryEnterCritical() bool {
	if c := &t.world.criticals; t.Criticals == 0 {
		c.inside.Add(1)
		if c.excluders.Load() != 0 {
			c.leave()
			return false
		}
	}
	t.Criticals++
	return true
}

// LeaveCritical ends a critical section. The thread may be safe.
//
//go:nosplit
func (t *Thread) LeaveCritical() {
	t.Criticals--
	if t.Criticals == 0 {
		t.world.criticals.leave()
	}
}

//go:nosplit
func (c *criticals) leave() {
	if c.inside.Add(math.MaxUint32) == 0 && c.excluders.Load() != 0 {
		futexWake(&c.inside, math.MaxInt32)
	}
}

// WithoutCriticals runs f while no thread is in a critical section. The caller is the running thread self, which is in
// none and may reach a safepoint before f, or nil.
func (w *World) WithoutCriticals(self *Thread, f func()) {
	c := &w.criticals
	c.excluders.Add(1)
	defer func() {
		if c.excluders.Add(math.MaxUint32) == 0 {
			futexWake(&c.excluders, math.MaxInt32)
		}
	}()
	if self == nil {
		awaitZero(&c.inside)
	} else if c.inside.Load() != 0 {
		self.Blocked(func() { awaitZero(&c.inside) })
	}
	f()
}

func awaitZero(count *atomic.Uint32) {
	for seen := count.Load(); seen != 0; seen = count.Load() {
		futexWait(count, seen, 0)
	}
}
