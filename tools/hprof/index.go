package hprof

import (
	"cmp"
	"math/bits"
	"slices"

	"govm/tools/bulk"
)

// index finds an id's node. Ids are mostly addresses, so equal ranges of them hold about equally many objects, and
// near ids stay near in memory. Any other ids cost a binary search.
type index struct {
	ids []uint64
	// sorted[starts[r]:starts[r+1]] are the nodes in range r, by id.
	sorted, starts []uint32
	least, most    uint64
	shift          int
}

// newIndex takes the ids by node, from node 1 on.
func newIndex(ids []uint64) *index {
	x := &index{
		ids: ids, least: slices.Min(ids[1:]), most: slices.Max(ids[1:]), sorted: bulk.Make[uint32](len(ids) - 1),
	}
	x.shift = bits.Len64((x.most - x.least) / uint64(len(ids)))
	x.starts = bulk.Make[uint32](int(x.rangeOf(x.most)) + 2)
	for _, id := range ids[1:] {
		x.starts[x.rangeOf(id)]++
	}
	for r := 1; r < len(x.starts); r++ {
		x.starts[r] += x.starts[r-1]
	}
	for node := len(ids) - 1; node > 0; node-- {
		start := &x.starts[x.rangeOf(ids[node])]
		*start--
		x.sorted[*start] = uint32(node)
	}
	for r, end := range x.starts[1:] {
		if nodes := x.sorted[x.starts[r]:end]; len(nodes) > 1 {
			slices.SortFunc(nodes, func(a, b uint32) int {
				return cmp.Or(cmp.Compare(ids[a], ids[b]), cmp.Compare(a, b))
			})
		}
	}
	return x
}

func (x *index) rangeOf(id uint64) uint64 { return (id - x.least) >> x.shift }

// node is 0 for null, and for an object that the dump lacks.
func (x *index) node(id uint64) uint32 {
	if id == 0 || id < x.least || id > x.most {
		return 0
	}
	r := x.rangeOf(id)
	low, end := x.starts[r], x.starts[r+1]
	for high := end; low < high; {
		if middle := low + (high-low)/2; x.ids[x.sorted[middle]] < id {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == end || x.ids[x.sorted[low]] != id {
		return 0
	}
	return x.sorted[low]
}

// near tries the node after from first, which is where a collector puts most of an object's children.
func (x *index) near(from uint32, id uint64) uint32 {
	if next := int(from) + 1; next < len(x.ids) && x.ids[next] == id && id != 0 {
		return from + 1
	}
	return x.node(id)
}
