package gc

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const kb, mb, gb = 1 << 10, 1 << 20, 1 << 30

func TestDefaultsFollowTheMachine(t *testing.T) {
	for _, want := range []struct {
		cpus                 int
		memory, initial, max uintptr
		collector            Kind
		workers              int
	}{
		{1, 8 * gb, 128 * mb, 2 * gb, Serial, 0},
		{2, 300 * mb, 8 * mb, 126 * mb, Serial, 0},
		{8, 100 * mb, 8 * mb, 50 * mb, Serial, 0},
		{2, 1536 * mb, 24 * mb, 384 * mb, Serial, 0},
		{2, 2 * gb, 32 * mb, 512 * mb, G1, 2},
		{64, 512 * gb, 8 * gb, HeapLimit, G1, 43},
	} {
		c := DefaultConfig()
		c.CPUs, c.PhysicalMemory = want.cpus, want.memory
		if err := c.Resolve(); err != nil || c.InitialHeapSize != want.initial || c.MaxHeapSize != want.max ||
			c.Collector != want.collector || c.ParallelGCThreads != want.workers {
			t.Errorf("want %+v, got %+v, %v", want, c, err)
		}
	}
}

func TestG1StartsWithASmallEdenUnlessTold(t *testing.T) {
	for want, set := range map[uintptr]func(*Config){
		16 * mb:  func(*Config) {},
		64 * mb:  func(c *Config) { c.CPUs = 32 },
		4 * mb:   func(c *Config) { c.MaxHeapSize = 64 * mb },
		100 * mb: func(c *Config) { c.NewSize = 100 * mb },
		128 * mb: func(c *Config) { c.G1NewSizePercent = 50 },
	} {
		c := DefaultConfig()
		c.CPUs, c.PhysicalMemory = 2, 16*gb
		set(&c)
		if err := c.Resolve(); err != nil || c.NewSize != want {
			t.Errorf("NewSize is %d, want %d: %v", c.NewSize, want, err)
		}
	}
}

func TestImpossibleFlagsAreNamed(t *testing.T) {
	for want, set := range map[string]func(*Config){
		"Initial heap size set to a larger value": func(c *Config) { c.InitialHeapSize, c.MaxHeapSize = 65*mb, 64*mb },
		"Too small maximum heap":                  func(c *Config) { c.MaxHeapSize = mb },
		"Too large G1HeapRegionSize": func(c *Config) {
			c.Collector = G1
			c.MaxHeapSize, c.G1HeapRegionSize = 32*mb, 32*mb
		},
		"Too small initial heap":  func(c *Config) { c.InitialHeapSize = kb },
		"Too small new size":      func(c *Config) { c.NewSize = kb },
		"Too large maximum heap":  func(c *Config) { c.Collector, c.MaxHeapSize = Z, 33*gb },
		"MaxTenuringThreshold=17": func(c *Config) { c.MaxTenuringThreshold = 17 },
		"InitialTenuringThreshold=5": func(c *Config) {
			c.InitialTenuringThreshold, c.MaxTenuringThreshold = 5, 4
		},
		"SurvivorRatio=0":       func(c *Config) { c.SurvivorRatio = 0 },
		"MinHeapFreeRatio (80)": func(c *Config) { c.MinHeapFreeRatio = 80 },
		"ParallelGCThreads=0":   func(c *Config) { c.Collector, c.ParallelGCThreads = Parallel, 0 },
	} {
		c := DefaultConfig()
		set(&c)
		if err := c.Resolve(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestResolvedSizesAreConsistent(t *testing.T) {
	size := rapid.OneOf(rapid.Just(uintptr(0)), rapid.UintptrRange(0, 64*mb), rapid.UintptrRange(0, 40*gb))
	rapid.Check(t, func(t *rapid.T) {
		c := DefaultConfig()
		c.Collector = Kind(rapid.IntRange(int(Serial), int(G1)).Draw(t, "collector"))
		c.NewRatio = rapid.IntRange(Auto, 100).Draw(t, "NewRatio")
		sizes := []*uintptr{&c.PhysicalMemory, &c.InitialHeapSize, &c.MaxHeapSize, &c.NewSize, &c.MaxNewSize}
		for _, flag := range sizes {
			*flag = size.Draw(t, "size")
		}
		if c.Resolve() != nil {
			return
		}
		step := c.SpaceAlignment()
		isOneRegion := c.Collector == G1 && c.InitialHeapSize == step && c.NewSize == step
		startsAllYoung := c.NewSize >= c.InitialHeapSize && !isOneRegion
		if c.MinHeapSize > c.InitialHeapSize || c.InitialHeapSize > c.MaxHeapSize ||
			c.MaxHeapSize > HeapLimit ||
			c.NewSize > c.MaxNewSize || startsAllYoung || c.MaxNewSize >= c.MaxHeapSize ||
			c.NewSize%step != 0 || c.MaxNewSize%step != 0 {
			t.Fatalf("%+v", c)
		}
		if again := c; again.Resolve() != nil || again != c {
			t.Fatalf("resolving twice gave %+v", again)
		}
	})
}
