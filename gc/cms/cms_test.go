package cms_test

import (
	"testing"

	"pgregory.net/rapid"

	"govm/gc"
	"govm/gc/collectors"
	"govm/gc/gctest"
	"govm/gc/heap"
)

const kb, mb = 1 << 10, 1 << 20

func TestSuite(t *testing.T) {
	for name, tune := range map[string]func(*gc.Config){
		"default":                func(*gc.Config) {},
		"cycles for System.gc()": func(c *gc.Config) { c.ExplicitGCInvokesConcurrent = true },
		"no compaction":          func(c *gc.Config) { c.UseCMSCompactAtFullCollection = false },
	} {
		config := gctest.Config(gc.CMS, 12*mb)
		tune(&config)
		t.Run(name, gctest.Suite{Factory: collectors.New, Config: config}.Run)
	}
}

// Cycles follow each other while threads change their graphs, and the verifier checks each remark's marks.
func TestRandomGraphsDuringCycles(t *testing.T) {
	configs := rapid.Custom(func(t *rapid.T) gc.Config {
		c := gctest.Config(gc.CMS, 2*mb)
		c.MaxHeapSize = 6 * mb
		c.CMSInitiatingOccupancyFraction = 0
		c.CMSWaitDuration = 1
		c.MaxNewSize = rapid.SampledFrom([]uintptr{256 * kb, mb, 3 * mb, 4 * mb}).Draw(t, "young")
		c.MaxTenuringThreshold = rapid.IntRange(0, 3).Draw(t, "MaxTenuringThreshold")
		c.PretenureSizeThreshold = rapid.SampledFrom([]uintptr{0, heap.CardSize, 16}).Draw(t, "PretenureSizeThreshold")
		c.ParallelGCThreads = rapid.IntRange(1, 3).Draw(t, "ParallelGCThreads")
		c.ConcGCThreads = rapid.IntRange(1, 2).Draw(t, "ConcGCThreads")
		c.CMSFullGCsBeforeCompaction = rapid.IntRange(0, 2).Draw(t, "CMSFullGCsBeforeCompaction")
		c.StressInterval = rapid.SampledFrom([]int{0, 0, 1000}).Draw(t, "StressInterval")
		flags := []*bool{
			&c.UseTLAB,
			&c.CMSIncrementalMode,
			&c.CMSScavengeBeforeRemark,
			&c.ExplicitGCInvokesConcurrent,
		}
		for _, flag := range flags {
			*flag = rapid.Bool().Draw(t, "flag")
		}
		return c
	})
	finished := 0
	for seed := range 24 {
		t.Run("", func(t *testing.T) {
			suite := gctest.Suite{Factory: collectors.New, Config: configs.Example(seed)}
			vm := suite.RandomGraphs(t, uint64(seed), 1+seed%3, 40_000)
			finished += len(vm.Pauses(gc.PauseRemark))
		})
	}
	if finished < 50 {
		t.Errorf("only %d cycles got as far as the sweep", finished)
	}
}

func BenchmarkCMS(b *testing.B) {
	config := gc.DefaultConfig()
	config.Collector, config.CPUs = gc.CMS, 2
	gctest.Benchmark(b, collectors.New, config)
}
