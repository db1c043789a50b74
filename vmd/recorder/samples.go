package recorder

import (
	"math"
	"sync"
	"time"

	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/sampler"
	"govm/runtime/thread"
	"govm/vmd/recorder/chunk"
	"govm/vmd/recorder/schema"
)

// sample starts the sampler for a subscription.
func (r *Recorder) sample(kind sampler.Kind, interval int64, cancel func()) cancels {
	stop, err := sampler.Start(r.vm, kind, interval)
	if err != nil {
		r.logError("Cannot sample: " + err.Error())
		return cancels{cancel}
	}
	return cancels{stop, cancel}
}

func (r *Recorder) sampleCPU(id schema.ID) cancels {
	period := time.Duration(r.settings.of[id].period.Load())
	// The kernel looks at its timers once a tick, so a sample may stand for several periods.
	var owed time.Duration
	return r.sample(sampler.CPU, int64(period), r.vm.Events.CPUSampled.Subscribe(func(s event.Sample) {
		weight := s.Thin(period)
		if weight == 0 || s.Thread.JavaID == 0 || r.settings.noSamples.Load() {
			return
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		stack := r.constants.stack(s.Stack, r.settings.depth())
		if stack == nil || r.excluded[s.Thread.JavaID] {
			return
		}
		sampled := r.constants.thread(&s.Thread)
		if id == schema.CPUTimeSample {
			const failed, biased = false, false
			r.commit(r.begin(id, s.Time).Ref(stack).Ref(sampled).Bool(failed).Long(int64(weight)).Bool(biased))
			return
		}
		state := r.constants.text(schema.ThreadState, "STATE_RUNNABLE")
		for owed += weight; owed >= period; owed -= period {
			r.commit(r.begin(id, s.Time).Ref(sampled).Ref(stack).Ref(state))
		}
	}))
}

// throttle holds allocation samples near a rate, by the interval that it thins them to. That never depends on the
// sample in hand, so the weights stay unbiased.
type throttle struct {
	mu       sync.Mutex
	interval float64
	// The window began at start. It has seen so many bytes, and kept so many samples at this interval.
	start int64
	bytes float64
	kept  float64
}

const (
	finestInterval = 128 << 10
	throttleWindow = time.Second / 5
)

// weigh returns 0 for a sample that is to be skipped. The rate is in samples a second.
func (th *throttle) weigh(a event.Allocation, rate float64, now int64) int64 {
	th.mu.Lock()
	defer th.mu.Unlock()
	if elapsed := time.Duration(now - th.start); elapsed >= throttleWindow {
		th.interval = max(finestInterval, th.bytes/elapsed.Seconds()/rate)
		th.start = now
		th.bytes, th.kept = 0, 0
	}
	th.bytes += float64(a.Thin(a.Interval))
	weight := a.Thin(int64(min(th.interval, math.MaxInt64/2)))
	if weight > 0 {
		th.kept++
	}
	if th.kept > rate*throttleWindow.Seconds() { // a burst has begun
		th.interval *= 8
		th.kept = 0
	}
	return weight
}

func (r *Recorder) sampleAllocation() cancels {
	th := &throttle{interval: finestInterval, start: thread.Now()}
	cancel := r.vm.Events.AllocationSampled.Subscribe(func(a event.Allocation) {
		rate := math.Float64frombits(r.settings.allocationRate.Load())
		if rate == 0 {
			return
		}
		if weight := th.weigh(a, rate, thread.Now()); weight > 0 {
			r.emit(schema.ObjectAllocationSample, occasion{caller: env.ThreadOf(&a.Thread.Mutator)},
				func(e *chunk.Record) { e.Ref(r.constants.class(a.Class)).Long(weight) })
		}
	})
	return r.sample(sampler.Allocation, finestInterval, cancel)
}
