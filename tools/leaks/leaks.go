// Package leaks finds what keeps the memory in a heap dump alive.
//
// It builds the dominator tree, looks in it for the places where memory piles up, and names for each the
// field that holds the accumulation, by the shortest path from a root.
package leaks

import (
	"cmp"
	"fmt"
	"slices"

	"govm/tools/bulk"
	"govm/tools/dominators"
	"govm/tools/hprof"
	"govm/tools/output"
)

// Progress is told the current phase, and how much of the whole analysis is done, from 0 to 1.
type Progress func(phase string, done float64)

// Part returns the receiver for a phase that covers a part of the whole.
func (p Progress) Part(phase string, from, to float64) func(done float64) {
	p(phase, from)
	return func(done float64) { p(phase, from+done*(to-from)) }
}

// ReadShare is about how much of an analysis hprof.Read takes.
const ReadShare = 0.12

// The lengths of the report's lists.
const (
	mostClasses    = 20
	mostContents   = 5
	mostDuplicates = 10
)

type analysis struct {
	*hprof.Graph
	*dominators.Tree
	// referrer is the node before each on its shortest path from a root.
	referrer []uint32
	// roles is by class.
	roles []role
	// least is the size of the smallest suspect.
	least uint64
}

// Analyze reads the rest of a dump.
func Analyze(dump *hprof.Dump, progress Progress) (*Report, error) {
	return analyzeFrom(dump, progress, leastBytes)
}

func analyzeFrom(dump *hprof.Dump, progress Progress, least uint64) (*Report, error) {
	g, err := dump.Graph(progress.Part("following references", ReadShare, 0.4))
	if err != nil {
		return nil, err
	}
	a := &analysis{Graph: g, roles: rolesOf(dump.Classes), least: least}
	r := &Report{Time: dump.Time.UTC()}
	if dump.Flaw != "" {
		r.Incomplete = &dump.Flaw
		a.guessRoots()
	}
	bulk.Release(g.Nodes())
	a.Tree = dominators.NewTree(&g.Graph, g.Shallow, progress.Part("computing dominators", 0.4, 0.75))
	bulk.Release(g.Nodes())
	if r.Duplicates, r.DuplicateBytes, err = a.duplicates(progress.Part("comparing strings", 0.75, 0.85)); err != nil {
		return nil, err
	}
	bulk.Release(g.Nodes())
	progress("finding paths", 0.85)
	a.findPaths()
	progress("finding suspects", 0.9)
	for node := uint32(1); int(node) < g.Nodes(); node++ {
		if a.reachable(node) {
			r.Objects, r.Bytes = r.Objects+1, r.Bytes+g.Shallow(node)
		} else {
			r.UnreachableObjects, r.UnreachableBytes = r.UnreachableObjects+1, r.UnreachableBytes+g.Shallow(node)
		}
	}
	r.Classes = largest(a.byClass(dominators.Top, nil), mostClasses, func(s Share) uint64 { return s.Shallow })
	progress("finding suspects", 0.95)
	r.Findings, r.Dominators = a.suspects(), a.outline(make([]Dominator, 0), dominators.Top, 0)
	return r, dump.Err()
}

func (a *analysis) reachable(node uint32) bool { return a.Dominator[node] != dominators.Unreachable }

func (a *analysis) total() uint64 { return a.Retained[dominators.Top] }

func (a *analysis) percent(size uint64) float64 { return percent(size, a.total()) }

func percent(part, whole uint64) float64 {
	return output.Round(100*float64(part)/float64(max(whole, 1)), 1)
}

// largest sorts items, and keeps the first.
func largest[T any](items []T, most int, size func(T) uint64) []T {
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(size(b), size(a)) })
	return output.List(items[:min(len(items), most)])
}

func (a *analysis) name(node uint32) string {
	if c := a.Mirrored[node]; c != nil {
		return "class " + hprof.SourceName(c.Name)
	}
	return hprof.SourceName(a.Class(node).Name)
}

func (a *analysis) object(node uint32) Object {
	return Object{a.name(node), fmt.Sprintf("%#x", a.ID(node)), a.Retained[node]}
}

// heavyChildren are those that retain at least so much.
func (a *analysis) heavyChildren(heavy []uint32, node uint32, least uint64) []uint32 {
	for child := range a.Children(node) {
		if a.Retained[child] >= least {
			heavy = append(heavy, child)
		}
	}
	return heavy
}

// outline appends the top of the dominator tree: the objects that retain 2% of the heap.
func (a *analysis) outline(rows []Dominator, node uint32, depth int) []Dominator {
	const mostChildren, mostDepth = 5, 10
	heavy := a.heavyChildren(nil, node, a.total()/50+1)
	for _, child := range largest(heavy, mostChildren, func(n uint32) uint64 { return a.Retained[n] }) {
		row := Dominator{Depth: depth, Object: a.object(child)}
		if node != dominators.Top && a.referrer[child] == node {
			row.Via = a.via(child)
		}
		rows = append(rows, row)
		if depth < mostDepth && (a.ClassIndex[child] != a.ClassIndex[node] || a.isClass(child)) {
			rows = a.outline(rows, child, depth+1)
		}
	}
	return rows
}
