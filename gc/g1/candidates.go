package g1

import (
	"cmp"
	"math"
	"slices"

	"govm/gc/heap"
	"govm/gc/policy"
	"govm/gc/space"
	"govm/gc/work"
)

// candidate is an old region that mixed pauses may evacuate, and its remembered set.
type candidate struct {
	region *space.Region
	// work is its live bytes, and the cards in its set.
	work policy.Work
	// newest is the set's last entry, counted from 1.
	newest uint32
}

// candidates are the old regions that the last marking found worth evacuating, emptiest first.
//
// They are evacuated in that order, and the pause that scans a card files it anew. So a card need only be in the set
// of the first candidate that it names, which keeps the sets free of duplicates and their size near
// that of a card table.
type candidates struct {
	// all[rank-1] has the given rank, and the first done of them have been evacuated.
	all  []candidate
	done int
	// Mixed pauses copy pace bytes for each byte of growth, which is what the last pause added to the old regions.
	pace   float64
	growth uintptr
	// entries holds all sets as linked lists: the previous entry of the same set << 32 | card.
	entries work.Stack
	// earliest has, for each card, the lowest rank whose set holds it, or zero.
	earliest []uint16
}

func (c *candidates) init(regions int) {
	c.all, c.earliest = make([]candidate, 0, regions), heap.Table[uint16](uintptr(heap.End)>>heap.CardShift)
}

func (c *candidates) left() []candidate { return c.all[c.done:] }

// covers reports whether a slot will be scanned by the time the candidate of that rank is evacuated.
func (c *candidates) covers(slot heap.Addr, rank uint16) bool {
	return c.earliest[slot>>heap.CardShift]-1 < rank
}

func (c *candidates) remember(slot heap.Addr, rank uint16) {
	if c.covers(slot, rank) {
		return
	}
	card, set := slot>>heap.CardShift, &c.all[rank-1]
	c.earliest[card] = rank
	c.entries.Push(work.Task(set.newest)<<32 | work.Task(card))
	set.newest = uint32(len(c.entries.Tasks))
	set.work.Cards++
}

// merge dirties the cards of a set. One whose region has been freed since is never scanned, or scanned in vain.
func (c *candidates) merge(set *candidate) {
	for at := set.newest; at != 0; {
		entry := c.entries.Tasks[at-1]
		card := uint32(entry)
		c.earliest[card] = 0
		*heap.Base().Card(heap.Addr(card) << heap.CardShift) = heap.CardDirty
		at = uint32(entry >> 32)
	}
}

// rankCandidates picks the candidates among the scrubbed regions, and has pauses track the slots that name them.
func (g *collector) rankCandidates() {
	c, threshold := &g.candidates, g.regions.Size*uintptr(g.Config.G1MixedGCLiveThresholdPercent)/100
	for r, n := range g.each {
		if r.Role() == space.Old && n.scrubbed && n.live != 0 && n.live < threshold && len(c.all) < math.MaxUint16-1 {
			c.all = append(c.all, candidate{region: r, work: policy.Work{Bytes: n.live}})
		}
	}
	slices.SortFunc(c.all, func(a, b candidate) int { return cmp.Compare(a.work.Bytes, b.work.Bytes) })
	// The fullest ones, which together hold no more garbage than may be wasted, need no sets.
	for waste := uintptr(0); len(c.all) != 0; c.all = c.all[:len(c.all)-1] {
		waste += g.regions.Size - c.all[len(c.all)-1].work.Bytes
		if waste > g.allowedWaste() {
			break
		}
	}
	for i := range c.all {
		r := c.all[i].region
		g.notes[r.Index].rank = uint16(i + 1)
		g.evacuator.Zones.Set(r.Range, space.Tracked)
	}
}

func (g *collector) allowedWaste() uintptr {
	return g.regions.Bytes(g.regions.Capacity()) * uintptr(g.Config.G1HeapWastePercent) / 100
}

// planMixed spreads the candidates thinly, for short pauses: they are to be done by the time that the program has
// promoted as much as their garbage, or half of the free space.
func (g *collector) planMixed(garbage uintptr) {
	c := &g.candidates
	free := g.regions.Bytes(max(g.regions.Limit-g.oldRegions()-g.reserve(), 1))
	c.pace = float64(g.regions.Bytes(len(c.all))-garbage) / float64(max(min(garbage, free/2), 1))
}

// dueCandidates returns the fewest candidates that the next mixed pause takes, and their work.
func (g *collector) dueCandidates() (count int, sum policy.Work) {
	c, fewest := &g.candidates, 1
	if pauses := g.Config.G1MixedGCCountTarget; pauses != 0 {
		fewest = (len(c.all) + pauses - 1) / pauses
	}
	paced := uintptr(float64(c.growth) * c.pace)
	for _, set := range c.left() {
		more := sum.Plus(set.work)
		if count >= fewest && (sum.Bytes >= paced || g.model.Cost(more) > g.model.Goal/2) {
			break
		}
		count, sum = count+1, more
	}
	return count, sum
}

// addCandidates adds the due candidates to the collection set, and more while they cost little beside the pause goal
// or the roots, and the free regions allow.
func (g *collector) addCandidates(young uintptr) policy.Work {
	const mostPercent = 10 // of the heap
	const goalParts = 100
	c := &g.candidates
	count, sum := g.dueCandidates()
	free := g.regions.Bytes(g.regions.Limit - g.regions.Used())
	little := max(g.model.Goal/goalParts, g.model.Predict(0, policy.Work{})/2)
	for ; count < min(len(c.left()), g.regions.Capacity()*mostPercent/100); count++ {
		more := sum.Plus(c.left()[count].work)
		if g.model.Cost(more) > little || g.model.Survivors(young)+more.Bytes > free {
			break
		}
		sum = more
	}
	for i := range count {
		set := &c.left()[i]
		c.merge(set)
		g.notes[set.region.Index].rank = 0
		g.evacuator.Zones.Set(set.region.Range, space.Collected)
		g.collected = append(g.collected, set.region)
	}
	c.done += count
	return sum
}

// dropCandidates forgets the candidates and their sets.
func (g *collector) dropCandidates() {
	c := &g.candidates
	for _, set := range c.left() {
		g.notes[set.region.Index].rank = 0
		g.evacuator.Zones.Set(set.region.Range, 0)
	}
	for _, entry := range c.entries.Tasks {
		c.earliest[uint32(entry)] = 0
	}
	c.entries.Reset()
	c.all, c.done = c.all[:0], 0
}
