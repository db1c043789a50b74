package leaks

import (
	"fmt"
	"math"
	"slices"

	"govm/tools/dominators"
	"govm/tools/output"
)

func (a *analysis) suspects() []Suspect {
	loaders := a.leakedLoaders()
	var holdings []*holding
	accumulations := a.accumulations(dominators.Top)
	for _, p := range accumulations {
		otherAccumulation := func(node uint32) bool {
			isAtNode := func(other accumulation) bool { return other.node == node }
			return node != p.node && slices.ContainsFunc(accumulations, isAtNode)
		}
		add := func(size uint64, skip func(uint32) bool, spread bool) {
			if !loaders.explain(p.node, skip, size) {
				holdings = a.addHolding(holdings, a.byClass(p.node, skip), size, spread)
			}
		}
		groups := a.childrenByClass(p.node, otherAccumulation)
		if !a.isCrossing(p.node, groups) {
			add(p.size, otherAccumulation, false)
			continue
		}
		for _, group := range groups {
			if group.Retained >= a.threshold() && group.key != a.Mirror.Index {
				add(group.Retained, func(node uint32) bool {
					return a.Dominator[node] == p.node && node != p.node && a.ClassIndex[node] != group.key ||
						otherAccumulation(node)
				}, true)
			}
		}
	}
	suspects := loaders.suspects()
	for _, h := range holdings {
		suspects = append(suspects, a.suspect(h))
	}
	return largest(suspects, math.MaxInt, func(s Suspect) uint64 { return s.Retained })
}

func (a *analysis) childrenByClass(node uint32, skip func(uint32) bool) []Share {
	groups := make([]Share, len(a.Classes))
	for child := range a.Children(node) {
		if !skip(child) && a.Retained[child] < a.threshold() {
			g := &groups[a.ClassIndex[child]]
			g.key = a.ClassIndex[child]
			g.Instances++
			g.Retained += a.Retained[child]
		}
	}
	groups = slices.DeleteFunc(groups, func(g Share) bool { return g.Instances == 0 })
	return largest(groups, leastShare, func(g Share) uint64 { return g.Retained })
}

// isCrossing tells whether a node dominates unrelated things only because all ways to them pass through it.
func (a *analysis) isCrossing(node uint32, groups []Share) bool {
	return node == dominators.Top || a.isClass(node) || a.role(node) == loader ||
		len(groups) > 0 && groups[0].key == a.Mirror.Index
}

// element picks the class that piles up: the one that retains most, but for collections' parts.
func (a *analysis) element(contents []Share, size uint64) Share {
	best := largest(slices.Clone(contents), 1, func(s Share) uint64 { return s.Shallow })[0]
	most := size / 5
	for _, s := range contents {
		role := a.roles[s.key]
		if s.Instances > 1 && s.Retained > most && role != container && role != thread && s.key != a.Mirror.Index {
			best, most = s, s.Retained
		}
	}
	return best
}

// holding is what one holder keeps of one class.
// It may be several accumulations, such as a ThreadLocal's values in several threads.
type holding struct {
	holder
	path     []uint32
	element  uint32
	size     uint64
	contents []Share
	// spread says that no single object retains it all.
	spread bool
}

func (a *analysis) addHolding(holdings []*holding, contents []Share, size uint64, spread bool) []*holding {
	element := a.element(contents, size)
	path := a.path(element.largest)
	holder := a.holder(path, func(node uint32) bool { return a.ClassIndex[node] == element.key })
	i := slices.IndexFunc(holdings, func(h *holding) bool { return h.name == holder.name && h.element == element.key })
	if i < 0 {
		return append(holdings, &holding{holder, path, element.key, size, contents, spread})
	}
	h := holdings[i]
	h.size, h.spread = h.size+size, true
	for _, more := range contents {
		if s := h.share(more.key); s == nil {
			h.contents = append(h.contents, more)
		} else {
			s.Instances += more.Instances
			s.Shallow += more.Shallow
			s.Retained += more.Retained
		}
	}
	return holdings
}

// share is nil if the holding has none of the class.
func (h *holding) share(class uint32) *Share {
	if i := slices.IndexFunc(h.contents, func(s Share) bool { return s.key == class }); i >= 0 {
		return &h.contents[i]
	}
	return nil
}

func (a *analysis) suspect(h *holding) Suspect {
	element := *h.share(h.element)
	s := Suspect{
		Holder: h.name, Retained: h.size, Percent: a.percent(h.size),
		Class: element.Class, Instances: element.Instances,
		Path: a.steps(h.path), Contents: largest(h.contents, mostContents, func(s Share) uint64 { return s.Shallow }),
	}
	s.Kind = h.kind
	s.Evidence = []string{}
	s.Try = []string{h.advice()}
	s.Title = fmt.Sprintf("%s in %s %s (%.0f%% of the heap), held by %s",
		output.Bytes(h.size), grouped(s.Instances), s.Class, s.Percent, h.phrase)
	if h.spread {
		s.Note("No single object keeps all this alive: it has several owners, and the path shows one.")
	}
	return s
}
