package gc

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"

	"govm/gc/heap"
)

const (
	// heapAlignment is the step of a whole heap's size.
	heapAlignment = 2 << 20
	// smallHeap is the default limit on a machine that has at least twice as much memory.
	smallHeap = 126 << 20
	// defaultMinHeap is the least that a heap starts with or shrinks to, unless told.
	defaultMinHeap = 8 << 20
	maxG1Region    = 32 << 20
	// g1FirstEden is G1's first Eden for each worker, up to eight. All of it becomes resident, so it is most of a
	// short run's footprint.
	g1FirstEden = 8 << 20
)

// DefaultKind returns the collector that HotSpot chooses on a machine: G1 if that is of server class.
func DefaultKind(cpus int, memory uintptr) Kind {
	const serverMemory = 1792 << 20
	if cpus >= 2 && memory >= serverMemory {
		return G1
	}
	return Serial
}

// Resolve replaces each Auto and each zero size by the value that suits the collector and the machine, rounds the
// sizes, and reports flags that are out of range or contradict each other. Once it has succeeded, it does nothing.
func (c *Config) Resolve() error {
	if c.resolved {
		return nil
	}
	c.CPUs = max(c.CPUs, 1)
	c.youngGiven = c.NewRatio != Auto || c.NewSize != 0 || c.MaxNewSize != 0
	c.tenuringGiven = c.MaxTenuringThreshold != Auto
	c.Collector = cmp.Or(c.Collector, DefaultKind(c.CPUs, c.PhysicalMemory))
	c.fillTuning()
	if err := c.checkRanges(); err != nil {
		return err
	}
	if err := c.sizeHeap(); err != nil {
		return err
	}
	err := c.sizeYoung()
	c.resolved = err == nil
	return err
}

func fill(flag *int, value int) {
	if *flag == Auto {
		*flag = value
	}
}

func (c *Config) fillTuning() {
	workers := min(c.CPUs, 8) + max(c.CPUs-8, 0)*5/8
	switch c.Collector {
	case Parallel:
		if c.SurvivorRatio != Auto {
			c.InitialSurvivorRatio, c.MinSurvivorRatio = c.SurvivorRatio+2, c.SurvivorRatio+2
		}
		if c.UseAdaptiveSizePolicy {
			fill(&c.MinHeapFreeRatio, 0)
			fill(&c.MaxHeapFreeRatio, 100)
		}
	case CMS:
		if c.SurvivorRatio == Auto {
			fill(&c.MaxTenuringThreshold, 6)
		}
		fill(&c.CMSInitiatingOccupancyFraction, 92)
	case G1:
		fill(&c.MaxGCPauseMillis, 200)
		fill(&c.GCTimeRatio, 12)
	case Serial:
		fill(&c.ParallelGCThreads, 0)
		fill(&c.ConcGCThreads, 0)
	default:
	}
	fill(&c.ParallelGCThreads, workers)
	fill(&c.ConcGCThreads, max((c.ParallelGCThreads+2)/4, 1))
	c.G1UseAdaptiveIHOP = c.G1UseAdaptiveIHOP && c.InitiatingHeapOccupancyPercent == Auto
	fill(&c.InitiatingHeapOccupancyPercent, 45)
	fill(&c.NewRatio, 2)
	fill(&c.SurvivorRatio, 8)
	fill(&c.MaxTenuringThreshold, 15)
	fill(&c.InitialTenuringThreshold, min(7, c.MaxTenuringThreshold))
	fill(&c.GCTimeRatio, 99)
	fill(&c.MinHeapFreeRatio, 40)
	fill(&c.MaxHeapFreeRatio, 70)
}

// bounded is a flag's value and its range.
type bounded struct {
	name             string
	value, low, high int
}

func checkBounds(flags ...bounded) error {
	for _, f := range flags {
		if f.value < f.low || f.value > f.high {
			return fmt.Errorf("%s=%d is outside the allowed range [ %d ... %d ]", f.name, f.value, f.low, f.high)
		}
	}
	return nil
}

// Check reports values that are out of range or contradict each other.
func (m Manageable) Check() error {
	if m.MinHeapFreeRatio > m.MaxHeapFreeRatio && m.MinHeapFreeRatio <= 100 {
		return fmt.Errorf("MinHeapFreeRatio (%d) must be less than or equal to MaxHeapFreeRatio (%d)",
			m.MinHeapFreeRatio, m.MaxHeapFreeRatio)
	}
	return checkBounds(bounded{"MinHeapFreeRatio", m.MinHeapFreeRatio, 0, 100},
		bounded{"MaxHeapFreeRatio", m.MaxHeapFreeRatio, 0, 100})
}

func (c *Config) checkRanges() error {
	const most, mostThreads = 1<<31 - 1, 1024
	fewestThreads := 1
	if c.Collector == Serial {
		fewestThreads = 0
	}
	if c.MaxGCPauseMillis == 0 {
		return errors.New("MaxGCPauseMillis must be at least 1")
	}
	return cmp.Or(c.Check(), checkBounds(
		bounded{"NewRatio", c.NewRatio, 0, most},
		bounded{"SurvivorRatio", c.SurvivorRatio, 1, most},
		bounded{"InitialSurvivorRatio", c.InitialSurvivorRatio, 3, most + 2},
		bounded{"MinSurvivorRatio", c.MinSurvivorRatio, 3, most + 2},
		bounded{"MaxTenuringThreshold", c.MaxTenuringThreshold, 0, 16},
		bounded{"InitialTenuringThreshold", c.InitialTenuringThreshold, 0, c.MaxTenuringThreshold},
		bounded{"TargetSurvivorRatio", c.TargetSurvivorRatio, 0, 100},
		bounded{"ParallelGCThreads", c.ParallelGCThreads, fewestThreads, mostThreads},
		bounded{"ConcGCThreads", c.ConcGCThreads, 0, mostThreads},
		bounded{"GCTimeRatio", c.GCTimeRatio, 0, 1<<32 - 1},
		bounded{"GCTimeLimit", c.GCTimeLimit, 0, 100},
		bounded{"GCHeapFreeLimit", c.GCHeapFreeLimit, 0, 100},
		bounded{"InitialRAMPercentage", int(c.InitialRAMPercentage), 0, 100},
		bounded{"MinRAMPercentage", int(c.MinRAMPercentage), 0, 100},
		bounded{"MaxRAMPercentage", int(c.MaxRAMPercentage), 0, 100},
		bounded{"CMSInitiatingOccupancyFraction", c.CMSInitiatingOccupancyFraction, Auto, 100},
		bounded{"CMSIncrementalDutyCycle", c.CMSIncrementalDutyCycle, 0, 100},
		bounded{"InitiatingHeapOccupancyPercent", c.InitiatingHeapOccupancyPercent, 0, 100},
		bounded{"G1MaxNewSizePercent", c.G1MaxNewSizePercent, 0, 100},
		bounded{"G1NewSizePercent", c.G1NewSizePercent, 0, c.G1MaxNewSizePercent},
		bounded{"G1RSetUpdatingPauseTimePercent", c.G1RSetUpdatingPauseTimePercent, 0, 100},
		bounded{"G1ReservePercent", c.G1ReservePercent, 0, 50},
		bounded{"G1HeapWastePercent", c.G1HeapWastePercent, 0, 100},
		bounded{"G1MixedGCLiveThresholdPercent", c.G1MixedGCLiveThresholdPercent, 0, 100},
		bounded{"G1MixedGCCountTarget", c.G1MixedGCCountTarget, 0, most},
		bounded{"IdleCollectionDelay", c.IdleCollectionDelay, 0, most},
		bounded{"ZFragmentationLimit", int(math.Floor(c.ZFragmentationLimit)), 0, 100},
		bounded{"ZYoungCompactionLimit", int(math.Floor(c.ZYoungCompactionLimit)), 0, 100},
		bounded{"ZTenuringThreshold", c.ZTenuringThreshold, Auto, 15},
		bounded{"G1HeapRegionSize", int(c.G1HeapRegionSize), 0, maxG1Region},
	))
}

// HeapLimit is the largest heap that references can address. It leaves out the immortal space, and gaps that align
// the others.
const HeapLimit = heap.Limit - 2*uintptr(heap.Start)

// Addresses returns how much address space to reserve, for a collector that would like so many times the heap's size.
func (c *Config) Addresses(times uintptr) uintptr {
	if c.AddressLimit != 0 {
		times = min(times, max(1, c.AddressLimit/c.MaxHeapSize))
	}
	return min(times*c.MaxHeapSize, HeapLimit)
}

func (c *Config) shareOfMemory(percent float64) uintptr {
	return uintptr(float64(c.PhysicalMemory) * percent / 100)
}

func (c *Config) sizeHeap() error {
	limit := HeapLimit
	if c.MaxHeapSize == 0 {
		c.MaxHeapSize = max(c.shareOfMemory(c.MaxRAMPercentage), smallHeap)
		if small := c.shareOfMemory(c.MinRAMPercentage); small != 0 && small < smallHeap {
			c.MaxHeapSize = small
		}
		c.MaxHeapSize = max(min(c.MaxHeapSize, limit), c.InitialHeapSize, c.MinHeapSize)
	}
	switch {
	case c.MaxHeapSize > limit:
		return fmt.Errorf("Too large maximum heap: the limit is %dM", limit>>20)
	case c.InitialHeapSize > c.MaxHeapSize:
		return errors.New("Initial heap size set to a larger value than the maximum heap size")
	case c.MinHeapSize > c.MaxHeapSize:
		return errors.New("Incompatible minimum and maximum heap sizes specified")
	case c.InitialHeapSize != 0 && c.MinHeapSize > c.InitialHeapSize:
		return errors.New("Incompatible minimum and initial heap sizes specified")
	case c.MaxHeapSize < 2<<20:
		return errors.New("Too small maximum heap")
	case c.InitialHeapSize != 0 && c.InitialHeapSize < 1<<20:
		return errors.New("Too small initial heap")
	}
	step := uintptr(heapAlignment)
	if c.Collector == G1 {
		region := max(cmp.Or(c.G1HeapRegionSize, c.MaxHeapSize/2048), 1<<20)
		c.G1HeapRegionSize = min(uintptr(1)<<bits.Len64(uint64(region-1)), maxG1Region)
		step = max(step, c.G1HeapRegionSize)
	}
	c.MaxHeapSize = heap.AlignUp(c.MaxHeapSize, step)
	if c.SoftMaxHeapSize > c.MaxHeapSize {
		return errors.New("SoftMaxHeapSize must be less than or equal to the maximum heap size")
	}
	if c.Collector == G1 && c.MaxHeapSize < 2*c.G1HeapRegionSize {
		return errors.New("Too large G1HeapRegionSize: the maximum heap must hold two regions")
	}
	if c.InitialHeapSize == 0 {
		// A given young size comes with space for old beside it.
		byShare := c.shareOfMemory(c.InitialRAMPercentage)
		c.InitialHeapSize = max(byShare, defaultMinHeap, c.MinHeapSize, c.NewSize+c.NewSize/2)
	}
	c.InitialHeapSize = min(heap.AlignUp(c.InitialHeapSize, step), c.MaxHeapSize)
	c.MinHeapSize = min(heap.AlignUp(cmp.Or(c.MinHeapSize, defaultMinHeap), step), c.InitialHeapSize)
	c.SoftMaxHeapSize = cmp.Or(c.SoftMaxHeapSize, c.MaxHeapSize)
	return nil
}

// SpaceAlignment returns the step in which generations and their spaces are sized.
func (c *Config) SpaceAlignment() uintptr {
	switch {
	case c.Collector == G1:
		return c.G1HeapRegionSize
	case c.Collector == Parallel && c.MaxHeapSize >= 8<<20:
		return 512 << 10
	default:
		return 64 << 10
	}
}

// sizeYoung leaves NewSize and MaxNewSize as the young generation's first and largest size. Old has the rest.
func (c *Config) sizeYoung() error {
	if c.Collector == Z {
		return nil
	}
	step := c.SpaceAlignment()
	least := 3 * step // Eden and two survivors
	share := func(size uintptr) uintptr { return size / uintptr(c.NewRatio+1) }
	first, largest := share(c.InitialHeapSize), share(c.MaxHeapSize)
	if c.Collector == G1 {
		least = step
		if !c.youngGiven {
			first = min(g1FirstEden*uintptr(min(c.ParallelGCThreads, 8)), c.MaxHeapSize/16)
			first = max(first, c.InitialHeapSize*uintptr(c.G1NewSizePercent)/100)
			largest = c.MaxHeapSize * uintptr(c.G1MaxNewSizePercent) / 100
		}
	}
	if c.NewSize != 0 && c.NewSize < 64<<10 {
		return errors.New("Too small new size specified")
	}
	largest = max(cmp.Or(c.MaxNewSize, largest), c.NewSize)
	c.MaxNewSize = max(min(heap.AlignDown(largest, step), c.MaxHeapSize-step), least)
	first = heap.AlignDown(cmp.Or(c.NewSize, first), step)
	if c.InitialHeapSize == c.MaxHeapSize && c.Collector != G1 {
		first = c.MaxNewSize
	}
	c.NewSize = max(min(first, c.MaxNewSize, c.InitialHeapSize-step), least)
	return nil
}

// OldSize returns the old generation's first size.
func (c *Config) OldSize() uintptr { return min(c.InitialHeapSize-c.NewSize, c.MaxOldSize()) }

// MaxOldSize returns the old generation's largest size, for a collector whose generations have fixed places.
func (c *Config) MaxOldSize() uintptr { return c.MaxHeapSize - c.MaxNewSize }
