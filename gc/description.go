package gc

// Description holds the names that a collector goes by. Z has only the old ones, unless it shows its generations.
type Description struct {
	// Name follows "Using" in the unified log. Flag selects the collector.
	Name, Flag string
	// Policy is the counter sun.gc.policy.name.
	Policy     string
	Young, Old Generation
	// EdenPool, SurvivorPool and OldPool name the memory pool MXBeans.
	EdenPool, SurvivorPool, OldPool string
	// ConcurrentCounter names sun.gc.collector.2, which counts the pauses of concurrent cycles.
	ConcurrentCounter string
}

// Generation holds the names of a generation and of its collector.
type Generation struct {
	// Log is the name in a pause's line, and Summary the one in the heap summary.
	Log, Summary string
	// Bean names the collector MXBean. Z's "young" bean counts pauses, and its old one cycles. Under
	// ZGenerational each has two beans, and this is how their names begin.
	Bean string
	// Counter names sun.gc.collector.N.
	Counter string
}

// Describe returns the names of the collector that a resolved configuration selects.
func (c *Config) Describe() Description {
	d := Description{
		Name: "Serial", Flag: "UseSerialGC", Policy: "Copy:MSC",
		Young:    Generation{"DefNew", "def new generation", "Copy", "Serial young collection pauses"},
		Old:      Generation{"Tenured", "tenured generation", "MarkSweepCompact", "Serial full collection pauses"},
		EdenPool: "Eden Space", SurvivorPool: "Survivor Space", OldPool: "Tenured Gen",
	}
	switch c.Collector {
	case ParNew, CMS:
		d.Name = "ParNew"
		d.Flag = "UseParNewGC"
		d.Policy = "ParNew:MSC"
		d.Young = Generation{"ParNew", "par new generation", "ParNew", "PCopy"}
		d.EdenPool, d.SurvivorPool = "Par Eden Space", "Par Survivor Space"
		if c.Collector == CMS {
			d.Name = "Concurrent Mark Sweep"
			d.Flag = "UseConcMarkSweepGC"
			d.Policy = "ParNew:CMS"
			d.Old = Generation{"CMS", "concurrent mark-sweep generation", "ConcurrentMarkSweep", "CMS"}
			d.OldPool, d.ConcurrentCounter = "CMS Old Gen", "CMS stop-the-world phases"
		}
	case Parallel:
		d = Description{
			Name: "Parallel", Flag: "UseParallelGC", Policy: "ParScav:MSC",
			Young:    Generation{"PSYoungGen", "PSYoungGen", "PS Scavenge", "Parallel young collection pauses"},
			Old:      Generation{"ParOldGen", "ParOldGen", "PS MarkSweep", "Parallel full collection pauses"},
			EdenPool: "PS Eden Space", SurvivorPool: "PS Survivor Space", OldPool: "PS Old Gen",
		}
		if !c.UseParallelOldGC {
			d.Old.Log, d.Old.Summary = "PSOldGen", "PSOldGen"
		}
	case G1:
		d = Description{
			Name: "G1", Flag: "UseG1GC", Policy: "GarbageFirst",
			Young: Generation{Bean: "G1 Young Generation", Counter: "G1 young collection pauses"},
			Old: Generation{
				Summary: "garbage-first heap",
				Bean:    "G1 Old Generation",
				Counter: "G1 full collection pauses",
			},
			EdenPool: "G1 Eden Space", SurvivorPool: "G1 Survivor Space", OldPool: "G1 Old Gen",
			ConcurrentCounter: "G1 concurrent cycle pauses",
		}
	case Z:
		d = Description{
			Name: "The Z Garbage Collector", Flag: "UseZGC",
			Young:   Generation{Bean: "ZGC Pauses"},
			Old:     Generation{Summary: "ZHeap", Bean: "ZGC Cycles"},
			OldPool: "ZHeap", ConcurrentCounter: "Z concurrent cycle pauses",
		}
		if c.ZGenerational {
			d.Young = Generation{Bean: "ZGC Minor", Counter: "ZGC minor collection pauses"}
			d.Old.Bean, d.ConcurrentCounter = "ZGC Major", "ZGC major collection pauses"
			d.EdenPool, d.OldPool = "ZGC Young Generation", "ZGC Old Generation"
		}
	default:
	}
	return d
}
