package gctest

import (
	"errors"
	"slices"
	"testing"

	"govm/gc"
	"govm/gc/heap"
)

// Suite is what every collector must do.
type Suite struct {
	Factory Factory
	// Config has a heap of some 16 MB, which the tests fill many times.
	Config gc.Config
}

// Run runs all of the suite.
func (s Suite) Run(t *testing.T) {
	t.Helper()
	for name, test := range map[string]func(*testing.T){
		"one thread":  func(t *testing.T) { s.RandomGraphs(t, 1, 1, 150_000) },
		"threads":     func(t *testing.T) { s.RandomGraphs(t, 2, 4, 60_000) },
		"stress mode": s.stressMode, "exchange": s.exchange,
		"references": s.references, "soft references": s.softReferences, "finalization": s.finalization,
		"weak roots": s.weakRoots, "class unloading": s.classUnloading, "no class unloading": s.noClassUnloading,
		"exhaustion": s.exhaustion, "immortal space": s.immortalSpace, "walk": s.walk, "no Go garbage": s.noGoGarbage,
		"critical sections": s.criticalSections,
	} {
		t.Run(name, test)
	}
}

// RandomGraphs has threads change graphs of their own, which together keep a quarter of the heap alive at most.
// It returns the VM, so that the caller can check that the collections it cares about took place.
func (s Suite) RandomGraphs(t *testing.T, seed uint64, threads, steps int) *VM {
	t.Helper()
	vm, main := Start(t, s.Factory, s.Config)
	main.Fork(threads, func(index int, child *Thread) {
		g := NewGraph(child, seed<<8+uint64(index), s.Config.MaxHeapSize/8/uintptr(threads))
		var err error
		for step := 0; step < steps && err == nil; step++ {
			if err = g.Step(); step%(steps/2) == steps/3 && index == 0 {
				child.GC()
			}
			if step%16 == 0 {
				child.Block(2 << 10)
			}
		}
		if err == nil {
			_, err = g.Compare()
		}
		if err != nil {
			t.Errorf("seed %d, thread %d: %v", seed, index, err)
		}
	})
	return vm
}

func (s Suite) stressMode(t *testing.T) {
	const interval, steps = 200, 10_000
	s.Config.StressInterval = interval
	vm := s.RandomGraphs(t, 3, 2, steps)
	if count := len(vm.Pauses()); count < steps/interval {
		t.Errorf("only %d pauses", count)
	}
}

// exchange has threads race for the slots of one array, each of which holds a count as a fresh chain of two nodes.
func (s Suite) exchange(t *testing.T) {
	const threads, rounds, slots = 3, 100_000, 500
	vm, main := Start(t, s.Factory, s.Config)
	vm.Globals[0] = main.New(vm.Objects, slots)
	count := func(m *Thread, head heap.Ref) int32 {
		if head == 0 {
			return 0
		}
		return *heap.At[int32](m.Load(head, Left), Value)
	}
	main.Fork(threads, func(_ int, m *Thread) {
		for round := range rounds {
			m.Block(128)
			m.Locals[0] = m.New(vm.Node, 0)
			head, offset := m.New(vm.Node, 0), heap.ElementOffset(round%slots)
			m.Store(head, Left, m.Locals[0])
			for done := false; !done; {
				old := m.Load(vm.Globals[0], offset)
				*heap.At[int32](m.Locals[0], Value) = count(m, old) + 1
				done = m.CompareAndExchange(vm.Globals[0], offset, old, head) == old
			}
		}
	})
	for i := range slots {
		if got := count(main, main.Element(vm.Globals[0], i)); got != threads*rounds/slots {
			t.Fatalf("slot %d counted %d, want %d", i, got, threads*rounds/slots)
		}
	}
}

func expect(t *testing.T, holds bool, what string) {
	t.Helper()
	if !holds {
		t.Errorf("expected that %s", what)
	}
}

func sameSet(a, b []heap.Ref) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func (s Suite) references(t *testing.T) {
	vm, m := Start(t, s.Factory, s.Config)
	l := &m.Locals
	l[0] = m.New(vm.Node, 0)
	l[1], l[2] = m.NewReference(vm.Weak, &l[0]), m.NewReference(vm.Phantom, &l[0])
	m.NewReference(vm.Weak, &l[0])
	m.Churn()
	m.GC()
	expect(t, m.LoadReferent(l[1], false) == l[0] && m.LoadReferent(l[2], false) == l[0], "a strong referent stays")
	expect(t, vm.Pending == 0, "nothing is queued for a strong referent")
	l[0] = 0
	m.GC()
	expect(t, m.LoadReferent(l[1], false) == 0 && m.LoadReferent(l[2], false) == 0, "a dead referent is cleared")
	m.GC()
	expect(t, sameSet(m.TakePending(), l[1:3]), "exactly the live references are queued, once")
}

func (s Suite) softReferences(t *testing.T) {
	vm, m := Start(t, s.Factory, s.Config)
	l := &m.Locals
	l[0] = m.New(vm.Node, 0)
	l[1] = m.NewReference(vm.Soft, &l[0])
	vm.Clock, l[0] = 3_600_000, m.New(vm.Node, 0)
	l[2] = m.NewReference(vm.Soft, &l[0])
	l[3] = m.NewReference(vm.Weak, &l[0])
	l[0] = 0
	m.GC()
	expect(t, m.LoadReferent(l[1], false) == 0, "an idle soft reference is cleared")
	expect(t, m.LoadReferent(l[2], false) != 0 && m.LoadReferent(l[3], false) != 0, "a recent one keeps its referent")
	l[4] = m.New(vm.Objects, 1000)
	for i := range 1000 {
		l[0] = m.Block(int(s.Config.MaxHeapSize / 256))
		m.SetElement(&l[4], i, m.NewReference(vm.Soft, &l[0]))
	}
	expect(t, m.LoadReferent(l[2], false) == 0, "all are cleared when memory runs out")
}

func (s Suite) finalization(t *testing.T) {
	vm, m := Start(t, s.Factory, s.Config)
	l := &m.Locals
	l[4], l[0] = m.New(vm.Node, 0), m.New(vm.Node, 0)
	*heap.At[int32](l[4], Value) = 42
	m.Store(l[0], Left, l[4])
	l[1] = m.NewReference(vm.Final, &l[0])
	l[2] = m.NewReference(vm.Weak, &l[4])
	l[3] = m.NewReference(vm.Phantom, &l[4])
	l[0], l[4] = 0, 0
	m.GC()
	expect(t, sameSet(m.TakePending(), l[1:3]), "the final and the weak reference are queued, and not the phantom")
	m.Churn()
	m.GC()
	expect(t, vm.Pending == 0, "a final reference is queued once")
	child := m.Load(m.LoadReferent(l[1], true), Left)
	expect(t, *heap.At[int32](child, Value) == 42, "finalize() finds its object whole")
	m.ClearReferent(l[1])
	m.GC()
	expect(t, sameSet(m.TakePending(), l[3:4]), "the phantom reference is queued after finalize()")
}

func (s Suite) weakRoots(t *testing.T) {
	vm, m := Start(t, s.Factory, s.Config)
	m.Locals[0], m.Locals[1] = m.Block(32), m.Block(32)
	vm.Interned = slices.Clone(m.Locals[:2])
	m.Locals[0] = 0
	m.Churn()
	m.GC()
	expect(t, slices.Equal(vm.Interned, m.Locals[1:2]), "only the live string stays interned")
}

// loseClass defines two classes, and keeps an instance of one.
func loseClass(m *Thread) {
	for range 2 {
		m.Locals[0] = m.NewMirror(1)
		m.Locals[0] = m.New(m.VM.Define(heap.Shape{Size: 16, Unloadable: true, Mirror: m.Locals[0]}), 0)
	}
	m.Churn()
	m.VM.Collect(&m.Mutator, gc.MetadataLastDitch)
}

func (s Suite) classUnloading(t *testing.T) {
	vm, m := Start(t, s.Factory, s.Config)
	loseClass(m)
	expect(t, vm.Freed() == 1, "the class without an instance is freed")
	expect(t, m.Locals[0].Shape().Mirror.Class() == vm.Mirror, "an instance keeps its mirror")
}

func (s Suite) noClassUnloading(t *testing.T) {
	s.Config.ClassUnloading = false
	vm, m := Start(t, s.Factory, s.Config)
	loseClass(m)
	expect(t, vm.Freed() == 0, "no class is freed")
}

// Exhaust chains arrays of the given length from the first local until the heap is full, and returns their size.
func Exhaust(m *Thread, length int) (reached uintptr, err error) {
	for {
		link, err := m.TryNew(m.VM.Objects, length)
		if err != nil {
			return reached, err
		}
		m.Store(link, heap.ArrayBase, m.Locals[0])
		m.Locals[0], reached = link, reached+link.Size()
	}
}

func (s Suite) exhaustion(t *testing.T) {
	vm, main := Start(t, s.Factory, s.Config)
	_, err := main.TryNew(vm.Bytes, int(s.Config.MaxHeapSize))
	expect(t, errors.Is(err, gc.ErrHeapSpace), "an array as large as the heap fails")
	for _, length := range []int{100, 10_000} {
		if reached, _ := Exhaust(main, length); reached < s.Config.MaxHeapSize*5/8 {
			t.Errorf("the heap was full with %d bytes in arrays of %d", reached, length)
		}
		main.Locals[0] = 0
	}
	main.Fork(3, func(_ int, m *Thread) {
		_, err := Exhaust(m, 500)
		expect(t, errors.Is(err, gc.ErrHeapSpace) || errors.Is(err, gc.ErrOverheadLimit), "each thread gets an error")
	})
	main.Block(int(s.Config.MaxHeapSize / 4))
}

func (s Suite) immortalSpace(t *testing.T) {
	const length = 1000
	vm, m := Start(t, s.Factory, s.Config)
	heap.Format(heap.ImmortalStart, vm.Bytes, 1000)
	array := heap.Format(heap.ImmortalStart+1016, vm.Objects, length)
	heap.ImmortalTop = array.Addr() + heap.Addr(array.Size())
	for i := 0; i < length; i += 333 {
		m.Block(1 << 10)
		node := m.New(vm.Node, 0)
		*heap.At[int32](node, Value) = int32(i)
		m.Store(node, Left, array)
		m.SetElement(&array, i, node)
		m.Churn()
		m.GC()
	}
	for i := 0; i < length; i += 333 {
		node := m.Element(array, i)
		intact := *heap.At[int32](node, Value) == int32(i) && m.Load(node, Left) == array
		expect(t, intact, "an immortal object is a root")
	}
}

func (s Suite) walk(t *testing.T) {
	const nodes = 5000
	vm, main := Start(t, s.Factory, s.Config)
	for i := range nodes {
		node := main.New(vm.Node, 0)
		main.Store(node, Left, main.Locals[0])
		main.Locals[0] = node
		if i == nodes/2 {
			expect(t, main.Local.Allocated(&main.Mutator) == uint64(i+1)*24, "a thread's allocation is counted exactly")
			main.GC()
		}
	}
	count := 0
	vm.StopTheWorld(&main.Mutator, func() { vm.Walk(func(heap.Ref) { count++ }) })
	expect(t, count == nodes, "a walk finds each object and nothing else")
}
