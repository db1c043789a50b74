// Package gctest tests any collector without a runtime: a fake gc.Host whose threads are goroutines, random object
// graphs checked against a model, a suite of what every collector must do, and workloads to time.
package gctest

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"govm/gc"
	"govm/gc/heap"
)

// Factory makes the collector under test.
type Factory func(config gc.Config, host gc.Host, events *gc.Events) (gc.Collector, error)

// VM is a fake runtime around a collector. Its fields are for running threads and for pauses.
type VM struct {
	gc.Collector
	Classes
	Events
	// Globals are strong roots, and Interned weak ones.
	Globals  [4]heap.Ref
	Interned []heap.Ref
	// Pending heads the references that the collector has queued.
	Pending heap.Ref
	// Clock is SoftReference.clock.
	Clock int64

	turn     sync.Mutex
	lock     sync.Mutex
	changed  sync.Cond
	stopping atomic.Bool
	running  int
	threads  []*Thread
}

// Config returns the configuration of a verified heap of a fixed size.
func Config(kind gc.Kind, size uintptr) gc.Config {
	config := gc.DefaultConfig()
	config.Collector = kind
	config.CPUs = 3
	config.Verify = true
	config.MinHeapSize = size
	config.InitialHeapSize = size
	config.MaxHeapSize = size
	return config
}

// Start makes a collector and its first thread, which is the caller. Both end with the test.
// A process has one heap, so such tests cannot run in parallel.
func Start(t testing.TB, factory Factory, config gc.Config) (*VM, *Thread) {
	t.Helper()
	vm, main := launch(t, factory, config)
	t.Cleanup(func() { vm.shutDown(t, main) })
	return vm, main
}

func launch(t testing.TB, factory Factory, config gc.Config) (*VM, *Thread) {
	t.Helper()
	vm := &VM{}
	vm.changed.L = &vm.lock
	vm.subscribe()
	var err error
	if vm.Collector, err = factory(config, vm, &vm.Topics); err != nil {
		t.Fatal(err)
	}
	vm.defineClasses()
	return vm, vm.NewThread()
}

func (vm *VM) shutDown(t testing.TB, main *Thread) {
	main.Exit()
	if err := vm.Close(); err != nil {
		t.Error(err)
	}
}

// enter makes the caller a running thread, once no pause is wanted.
func (vm *VM) enter() {
	vm.lock.Lock()
	defer vm.lock.Unlock()
	for vm.stopping.Load() {
		vm.changed.Wait()
	}
	vm.running++
}

func (vm *VM) leave() {
	vm.lock.Lock()
	defer vm.lock.Unlock()
	vm.running--
	vm.changed.Broadcast()
}

// StopTheWorld runs the operation once no thread is running.
func (vm *VM) StopTheWorld(m *heap.Mutator, operation func()) {
	refuseInCritical(m)
	if m != nil {
		vm.leave()
	}
	vm.turn.Lock()
	defer vm.turn.Unlock()
	vm.lock.Lock()
	defer vm.lock.Unlock()
	for vm.stopping.Store(true); vm.running != 0; {
		vm.changed.Wait()
	}
	defer func() {
		if m != nil {
			vm.running++
		}
		vm.stopping.Store(false)
		vm.changed.Broadcast()
	}()
	operation()
}

// Blocked runs wait while the thread does not count as running.
func (vm *VM) Blocked(m *heap.Mutator, wait func()) {
	refuseInCritical(m)
	if m != nil {
		vm.leave()
		defer vm.enter()
	}
	wait()
}

// ThreadName names every thread alike.
func (vm *VM) ThreadName(*heap.Mutator) string { return "mutator" }

// Metaspace reports the size of the class records.
func (vm *VM) Metaspace() gc.MetaspaceUsage { return gc.MetaspaceUsage{Used: uintptr(vm.nextRecord)} }

// PrepareRoots has nothing to prepare.
func (vm *VM) PrepareRoots() {}

// Handshake stops all threads at once, which is more than it has to.
func (vm *VM) Handshake() { vm.StopTheWorld(nil, func() {}) }

// Roots visits the globals and each thread's locals.
func (vm *VM) Roots(visit gc.RootVisitor) {
	visitAll(vm.Globals[:], visit)
	for _, t := range vm.threads {
		visitAll(t.Locals[:], visit)
	}
}

func visitAll(roots []heap.Ref, visit gc.RootVisitor) {
	for i := range roots {
		visit(&roots[i])
	}
}

// WeakRoots visits Interned.
func (vm *VM) WeakRoots(visit gc.RootVisitor) { visitAll(vm.Interned, visit) }

// Unlink forgets the cleared weak roots and classes.
func (vm *VM) Unlink() {
	vm.Interned = slices.DeleteFunc(vm.Interned, func(r heap.Ref) bool { return r == 0 })
	vm.unlinkClasses()
}

// PendingReferences returns Pending.
func (vm *VM) PendingReferences() *heap.Ref { return &vm.Pending }

// SoftClock returns Clock.
func (vm *VM) SoftClock() int64 { return vm.Clock }
