package recorder

import (
	"math"
	"sync"
	"sync/atomic"

	"govm/runtime/env"
	"govm/runtime/sampler"
	"govm/vmd/recorder/schema"
)

// settings are what the library has asked for, all recordings taken together.
type settings struct {
	of         [schema.Count]setting
	stackDepth atomic.Int64
	// noSamples is JDK 17's option samplethreads=false.
	noSamples atomic.Bool
	// allocationRate is the most samples a second, as a float64.
	allocationRate atomic.Uint64
}

// setting is that of one type. Times are in nanoseconds.
type setting struct {
	isEnabled, hasStack atomic.Bool
	threshold, period   atomic.Int64
}

// deepestStack is the sampler's limit too.
const deepestStack = 2048

func (s *settings) depth() int { return int(s.stackDepth.Load()) }

// forType returns nil for a type of the library's, which keeps those settings itself.
func (s *settings) forType(id int64) *setting {
	if id < 0 || id >= int64(schema.Count) {
		return nil
	}
	return &s.of[id]
}

// setPeriod turns a kind of CPU sample on, or off with 0.
func (s *setting) setPeriod(nanos int64) {
	s.period.Store(max(nanos, int64(sampler.ShortestTime)))
	s.isEnabled.Store(nanos > 0 && nanos < math.MaxInt64)
}

// cancels end subscriptions.
type cancels []func()

func (list cancels) cancel() {
	for _, cancel := range list {
		cancel()
	}
}

// source is something that costs while it is on.
type source struct {
	// types are those that need it.
	types []schema.ID
	start func() cancels
}

// sources are the subscriptions of a running recording.
type sources struct {
	// always are those that keep the constants up.
	always cancels

	mu sync.Mutex
	// running is by the first of a source's types.
	running [schema.Count]struct {
		cancels cancels
		period  int64
	}
}

func (r *Recorder) allSources() []source {
	events := r.vm.Events
	one := func(id schema.ID, start func() (cancel func())) source {
		return source{[]schema.ID{id}, func() cancels { return cancels{start()} }}
	}
	return []source{
		{[]schema.ID{schema.ExecutionSample}, func() cancels { return r.sampleCPU(schema.ExecutionSample) }},
		{[]schema.ID{schema.CPUTimeSample}, func() cancels { return r.sampleCPU(schema.CPUTimeSample) }},
		{[]schema.ID{schema.ObjectAllocationSample}, r.sampleAllocation},
		{[]schema.ID{schema.OldObjectSample}, r.followObjects},
		one(schema.JavaMonitorEnter, func() func() { return events.MonitorEntered.Subscribe(r.monitorEntered) }),
		one(schema.JavaMonitorWait, func() func() { return events.MonitorWaited.Subscribe(r.monitorWaited) }),
		one(schema.ThreadPark, func() func() { return events.Parked.Subscribe(r.parked) }),
		one(schema.ThreadSleep, func() func() { return events.Slept.Subscribe(r.slept) }),
		{[]schema.ID{schema.Compilation, schema.CompilationFailure}, r.followCompiler},
		{[]schema.ID{schema.SafepointBegin, schema.SafepointEnd}, r.followSafepoints},
		{collectionTypes(), r.followCollector},
	}
}

// resubscribe follows a change of the settings.
func (r *Recorder) resubscribe(t *env.Thread) {
	t.Blocked(func() {
		r.sources.mu.Lock()
		defer r.sources.mu.Unlock()
		for _, s := range r.allSources() {
			isWanted := false
			for _, id := range s.types {
				isWanted = isWanted || r.wants(id)
			}
			running, period := &r.sources.running[s.types[0]], r.settings.of[s.types[0]].period.Load()
			if !isWanted || period != running.period {
				running.cancels.cancel()
				running.cancels = nil
			}
			if isWanted && running.cancels == nil {
				running.cancels, running.period = s.start(), period
			}
		}
	})
}
