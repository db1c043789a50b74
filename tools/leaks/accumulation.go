package leaks

import (
	"slices"

	"govm/tools/dominators"
)

// A holding retains at least this part of the heap, and this many bytes, which is more than any part of an idle VM.
// Where growth can be seen, a smaller part will do.
const (
	leastShare        = 10
	leastWatchedShare = 50
	leastBytes        = 1 << 20
)

// maxPeriod is the most objects that lie between two links of a list.
const maxPeriod = 4

func (a *analysis) threshold() uint64 {
	if a.evidence.showsTrends() {
		return max(a.Total()/leastWatchedShare, a.least/2)
	}
	return max(a.Total()/leastShare, a.least)
}

// accumulation is a node under which memory accumulates: it retains more than the threshold, not counting
// the accumulations below it.
type accumulation struct {
	node uint32
	size uint64
	// links are the classes that repeat below the node, as in a list or a tree.
	links []uint32
	// height is how far the climb is above the node.
	// Once it has passed a class or a thread, the accumulation is sealed.
	height int
	sealed bool
}

// accumulations finds those under a node, from the bottom up. It recurses only where two heavy subtrees meet.
func (a *analysis) accumulations(top uint32) (found []accumulation) {
	bottom, heavy := top, a.heavyChildren(nil, top, a.threshold())
	for len(heavy) == 1 {
		bottom = heavy[0]
		heavy = a.heavyChildren(heavy[:0], bottom, a.threshold())
	}
	for _, child := range heavy {
		found = append(found, a.accumulations(child)...)
	}
	for node := bottom; ; node = a.Dominator[node] {
		found = a.climb(node, found)
		if node == top {
			return found
		}
	}
}

// climb takes the accumulations one level up. The node takes over those that are only a part of it:
// the rest of its list, or its several large elements.
func (a *analysis) climb(node uint32, below []accumulation) []accumulation {
	own, class := accumulation{node: node, size: a.Retained[node]}, a.ClassIndex[node]
	var alike []uint32
	if a.role(node) == container && len(below) > 1 {
		for _, p := range below {
			alike = append(alike, a.ClassIndex[p.node])
		}
	}
	kept := below[:0]
	for _, p := range below {
		p.height++
		if p.height <= maxPeriod && slices.Contains(p.links, class) {
			own.links = p.links
		} else if p.sealed || count(alike, a.ClassIndex[p.node]) < 2 {
			own.size, kept = own.size-p.size, append(kept, p)
		}
	}
	if own.size >= a.threshold() {
		if own.links == nil && node != dominators.Top {
			own.links = a.links(node)
		}
		kept = append(kept, own)
	}
	if a.IsClass(node) || a.role(node) == thread {
		for i := range kept {
			kept[i].sealed = true
		}
	}
	return kept
}

func count(keys []uint32, key uint32) (n int) {
	for _, k := range keys {
		if k == key {
			n++
		}
	}
	return n
}

// links looks for classes that come three times on the way down through the largest children.
func (a *analysis) links(node uint32) (links []uint32) {
	var met []uint32
	for range 3 * maxPeriod {
		class := a.ClassIndex[node]
		met = append(met, class)
		if count(met, class) == 3 && !a.Class(node).IsArray() && !a.IsClass(node) {
			links = append(links, class)
		}
		var largest uint32
		for child := range a.Children(node) {
			if largest == 0 || a.Retained[child] > a.Retained[largest] {
				largest = child
			}
		}
		node = largest
		if node == 0 {
			break
		}
	}
	return links
}
