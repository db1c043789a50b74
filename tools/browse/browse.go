// Package browse shows single objects of a heap: their content, their referrers, their paths from the roots, and the
// threads' variables.
package browse

import (
	"fmt"
	"slices"
	"strings"

	"govm/tools/dominators"
	"govm/tools/hprof"
	"govm/tools/objects"
	"govm/tools/output"
)

// Member is a field, an element, an entry, a referrer or a local variable.
type Member struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// The rest is nil for a primitive value and for null.
	Class    *string `json:"class"`
	Address  *string `json:"address"`
	Retained *uint64 `json:"retained_bytes"`
}

func member(h *objects.Heap, name string, field hprof.Field) Member {
	m := Member{Name: name, Value: h.Describe(field)}
	if node := h.Target(field); node != 0 {
		o := h.Object(node)
		m.Class = &o.Class
		m.Address = &o.Address
		m.Retained = &o.Retained
	}
	return m
}

// Members returns the first entries of a collection, the first elements of an array, or all fields of any other
// object, and how many there are in all.
func Members(h *objects.Heap, node uint32, limit int) (members []Member, total int) {
	if c, ok := h.Collection(node); ok {
		for e := range c.Entries() {
			if len(members) == limit {
				break
			}
			name := fmt.Sprintf("[%d]", len(members))
			if c.IsMap {
				name = h.DescribeNode(e.Key)
			}
			members = append(members, member(h, name, h.Reference(e.Value)))
		}
		return members, int(c.Size())
	}
	if array := h.Array(node); h.Class(node).IsArray() {
		for i := range min(array.Length, int64(limit)) {
			members = append(members, member(h, fmt.Sprintf("[%d]", i), array.At(i)))
		}
		return members, int(array.Length)
	}
	for _, field := range h.SortedFields(node) {
		members = append(members, member(h, field.Name, field))
	}
	return members, len(members)
}

// referrers are the reachable objects with a strong reference to a node.
func referrers(h *objects.Heap, node uint32) (nodes []uint32) {
	for from := range h.Referrers(node) {
		if h.Reachable(from) {
			nodes = append(nodes, from)
		}
	}
	return slices.Compact(nodes)
}

// Referrers returns the largest referrers of a node, each under the name of its reference, and how many there are.
func Referrers(h *objects.Heap, node uint32, limit int) (members []Member, total int) {
	if h.IsRoot(node) {
		members = append(members, Member{Name: "<root>", Value: h.RootName(node)})
	}
	all := referrers(h, node)
	total = len(members) + len(all)
	for _, from := range h.Largest(slices.Values(all), limit) {
		members = append(members, member(h, h.EdgeName(from, node), h.Reference(from)))
	}
	return members, total
}

// Paths returns paths from the roots, and how many more there may be. They part at the last object that has several
// referrers, one through each.
func Paths(h *objects.Heap, node uint32, limit int) (paths [][]objects.Step, more int) {
	if !h.Reachable(node) {
		return nil, 0
	}
	const farthestFork = 8
	first := h.Path(node)
	paths = append(paths, h.Steps(first))
	for fork := len(first) - 1; fork >= max(len(first)-farthestFork, 0) && len(paths) == 1 && more == 0; fork-- {
		shared := first[fork]
		if h.IsClass(shared) && h.Previous[shared] == dominators.Top {
			break
		}
		if h.Previous[shared] != dominators.Top && h.IsRoot(shared) {
			paths = append(paths, h.Steps(first[fork:]))
		}
		for _, from := range referrers(h, shared) {
			if from == h.Previous[shared] {
				continue
			} else if len(paths) >= limit {
				more++
			} else if path := h.Path(from); !slices.Contains(path, shared) {
				paths = append(paths, h.Steps(append(path, first[fork:]...)))
			}
		}
	}
	return paths, more
}

// Thread is a thread and its stack, from the top.
type Thread struct {
	Name string `json:"name"`
	objects.Object
	Frames []Frame `json:"frames"`
}

// Frame is a call, and the objects in its variables. A dump has neither their names nor primitive values.
type Frame struct {
	Method string   `json:"method"`
	Locals []Member `json:"locals"`
}

// Threads are sorted by name.
func Threads(h *objects.Heap) (threads []Thread) {
	for _, stack := range h.Stacks() {
		t := Thread{h.Text(h.Follow(stack.Thread, "name"), 200), h.Object(stack.Thread), []Frame{}}
		if stack.Others != nil {
			stack.Frames = append(stack.Frames, hprof.Frame{Method: "<native code>", Locals: stack.Others})
		}
		for _, frame := range stack.Frames {
			var locals []Member
			for _, node := range frame.Locals {
				locals = append(locals, member(h, "local", h.Reference(node)))
			}
			t.Frames = append(t.Frames, Frame{frame.Method, output.List(locals)})
		}
		threads = append(threads, t)
	}
	slices.SortStableFunc(threads, func(a, b Thread) int { return strings.Compare(a.Name, b.Name) })
	return threads
}
