package g1

import (
	"cmp"
	"sync/atomic"
	"time"

	"govm/gc"
	"govm/gc/policy"
	"govm/gc/space"
	"govm/gc/trace"
)

// sizing is the state from which the heap and the young generation are sized.
type sizing struct {
	model     policy.PauseModel
	edenSizer policy.EdenSizer
	ageing    policy.Ageing
	filling   policy.Filling
	idle      policy.Idle
	// lastCollection is when a young or a full pause last ended, and lastMarking when a cycle or a full pause did.
	lastCollection, lastMarking time.Time
	// edenSize is the size that Eden is meant to have. It is no multiple of a region, so that small steps add up.
	edenSize uintptr
	// survivorLimit is how many survivor regions the next pause may fill.
	survivorLimit int
	// live is how many old regions the last marking left. Turnover says that it found much of the rest dead.
	live     int
	turnover bool
	// fewestToMark is the number of old regions below which no cycle is due.
	fewestToMark atomic.Int32
	// shrunk asks the background thread to give back what exceeds the capacity.
	shrunk bool
}

func (g *collector) initSizing() {
	c := &g.Config
	g.model.Goal = time.Duration(c.MaxGCPauseMillis) * time.Millisecond
	g.edenSizer.Brief = g.model.Goal / 4
	g.idle = policy.Idle{Delay: time.Duration(c.IdleCollectionDelay) * time.Millisecond, Least: c.MinHeapSize}
	g.lastCollection, g.lastMarking = time.Now(), time.Now()
	g.edenSize = c.NewSize
	g.sizeYoung()
}

func (g *collector) oldRegions() int {
	return g.regions.Count(space.Old, space.Humongous, space.Continued)
}

// reserve returns how many regions are kept free for evacuations.
func (g *collector) reserve() int { return g.regions.Limit * g.Config.G1ReservePercent / 100 }

// overThreshold reports whether a cycle is due once pending more bytes are humongous.
func (g *collector) overThreshold(pending uintptr) bool {
	old := g.oldRegions() + g.regions.Number(pending)
	return old*100 > g.regions.Capacity()*g.Config.InitiatingHeapOccupancyPercent && old >= int(g.fewestToMark.Load())
}

// noteLive takes in how many old regions a marking will leave, and by how many they grew while it ran. The next cycle
// waits until they have doubled, which keeps marking in proportion to promotion, unless the heap has no room for that.
func (g *collector) noteLive(live, growth int) {
	const smallestStep = 64 << 20
	g.live, g.lastMarking = live, time.Now()
	if g.Config.G1UseAdaptiveIHOP {
		free := g.regions.Limit - live
		room := max((free-g.reserve()-2*growth)*2/3, free/8)
		g.fewestToMark.Store(int32(live + min(max(live, g.regions.Number(smallestStep)), room)))
	}
}

// allowedShare returns the share of the time that young pauses may take before Eden grows. The rest of what
// GCTimeRatio allows is for old regions. Memory that -Xms has granted is spent more freely.
func (g *collector) allowedShare() float64 {
	share := 1 / float64(1+g.Config.GCTimeRatio)
	if g.regions.Bytes(g.oldRegions())+2*g.edenSize < g.Config.MinHeapSize {
		return share / 4
	}
	return share * 2 / 3
}

// notePause feeds the model with a pause that a full Eden caused, and resizes Eden by what it shows.
func (g *collector) notePause(sample policy.PauseSample) {
	g.model.Note(sample)
	factor := g.edenSizer.Factor(policy.EdenSample{
		Pause:        sample.Pause - sample.Part(sample.OldWork),
		Period:       time.Since(g.lastCollection),
		Proportional: time.Duration(float64(sample.Part(sample.YoungWork)) * g.ageing.Lasting()),
		Turnover:     g.turnover && g.model.Cost(policy.Work{Bytes: g.regions.Bytes(g.live)}) < g.model.Goal,
	}, g.allowedShare())
	g.edenSize = max(uintptr(float64(g.edenSize)*factor), g.Config.NewSize/2)
}

// setTenuring chooses the next pause's threshold.
func (g *collector) setTenuring(result *trace.Evacuated) {
	g.tenuring.Ages = result.Ages
	policy.SetDynamicAge(&g.tenuring, g.regions.Bytes(g.survivorLimit), g.Config.TargetSurvivorRatio)
	if g.Config.AdaptsTenuring() {
		const manyParts = 16
		g.tenuring.Threshold = g.ageing.Threshold(g.tenuring.Threshold, result.Found[0] > g.edenSize/manyParts)
	}
}

// resizeHeap applies MinHeapFreeRatio and MaxHeapFreeRatio to what the old and humongous regions hold. Eden keeps
// its size only if the program is known to be using it.
func (g *collector) resizeHeap(cause gc.Cause) {
	ratio := policy.FreeRatio{Least: g.Config.MinHeapSize, Most: g.Config.MaxHeapSize}
	regions := &g.regions
	before := regions.Bytes(regions.Capacity())
	usedOutsideEden := regions.Bytes(regions.Used() - regions.Count(space.Eden))
	capacity := ratio.Capacity(usedOutsideEden, before, g.Manageable())
	if cause.IsExplicit() || cause.HoldsThreads() || cause == gc.G1PeriodicCollection {
		g.edenSize = min(g.edenSize, max((capacity-min(usedOutsideEden, capacity))/2, g.Config.NewSize))
	}
	regions.Resize(regions.Number(max(capacity, min(usedOutsideEden+g.edenSize, before))))
}

// youngBounds returns the young generation's least and largest size in regions.
func (g *collector) youngBounds() (least, most int) {
	c := &g.Config
	least = max(g.regions.Capacity()*c.G1NewSizePercent/100, 1)
	if c.YoungGiven() {
		least = g.regions.Number(c.NewSize)
	}
	return least, max(g.regions.Number(c.MaxNewSize), least)
}

// sizeYoung starts a new Eden: of the size that is wanted, as far as the pause goal and the bounds allow, and leaving
// space for the evacuation that will end it. The heap grows to hold it.
func (g *collector) sizeYoung() {
	const squeezedParts = 20 // of the heap, which young takes even from the reserve
	regions, due := &g.regions, policy.Work{}
	if g.next == gc.YoungMixed {
		_, due = g.dueCandidates()
	}
	survivors := regions.Count(space.Survivor)
	old := regions.Used() - survivors
	// fit lowers a young size, but not below floor, until it and its copies leave the reserve free.
	fit := func(young, floor, reserve int) int {
		copied := func() int { return regions.Number(g.model.Survivors(regions.Bytes(young)) + due.Bytes) }
		for young > floor && old+young+copied()+reserve > regions.Limit {
			young--
		}
		return young
	}
	least, most := g.youngBounds()
	g.edenSize = max(g.model.Eden(g.edenSize, due), regions.Size)
	wanted := survivors + int(g.edenSize/regions.Size)
	young := fit(min(max(wanted, least), most), max(least, regions.Limit/squeezedParts), g.reserve())
	if !g.Config.YoungGiven() {
		young = fit(young, 0, 0)
	}
	eden := max(min(young-survivors, regions.Limit-regions.Used()), 1)
	if young != wanted {
		g.edenSize = regions.Bytes(eden)
	}
	regions.Resize(max(regions.Capacity(), regions.Used()+eden))
	g.survivorLimit = (survivors + eden + g.Config.SurvivorRatio - 1) / g.Config.SurvivorRatio
	g.eden.Restart(nil, eden)
	g.eden.target.Store(int32(eden))
	// Memory that is backed in vain stays, so this guess is not a cautious one.
	g.eden.copied.Store(cmp.Or(g.model.Copied(), regions.Bytes(eden)/4)*9/8 + due.Bytes)
}
