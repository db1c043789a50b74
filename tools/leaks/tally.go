package leaks

import (
	"math"
	"slices"

	"govm/tools/dominators"
	"govm/tools/hprof"
)

const noKey = math.MaxUint32

// tally sums what top dominates by key, less the subtrees that skip names.
func (a *analysis) tally(top uint32, skip func(node uint32) bool, keys int, keyOf func(node uint32) uint32) []Share {
	shares := make([]Share, keys)
	open := make([]uint32, keys) // how many of the node's dominators have the key
	var seen uint64
	a.Walk(top, func(node uint32) bool {
		if skip != nil && skip(node) {
			return false
		}
		size := a.Shallow(node)
		if key := keyOf(node); key != noKey && node != dominators.Top {
			s := &shares[key]
			s.key = key
			s.Instances++
			s.Shallow += size
			open[key]++
			if open[key] == 1 {
				s.Retained -= seen
			}
		}
		seen += size
		return true
	}, func(node uint32) {
		if key := keyOf(node); key != noKey && node != dominators.Top {
			open[key]--
			if open[key] == 0 {
				shares[key].Retained += seen
			}
		}
	})
	return shares
}

// byClass has a share for each class with instances under top.
func (a *analysis) byClass(top uint32, skip func(node uint32) bool) []Share {
	shares := a.tally(top, skip, len(a.Classes), func(node uint32) uint32 { return a.ClassIndex[node] })
	shares = slices.DeleteFunc(shares, func(s Share) bool { return s.Instances == 0 })
	for i, s := range shares {
		shares[i].Class = hprof.SourceName(a.Classes[s.key].Name)
	}
	return shares
}
