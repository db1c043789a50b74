package gctest

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"govm/gc"
	"govm/gc/heap"
)

// Workload allocates as one kind of Java program does.
type Workload struct {
	Name    string
	MaxHeap uintptr
	Run     func(*Thread)
}

// Workloads returns programs whose pauses are worth timing.
func Workloads() []Workload {
	return []Workload{
		{"graph", 512 << 20, liveGraph},
		{"cache", 256 << 20, lruCache},
		{"trees", 128 << 20, shortLivedTrees},
		{"full", 512 << 20, func(m *Thread) {
			liveGraph(m)
			m.GC()
		}},
	}
}

// Benchmark runs each workload on a fresh heap, and reports its longest and its total pause in the best run.
func Benchmark(b *testing.B, factory Factory, config gc.Config) {
	b.Helper()
	for _, w := range Workloads() {
		b.Run(w.Name, func(b *testing.B) {
			config.InitialHeapSize, config.MaxHeapSize = min(w.MaxHeap, 378<<20), w.MaxHeap
			var longest, total []time.Duration
			for run := 0; b.Loop(); run++ {
				vm, main := launch(b, factory, config)
				w.Run(main)
				longest, total = append(longest, 0), append(total, 0)
				for _, p := range vm.Pauses() {
					longest[run], total[run] = max(longest[run], p.Duration), total[run]+p.Duration
				}
				vm.shutDown(b, main)
			}
			b.ReportMetric(slices.Min(longest).Seconds()*1000, "longest-ms")
			b.ReportMetric(slices.Min(total).Seconds()*1000, "total-ms")
		})
	}
}

// Tree builds a binary tree of nodes. It uses the locals from the given one on, one for each level.
func Tree(m *Thread, depth, local int) heap.Ref {
	m.Locals[local] = m.New(m.VM.Node, 0)
	for offset := uintptr(Left); offset <= Right && depth > 0; offset += heap.RefSize {
		child := Tree(m, depth-1, local+1)
		m.Store(m.Locals[local], offset, child)
	}
	root := m.Locals[local]
	m.Locals[local] = 0
	return root
}

// shortLivedTrees makes trees that die young, beside one that lives throughout.
func shortLivedTrees(m *Thread) {
	m.Locals[0] = Tree(m, 16, 1)
	for range 50 {
		for depth := 3; depth <= 15; depth += 4 {
			for range 1 << (15 - depth) {
				Tree(m, depth, 1)
			}
		}
	}
}

// liveGraph builds a million nodes, each with three random edges and a label, and then rewires and relabels them.
func liveGraph(m *Thread) {
	const nodes, edges = 1_000_000, 3
	vm := m.VM
	l := &m.Locals
	random := rand.New(rand.NewPCG(1, 1))
	attach := func(offset uintptr, part heap.Ref) { m.Store(l[1], offset, part) }
	rewire := func(edge, among int) {
		m.Store(m.Load(l[1], Left), heap.ElementOffset(edge), m.Element(l[0], random.IntN(among)))
	}
	l[0] = m.New(vm.Objects, nodes)
	for i := range nodes {
		l[1] = m.New(vm.Node, 0)
		attach(Left, m.New(vm.Objects, edges))
		attach(Right, m.Block(24))
		m.SetElement(&l[0], i, l[1])
		for edge := range edges {
			rewire(edge, i+1)
		}
	}
	for range 500_000 {
		m.Block(816)
		l[1] = m.Element(l[0], random.IntN(nodes))
		rewire(random.IntN(edges), nodes)
		attach(Right, m.New(vm.Bytes, 4+4*random.IntN(16)))
	}
}

// lruCache keeps a hash table whose entries are chained in order of arrival, and replaces their values.
func lruCache(m *Thread) {
	const buckets, capacity, key, item, older, newer = 1 << 18, 100_000, 16, 20, 28, 32
	vm := m.VM
	l := &m.Locals
	random := rand.New(rand.NewPCG(1, 1))
	entry := vm.Define(heap.Shape{Size: 40, RefMap: RefMap(key, item, 24, older, newer)})
	const table, current, eldest, newest = 0, 1, 2, 3
	attach := func(offset uintptr, part heap.Ref) { m.Store(l[current], offset, part) }
	l[table] = m.New(vm.Objects, buckets)
	for i, size := 0, 0; i < 1_250_000; i++ {
		bucket := random.IntN([]int{capacity / 4, buckets}[i%2]) * 7 % buckets
		m.Block(16)
		l[current] = m.Element(l[table], bucket)
		if l[current] == 0 {
			l[current] = m.New(entry, 0)
			*heap.At[int32](l[current], Value) = int32(bucket)
			attach(key, m.Block(16))
			attach(item, m.New(vm.Node, 0))
			attach(older, l[newest])
			m.SetElement(&l[table], bucket, l[current])
			size++
			if size == 1 {
				l[eldest] = l[current]
			} else {
				m.Store(l[newest], newer, l[current])
			}
			l[newest] = l[current]
		}
		if size > capacity {
			m.SetElement(&l[table], int(*heap.At[int32](l[eldest], Value)), 0)
			l[eldest], size = m.Load(l[eldest], newer), size-1
			m.Store(l[eldest], older, 0)
		}
		value := m.Block(80 + 8*random.IntN(32))
		m.Store(m.Load(l[current], item), Left, value)
	}
}
