package objects

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"govm/tools/bulk"
	"govm/tools/dominators"
	"govm/tools/hprof"
	"govm/tools/output"
)

// search finds shortest paths, from one set of roots after another.
type search struct {
	*hprof.Graph
	referrer, queue []uint32
	done            int
	// isRegistry says by class which objects make up a Cleaner's list. The search puts off the links among them, and
	// notes in putOff where it did.
	isRegistry []bool
	putOff     []uint32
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
		inRegistry := s.isRegistry != nil && s.isRegistry[s.ClassIndex[node]]
		if inRegistry {
			s.putOff = append(s.putOff, node)
		}
		for _, next := range s.Successors(node) {
			if !inRegistry || next != 0 && !s.isRegistry[s.ClassIndex[next]] {
				s.reach(next, node)
			}
		}
	}
}

const cleaner = "jdk.internal.ref.CleanerImpl"

// avoidCleaners keeps paths out of the list that links a Timer, say, to every other object with a cleaning action.
func (s *search) avoidCleaners(classes []*hprof.Class) {
	s.isRegistry = make([]bool, len(classes))
	for i, c := range classes {
		s.isRegistry[i] = strings.HasPrefix(c.Name, cleaner) || c.Is("jdk.internal.ref.PhantomCleanable")
	}
}

// enterCleaners reaches what only those lists hold, if it can from the Cleaner itself.
func (s *search) enterCleaners(classes []*hprof.Class) {
	s.isRegistry = nil
	isPart := func(node uint32) bool { return classes[s.ClassIndex[node]].Name != cleaner }
	s.spreadFrom(slices.DeleteFunc(slices.Clone(s.putOff), isPart))
	s.spreadFrom(s.putOff)
}

// spreadFrom forgets the queue, and goes on from nodes that have been reached.
func (s *search) spreadFrom(nodes []uint32) {
	s.queue, s.done = append(s.queue[:0], nodes...), 0
	s.spread()
}

// findPaths prefers the program's static fields to other roots, and lasting roots to local variables. A class that
// is never unloaded counts as a root, which spares each path the way through its loader's list.
func (h *Heap) findPaths() {
	s := newSearch(h.Graph)
	s.avoidCleaners(h.Classes)
	var own, lasting []uint32
	for _, c := range h.Classes {
		switch {
		case !h.permanent(c) || !h.Reachable(c.Node):
		case c.LoaderID != 0:
			own = append(own, c.Node)
		default:
			lasting = append(lasting, c.Node)
		}
	}
	for _, root := range h.Dump.Roots {
		if !root.Kind.OnStack() {
			lasting = append(lasting, root.Node)
		}
	}
	// Paths from the program's fields stop at the other roots, and at class loaders, which lead everywhere.
	for _, c := range h.Classes {
		if c.Loader != 0 && h.permanent(c) && h.Reachable(c.Loader) {
			lasting = append(lasting, c.Loader)
		}
	}
	for _, node := range slices.Concat(own, lasting) {
		s.reach(node, dominators.Top)
	}
	waiting := slices.Clone(s.queue)
	s.spreadFrom(slices.DeleteFunc(own, func(node uint32) bool { return node == 0 }))
	s.spreadFrom(waiting)
	for _, root := range h.Dump.Roots {
		s.reach(root.Node, dominators.Top)
	}
	s.spread()
	s.enterCleaners(h.Classes)
	for _, guessed := range h.Graph.Graph.Roots {
		s.reach(guessed, dominators.Top)
	}
	s.spread()
	h.Previous = s.referrer
}

func (h *Heap) permanent(c *hprof.Class) bool { return h.BuiltIn(c) && !c.IsHidden() }

// guessRoots makes up for the roots and referrers that a dump has lost with its end. It takes the permanent classes,
// then what nothing refers to, and then one object of each cycle that is left.
func (h *Heap) guessRoots() {
	s, graph := newSearch(h.Graph), &h.Graph.Graph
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
	for _, c := range h.Classes {
		if h.permanent(c) {
			claim(c.Node)
		}
	}
	referred := make([]bool, h.Nodes())
	for _, node := range h.Edges {
		referred[node] = true
	}
	for _, anyObject := range []bool{false, true} {
		for node := range uint32(h.Nodes()) {
			if anyObject || !referred[node] {
				claim(node)
				s.spread()
			}
		}
	}
}

// Path returns the nodes from a root to the node.
func (h *Heap) Path(node uint32) []uint32 {
	length := 0
	for n := node; n != dominators.Top; n = h.Previous[n] {
		length++
	}
	path := make([]uint32, length)
	for ; length > 0; node = h.Previous[node] {
		length--
		path[length] = node
	}
	return path
}

// Steps describes a path. It leaves out the inside of a run of one class, and the middle of what is still long.
func (h *Heap) Steps(path []uint32) (steps []Step) {
	const ends = 12
	var kept []int
	for i, node := range path {
		class := h.ClassIndex[node]
		isOtherClass := func(n uint32) bool { return h.ClassIndex[n] != class }
		if i < 2 || i == len(path)-1 || h.IsClass(node) || slices.ContainsFunc(path[i-2:i+2], isOtherClass) {
			kept = append(kept, i)
			if len(kept) > 2*ends {
				kept = slices.Delete(kept, ends, ends+1)
			}
		}
	}
	previous := -1
	for _, i := range kept {
		from := uint32(dominators.Top)
		if i > 0 {
			from = path[i-1]
		}
		steps, previous = append(steps, Step{h.EdgeName(from, path[i]), h.Object(path[i]), i - previous - 1}), i
	}
	return steps
}

// Via names the last reference on the path to a node.
func (h *Heap) Via(node uint32) string { return h.EdgeName(h.Previous[node], node) }

// IsRoot tells whether something outside the heap refers to a node.
func (h *Heap) IsRoot(node uint32) bool {
	return h.Previous[node] == dominators.Top || slices.Contains(h.Graph.Graph.Roots, node)
}

// EdgeName names the reference from one node to another, or from Top the kind of root.
func (h *Heap) EdgeName(from, node uint32) string {
	if from == dominators.Top {
		return h.RootName(node)
	}
	name, owner := h.Edge(from, node)
	switch {
	case owner == nil || name == "" || name[0] == '<':
		return name
	case h.IsClass(from):
		return "static " + name
	}
	return "." + name
}

// ThreadName is `thread "NAME"`.
func (h *Heap) ThreadName(node uint32) string {
	return fmt.Sprintf("thread %q", h.Text(h.Follow(node, "name"), 80))
}

// RootName says why a node is a root.
func (h *Heap) RootName(node uint32) string {
	if c := h.Mirrored[node]; c != nil && h.permanent(c) {
		return "system class"
	}
	if slices.ContainsFunc(h.Classes, func(c *hprof.Class) bool { return c.Loader == node && h.permanent(c) }) {
		return "built-in class loader"
	}
	var best *hprof.Root
	for i, root := range h.Dump.Roots {
		if root.Node == node &&
			(best == nil || root.Kind == hprof.Thread || best.Kind.OnStack() && !root.Kind.OnStack()) {
			best = &h.Dump.Roots[i]
		}
	}
	if best == nil {
		return "unknown root"
	}
	name := cmp.Or(map[hprof.RootKind]string{
		hprof.GlobalHandle: "global handle", hprof.LocalHandle: "native handle", hprof.LocalVariable: "local variable",
		hprof.NativeStack: "native stack", hprof.SystemClass: "system class", hprof.Monitor: "held monitor",
	}[best.Kind], "root in the VM")
	thread, frame := h.Place(*best)
	switch {
	case best.Kind == hprof.Thread:
		return h.ThreadName(node)
	case frame != "":
		name += " in " + frame
	}
	if thread != 0 {
		name += " of " + h.ThreadName(thread)
	}
	return name
}

// Step is an object on a path.
type Step struct {
	// Via is the reference that leads to the object, or for the first the kind of root.
	Via string `json:"via"`
	Object
	// Skipped is the number of objects left out before this one.
	Skipped int `json:"skipped"`
}

// PathLines shows a path, one object to a line.
func PathLines(path []Step) (lines []string) {
	width := 0
	for _, step := range path[1:] {
		width = max(width, len(step.Via))
	}
	for i, step := range path {
		if step.Skipped > 0 {
			lines = append(lines, fmt.Sprintf("  ... %s more", output.Grouped(uint64(step.Skipped))))
		}
		line := fmt.Sprintf("  %-*s -> %s", width, step.Via, step.Class)
		if i == 0 {
			line = step.Via + ": " + step.Class
		}
		lines = append(lines, fmt.Sprintf("%s  (%s)", line, output.Bytes(step.Retained)))
	}
	return lines
}
