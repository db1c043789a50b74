package leaks

import (
	"cmp"
	"fmt"
	"slices"

	"govm/tools/bulk"
	"govm/tools/dominators"
	"govm/tools/hprof"
)

// search finds shortest paths, from one set of roots after another.
type search struct {
	*hprof.Graph
	referrer, queue []uint32
	done            int
}

func newSearch(g *hprof.Graph) *search {
	s := &search{Graph: g, referrer: bulk.Make[uint32](g.Nodes()), queue: bulk.Make[uint32](g.Nodes())[:0]}
	for node := range s.referrer {
		s.referrer[node] = dominators.Unreachable
	}
	return s
}

// reach tells whether the node is new.
func (s *search) reach(node, from uint32) bool {
	if node == 0 || s.referrer[node] != dominators.Unreachable {
		return false
	}
	s.referrer[node], s.queue = from, append(s.queue, node)
	return true
}

func (s *search) spread() {
	for ; s.done < len(s.queue); s.done++ {
		node := s.queue[s.done]
		for _, next := range s.Successors(node) {
			s.reach(next, node)
		}
	}
}

// findPaths prefers lasting roots to local variables. A class that is never unloaded counts as a root, which
// spares each path the way through its loader's list.
func (a *analysis) findPaths() {
	s := newSearch(a.Graph)
	for _, c := range a.Classes {
		if a.permanent(c) && a.reachable(c.Node) {
			s.reach(c.Node, dominators.Top)
		}
	}
	for _, onStack := range []bool{false, true} {
		for _, root := range a.Dump.Roots {
			if root.Kind.OnStack() == onStack {
				s.reach(root.Node, dominators.Top)
			}
		}
		s.spread()
	}
	for _, guessed := range a.Graph.Graph.Roots {
		s.reach(guessed, dominators.Top)
	}
	s.spread()
	a.referrer = s.referrer
}

func (a *analysis) permanent(c *hprof.Class) bool { return a.builtIn(c) && !c.IsHidden() }

// guessRoots makes up for the roots and referrers that a dump has lost with its end. It takes the permanent classes,
// then what nothing refers to, and then one object of each cycle that is left.
func (a *analysis) guessRoots() {
	s, graph := newSearch(a.Graph), &a.Graph.Graph
	known := graph.Roots
	graph.Roots = nil
	claim := func(node uint32) {
		if s.reach(node, dominators.Top) {
			graph.Roots = append(graph.Roots, node)
		}
	}
	for _, node := range known {
		claim(node)
	}
	for _, c := range a.Classes {
		if a.permanent(c) {
			claim(c.Node)
		}
	}
	referred := make([]bool, a.Nodes())
	for _, node := range a.Edges {
		referred[node] = true
	}
	for _, anyObject := range []bool{false, true} {
		for node := range uint32(a.Nodes()) {
			if anyObject || !referred[node] {
				claim(node)
				s.spread()
			}
		}
	}
}

// path returns the nodes from a root to the node.
func (a *analysis) path(node uint32) []uint32 {
	length := 0
	for n := node; n != dominators.Top; n = a.referrer[n] {
		length++
	}
	path := make([]uint32, length)
	for ; length > 0; node = a.referrer[node] {
		length--
		path[length] = node
	}
	return path
}

// steps describes a path. It leaves out the inside of a run of one class, and the middle of what is still long.
func (a *analysis) steps(path []uint32) (steps []Step) {
	const ends = 12
	var kept []int
	for i, node := range path {
		class := a.ClassIndex[node]
		isOtherClass := func(n uint32) bool { return a.ClassIndex[n] != class }
		if i < 2 || i == len(path)-1 || a.isClass(node) || slices.ContainsFunc(path[i-2:i+2], isOtherClass) {
			kept = append(kept, i)
			if len(kept) > 2*ends {
				kept = slices.Delete(kept, ends, ends+1)
			}
		}
	}
	previous := -1
	for _, i := range kept {
		steps, previous = append(steps, Step{a.via(path[i]), a.object(path[i]), i - previous - 1}), i
	}
	return steps
}

// via names the last reference on the path to a node.
func (a *analysis) via(node uint32) string {
	from := a.referrer[node]
	if from == dominators.Top {
		return a.rootName(node)
	}
	name, owner := a.Edge(from, node)
	switch {
	case owner == nil || name == "" || name[0] == '<':
		return name
	case a.isClass(from):
		return "static " + name
	}
	return "." + name
}

func (a *analysis) threadName(node uint32) string {
	return fmt.Sprintf("thread %q", a.Text(a.Follow(node, "name"), 80))
}

func (a *analysis) rootName(node uint32) string {
	if c := a.Mirrored[node]; c != nil && a.permanent(c) {
		return "system class"
	}
	var best *hprof.Root
	for i, root := range a.Dump.Roots {
		if root.Node == node &&
			(best == nil || root.Kind == hprof.Thread || best.Kind.OnStack() && !root.Kind.OnStack()) {
			best = &a.Dump.Roots[i]
		}
	}
	if best == nil {
		return "unknown root"
	}
	name := cmp.Or(map[hprof.RootKind]string{
		hprof.GlobalHandle: "global handle", hprof.LocalHandle: "native handle", hprof.LocalVariable: "local variable",
		hprof.NativeStack: "native stack", hprof.SystemClass: "system class", hprof.Monitor: "held monitor",
	}[best.Kind], "root in the VM")
	thread, frame := a.Place(*best)
	switch {
	case best.Kind == hprof.Thread:
		return a.threadName(node)
	case frame != "":
		name += " in " + frame
	}
	if thread != 0 {
		name += " of " + a.threadName(thread)
	}
	return name
}
