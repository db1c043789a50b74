package work

import (
	"sync"
	"sync/atomic"
)

const (
	// offerSize is the most that one theft takes.
	offerSize = 512
	cacheLine = 64
)

// Queue is one worker's tasks. The worker uses the Stack without any atomic operation, and from time to time
// moves some tasks to an offer, which is what others steal.
type Queue struct {
	Stack
	team *Queues
	_    [cacheLine]byte

	lock    sync.Mutex
	offered atomic.Int32
	offer   [offerSize]Task
}

// Queues are the queues of a gang, and its agreement on when all of them are empty.
type Queues struct {
	queues []*Queue
	// busy counts the workers that hold tasks or may yet make some.
	busy atomic.Int32
	// Interrupt, while set, makes the workers leave their tasks for a later run.
	Interrupt atomic.Bool
}

// Add makes q the next worker's queue.
func (t *Queues) Add(q *Queue) { q.team, t.queues = t, append(t.queues, q) }

// Begin comes before each run of the gang. It counts worker 0 as busy, and hands it what an interrupted run left.
func (t *Queues) Begin() {
	t.busy.Store(1)
	for _, q := range t.queues[1:] {
		t.queues[0].PushAll(q.Tasks)
		q.Tasks = q.Tasks[:0]
	}
}

// Join counts a worker as busy, before it makes or takes a task.
func (t *Queues) Join(worker int) {
	if worker != 0 {
		t.busy.Add(1)
	}
}

// Empty reports, between runs, whether no task is left.
func (t *Queues) Empty() bool {
	for _, q := range t.queues {
		if len(q.Tasks) != 0 || q.offered.Load() != 0 {
			return false
		}
	}
	return true
}

// Reset drops all tasks.
func (t *Queues) Reset() {
	for _, q := range t.queues {
		q.Reset()
		q.offered.Store(0)
	}
}

// Share offers tasks to thieves if the last offer is gone. It picks the oldest, which lead to the most work.
func (q *Queue) Share() {
	const fewest = 8 // fewer are done sooner than stolen
	if len(q.Tasks) < fewest || q.offered.Load() != 0 {
		return
	}
	q.lock.Lock()
	count := copy(q.offer[:], q.Tasks[:len(q.Tasks)/2])
	q.offered.Store(int32(count))
	q.lock.Unlock()
	rest := len(q.Tasks) - count
	copy(q.Tasks, q.Tasks[rest:])
	q.Tasks = q.Tasks[:rest]
}

func (q *Queue) stealFrom(victim *Queue) bool {
	if victim.offered.Load() == 0 || !victim.lock.TryLock() {
		return false
	}
	q.PushAll(victim.offer[:victim.offered.Swap(0)])
	victim.lock.Unlock()
	return len(q.Tasks) != 0
}

// Refill finds tasks for a worker that has none. It returns false once all are out of work, or on an interrupt.
func (q *Queue) Refill() bool {
	t := q.team
	if q.stealFrom(q) {
		return true
	}
	t.busy.Add(-1)
	for wait := Backoff(0); !t.Interrupt.Load(); wait.Pause() {
		finished := t.busy.Load() == 0
		for _, victim := range t.queues {
			if victim.offered.Load() == 0 {
				continue
			}
			finished = false
			t.busy.Add(1)
			if q.stealFrom(victim) {
				return true
			}
			t.busy.Add(-1)
		}
		if finished {
			break
		}
	}
	return false
}

// Leave ends the run of a worker that was interrupted while it had tasks.
func (q *Queue) Leave() { q.team.busy.Add(-1) }
