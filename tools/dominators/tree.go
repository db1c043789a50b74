package dominators

import (
	"iter"
	"slices"

	"govm/tools/bulk"
)

// Tree is a dominator tree with retained sizes.
type Tree struct {
	Dominator []uint32
	// Retained is the size of a node and of all that it dominates, and 0 if it is unreachable.
	Retained       []uint64
	child, sibling []uint32
}

// NewTree computes the tree of a graph whose nodes have sizes.
func NewTree(g *Graph, size func(node uint32) uint64, progress func(done float64)) *Tree {
	dominator, order := Immediate(g, progress)
	bulk.Release(g.Nodes())
	t := &Tree{dominator, bulk.Make[uint64](g.Nodes()), bulk.Make[uint32](g.Nodes()), bulk.Make[uint32](g.Nodes())}
	for _, node := range slices.Backward(order[1:]) {
		t.Retained[node] += size(node)
		t.Retained[dominator[node]] += t.Retained[node]
	}
	// Children in the order of their numbers are near in memory.
	for node := uint32(g.Nodes() - 1); node != Top; node-- {
		if above := dominator[node]; above != Unreachable {
			t.sibling[node], t.child[above] = t.child[above], node
		}
	}
	return t
}

// Children yields the nodes that a node dominates immediately.
func (t *Tree) Children(node uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for child := t.child[node]; child != 0 && yield(child); child = t.sibling[child] {
		}
	}
}

// Walk visits top and what it dominates, depth first.
// If enter refuses a node, it is not left and its children are skipped.
func (t *Tree) Walk(top uint32, enter func(node uint32) bool, leave func(node uint32)) {
	for node := top; ; node = t.sibling[node] {
		entered := enter(node)
		for entered && t.child[node] != 0 {
			node = t.child[node]
			entered = enter(node)
		}
		if entered {
			leave(node)
		}
		for node != top && t.sibling[node] == 0 {
			node = t.Dominator[node]
			leave(node)
		}
		if node == top {
			return
		}
	}
}

// Keep saves the tree in a store, or takes it from there.
func (t *Tree) Keep(s *bulk.Store) {
	bulk.Keep(s, &t.Dominator)
	bulk.Keep(s, &t.Retained)
	bulk.Keep(s, &t.child)
	bulk.Keep(s, &t.sibling)
}
