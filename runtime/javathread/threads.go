package javathread

import (
	"sync"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/slots"
)

// threadTable finds threads by id and counts them.
type threadTable struct {
	mu     sync.RWMutex
	byID   slots.Table[env.Thread]
	counts Counts
	// agents counts the live threads of agents, which counts leaves out since the program does not see them.
	agents int64
	// allocatedByEnded is what the threads that have ended allocated. It changes between pauses.
	allocatedByEnded uint64
	exits            exitBatch
	// lastOut waits for the other threads that are not daemons.
	lastOut *env.Thread
}

var threads threadTable

const (
	minStackSize = 136 << 10
	// NoJava is the stack size of a thread of the VM's own, which runs no Java code and is not counted.
	NoJava = 1
)

// ThreadFor returns the live thread for a java.lang.Thread, or nil.
func ThreadFor(object heap.Ref) *env.Thread {
	if object == 0 {
		return nil
	}
	threads.mu.RLock()
	defer threads.mu.RUnlock()
	if id := *env.ThreadID.At(object); id != 0 {
		return threads.byID.Items[id-1]
	}
	return nil
}

// Threads lists the threads that have a java.lang.Thread, in a pause.
func Threads(vm *env.VM) (all []*env.Thread) {
	for _, base := range vm.World.Threads() {
		if t := env.ThreadOf(&base.Mutator); t.Object != 0 {
			all = append(all, t)
		}
	}
	return all
}

// EachThread visits the threads that have a java.lang.Thread, which go on running but cannot end. The caller self
// may reach a safepoint first; visit must not reach one.
func EachThread(vm *env.VM, self *env.Thread, visit func(*env.Thread)) {
	vm.World.Exclusive(self.Base(), func() {
		for _, t := range Threads(vm) {
			visit(t)
		}
	})
}

// Allocated returns the bytes that all threads, live or ended, have allocated.
func Allocated(vm *env.VM, self *env.Thread) (total uint64) {
	vm.World.Exclusive(self.Base(), func() {
		total = threads.allocatedByEnded
		for _, t := range vm.World.Threads() {
			total += env.ThreadOf(&t.Mutator).Allocated()
		}
	})
	return total
}

// ResetPeakThreads sets the peak count of threads to the current one.
func ResetPeakThreads() {
	threads.mu.Lock()
	defer threads.mu.Unlock()
	threads.counts.Peak = threads.counts.Live
}

func (table *threadTable) liveCount() int64 {
	table.mu.RLock()
	defer table.mu.RUnlock()
	return table.counts.Live + table.agents
}

// count counts t in or out.
func (table *threadTable) count(t *env.Thread, change int64) {
	table.mu.Lock()
	defer table.mu.Unlock()
	if t.IsAgent {
		table.agents += change
		return
	}
	table.counts.Live, table.counts.Started = table.counts.Live+change, table.counts.Started+max(0, change)
	table.counts.Peak = max(table.counts.Peak, table.counts.Live)
	if t.Daemon {
		table.counts.Daemons += change
	}
	if table.lastOut != nil {
		table.lastOut.Wake()
	}
}

// Counts count the threads that the program sees.
type Counts struct{ Live, Daemons, Peak, Started int64 }

// ReadCounts may be called from any goroutine.
func ReadCounts() Counts {
	threads.mu.RLock()
	defer threads.mu.RUnlock()
	return threads.counts
}
