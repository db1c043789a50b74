// Package quota keeps a program's threads and child processes from taking the last tasks that the system allows.
//
// Go's runtime dies when it is refused a thread, and asks for one whenever it sees fit. So the program is refused
// first, while a margin is left. The limits that can be read may not be all, as in a container, so the capacity is also
// tried out, with threads that do nothing. Other processes may take the margin at any time: against that, Go is given
// a stock of idle threads, and each start is preceded by a trial of one.
package quota

import (
	"cmp"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// libraryThreads are the main thread and those that the class library starts. They hardly ever run.
	libraryThreads = 3
	// A program with fewer threads than uncheckedThreads does not pay for finding the margin.
	uncheckedThreads = 6
	// spare threads are for the compiler, signals, and attach calls that wait in the kernel.
	spare         = 8
	maxProcessors = 256
	// Capacity is measured in batches, which grow with the program.
	leastBatch, largestBatch = 8, 256
	// A trial holds for trialLife, so that a burst of starts pays for few.
	trialLife = 5 * time.Millisecond
)

// Quota decides whether a task may start. Its zero value knows of no limit but those that it runs into.
type Quota struct {
	// Limit, if not nil, returns how many more tasks the known limits allow.
	Limit func() int

	mu sync.Mutex
	// allowed is how many tasks may start before the system is asked again.
	allowed int
	// processors is the most that GOMAXPROCS may be, as Go may start a thread for each. 0 is not known yet.
	processors int
	lastTrial  time.Time
	// restocking is set while a call of restock is due.
	restocking  bool
	lastRestock time.Time
	// starting counts the tasks that are allowed, but that the system cannot know of yet.
	starting atomic.Int32
}

// ReserveThread reports whether one more thread may start beside so many. If so, the caller owes a call of Started.
// It may block.
func (q *Quota) ReserveThread(live int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.reserve(live) {
		return false
	}
	// With a processor for each thread, Go's scheduler stays out of the way and the kernel does the scheduling.
	if processors := runtime.GOMAXPROCS(0); live+1-libraryThreads >= processors {
		if more := min(max(8, 2*processors), cmp.Or(q.processors, maxProcessors)); more > processors {
			runtime.GOMAXPROCS(more)
		}
	}
	return true
}

// ReserveProcess is ReserveThread for a child process. The library has a thread wait for each.
func (q *Quota) ReserveProcess(live int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.reserve(live)
}

// Started says that a reserved task now exists, or never will.
func (q *Quota) Started() { q.starting.Add(-1) }

// Ended gives back a task's slot, so that a program that starts and ends them in turn need not look for more.
func (q *Quota) Ended() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.processors != 0 {
		q.allowed = min(q.allowed+1, largestBatch)
	}
}

func (q *Quota) reserve(live int) bool {
	counted := live >= uncheckedThreads
	if live >= libraryThreads && time.Since(q.lastTrial) > trialLife {
		q.lastTrial = time.Now()
		if !canStartOne() {
			q.allowed, counted = 0, true
		}
	}
	if counted {
		if q.allowed <= 0 && !q.renew(live) {
			return false
		}
		q.allowed--
	}
	q.starting.Add(1)
	if !q.restocking {
		q.restocking = true
		time.AfterFunc(max(restockDelay, restockInterval-time.Since(q.lastRestock)), q.restock)
	}
	return true
}

// renew asks the system, and does not take no for an answer while the count is in doubt.
func (q *Quota) renew(live int) bool {
	debug.SetMaxThreads(1 << 30)
	batch := min(max(live, leastBatch), largestBatch)
	wanted := min(max(runtime.GOMAXPROCS(0), live+batch), maxProcessors) + spare + batch
	for {
		starting := int(q.starting.Load()) // first, so that one that arrives meanwhile counts twice and not never
		free := q.free(wanted) + idleThreads(live) - starting
		q.processors = min(max(2, free/4), maxProcessors)
		q.allowed = min(batch, (free-q.processors-spare+1)/2) // other processes may take some meanwhile
		if runtime.GOMAXPROCS(0) > q.processors {
			runtime.GOMAXPROCS(q.processors)
		}
		if q.allowed > 0 || starting == 0 {
			return q.allowed > 0
		}
		time.Sleep(time.Millisecond)
	}
}

// free returns how many more tasks can start. Up to wanted, a trial has confirmed that.
func (q *Quota) free(wanted int) int {
	free := 1 << 30
	if q.Limit != nil {
		free = q.Limit()
	}
	wanted = min(wanted, free)
	if found := measureCapacity(wanted); found < wanted {
		return found
	}
	return free
}
