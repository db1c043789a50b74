package counters

import (
	"strconv"
	"strings"
	"time"

	"govm/attach/perfdata"
	"govm/gc"
	pb "govm/proto/govmv1"
)

const (
	noCause     = "No GC"
	causeLength = 80
	stackLength = 500
)

// collections holds the counters that pauses keep.
type collections struct {
	// collectors counts young pauses, full ones, and those of concurrent cycles.
	collectors                             [3]collector
	requestThread, requestStack            perfdata.String
	cause, lastCause                       perfdata.String
	tenuringThreshold, desiredSurvivorSize perfdata.Long
	ages                                   [len(gc.Ages{})]perfdata.Long

	inPause     bool
	pausesEnded int
	paused      time.Duration
}

type collector struct {
	invocations, time, lastEntry, lastExit perfdata.Long
}

func (c *Counters) addCollections(config *gc.Config, first *gc.Usage) {
	f, names := c.File, config.Describe()
	var collectors int64
	for i, name := range [...]string{names.Young.Counter, names.Old.Counter, names.ConcurrentCounter} {
		if name == "" {
			continue
		}
		prefix := "sun.gc.collector." + strconv.Itoa(i)
		f.ConstantString(prefix+".name", name)
		c.collectors[i] = collector{
			events(f, prefix+".invocations"), duration(f, prefix+".time"),
			duration(f, prefix+".lastEntryTime"), duration(f, prefix+".lastExitTime"),
		}
		collectors++
	}
	c.cause, c.lastCause = f.String("sun.gc.cause", causeLength), f.String("sun.gc.lastCause", causeLength)
	c.requestThread = f.String("govm.gc.lastRequestThread", causeLength)
	c.requestStack = f.String("govm.gc.lastRequestStack", stackLength)
	c.cause.Set(noCause)
	c.lastCause.Set(noCause)
	if !c.hasSurvivors {
		return
	}
	f.ConstantString("sun.gc.policy.name", names.Policy)
	f.Constant("sun.gc.policy.collectors", pb.Counter_NONE, collectors)
	f.Constant("sun.gc.policy.generations", pb.Counter_NONE, 2)
	f.Constant("sun.gc.policy.maxTenuringThreshold", pb.Counter_NONE, int64(config.MaxTenuringThreshold))
	c.tenuringThreshold = level(f, "sun.gc.policy.tenuringThreshold")
	c.desiredSurvivorSize = size(f, "sun.gc.policy.desiredSurvivorSize")
	c.tenuringThreshold.Set(int64(config.MaxTenuringThreshold))
	if config.Collector == gc.Parallel {
		c.tenuringThreshold.Set(int64(config.InitialTenuringThreshold))
	}
	c.desiredSurvivorSize.Set(int64(first.Survivors[0].Capacity) * int64(config.TargetSurvivorRatio) / 100)
	f.Constant("sun.gc.generation.0.agetable.size", pb.Counter_NONE, int64(len(c.ages)))
	for age := range c.ages {
		c.ages[age] = size(f, "sun.gc.generation.0.agetable.bytes."+strconv.Itoa(age/10)+strconv.Itoa(age%10))
	}
}

func (c *Counters) collectorOf(p *gc.Pause) *collector {
	switch {
	case p.Kind == gc.PauseYoung, p.Part == gc.PartMinor && c.hasYoung:
		return &c.collectors[0]
	case p.Kind == gc.PauseFull:
		return &c.collectors[1]
	default:
		return &c.collectors[2]
	}
}

// Subscribe makes the counters follow a collector's pauses.
func (c *Counters) Subscribe(events *gc.Events) {
	events.PauseStarted.Subscribe(c.pauseStarted)
	events.PauseEnded.Subscribe(c.pauseEnded)
}

// SetRequester names the thread that last called System.gc(), and its methods from the innermost.
func (c *Counters) SetRequester(thread string, methods []string) {
	c.requestThread.Set(thread)
	c.requestStack.Set(strings.Join(methods, " "))
}

// pauseStarted counts the pause at once, so that a tool sees a long one while it lasts.
func (c *Counters) pauseStarted(p *gc.Pause) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inPause = true
	collector := c.collectorOf(p)
	collector.invocations.Add(1)
	collector.lastEntry.Set(int64(p.Start.Sub(c.start)))
	c.cause.Set(string(p.Cause))
	c.setMemory(&p.Before, p.MetaspaceBefore)
}

// pauseEnded records the pause's time and what it left.
func (c *Counters) pauseEnded(p *gc.Pause) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inPause = false
	c.pausesEnded++
	c.paused += p.Duration
	collector := c.collectorOf(p)
	collector.time.Add(int64(p.Duration))
	collector.lastExit.Set(int64(p.Start.Sub(c.start) + p.Duration))
	c.cause.Set(noCause)
	c.lastCause.Set(string(p.Cause))
	c.setMemory(&p.After, p.MetaspaceAfter)
	if p.Kind == gc.PauseYoung && !p.PromotionFailed {
		c.tenuringThreshold.Set(int64(p.Tenuring.Threshold))
		c.desiredSurvivorSize.Set(int64(p.Tenuring.DesiredSurvivorSize))
		for age, bytes := range p.Tenuring.Ages {
			c.ages[age].Set(int64(bytes))
		}
	}
}
