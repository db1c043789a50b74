package javathread

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// exitBatch keeps thousands of threads from costing the square of their number, in two places outside govmd.
//
// Linux gives a process a table of futexes that is sized by the processors, and each wake-up walks one of its chains.
// And Go finds a thread that exits by walking a list of all, newest first. So while many threads end and none starts,
// the system's threads stay a moment, and then go in that order.
type exitBatch struct {
	widen sync.Once
	mu    sync.Mutex
	ended []endedThread
	timer *time.Timer
}

type endedThread struct {
	born int64
	free chan struct{}
}

const (
	manyThreads = 256
	futexSlots  = 16384
	// delayPerThread makes the wait for more ended longer where going too soon costs more.
	delayPerThread = time.Millisecond / 2
)

// beforeStart hears of a thread that is about to start beside so many.
func (b *exitBatch) beforeStart(others int64) {
	if others >= manyThreads {
		b.widen.Do(func() { go widenFutexTable() })
	}
	b.releaseAll()
}

// beforeExit returns when the calling thread, which has ended beside so many, should exit.
func (b *exitBatch) beforeExit(born, others int64) {
	b.mu.Lock()
	if others < manyThreads && b.ended == nil {
		b.mu.Unlock()
		return
	}
	self := endedThread{born, make(chan struct{})}
	delay := time.Duration(max(others, manyThreads)) * delayPerThread
	b.ended = append(b.ended, self)
	if b.timer == nil {
		b.timer = time.AfterFunc(delay, b.releaseAll)
	}
	b.timer.Reset(delay)
	b.mu.Unlock()
	<-self.free
}

func (b *exitBatch) releaseAll() {
	b.mu.Lock()
	ended := b.ended
	b.ended = nil
	b.mu.Unlock()
	slices.SortFunc(ended, func(a, b endedThread) int { return cmp.Compare(b.born, a.born) })
	for _, l := range ended {
		close(l.free)
	}
}

func widenFutexTable() {
	// Kernels before 6.17 refuse, and have one large table.
	_ = unix.Prctl(unix.PR_FUTEX_HASH, unix.PR_FUTEX_HASH_SET_SLOTS, futexSlots, 0, 0)
}
