package hprof

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"govm/tools/bulk"
	"govm/tools/dominators"
)

// Graph has a dump's objects and strong references. An object refers to its class, and a class to its statics,
// superclass and loader. Soft, weak and phantom references are no edges.
type Graph struct {
	dominators.Graph
	*Dump
	// ClassIndex is that of each node's class.
	ClassIndex []uint32
	// Mirrored has the class that a node is, if it is one.
	Mirrored map[uint32]*Class

	index *index
	words []uint32
	// encodings marks the arrays that hold a String's characters.
	encodings []encoding
}

// Class returns the class of a node.
func (g *Graph) Class(node uint32) *Class { return g.Classes[g.ClassIndex[node]] }

// Shallow is a node's own size.
func (g *Graph) Shallow(node uint32) uint64 { return uint64(g.words[node]) * Alignment }

// Graph makes the second pass. It can be called once.
func (d *Dump) Graph(progress func(done float64)) (*Graph, error) {
	nodes := d.Objects + 1
	ids := bulk.Make[uint64](nodes)[:0]
	for _, piece := range d.ids {
		ids = append(ids, piece...)
	}
	d.ids = nil
	bulk.Release(nodes)
	x := newIndex(ids)
	g := &Graph{
		Dump: d, index: x, ClassIndex: bulk.Make[uint32](nodes), words: bulk.Make[uint32](nodes),
		encodings: bulk.Make[encoding](nodes),
		Graph:     dominators.Graph{First: bulk.Make[uint32](nodes + 1), Edges: bulk.Make[uint32](int(d.slots))[:0]},
	}
	g.ClassIndex[dominators.Top] = d.unknown.Index
	g.placeClasses()
	for i := range d.Roots {
		d.Roots[i].Node = x.node(d.Roots[i].id)
		if d.Roots[i].Node != 0 {
			g.Graph.Roots = append(g.Graph.Roots, d.Roots[i].Node)
		}
	}
	err := d.each(progress, func(w *window, node uint32, e *entry) {
		c := d.classOf(e)
		g.ClassIndex[node], g.words[node] = c.Index, uint32(min(d.sizeOf(e, c)/Alignment, math.MaxUint32))
		g.addEdges(x, w, node, e, c)
		g.First[node+1] = uint32(len(g.Edges))
	})
	if len(g.Edges) > maxObjects {
		return nil, fmt.Errorf("the dump has more than %d references", maxObjects)
	}
	return g, err
}

func (g *Graph) placeClasses() {
	g.Mirrored = map[uint32]*Class{}
	for _, c := range g.byID {
		c.Loader, g.Mirrored[c.Node] = g.Node(c.LoaderID), c
	}
}

func (g *Graph) addEdges(x *index, w *window, node uint32, e *entry, c *Class) {
	add := func(target uint32) {
		if target != 0 {
			g.Edges = append(g.Edges, target)
		}
	}
	switch e.tag {
	case entryInstance:
		shape := c.shape
		for _, offset := range shape.strong {
			if offset >= e.length {
				break
			}
			if id := w.id(e.data + offset); id != 0 {
				target := x.near(node, id)
				add(target)
				if offset == shape.value {
					g.encodings[target] = shape.encoding(w, e)
				}
			}
		}
		if shape.finalized >= 0 && shape.next >= 0 && w.id(e.data+shape.next) != 0 {
			add(x.node(w.id(e.data + shape.finalized)))
		}
	case entryReferenceArray:
		for chunk := range w.chunks(e.data, e.length) {
			for ; len(chunk) > 0; chunk = chunk[w.idSize:] {
				if id := w.decodeID(chunk); id != 0 {
					add(x.near(node, id))
				}
			}
		}
	case entryClass:
		if self := g.Mirrored[node]; self != nil {
			for _, f := range self.Statics {
				if f.Type == Reference {
					add(x.node(f.Value))
				}
			}
		}
		return
	}
	if !c.rooted && e.tag != entryPrimitiveArray {
		add(c.Node)
	}
}

// ClassesNamed marks, by their index, the classes that have a name, and their subclasses. It is nil if there are none.
func (d *Dump) ClassesNamed(name string) []bool {
	marked := make([]bool, len(d.Classes))
	for i, c := range d.Classes {
		marked[i] = c.Is(name) || c.IsArray() && SourceName(c.Name) == name
	}
	if !slices.Contains(marked, true) {
		return nil
	}
	return marked
}

// Instances yields the objects of the marked classes, garbage included.
func (g *Graph) Instances(marked []bool) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for node := uint32(1); marked != nil && int(node) < g.Nodes(); node++ {
			if marked[g.ClassIndex[node]] && !yield(node) {
				return
			}
		}
	}
}

// Referrers yields each strong reference to one of the targets, from garbage too. It looks at all edges.
func (g *Graph) Referrers(targets ...uint32) iter.Seq2[uint32, uint32] {
	return func(yield func(from, to uint32) bool) {
		if len(targets) == 0 {
			return
		}
		least, most := slices.Min(targets), slices.Max(targets)
		for i, to := range g.Edges {
			if to-least > most-least || !slices.Contains(targets, to) {
				continue
			}
			after, _ := slices.BinarySearch(g.First, uint32(i)+1)
			if !yield(uint32(after-1), to) {
				return
			}
		}
	}
}
