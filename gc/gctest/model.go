package gctest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"govm/gc/heap"
)

// modelObject is the model's copy of an object. The object carries the id as its identity hash.
type modelObject struct {
	id      uint64
	class   heap.Meta
	size    uintptr
	offsets []uintptr
	edges   []*modelObject
	// referent is set for a Reference that has not been seen cleared.
	referent *modelObject
	seen     int
}

// Graph is one thread's random object graph and its model. Each step is applied to both.
type Graph struct {
	thread *Thread
	random *rand.Rand
	roots  [len(Thread{}.Locals)]*modelObject
	// budget is the live size above which the graph is pruned.
	budget, allocated uintptr
	lastID            uint64
	epoch             int
}

// tables is how many of the roots are long arrays, which keep objects alive long enough to grow old.
const tables, tableLength = 2, 1500

// NewGraph starts a graph that keeps about budget bytes alive, and at worst twice that.
func NewGraph(t *Thread, seed uint64, budget uintptr) *Graph {
	g := &Graph{thread: t, random: rand.New(rand.NewPCG(seed, 1)), budget: budget}
	for i := range tables {
		g.adopt(i, t.New(t.VM.Objects, tableLength))
	}
	return g
}

func (g *Graph) adopt(root int, r heap.Ref) *modelObject {
	g.lastID++
	*r.Mark() |= g.lastID << heap.HashShift
	n := &modelObject{id: g.lastID, class: r.Class(), size: r.Size()}
	if r.Shape().Kind >= heap.SoftReference {
		n.offsets = []uintptr{queue}
	} else {
		n.offsets = slices.Collect(r.RefOffsets())
	}
	n.edges = make([]*modelObject, len(n.offsets))
	for offset := range r.RefOffsets() {
		if *heap.At[heap.Ref](r, offset) != 0 && offset != referent {
			panic(fmt.Sprintf("offset %d of the new object at %#x is not zero", offset, r.Addr()))
		}
	}
	if n.class == g.thread.VM.Bytes {
		for i := range heap.Elements[byte](r) {
			heap.Elements[byte](r)[i] += byte(n.id) + byte(i)
		}
	}
	g.thread.Locals[root], g.roots[root] = r, n
	g.allocated += n.size
	return n
}

func (g *Graph) local() int { return tables + g.random.IntN(len(g.roots)-tables) }

func (g *Graph) allocate(root int) {
	t := g.thread
	vm := g.thread.VM
	random := g.random
	switch kind := random.IntN(1000); {
	case kind < 500:
		g.adopt(root, t.New(vm.Node, 0))
	case kind < 700:
		g.adopt(root, t.New(vm.Bytes, random.IntN(300)))
	case kind < 880:
		g.adopt(root, t.New(vm.Objects, random.IntN(8)))
	case kind < 900:
		g.adopt(root, t.New(vm.Objects, 55+random.IntN(10)))
	case kind < 920:
		g.adopt(root, t.New(vm.Wide, 0))
	case kind < 940:
		g.adopt(root, t.NewMirror(random.IntN(80)))
	case kind < 945:
		g.adopt(root, t.New(vm.Objects, random.IntN(1000)))
	case kind < 946:
		g.adopt(root, t.New(vm.Bytes, random.IntN(int(g.budget/4))))
	case kind < 950:
		g.defineClass(root)
	default:
		source := g.local()
		target := g.roots[source]
		g.adopt(root, t.NewReference([]heap.Meta{vm.Soft, vm.Weak}[kind%2], &t.Locals[source])).referent = target
	}
}

// defineClass makes an object that alone keeps its class alive.
func (g *Graph) defineClass(root int) {
	t := g.thread
	g.adopt(root, t.NewMirror(1))
	class := t.VM.Define(heap.Shape{Size: 24, RefMap: RefMap(Left, Right), Unloadable: true, Mirror: t.Locals[root]})
	g.adopt(root, t.New(class, 0))
}

func (g *Graph) match(r heap.Ref, n *modelObject) error {
	switch {
	case r == 0 && n == nil:
		return nil
	case r == 0 || n == nil:
		return fmt.Errorf("found %#x where the model has %p", r.Addr(), n)
	case *r.Mark()&^heap.AgeMask != n.id<<heap.HashShift || r.Class() != n.class || r.Size() != n.size:
		return fmt.Errorf("object %d of class %#x is now at %#x with mark %#x and class %#x",
			n.id, n.class, r.Addr(), *r.Mark(), r.Class())
	}
	return nil
}

// randomWalk follows a few random edges from a root, a table half of the time, and may read a referent.
func (g *Graph) randomWalk() (heap.Ref, *modelObject, error) {
	root := g.local()
	if g.random.IntN(2) == 0 {
		root %= tables
	}
	r, n := g.thread.Locals[root], g.roots[root]
	for steps := g.random.IntN(5); ; steps-- {
		if err := g.match(r, n); err != nil || n == nil || steps == 0 || len(n.edges) == 0 {
			return r, n, err
		}
		if n.referent != nil {
			if target := g.thread.LoadReferent(r, true); target != 0 {
				r, n = target, n.referent
				continue
			}
		}
		if edge := g.random.IntN(len(n.edges)); n.edges[edge] != nil {
			r, n = g.thread.Load(r, n.offsets[edge]), n.edges[edge]
		}
	}
}

// Step makes one random change.
func (g *Graph) Step() error {
	t, local := g.thread, g.local()
	action := g.random.IntN(10)
	if action < 5 {
		g.allocate(local)
	}
	t.Poll()
	r, n, err := g.randomWalk()
	if err != nil || n == nil || len(n.edges) == 0 {
		return err
	}
	edge := g.random.IntN(len(n.edges))
	switch action {
	case 0: // garbage
	case 5: // hide an object from a concurrent marker, by moving it from the heap to a root
		t.Locals[local] = t.Swap(r, n.offsets[edge], 0)
		g.roots[local] = n.edges[edge]
		n.edges[edge] = nil
	case 6:
		t.Locals[local], g.roots[local] = r, n
	case 7:
		if n.class == t.VM.Objects {
			to := g.random.IntN(len(n.edges))
			count := min(len(n.edges)-max(to, edge), 8)
			t.CopyRefs(r, to, r, edge, count)
			copy(n.edges[to:to+count], n.edges[edge:])
		}
	default:
		t.Store(r, n.offsets[edge], t.Locals[local])
		n.edges[edge] = g.roots[local]
	}
	if g.allocated > g.budget/2 {
		return g.prune()
	}
	return nil
}

func (g *Graph) prune() error {
	for g.allocated = 0; ; {
		live, err := g.Compare()
		if err != nil || live <= g.budget {
			return err
		}
		for range tableLength / 2 {
			table := g.random.IntN(tables)
			index := g.random.IntN(tableLength)
			local := g.local()
			g.thread.SetElement(&g.thread.Locals[table], index, 0)
			g.roots[table].edges[index] = nil
			g.thread.Locals[local] = 0
			g.roots[local] = nil
		}
	}
}

// Compare checks every strongly reachable object against the model, and returns their size. It reaches no safepoint.
func (g *Graph) Compare() (live uintptr, err error) {
	type pair struct {
		r heap.Ref
		n *modelObject
	}
	g.epoch++
	var grey, references []pair
	for i, n := range g.roots {
		grey = append(grey, pair{g.thread.Locals[i], n})
	}
	for len(grey) > 0 {
		p := grey[len(grey)-1]
		grey = grey[:len(grey)-1]
		if err := g.match(p.r, p.n); err != nil {
			return 0, err
		}
		if p.n == nil || p.n.seen == g.epoch {
			continue
		}
		p.n.seen, live = g.epoch, live+p.n.size
		if err := g.checkBytes(p.r, p.n); err != nil {
			return 0, err
		}
		for i, offset := range p.n.offsets {
			grey = append(grey, pair{g.thread.Load(p.r, offset), p.n.edges[i]})
		}
		if p.n.referent != nil {
			references = append(references, p)
		}
	}
	for _, p := range references {
		if target := g.thread.LoadReferent(p.r, false); target == 0 {
			p.n.referent = nil
		} else if err := g.match(target, p.n.referent); err != nil {
			return 0, fmt.Errorf("a referent: %w", err)
		}
	}
	return live, nil
}

func (g *Graph) checkBytes(r heap.Ref, n *modelObject) error {
	if n.class == g.thread.VM.Bytes {
		for i, value := range heap.Elements[byte](r) {
			if value != byte(n.id)+byte(i) {
				return fmt.Errorf("byte %d of object %d at %#x is %#x", i, n.id, r.Addr(), value)
			}
		}
	}
	return nil
}
