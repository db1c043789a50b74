// Package dominators computes dominator trees of graphs with many millions of nodes.
//
// The algorithm is Lengauer and Tarjan's, with path halving and without recursion. Semi-NCA, which is faster on
// control flow, takes quadratic time on a linked list whose items have a second owner. The work needs 24 bytes
// a node, and 4 for each edge that leads back or across.
package dominators

import (
	"math"

	"govm/tools/bulk"
)

// Top is the node above the roots. No edge leads to it.
const Top = 0

// Unreachable is the dominator of a node that no root leads to.
const Unreachable = math.MaxUint32

// Graph has the edges of node n in Edges[First[n]:First[n+1]]. Those of Top are the Roots.
type Graph struct{ Roots, First, Edges []uint32 }

// Nodes counts Top too.
func (g *Graph) Nodes() int { return len(g.First) - 1 }

// Successors are the nodes that a node's edges lead to.
func (g *Graph) Successors(node uint32) []uint32 {
	if node == Top {
		return g.Roots
	}
	return g.Edges[g.First[node]:g.First[node+1]]
}

// vertex is a node under its number in depth-first order, as are the three fields.
type vertex struct {
	// ancestor starts as the parent in the search, and moves up as paths are halved.
	ancestor uint32
	// lowest has the least semidominator from here to just below ancestor. In the search it counts the edges taken.
	lowest uint32
	semi   uint32
}

type solver struct {
	*Graph
	progress func(done float64)
	vertices []vertex
	// node and number are each other's inverse. An unreachable node's number is 0.
	node, number []uint32
	// later[ends[v]:ends[v+1]] are the predecessors of v that have a higher number.
	ends, later []uint32
}

const progressEvery = 1 << 16

// Immediate returns the immediate dominator of each node, and the reachable nodes with each after its dominator.
func Immediate(g *Graph, progress func(done float64)) (dominator, order []uint32) {
	s := &solver{Graph: g, progress: progress}
	s.search()
	s.invert()
	byNumber := s.solve()
	dominator = s.ends[:g.Nodes()]
	for i := range dominator {
		dominator[i] = Unreachable
	}
	for v, node := range s.node {
		dominator[node] = s.node[byNumber[v]]
	}
	return dominator, s.node
}

// step reports the progress within one of the four passes.
func (s *solver) step(pass, done int) {
	if done%progressEvery == 0 {
		s.progress((float64(pass) + float64(done)/float64(len(s.number))) / 4)
	}
}

func (s *solver) search() {
	count := s.Nodes()
	s.number = bulk.Make[uint32](count)
	s.node = bulk.Make[uint32](count)[:1]
	s.vertices = bulk.Make[vertex](count)[:1]
	for v := uint32(Top); ; {
		edges, taken := s.Successors(s.node[v]), s.vertices[v].lowest
		for int(taken) < len(edges) && s.number[edges[taken]] != 0 {
			taken++
		}
		switch {
		case int(taken) < len(edges):
			s.vertices[v].lowest = taken + 1
			s.vertices = append(s.vertices, vertex{ancestor: v, semi: v})
			v = uint32(len(s.node))
			s.number[edges[taken]], s.node = v, append(s.node, edges[taken])
			s.step(0, int(v))
		case v == Top:
			return
		default:
			s.vertices[v].lowest, v = v, s.vertices[v].ancestor
		}
	}
}

// invert settles the edges from ancestors, which are candidates for the semidominator as they are, and
// lists the others.
func (s *solver) invert() {
	s.ends = bulk.Make[uint32](s.Nodes() + 1)
	for _, root := range s.Roots {
		s.vertices[s.number[root]].semi = Top
	}
	for node, from := range s.number {
		s.step(1, node)
		if from == 0 {
			continue
		}
		for _, target := range s.Successors(uint32(node)) {
			if to := s.number[target]; from < to {
				s.vertices[to].semi = min(s.vertices[to].semi, from)
			} else if from > to {
				s.ends[to]++
			}
		}
	}
	var sum uint32
	for v, count := range s.ends {
		sum += count
		s.ends[v] = sum
	}
	s.later = bulk.Make[uint32](int(sum))
	for node, from := range s.number {
		s.step(2, node)
		if from == 0 {
			continue
		}
		for _, target := range s.Successors(uint32(node)) {
			if to := s.number[target]; from > to {
				s.ends[to]--
				s.later[s.ends[to]] = from
			}
		}
	}
}

// solve returns the dominators by number. One array serves in turn as the head of a vertex's bucket, as its link
// in its semidominator's bucket, and as the result.
func (s *solver) solve() []uint32 {
	result, vertices := s.number, s.vertices
	clear(result)
	for w := uint32(len(vertices) - 1); ; w-- {
		s.step(3, len(vertices)-int(w))
		for v := result[w]; v != 0; {
			next := result[v]
			result[v] = s.eval(v, w)
			if vertices[result[v]].semi == w {
				result[v] = w
			}
			v = next
		}
		if w == Top {
			break
		}
		semi := vertices[w].semi
		for _, v := range s.later[s.ends[w]:s.ends[w+1]] {
			if semi == Top {
				break
			}
			semi = min(semi, vertices[s.eval(v, w)].semi)
		}
		vertices[w].semi = semi
		result[w] = result[semi]
		result[semi] = w
	}
	result[Top] = Top
	for w := range vertices {
		if result[w] != vertices[w].semi {
			result[w] = result[result[w]]
		}
	}
	return result
}

// eval returns the vertex with the least semidominator among v and its ancestors that are numbered above limit.
func (s *solver) eval(v, limit uint32) uint32 {
	vertices := s.vertices
	best := vertices[v].lowest
	for v > limit {
		at := &vertices[v]
		if at.ancestor > limit {
			above := vertices[at.ancestor]
			if vertices[above.lowest].semi < vertices[at.lowest].semi {
				at.lowest = above.lowest
			}
			at.ancestor = above.ancestor
		}
		if vertices[at.lowest].semi < vertices[best].semi {
			best = at.lowest
		}
		v = at.ancestor
	}
	return best
}
