package vm

import (
	"sync"

	"govm/gc/heap"
)

// threadTable finds threads by id and counts them.
type threadTable struct {
	mu                           sync.RWMutex
	byID                         slots[Thread]
	live, daemons, peak, started int64
	// allocatedByEnded is what the threads that have ended allocated. It changes between pauses.
	allocatedByEnded uint64
	crowd            crowd
	// lastOut waits for the other threads that are not daemons.
	lastOut *Thread
}

const (
	minStackSize = 136 << 10
	// noJava is the stack size of a thread of the VM's own, which runs no Java code and is not counted.
	noJava = 1
)

// ThreadFor returns the live thread for a java.lang.Thread, or nil.
func (vm *VM) ThreadFor(object heap.Ref) *Thread {
	if object == 0 {
		return nil
	}
	vm.threads.mu.RLock()
	defer vm.threads.mu.RUnlock()
	if id := *threadID.At(object); id != 0 {
		return vm.threads.byID.items[id-1]
	}
	return nil
}

// Threads lists the threads that have a java.lang.Thread, in a pause.
func (vm *VM) Threads() (all []*Thread) {
	for _, base := range vm.world.Threads() {
		if t := threadOf(&base.Mutator); t.Object != 0 {
			all = append(all, t)
		}
	}
	return all
}

// UnstoppedThreads yields all threads, the VM's own too, and takes no lock. It is for the crash report.
func (vm *VM) UnstoppedThreads(yield func(*Thread) bool) {
	for _, base := range vm.world.Threads() {
		if !yield(threadOf(&base.Mutator)) {
			return
		}
	}
}

// EachThread visits the threads that have a java.lang.Thread, which go on running but cannot end. The caller self
// may reach a safepoint first; visit must not reach one.
func (vm *VM) EachThread(self *Thread, visit func(*Thread)) {
	vm.world.Exclusive(self.base(), func() {
		for _, t := range vm.Threads() {
			visit(t)
		}
	})
}

// Allocated returns the bytes that all threads, live or ended, have allocated.
func (vm *VM) Allocated(self *Thread) (total uint64) {
	vm.world.Exclusive(self.base(), func() {
		total = vm.threads.allocatedByEnded
		for _, t := range vm.world.Threads() {
			total += threadOf(&t.Mutator).Allocated()
		}
	})
	return total
}

// StopTheWorld runs operation while every thread but the caller self, which may be nil, is at a safepoint.
func (vm *VM) StopTheWorld(self *Thread, operation func()) { vm.world.Stop(self.base(), operation) }

// HoldThreads keeps the program from running between the pauses that f asks for. The caller is not a running thread.
func (vm *VM) HoldThreads(f func()) { vm.world.Hold(f) }

// ResetPeakThreads sets the peak count of threads to the current one.
func (vm *VM) ResetPeakThreads() {
	vm.threads.mu.Lock()
	defer vm.threads.mu.Unlock()
	vm.threads.peak = vm.threads.live
}

func (table *threadTable) liveCount() int64 {
	table.mu.RLock()
	defer table.mu.RUnlock()
	return table.live
}

// count counts t in or out.
func (table *threadTable) count(t *Thread, change int64) {
	table.mu.Lock()
	defer table.mu.Unlock()
	table.live, table.started = table.live+change, table.started+max(0, change)
	if table.peak = max(table.peak, table.live); t.Daemon {
		table.daemons += change
	}
	if table.lastOut != nil {
		table.lastOut.Wake()
	}
}
