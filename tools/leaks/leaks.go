// Package leaks finds what keeps the memory in a heap dump alive.
//
// It looks in the dominator tree for the places where memory piles up, and names for each the field that holds the
// fullest collection on the path from a root. Each such holding gets a Verdict from what the dump shows of its bound,
// and from what the Evidence shows of its growth.
package leaks

import (
	"cmp"
	"slices"

	"govm/tools/bulk"
	"govm/tools/dominators"
	"govm/tools/objects"
	"govm/tools/output"
)

// The lengths of the report's lists.
const (
	mostClasses    = 20
	mostContents   = 5
	mostDuplicates = 10
)

type analysis struct {
	*objects.Heap
	evidence Evidence
	series   []classCounts
	// roles is by class.
	roles []role
	// sizes remembers those of collections.
	sizes map[uint32]int64
	// native is the memory outside the heap that live objects own, by kind.
	native map[string]uint64
	// least is the size of the smallest holding.
	least       uint64
	outOfMemory bool
}

// Analyze finds what holds the memory of a heap, and judges by the evidence which of that leaks.
func Analyze(heap *objects.Heap, evidence Evidence, progress objects.Progress) (*Report, error) {
	return analyzeFrom(heap, evidence, progress, leastBytes)
}

func analyzeFrom(heap *objects.Heap, evidence Evidence, progress objects.Progress, least uint64) (*Report, error) {
	a := &analysis{
		Heap: heap, evidence: evidence, series: countsOf(evidence.Histograms),
		roles: rolesOf(heap.Classes), sizes: map[uint32]int64{}, native: map[string]uint64{}, least: least,
	}
	a.outOfMemory = a.dumpedAtOutOfMemory()
	r := &Report{Time: heap.Time.UTC(), Incomplete: output.Optional(heap.Flaw), unlisted: a.threshold()}
	var err error
	r.Duplicates, r.DuplicateBytes, err = a.duplicates(progress.Part("comparing strings", objects.LoadShare, 0.9))
	if err != nil {
		return nil, err
	}
	bulk.Release(heap.Nodes())
	progress.Part("finding suspects", 0.9, 1)
	for node := uint32(1); int(node) < heap.Nodes(); node++ {
		if a.Reachable(node) {
			r.Objects, r.Bytes = r.Objects+1, r.Bytes+heap.Shallow(node)
		} else {
			r.UnreachableObjects, r.UnreachableBytes = r.UnreachableObjects+1, r.UnreachableBytes+heap.Shallow(node)
		}
	}
	r.Classes = largest(a.byClass(dominators.Top, nil), mostClasses, func(s Share) uint64 { return s.Shallow })
	r.Findings, r.Large = a.suspects()
	r.DirectBytes, r.ZlibBytes = a.native[kindDirect], a.native[kindZlib]
	r.Dominators = a.outline(make([]Dominator, 0), dominators.Top, 0)
	r.tree = a.branches(dominators.Top, 0)
	return r, heap.Err()
}

func (a *analysis) percent(size uint64) float64 { return percent(size, a.Total()) }

func percent(part, whole uint64) float64 {
	return output.Round(100*float64(part)/float64(max(whole, 1)), 1)
}

// largest sorts items, and keeps the first.
func largest[T any](items []T, most int, size func(T) uint64) []T {
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(size(b), size(a)) })
	return output.List(items[:min(len(items), most)])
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
	heavy := a.heavyChildren(nil, node, a.Total()/50+1)
	for _, child := range largest(heavy, mostChildren, func(n uint32) uint64 { return a.Retained[n] }) {
		row := Dominator{Depth: depth, Object: a.Object(child)}
		if node != dominators.Top && a.Previous[child] == node {
			row.Via = a.Via(child)
		}
		rows = append(rows, row)
		if depth < mostDepth && (a.ClassIndex[child] != a.ClassIndex[node] || a.IsClass(child)) {
			rows = a.outline(rows, child, depth+1)
		}
	}
	return rows
}
