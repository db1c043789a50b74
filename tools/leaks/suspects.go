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
	var hoards []*hoard
	piles := a.piles(dominators.Top)
	for _, p := range piles {
		otherPile := func(node uint32) bool {
			return node != p.node && slices.ContainsFunc(piles, func(other pile) bool { return other.node == node })
		}
		add := func(size uint64, skip func(uint32) bool, spread bool) {
			if !loaders.explain(p.node, skip, size) {
				hoards = a.addHoard(hoards, a.byClass(p.node, skip), size, spread)
			}
		}
		groups := a.childrenByClass(p.node, otherPile)
		if !a.isCrossing(p.node, groups) {
			add(p.size, otherPile, false)
			continue
		}
		for _, group := range groups {
			if group.Retained >= a.threshold() && group.key != a.Mirror.Index {
				add(group.Retained, func(node uint32) bool {
					return a.Dominator[node] == p.node && node != p.node && a.ClassIndex[node] != group.key || otherPile(node)
				}, true)
			}
		}
	}
	suspects := loaders.suspects()
	for _, h := range hoards {
		suspects = append(suspects, a.suspect(h))
	}
	return largest(suspects, math.MaxInt, func(s Suspect) uint64 { return s.Retained })
}

func (a *analysis) childrenByClass(node uint32, skip func(uint32) bool) []Share {
	groups := make([]Share, len(a.Classes))
	for child := range a.Children(node) {
		if !skip(child) && a.Retained[child] < a.threshold() {
			g := &groups[a.ClassIndex[child]]
			g.key, g.Instances, g.Retained = a.ClassIndex[child], g.Instances+1, g.Retained+a.Retained[child]
		}
	}
	groups = slices.DeleteFunc(groups, func(g Share) bool { return g.Instances == 0 })
	return largest(groups, leastShare, func(g Share) uint64 { return g.Retained })
}

// isCrossing tells whether a node dominates unrelated things only because all ways to them pass through it.
func (a *analysis) isCrossing(node uint32, groups []Share) bool {
	return node == dominators.Top || a.isClass(node) || a.role(node) == loader || len(groups) > 0 && groups[0].key == a.Mirror.Index
}

// element picks the class that piles up: the one that retains most, but for collections' parts.
func (a *analysis) element(contents []Share, size uint64) Share {
	best := largest(slices.Clone(contents), 1, func(s Share) uint64 { return s.Shallow })[0]
	most := size / 5
	for _, s := range contents {
		if role := a.roles[s.key]; s.Instances > 1 && s.Retained > most && role != container && role != thread && s.key != a.Mirror.Index {
			best, most = s, s.Retained
		}
	}
	return best
}

// hoard is what one holder keeps of one class. It may be several piles, such as a ThreadLocal's values in several threads.
type hoard struct {
	holder
	path     []uint32
	element  uint32
	size     uint64
	contents []Share
	// spread says that no single object retains it all.
	spread bool
}

func (a *analysis) addHoard(hoards []*hoard, contents []Share, size uint64, spread bool) []*hoard {
	element := a.element(contents, size)
	path := a.path(element.largest)
	holder := a.holder(path, func(node uint32) bool { return a.ClassIndex[node] == element.key })
	i := slices.IndexFunc(hoards, func(h *hoard) bool { return h.name == holder.name && h.element == element.key })
	if i < 0 {
		return append(hoards, &hoard{holder, path, element.key, size, contents, spread})
	}
	h := hoards[i]
	h.size, h.spread = h.size+size, true
	for _, more := range contents {
		if s := h.share(more.key); s == nil {
			h.contents = append(h.contents, more)
		} else {
			s.Instances, s.Shallow, s.Retained = s.Instances+more.Instances, s.Shallow+more.Shallow, s.Retained+more.Retained
		}
	}
	return hoards
}

// share is nil if the hoard has none of the class.
func (h *hoard) share(class uint32) *Share {
	if i := slices.IndexFunc(h.contents, func(s Share) bool { return s.key == class }); i >= 0 {
		return &h.contents[i]
	}
	return nil
}

func (a *analysis) suspect(h *hoard) Suspect {
	element := *h.share(h.element)
	s := Suspect{
		Holder: h.name, Retained: h.size, Percent: a.percent(h.size), Class: element.Class, Instances: element.Instances,
		Path: a.steps(h.path), Contents: largest(h.contents, mostContents, func(s Share) uint64 { return s.Shallow }),
	}
	s.Kind, s.Evidence, s.Try = h.kind, []string{}, []string{h.advice()}
	s.Title = fmt.Sprintf("%s in %s %s (%.0f%% of the heap), held by %s", output.Bytes(h.size), grouped(s.Instances), s.Class, s.Percent, h.phrase)
	if h.spread {
		s.Note("No single object keeps all this alive: it has several owners, and the path shows one.")
	}
	return s
}
