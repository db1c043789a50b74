package work

import (
	"sync/atomic"
	"testing"
)

// fanOut is a job in which task n makes two tasks n-1.
type fanOut struct {
	Queues
	workers     [4]Queue
	done        atomic.Int64
	interruptAt int64
}

func (f *fanOut) Work(worker int) {
	q := &f.workers[worker]
	f.Join(worker)
	for len(q.Tasks) != 0 || q.Refill() {
		if f.Interrupt.Load() {
			q.Leave()
			return
		}
		task := q.Tasks[len(q.Tasks)-1]
		q.Tasks = q.Tasks[:len(q.Tasks)-1]
		if task > 0 {
			q.PushAll([]Task{task - 1, task - 1})
		}
		if f.done.Add(1) == f.interruptAt {
			f.Interrupt.Store(true)
		}
		q.Share()
	}
}

func TestEachTaskRunsOnceAcrossInterrupts(t *testing.T) {
	const depth = 15
	f := &fanOut{}
	gang := NewGang(len(f.workers))
	defer gang.Close()
	for i := range f.workers {
		f.Add(&f.workers[i])
		defer f.workers[i].Free()
	}
	for round := range int64(50) {
		f.done.Store(0)
		f.interruptAt = round * 1000
		for f.workers[0].Push(depth); !f.Empty(); f.Interrupt.Store(false) {
			f.Begin()
			gang.Run(f)
		}
		if got := f.done.Load(); got != 2<<depth-1 {
			t.Fatalf("round %d ran %d tasks", round, got)
		}
	}
}

func TestStackKeepsItsTasksAsItGrows(t *testing.T) {
	var s Stack
	defer s.Free()
	for i := range Task(10 * keptTasks) {
		s.Push(i)
	}
	for i, task := range s.Tasks {
		if task != Task(i) {
			t.Fatalf("task %d is %d", i, task)
		}
	}
	s.Reset()
	if cap(s.Tasks) != keptTasks {
		t.Errorf("the capacity stays at %d", cap(s.Tasks))
	}
}
