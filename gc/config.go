package gc

// Kind names a collector.
type Kind uint8

// The collectors. Default leaves the choice to Config.Resolve.
const (
	Default Kind = iota
	Serial
	ParNew
	Parallel
	CMS
	G1
	Z
)

// Auto, in a signed field of Config, leaves the value to Resolve. In a field that is a size, zero does.
const Auto = -1

// Config holds the heap's flags under HotSpot's names. Start from DefaultConfig, set what the user gave, and call
// Resolve, which fills in the rest. Sizes are in bytes.
type Config struct {
	Collector Kind

	// CPUs and PhysicalMemory describe the machine, within any cgroup limits. The caller sets them.
	CPUs           int
	PhysicalMemory uintptr
	// AddressLimit is the address space that the heap may take, or 0 for any amount.
	AddressLimit uintptr

	// -Xms sets MinHeapSize and InitialHeapSize; -Xmn sets NewSize and MaxNewSize.
	MinHeapSize, InitialHeapSize, MaxHeapSize                uintptr
	NewSize, MaxNewSize                                      uintptr
	InitialRAMPercentage, MinRAMPercentage, MaxRAMPercentage float64
	NewRatio, SurvivorRatio                                  int // Auto
	MinHeapDeltaBytes                                        uintptr
	ShrinkHeapInSteps                                        bool
	Manageable

	MaxTenuringThreshold     int // Auto
	InitialTenuringThreshold int // Auto
	TargetSurvivorRatio      int
	PretenureSizeThreshold   uintptr
	// HandlePromotionFailure, when off, allows a young collection only if old has space for all of young.
	HandlePromotionFailure bool

	UseTLAB                 bool
	AlwaysPreTouch          bool
	UseTransparentHugePages bool
	// ClassUnloading is turned off by -Xnoclassgc.
	ClassUnloading          bool
	SoftRefLRUPolicyMSPerMB int
	ParallelGCThreads       int // Auto
	ConcGCThreads           int // Auto
	// MaxGCPauseMillis stays Auto where the collector has no pause goal.
	MaxGCPauseMillis            int
	GCTimeRatio                 int // Auto
	ExplicitGCInvokesConcurrent bool
	// IdleCollectionDelay is after how many quiet milliseconds a cycle looks for memory to give back; zero is never.
	IdleCollectionDelay int

	ParallelConfig
	CMSConfig
	G1Config
	ZConfig

	// StressInterval, unless zero, forces a collection at least every so many allocations, young and full mixed,
	// and poisons freed memory.
	StressInterval int
	// Verify checks the whole heap before and after each collection, and panics at the first fault.
	Verify bool

	// InitialSurvivorRatio and MinSurvivorRatio are young over one survivor, for Parallel. Resolve derives them
	// from SurvivorRatio when that is given.
	InitialSurvivorRatio, MinSurvivorRatio int
	// youngGiven records, through Resolve, that the user sized the young generation.
	youngGiven bool
	// tenuringGiven records the same of MaxTenuringThreshold.
	tenuringGiven bool
	resolved      bool
}

// Manageable holds the flags that Collector.Tune changes while the program runs.
type Manageable struct {
	MinHeapFreeRatio, MaxHeapFreeRatio int // Auto
	// SoftMaxHeapSize is the size that Z tries to stay under.
	SoftMaxHeapSize uintptr
	// G1PeriodicGCInterval is the idle time in milliseconds after which G1 starts a cycle; zero is never.
	G1PeriodicGCInterval int
}

// ParallelConfig holds the flags of the Parallel collector.
type ParallelConfig struct {
	UseParallelOldGC      bool
	UseAdaptiveSizePolicy bool
	ScavengeBeforeFullGC  bool
	UseGCOverheadLimit    bool
	// GCTimeLimit and GCHeapFreeLimit are the overhead limit's percentages of time spent and of heap left free.
	GCTimeLimit, GCHeapFreeLimit int
}

// CMSConfig holds the flags of the concurrent mark-sweep collector.
type CMSConfig struct {
	CMSInitiatingOccupancyFraction int // Auto
	UseCMSInitiatingOccupancyOnly  bool
	UseCMSCompactAtFullCollection  bool
	CMSFullGCsBeforeCompaction     int
	CMSIncrementalMode             bool
	CMSIncrementalDutyCycle        int // percent
	CMSIncrementalPacing           bool
	CMSScavengeBeforeRemark        bool
	CMSClassUnloadingEnabled       bool
	CMSMaxAbortablePrecleanTime    int // milliseconds
	CMSWaitDuration                int // milliseconds
}

// G1Config holds the flags of the garbage-first collector.
type G1Config struct {
	G1HeapRegionSize               uintptr
	InitiatingHeapOccupancyPercent int // Auto
	// G1UseAdaptiveIHOP is turned off by a given InitiatingHeapOccupancyPercent.
	G1UseAdaptiveIHOP                     bool
	G1RSetUpdatingPauseTimePercent        int
	G1NewSizePercent, G1MaxNewSizePercent int
	G1ReservePercent                      int
	G1HeapWastePercent                    int
	G1MixedGCLiveThresholdPercent         int
	// G1MixedGCCountTarget, if zero, lets mixed pauses keep pace with promotion.
	G1MixedGCCountTarget int
}

// ZConfig holds the flags of the Z collector.
type ZConfig struct {
	// ZGenerational gives beans, counters and logs the names that have two generations. The collector is the same.
	ZGenerational bool
	// The intervals are in seconds, and none is zero or less. ZCollectionInterval stands in for the major one.
	ZCollectionInterval, ZCollectionIntervalMinor, ZCollectionIntervalMajor float64

	ZCollectionIntervalOnly                    bool
	ZAllocationSpikeTolerance                  float64
	ZFragmentationLimit, ZYoungCompactionLimit float64 // percent
	ZTenuringThreshold                         int     // Auto, which Resolve leaves
	ZProactive                                 bool
	ZUncommit                                  bool
	ZUncommitDelay                             int // seconds
	// UncommitDelayGiven makes all memory wait for that delay, even what a major cycle finds unneeded.
	UncommitDelayGiven bool
}

// DefaultConfig returns every flag's default.
func DefaultConfig() Config {
	return Config{
		InitialRAMPercentage: 1.5625, MinRAMPercentage: 50, MaxRAMPercentage: 25,
		NewRatio: Auto, SurvivorRatio: Auto, InitialSurvivorRatio: 8, MinSurvivorRatio: 3,
		MinHeapDeltaBytes: 192 << 10, ShrinkHeapInSteps: true,
		Manageable:           Manageable{MinHeapFreeRatio: Auto, MaxHeapFreeRatio: Auto},
		MaxTenuringThreshold: Auto, InitialTenuringThreshold: Auto, TargetSurvivorRatio: 50,
		HandlePromotionFailure: true,
		UseTLAB:                true, ClassUnloading: true, SoftRefLRUPolicyMSPerMB: 1000,
		ParallelGCThreads: Auto, ConcGCThreads: Auto, MaxGCPauseMillis: Auto, GCTimeRatio: Auto,
		IdleCollectionDelay: 5000,
		ParallelConfig: ParallelConfig{
			UseParallelOldGC: true, UseAdaptiveSizePolicy: true, ScavengeBeforeFullGC: true,
			UseGCOverheadLimit: true, GCTimeLimit: 98, GCHeapFreeLimit: 2,
		},
		CMSConfig: CMSConfig{
			CMSInitiatingOccupancyFraction: Auto, UseCMSCompactAtFullCollection: true, CMSClassUnloadingEnabled: true,
			CMSMaxAbortablePrecleanTime: 5000, CMSWaitDuration: 2000,
			CMSIncrementalDutyCycle: 10, CMSIncrementalPacing: true,
		},
		G1Config: G1Config{
			InitiatingHeapOccupancyPercent: Auto, G1UseAdaptiveIHOP: true, G1RSetUpdatingPauseTimePercent: 10,
			G1MaxNewSizePercent: 60, G1ReservePercent: 10,
			G1HeapWastePercent: 5, G1MixedGCLiveThresholdPercent: 85,
		},
		ZConfig: ZConfig{
			ZAllocationSpikeTolerance: 2, ZFragmentationLimit: 25, ZProactive: true,
			ZUncommit: true, ZUncommitDelay: 300, ZYoungCompactionLimit: 25, ZTenuringThreshold: Auto,
			ZCollectionIntervalMinor: -1, ZCollectionIntervalMajor: -1,
		},
	}
}

// YoungGiven reports whether the user sized the young generation, which G1 otherwise sizes for its pause goal.
func (c *Config) YoungGiven() bool { return c.youngGiven }

// AdaptsTenuring reports whether G1 may promote early what it sees lasting.
func (c *Config) AdaptsTenuring() bool { return !c.youngGiven && !c.tenuringGiven }
