package z

import (
	"cmp"
	"slices"

	"govm/gc"
)

const (
	// thoroughLimit is the share of garbage, in percent, that makes a page worth relocating when memory runs out.
	thoroughLimit = 1
	// manyRoots is how many roots a page may have before its relocation shows in the length of Relocate Start.
	manyRoots = 32
	// littleShare says what part of the heap is too little to end a stall with, or to lengthen a pause for.
	littleShare = 16
	// gainShare says what part of the old generation must be gained for all of it to be worth remapping.
	gainShare = 32
	// survivorShare says what part of Eden's size may survive and stay young.
	survivorShare = 8
)

// selectRelocationSet frees the pages without a live object, picks those to relocate, and plans the first round.
func (g *generation) selectRelocationSet() {
	h := g.h
	eden, freed := g.survey()
	if !g.isOld {
		g.threshold = g.tenuringThreshold(eden)
	}
	staying := g.choose(freed)
	g.inSteps(staying, g.keep)
	if g.isOld {
		// Minor cycles and walks may come before a page's round, when the classes of its dead objects are gone.
		g.inSteps(g.set, g.scrub)
	}
	if g.unloads() {
		h.Host.FreeClasses()
	}
	g.planRound()
}

// survey takes in the marking, and frees the pages where nothing is live. It returns the size of the pages that no
// collection had seen, and of those freed.
func (g *generation) survey() (eden, freed uintptr) {
	g.pages = slices.DeleteFunc(g.pages, func(p *page) bool {
		g.marker.Zones.Set(p.Range, 0)
		p.surveyed, p.liveBytes = true, g.h.marks.MarkedBytes(p.Objects())
		if p.age == 0 {
			eden += p.Range.Size()
		}
		if p.liveBytes != 0 {
			g.part.Live += p.liveBytes
			return false
		}
		freed += p.Range.Size()
		g.h.freePage(p, nil)
		return true
	})
	return eden, freed
}

// tenuringThreshold returns the age from which survivors turn old. Those that stay young will be marked and copied
// again, so they may be only a small part of what was allocated.
func (g *generation) tenuringThreshold(eden uintptr) int {
	const granulesPerAge = 32 // each age takes one at least
	config := &g.h.Config
	switch {
	case g.part.Part != gc.PartMinor:
		return 0
	case config.ZTenuringThreshold != gc.Auto:
		return config.ZTenuringThreshold
	}
	var live gc.Ages
	for _, p := range g.pages {
		live[p.age] += p.liveBytes
	}
	most := min(config.MaxTenuringThreshold, oldAge-1, int(config.MaxHeapSize/granule/granulesPerAge))
	room := max(eden/survivorShare, granule)
	for age := range most {
		if live[age] > room {
			return age
		}
		room -= live[age]
	}
	return most
}

// nextAge returns the age of a page's objects after the collection.
func (g *generation) nextAge(p *page) int {
	if g.isOld || p.age >= g.threshold {
		return oldAge
	}
	return p.age + 1
}

// keepPage leaves a page where it is. A young one that is mostly garbage does not age, so that it gets another chance.
func (g *generation) keepPage(_ int, p *page) {
	p.scrub(g.h.marks)
	g.h.marks.Clear(p.Objects())
	switch {
	case g.isOld:
	case p.large || p.liveBytes >= p.garbage() || g.part.Part != gc.PartMinor:
		g.h.setAge(p, g.nextAge(p))
		p.uncarded = p.age == oldAge
	default:
		p.age = max(p.age, 1)
	}
}

// choose makes the set of the pages that are worth relocating, the emptiest of each age first, and returns the others.
func (g *generation) choose(freed uintptr) (staying []*page) {
	h := g.h
	h.lock.Lock()
	sliding := g.isOld && g.urgency >= lastChance && h.memory.beginSliding()
	h.lock.Unlock()
	limit, spareRoots := g.criteria(freed)
	count := 0
	for i, p := range g.pages {
		if !p.large && (sliding || isSparse(p, limit) && (!spareRoots || p.roots <= manyRoots)) {
			g.pages[count], g.pages[i] = p, g.pages[count]
			count++
		}
	}
	g.set = g.pages[:count]
	slices.SortFunc(g.set, func(a, b *page) int {
		return cmp.Or(cmp.Compare(g.nextAge(a), g.nextAge(b)),
			cmp.Compare(a.liveBytes*b.Range.Size(), b.liveBytes*a.Range.Size()))
	})
	return g.pages[count:]
}

func isSparse(p *page, percent float64) bool {
	return !p.large && float64(p.garbage())*100 > percent*float64(p.Range.Size())
}

// criteria returns the percentage of garbage above which a page moves, and whether one with many roots stays even so.
func (g *generation) criteria(freed uintptr) (limit float64, spareRoots bool) {
	h := g.h
	limit, little := h.Config.ZYoungCompactionLimit, h.Config.MaxHeapSize/littleShare
	if g.isOld {
		limit = h.Config.ZFragmentationLimit
	}
	var gain, rooted uintptr
	for _, p := range g.pages {
		switch {
		case !isSparse(p, limit):
		case p.roots > manyRoots:
			rooted += p.garbage()
		default:
			gain += p.garbage()
		}
	}
	stalled := g.urgency > 0 || g.part.Cause == gc.AllocationStall
	spareRoots = !stalled && rooted < max(little, 2*h.pageSize)
	if !spareRoots {
		gain += rooted
	}
	switch {
	case g.part.Cause == gc.Stress:
		return 0, false
	case !g.isOld:
	case g.urgency >= lastChance || stalled && freed+gain < little:
		limit = min(limit, thoroughLimit)
	case gain < max(h.pageSize, h.oldSize.Load()/gainShare) && !stalled && limit != 0:
		limit = 100
	}
	return limit, spareRoots
}
