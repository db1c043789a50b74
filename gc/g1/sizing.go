package g1

import (
	"cmp"
	"sync/atomic"
	"time"

	"govm/gc"
	"govm/gc/policy"
	"govm/gc/space"
)

// sizing is the state from which the heap and the young generation are sized.
type sizing struct {
	model policy.PauseModel
	// cost follows the share of time that young pauses take.
	cost           policy.Average
	lastCollection time.Time
	// young is the size that the young generation was last meant to have. LimitedByHeap says that the pause goal would
	// have allowed more than the heap did.
	young         uintptr
	limitedByHeap bool
	// survivorLimit is how many survivor regions the next pause may fill.
	survivorLimit int
	// fewestToMark is the number of old regions below which no cycle is due.
	fewestToMark atomic.Int32
}

func (g *collector) initSizing() {
	g.model.Goal, g.lastCollection = time.Duration(g.Config.MaxGCPauseMillis)*time.Millisecond, time.Now()
	g.sizeYoung()
}

func (g *collector) oldRegions() int {
	return g.regions.Count(space.Old, space.Humongous, space.Continued)
}

// overThreshold reports whether a cycle is due once pending more bytes are humongous.
func (g *collector) overThreshold(pending uintptr) bool {
	old := g.oldRegions() + g.regions.Number(pending)
	return old*100 > g.regions.Capacity()*g.Config.InitiatingHeapOccupancyPercent && old >= int(g.fewestToMark.Load())
}

// noteLive takes in how many old regions a marking will leave. If those alone exceeded the threshold, cycles would
// follow each other for nothing, so the next waits until a quarter of the free space beside them is gone.
func (g *collector) noteLive(live int) {
	if g.Config.G1UseAdaptiveIHOP {
		g.fewestToMark.Store(int32(live + (g.regions.Capacity()-live)/4))
	}
}

// notePause feeds the model, and grows the heap if that holds Eden so small that pauses cost more than
// GCTimeRatio allows.
func (g *collector) notePause(sample policy.PauseSample) {
	const growthParts = 5 // of what is not yet in the heap
	g.model.Note(sample)
	g.cost.Add(float64(sample.Pause) / float64(time.Since(g.lastCollection)))
	if capacity := g.regions.Capacity(); g.limitedByHeap && g.cost.Mean > 1/float64(1+g.Config.GCTimeRatio) {
		g.regions.Resize(capacity + min(capacity, (g.regions.Limit-capacity)/growthParts+1))
	}
}

// resizeHeap applies MinHeapFreeRatio and MaxHeapFreeRatio to what the old and humongous regions hold.
func (g *collector) resizeHeap() {
	ratio := policy.FreeRatio{Least: g.Config.MinHeapSize, Most: g.Config.MaxHeapSize}
	regions := &g.regions
	usedOutsideEden := regions.Bytes(regions.Used() - regions.Count(space.Eden))
	capacity := ratio.Capacity(usedOutsideEden, regions.Bytes(regions.Capacity()), g.Manageable())
	regions.Resize(regions.Number(capacity))
}

// youngBounds returns the young generation's least and largest size in regions.
func (g *collector) youngBounds() (least, most int) {
	if c := &g.Config; c.YoungGiven() {
		return g.regions.Number(c.NewSize), g.regions.Number(c.MaxNewSize)
	}
	capacity := g.regions.Capacity()
	least = max(capacity*g.Config.G1NewSizePercent/100, 1)
	return least, max(capacity*g.Config.G1MaxNewSizePercent/100, least)
}

// sizeYoung starts a new Eden: as large as the pause goal allows, within the bounds, and leaving space for the
// evacuation that will end it.
func (g *collector) sizeYoung() {
	regions, due := &g.regions, policy.Work{}
	if g.next == gc.YoungMixed {
		_, due = g.dueCandidates()
	}
	survivors := regions.Count(space.Survivor)
	old := regions.Used() - survivors
	copied := func(young int) int { return regions.Number(g.model.Survivors(regions.Bytes(young)) + due.Bytes) }
	// fit lowers a young size, but not below floor, until it and its copies leave the reserve free.
	fit := func(young, floor, capacity, reserve int) int {
		for young > floor && old+young+copied(young)+reserve > capacity {
			young--
		}
		return young
	}
	least, most := g.youngBounds()
	g.young = g.model.Young(g.young, g.Config.MaxHeapSize, due)
	wanted := int(g.young / regions.Size)
	reserve := regions.Capacity() * g.Config.G1ReservePercent / 100
	young := fit(min(max(wanted, least), most), least, regions.Capacity(), reserve)
	g.limitedByHeap = young < wanted
	if young != wanted { // else the fraction stays, so that small steps add up
		g.young = regions.Bytes(young)
	}
	if !g.Config.YoungGiven() {
		young = fit(young, 0, regions.Limit, 0)
	}
	eden := max(min(young-survivors, regions.Limit-regions.Used()), 1)
	regions.Resize(max(regions.Capacity(), regions.Used()+eden))
	g.survivorLimit = (survivors + eden + g.Config.SurvivorRatio - 1) / g.Config.SurvivorRatio
	g.eden.Restart(nil, eden)
	g.eden.target.Store(int32(eden))
	// Memory that is backed in vain stays, so this guess is not a cautious one.
	g.eden.copied.Store(cmp.Or(g.model.Copied(), regions.Bytes(eden)/4)*9/8 + due.Bytes)
}
