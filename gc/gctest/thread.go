package gctest

import (
	"slices"
	"sync"

	"govm/gc"
	"govm/gc/heap"
)

// Thread is a fake Java thread. A raw reference goes stale at each method that allocates, polls or collects.
type Thread struct {
	heap.Mutator
	VM *VM
	// Locals are the thread's roots.
	Locals [48]heap.Ref
}

// NewThread attaches the calling goroutine, which must then poll, allocate or block until it calls Exit.
func (vm *VM) NewThread() *Thread {
	t := &Thread{VM: vm}
	vm.enter()
	vm.Attach(&t.Mutator)
	vm.lock.Lock()
	defer vm.lock.Unlock()
	vm.threads = append(vm.threads, t)
	return t
}

// Exit detaches the thread.
func (t *Thread) Exit() {
	vm := t.VM
	vm.Detach(&t.Mutator)
	vm.lock.Lock()
	vm.threads = slices.DeleteFunc(vm.threads, func(other *Thread) bool { return other == t })
	vm.lock.Unlock()
	vm.leave()
}

// Fork runs count new threads and waits for them.
func (t *Thread) Fork(count int, run func(index int, child *Thread)) {
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() {
			child := t.VM.NewThread()
			defer child.Exit()
			run(i, child)
		})
	}
	t.VM.Blocked(&t.Mutator, group.Wait)
}

// Poll is a safepoint.
func (t *Thread) Poll() {
	if t.VM.stopping.Load() {
		t.VM.leave()
		t.VM.enter()
	}
}

// TryNew allocates an object. The length is for the classes whose size varies.
func (t *Thread) TryNew(class heap.Meta, length int) (heap.Ref, error) {
	t.Poll()
	shape := shapeOf(class)
	size := uintptr(shape.Size)
	if size == 0 {
		size = heap.ArraySize(length, shape.ElementShift)
	}
	at := t.TryAllocate(size)
	if at == 0 {
		var err error
		if at, err = t.VM.Allocate(&t.Mutator, size); err != nil {
			return 0, err
		}
	}
	return heap.Format(at, class, length), nil
}

// New is TryNew for a test that leaves space.
func (t *Thread) New(class heap.Meta, length int) heap.Ref {
	r, err := t.TryNew(class, length)
	if err != nil {
		panic(err)
	}
	return r
}

// Block allocates a byte array that takes exactly size bytes.
func (t *Thread) Block(size int) heap.Ref { return t.New(t.VM.Bytes, size-heap.ArrayBase) }

// NewMirror allocates a mirror with so many static references.
func (t *Thread) NewMirror(statics int) heap.Ref {
	r := t.New(t.VM.Mirror, mirrorStatics-heap.ArrayBase+statics*heap.RefSize)
	*heap.At[uint32](r, heap.MirrorStaticRefsOffset) = uint32(statics)
	return r
}

// NewReference allocates a Reference of the class to the object in a root.
func (t *Thread) NewReference(class heap.Meta, root *heap.Ref) heap.Ref {
	r := t.New(class, 0)
	t.Store(r, referent, *root)
	*heap.At[int64](r, timestamp) = t.VM.Clock
	return r
}

// SetElement stores into the array in a root. Its last argument may allocate.
func (t *Thread) SetElement(root *heap.Ref, index int, value heap.Ref) {
	t.Store(*root, heap.ElementOffset(index), value)
}

// Element loads from an array.
func (t *Thread) Element(array heap.Ref, index int) heap.Ref {
	return t.Load(array, heap.ElementOffset(index))
}

// TakePending empties the pending list, as the Reference Handler does, and returns what it held.
func (t *Thread) TakePending() (taken []heap.Ref) {
	for r := t.VM.Pending; r != 0; {
		following := t.Load(r, discovered)
		t.Store(r, discovered, 0)
		taken, r = append(taken, r), following
	}
	t.VM.Pending = 0
	return taken
}

// GC is System.gc().
func (t *Thread) GC() { t.VM.Collect(&t.Mutator, gc.SystemGC) }

// Churn makes garbage until the next pause has ended.
func (t *Thread) Churn() {
	for seen := t.VM.ended.Load(); t.VM.ended.Load() == seen; {
		t.Block(1 << 10)
	}
}
