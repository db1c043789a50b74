package dominators

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func graphOf(successors [][]uint32) *Graph {
	g := &Graph{Roots: successors[Top], First: []uint32{0, 0}}
	for _, edges := range successors[1:] {
		g.Edges = append(g.Edges, edges...)
		g.First = append(g.First, uint32(len(g.Edges)))
	}
	return g
}

func reachableWithout(g *Graph, removed uint32) []bool {
	seen := make([]bool, g.Nodes())
	var visit func(uint32)
	visit = func(node uint32) {
		if node != removed && !seen[node] {
			seen[node] = true
			for _, next := range g.Successors(node) {
				visit(next)
			}
		}
	}
	visit(Top)
	return seen
}

// The naive algorithm is the definition: a node dominates what becomes unreachable without it.
func TestAgreesWithTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			count, degree := rapid.IntRange(1, 60).Draw(t, "nodes"), rapid.IntRange(1, 4).Draw(t, "degree")
			ofOneNode := rapid.SliceOfN(rapid.Uint32Range(1, uint32(count)), 0, degree)
			successors := rapid.SliceOfN(ofOneNode, count+1, count+1).Draw(t, "edges")
			if rapid.Bool().Draw(t, "deep") {
				for node := range count {
					successors[node] = slices.Insert(successors[node], 0, uint32(node+1))
				}
			}
			compare(t, graphOf(successors))
		}
	})
}

func compare(t *rapid.T, g *Graph) {
	size := func(node uint32) uint64 { return uint64(node) * 7 }
	reachable := reachableWithout(g, Unreachable)
	dominator, retained := slices.Repeat([]uint32{Unreachable}, g.Nodes()), make([]uint64, g.Nodes())
	for removed := range uint32(g.Nodes()) {
		var lost []uint32
		for node, still := range reachableWithout(g, removed) {
			if reachable[node] && !still {
				lost, retained[removed] = append(lost, uint32(node)), retained[removed]+size(uint32(node))
			}
		}
		for _, node := range lost { // the immediate dominator is the one that retains least
			if node != removed && (dominator[node] == Unreachable || retained[removed] <= retained[dominator[node]]) {
				dominator[node] = removed
			}
		}
	}
	dominator[Top] = Top
	tree := NewTree(g, size, func(float64) {})
	if !slices.Equal(tree.Dominator, dominator) || !slices.Equal(tree.Retained, retained) {
		t.Fatalf("got %v %v\nwant %v %v", tree.Dominator, tree.Retained, dominator, retained)
	}
	for top := range uint32(g.Nodes()) {
		var entered, left uint64
		tree.Walk(top, func(n uint32) bool { entered += size(n); return true }, func(n uint32) { left += size(n) })
		if reachable[top] && (entered != retained[top] || left != entered) {
			t.Fatalf("a walk from %d enters %d bytes and leaves %d, want %d", top, entered, left, retained[top])
		}
	}
}

// A quadratic or recursive algorithm would not finish this.
func TestALongListWhoseItemsHaveASecondOwner(t *testing.T) {
	const length = 500_000
	const array = 2*length + 1
	successors := make([][]uint32, array+1)
	successors[Top] = []uint32{1, array}
	for link := uint32(1); link <= length; link++ {
		successors[link] = []uint32{min(link+1, length), max(link-1, 1), length + link}
		successors[array] = append(successors[array], length+link)
	}
	tree := NewTree(graphOf(successors), func(uint32) uint64 { return 1 }, func(float64) {})
	if tree.Retained[1] != length || tree.Retained[array] != 1 || tree.Dominator[2*length] != Top {
		t.Errorf("the list retains %d and the array %d", tree.Retained[1], tree.Retained[array])
	}
}
