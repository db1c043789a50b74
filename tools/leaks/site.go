package leaks

import (
	"cmp"
	"math"
	"slices"

	"govm/tools/dominators"
)

// site is where an object piles up with its like: of the collections on its path, the one with the most entries.
type site struct {
	holder
	// path ends at the entry.
	path []uint32
	// store is the collection, the array or the first link that has the entries, or 0 if the path has none.
	store   uint32
	entries int64
}

func (s *site) entry() uint32 { return s.path[len(s.path)-1] }

// leastLinks is how many objects of one class in a row make a program's own list or tree.
const leastLinks = 3

// siteOf takes a reachable node.
func (a *analysis) siteOf(node uint32) site {
	path := a.Path(node)
	s, end := site{}, len(path)
	for i := 0; i < len(path); {
		first, next := path[i], i+1
		for next < len(path) && a.continues(first, path[next]) {
			next++
		}
		switch length := int64(next - i); {
		case a.role(first) == thread: // what lists the threads does not own what they hold
			s, end = site{}, len(path)
		case a.role(first) == container:
			if store, entries := a.fullest(path[i:next]); entries > s.entries {
				s, end = site{store: store, entries: entries}, min(next+1, len(path))
			}
		case length >= leastLinks && length > s.entries && !a.IsClass(first):
			s, end = site{store: first, entries: length}, i+1
		}
		i = next
	}
	s.path = path[:end]
	class := a.ClassIndex[s.entry()]
	s.holder = a.holder(s.path, func(node uint32) bool { return a.ClassIndex[node] == class })
	return s
}

// continues tells whether a node is a further part of the structure that starts at first.
func (a *analysis) continues(first, node uint32) bool {
	if a.role(first) == container {
		return a.role(node) == container
	}
	return a.ClassIndex[first] == a.ClassIndex[node]
}

// fullest takes the parts of nested collections, and returns the one with the most entries.
func (a *analysis) fullest(parts []uint32) (store uint32, entries int64) {
	const ends = 12 // between them are only the links of a list
	length := int64(len(parts))
	if len(parts) > 2*ends {
		parts = slices.Concat(parts[:ends], parts[len(parts)-ends:])
	}
	for _, part := range parts {
		if size := a.sizeOf(part); size > entries {
			store, entries = part, size
		}
	}
	if store != 0 {
		return store, entries
	}
	store, entries = parts[0], length
	for _, part := range parts {
		if slots := int64(len(a.Successors(part))); a.Class(part).IsArray() && slots > entries {
			store, entries = part, slots
		}
	}
	return store, entries
}

// sizeOf is 0 for what is no known collection.
func (a *analysis) sizeOf(node uint32) int64 {
	c, ok := a.Collection(node)
	if !ok {
		return 0
	}
	if _, known := a.sizes[node]; !known {
		a.sizes[node] = c.Size()
	}
	return a.sizes[node]
}

// typicalSite takes objects from all over the bytes under top, and returns the site that most have.
// The largest object would not do: it may be the only one of its kind. Its votes are the objects that have its holder.
func (a *analysis) typicalSite(top uint32, skip func(uint32) bool, size uint64, samples int) (_ site, votes int) {
	var sites []site
	var seen uint64
	a.Walk(top, func(node uint32) bool {
		if skip(node) || len(sites) == samples {
			return false
		}
		seen += a.Shallow(node)
		share := float64(seen) / float64(size)
		for node != dominators.Top && len(sites) < samples && share > placeOf(len(sites), samples) {
			sites = append(sites, a.siteOf(node))
		}
		return true
	}, func(uint32) {})
	if len(sites) == 0 {
		return site{}, 0
	}
	withClass := func(s site) string { return s.name + " " + a.Class(s.entry()).Name }
	byHolder, byClass := map[string]int{}, map[string]int{}
	for _, s := range sites {
		byHolder[s.name]++
		if a.role(s.entry()) != container {
			byClass[withClass(s)]++
		}
	}
	typical := slices.MaxFunc(sites, func(x, y site) int {
		return cmp.Or(cmp.Compare(byHolder[x.name], byHolder[y.name]),
			cmp.Compare(byClass[withClass(x)], byClass[withClass(y)]))
	})
	return typical, byHolder[typical.name]
}

// placeOf is where a sample lies, from 0 to 1. Equal distances could fall in step with the order of allocation.
func placeOf(sample, samples int) float64 {
	_, jitter := math.Modf(0.5 + float64(sample)*math.Phi)
	return (float64(sample) + jitter) / float64(samples)
}
