package leaks

import (
	"fmt"
	"math"
	"slices"

	"govm/tools/dominators"
	"govm/tools/hprof"
	"govm/tools/output"
)

// suspects returns the findings, the likeliest first, and the other holdings, the largest first.
func (a *analysis) suspects() (findings, others []Suspect) {
	loaders := a.leakedLoaders()
	all := loaders.suspects()
	for _, h := range a.holdings(loaders) {
		all = append(all, a.suspect(h))
	}
	a.weighUnbounded(all)
	all = append(all, a.nativeSuspects()...)
	for _, s := range largest(all, math.MaxInt, func(s Suspect) uint64 { return s.size() }) {
		s.Confidence = a.confidenceOf(&s)
		s.noteDoubt()
		s.noteContents()
		s.Evidence, s.Samples = output.List(s.Evidence), output.List(s.Samples)
		if s.Verdict.rank() >= 0 {
			findings = append(findings, s)
		} else {
			others = append(others, s)
		}
	}
	// A loader that is stale is not likelier to be the trouble than a larger holding.
	weight := func(s Suspect) uint64 { return uint64(max(s.Verdict.rank(), Stale.rank())) }
	return largest(findings, math.MaxInt, weight), output.List(others)
}

func (a *analysis) holdings(loaders *leaked) (holdings []*holding) {
	accumulations := a.accumulations(dominators.Top)
	for _, p := range accumulations {
		otherAccumulation := func(node uint32) bool {
			isAtNode := func(other accumulation) bool { return other.node == node }
			return node != p.node && slices.ContainsFunc(accumulations, isAtNode)
		}
		// shared is the class of objects that have several owners, or nil.
		add := func(size uint64, skip func(uint32) bool, shared *hprof.Class) {
			if loaders.explain(p.node, skip, size) {
				return
			}
			samples, spread := 7, shared != nil
			if spread { // it takes more to tell whether they have a holder at all
				samples = 33
			}
			at, votes := a.typicalSite(p.node, skip, size, samples)
			scattered := spread && votes < samples/3
			if scattered && a.mayBeConstants(shared, size) {
				return
			}
			holdings = a.addHolding(holdings, &holding{at, size, a.byClass(p.node, skip), spread, scattered})
		}
		groups := a.childrenByClass(p.node, otherAccumulation)
		if !a.isCrossing(p.node, groups) {
			add(p.size, otherAccumulation, nil)
			continue
		}
		for _, group := range groups {
			if group.Retained >= a.threshold() && group.key != a.Mirror.Index {
				add(group.Retained, func(node uint32) bool {
					return a.Dominator[node] == p.node && node != p.node && a.ClassIndex[node] != group.key ||
						otherAccumulation(node)
				}, a.Classes[group.key])
			}
		}
	}
	return holdings
}

// mayBeConstants takes objects that have no typical holder. Each class that a program loads adds some such strings.
func (a *analysis) mayBeConstants(class *hprof.Class, size uint64) bool {
	return class.Name == "java.lang.String" && size < a.Total()/4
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
	return node == dominators.Top || a.IsClass(node) || a.role(node) == loader ||
		len(groups) > 0 && groups[0].key == a.Mirror.Index
}

// element picks the class that piles up: that of the entries, or else the one that retains most, but for
// collections' parts.
func (a *analysis) element(h *holding) Share {
	contents, size := h.contents, h.size
	if s := h.share(a.ClassIndex[h.entry()]); s != nil && h.store != 0 {
		return *s
	}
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

// holding is what one holder keeps.
// It may be several accumulations, such as a ThreadLocal's values in several threads.
type holding struct {
	site
	size     uint64
	contents []Share
	// spread says that no single object retains it all, and scattered that the site is only one of many.
	spread, scattered bool
}

func (a *analysis) addHolding(holdings []*holding, added *holding) []*holding {
	if added.path == nil {
		return holdings
	}
	i := slices.IndexFunc(holdings, func(h *holding) bool { return h.name == added.name })
	if i < 0 {
		return append(holdings, added)
	}
	h := holdings[i]
	if added.size > h.size {
		h.site, h.scattered = added.site, added.scattered
	}
	h.size, h.spread = h.size+added.size, true
	for _, more := range added.contents {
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
	element, holder := a.element(h), a.placed(h.holder, h.path)
	s := Suspect{
		Holder: holder.name, Retained: h.size, Percent: a.percent(h.size),
		Class: element.Class, Instances: element.Instances,
		Path: a.Steps(h.path), Contents: largest(h.contents, mostContents, func(s Share) uint64 { return s.Shallow }),
	}
	s.Kind, s.scattered = holder.kind, h.scattered
	s.Try = []string{holder.advice()}
	if h.scattered {
		holder.phrase = "many owners, such as " + holder.phrase
	}
	s.Title = fmt.Sprintf("%s in %s %s (%.0f%% of the heap), held by %s",
		output.Bytes(h.size), output.Grouped(s.Instances), s.Class, s.Percent, holder.phrase)
	if h.spread {
		s.Note("No single object keeps all this alive: it has several owners, and the path shows one.")
	}
	a.sample(&s, &h.site)
	a.judge(&s, &h.site)
	return s
}
