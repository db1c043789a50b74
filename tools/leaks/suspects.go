package leaks

import (
	"fmt"
	"math"
	"slices"

	"govm/tools/dominators"
	"govm/tools/hprof"
	"govm/tools/output"
)

func (a *analysis) suspects() []Suspect {
	loaders := a.leakedLoaders()
	suspects := loaders.suspects()
	piles := a.piles(dominators.Top)
	for _, p := range piles {
		otherPile := func(node uint32) bool {
			return node != p.node && slices.ContainsFunc(piles, func(other pile) bool { return other.node == node })
		}
		add := func(size uint64, skip func(uint32) bool, note string) {
			if !loaders.explain(p.node, skip, size) {
				suspects = append(suspects, a.suspect(a.byClass(p.node, skip), size, note))
			}
		}
		groups := a.childrenByClass(p.node, otherPile)
		if !a.isCrossing(p.node, groups) {
			add(p.size, otherPile, "")
			continue
		}
		for _, group := range groups {
			if group.Retained >= a.threshold() && group.key != a.Mirror.Index {
				add(group.Retained, func(node uint32) bool {
					return a.Dominator[node] == p.node && node != p.node && a.ClassIndex[node] != group.key || otherPile(node)
				}, fmt.Sprintf("No single object keeps all this alive: it is the sum over %s %s. The path leads to one.", grouped(group.Instances), group.Class))
			}
		}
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
	for i, g := range groups {
		groups[i].Class = hprof.SourceName(a.Classes[g.key].Name)
	}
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

func (a *analysis) suspect(contents []Share, size uint64, note string) Suspect {
	element := a.element(contents, size)
	path := a.path(element.largest)
	s := Suspect{
		Retained: size, Percent: a.percent(size), Class: element.Class, Instances: element.Instances, Path: a.steps(path),
		Contents: largest(contents, mostContents, func(s Share) uint64 { return s.Shallow }),
	}
	h := a.holder(path, func(node uint32) bool { return a.ClassIndex[node] == element.key })
	s.Kind, s.Holder, s.Evidence, s.Try = h.kind, h.name, []string{}, []string{h.advice()}
	s.Title = fmt.Sprintf("%s %s (%.0f%% of the heap), held by %s", output.Bytes(size), "in "+grouped(s.Instances)+" "+s.Class, s.Percent, h.phrase)
	if note != "" {
		s.Evidence = append(s.Evidence, note)
	}
	return s
}
