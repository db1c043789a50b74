// Package objects is the model of a heap that analyses and questions share: the graph of a dump with its dominator
// tree and its paths from the roots, and the content of strings, boxes and collections.
package objects

import (
	"fmt"
	"io"
	"strings"

	pb "govm/proto/govmv1"
	"govm/tools/bulk"
	"govm/tools/dominators"
	"govm/tools/hprof"
)

// Progress is told the current phase, and how much of the whole work is done, from 0 to 1. It may be nil.
type Progress func(phase string, done float64)

// Part returns the receiver for a phase that covers a part of the whole.
func (p Progress) Part(phase string, from, to float64) func(done float64) {
	if p == nil {
		return func(float64) {}
	}
	p(phase, from)
	return func(done float64) { p(phase, from+done*(to-from)) }
}

// About how much of an analysis is done after hprof.Read, and after Load.
const (
	ReadShare = 0.12
	LoadShare = 0.8
)

// Heap is the objects of a dump. It is not for concurrent use.
type Heap struct {
	*hprof.Graph
	*dominators.Tree
	// Previous is the node before each on its path from a root.
	Previous []uint32

	layouts map[*hprof.Class]*layout
}

// Load reads the rest of a dump.
func Load(dump *hprof.Dump, progress Progress) (*Heap, error) {
	g, err := dump.Graph(progress.Part("following references", ReadShare, 0.4))
	if err != nil {
		return nil, err
	}
	h := &Heap{Graph: g}
	if dump.Flaw != "" {
		h.guessRoots()
	}
	bulk.Release(g.Nodes())
	h.Tree = dominators.NewTree(&g.Graph, g.Shallow, progress.Part("computing dominators", 0.4, 0.75))
	bulk.Release(g.Nodes())
	progress.Part("finding paths", 0.75, LoadShare)
	h.findPaths()
	return h, dump.Err()
}

// Save stores all that Load has computed.
func (h *Heap) Save(s *bulk.Store) {
	h.Graph.Save(s)
	h.Keep(s)
	bulk.Keep(s, &h.Previous)
}

// Restore returns the heap that was saved of the same dump.
func Restore(dump io.ReaderAt, size int64, saved *bulk.Store) (*Heap, error) {
	g, err := hprof.Restore(dump, size, saved)
	if err != nil {
		return nil, err
	}
	h := &Heap{Graph: g, Tree: &dominators.Tree{}}
	h.Keep(saved)
	bulk.Keep(saved, &h.Previous)
	return h, saved.Err
}

// Reachable tells whether strong references lead from a root to a node.
func (h *Heap) Reachable(node uint32) bool { return h.Dominator[node] != dominators.Unreachable }

// Total is the size of all that is reachable.
func (h *Heap) Total() uint64 { return h.Retained[dominators.Top] }

// IsClass tells whether a node is a java.lang.Class.
func (h *Heap) IsClass(node uint32) bool { return h.ClassIndex[node] == h.Mirror.Index }

// BuiltIn tells whether a class's loader lives as long as the VM.
func (h *Heap) BuiltIn(c *hprof.Class) bool {
	name := h.Class(c.Loader).Name
	return c.LoaderID == 0 ||
		strings.HasPrefix(name, "jdk.internal.loader.ClassLoaders$") || strings.HasPrefix(name, "sun.misc.Launcher$")
}

// Object is one object.
type Object struct {
	// Class is "class NAME" if the object is a class.
	Class    string `json:"class"`
	Address  string `json:"address"`
	Retained uint64 `json:"retained_bytes"`
}

// Name is that of a node's class, or "class NAME" for a class.
func (h *Heap) Name(node uint32) string {
	if c := h.Mirrored[node]; c != nil {
		return "class " + hprof.SourceName(c.Name)
	}
	return hprof.SourceName(h.Class(node).Name)
}

// Address is a node's id, as users give it.
func (h *Heap) Address(node uint32) string { return fmt.Sprintf("%#x", h.ID(node)) }

// Object names a node.
func (h *Heap) Object(node uint32) Object {
	return Object{h.Name(node), h.Address(node), h.Retained[node]}
}

// LiveHistogram counts the reachable objects by class.
func (h *Heap) LiveHistogram() *pb.Histogram { return h.Count(h.Reachable) }
