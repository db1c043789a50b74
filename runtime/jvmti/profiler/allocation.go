package profiler

import (
	"sync"
	"sync/atomic"

	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/exec"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
	"govm/runtime/sampler"
)

const defaultInterval = 512 << 10

// sampling is the agent's request to package sampler. Only one environment at a time can have the capability.
var sampling struct {
	// interval is the mean number of bytes between samples.
	interval atomic.Int64
	mu       sync.Mutex
	stop     func()
}

func registerAllocation(t *jvmti.Table) {
	const needs = jvmti.CanGenerateSampledObjectAllocEvents
	t.Offer(needs | jvmti.CanGenerateVMObjectAllocEvents)
	t.Add(jvmti.Function{
		Index: 156, Name: "SetHeapSamplingInterval", Needs: needs, Phases: jvmti.OnLoad | jvmti.Live, Run: setInterval,
	})
	sampling.interval.Store(defaultInterval)
	t.Watch(jvmti.SampledObjectAlloc, jvmti.Source{
		Subscribe: func() func() { return t.VM.Events.AllocationSampled.Subscribe(noteSample) },
		Changed:   resample,
	})
	t.Watch(jvmti.VMObjectAlloc, jvmti.Source{
		Subscribe: func() func() {
			return t.VM.Events.Allocated.Subscribe(func(a event.Allocation) { note(a, postUnlessProgramsOwn) })
		},
		Changed: observeAllocations,
	})
}

// areAllocationsObserved stays true, so only the first listener costs a pause.
var areAllocationsObserved atomic.Bool

func observeAllocations(c *jvmti.Call) {
	if jvmti.HasListener(jvmti.VMObjectAlloc) && !areAllocationsObserved.Load() {
		c.Exclusively(func() { exec.ObserveAllocations(jvmti.VM()) })
		areAllocationsObserved.Store(true)
	}
}

func setInterval(c *jvmti.Call) {
	jvmti.Require(c.Int(1) >= 0, jvmti.ErrIllegalArgument)
	sampling.interval.Store(int64(max(1, c.Int(1)))) // a point in each byte catches each object
	resample(c)
}

// resample brings the request up to date.
func resample(c *jvmti.Call) {
	var err error
	update := func() {
		sampling.mu.Lock()
		defer sampling.mu.Unlock()
		if previous := sampling.stop; previous != nil {
			sampling.stop = nil
			defer previous()
		}
		if jvmti.HasListener(jvmti.SampledObjectAlloc) {
			sampling.stop, err = sampler.Start(jvmti.VM(), sampler.Allocation, sampling.interval.Load())
		}
	}
	if c.Thread == nil {
		update()
	} else {
		c.Thread.Blocked(update)
	}
	jvmti.Require(err == nil, jvmti.ErrInternal)
}

func noteSample(a event.Allocation) {
	if a.Thin(sampling.interval.Load()) != 0 {
		note(a, func(t *env.Thread, object env.Handle, _ bool) { postObject(t, jvmti.SampledObjectAlloc, object) })
	}
}

func note(a event.Allocation, report env.Report) {
	if t := env.ThreadOf(&a.Thread.Mutator); jvmti.CurrentPhase() == jvmti.Live && mayPost(t) {
		t.Unreported.Add(t, a.Object, report)
	}
}

// postUnlessProgramsOwn leaves out the objects that an agent can see by rewriting bytecode or by wrapping JNI.
func postUnlessProgramsOwn(t *env.Thread, object env.Handle, isProgramsOwn bool) {
	if !isProgramsOwn {
		postObject(t, jvmti.VMObjectAlloc, object)
	}
}

func postObject(t *env.Thread, to jvmti.Event, object env.Handle) {
	if !mayPost(t) {
		return
	}
	jvmti.Post(t, to, func(j *jni.Env) []uintptr {
		ref := object.Ref()
		return []uintptr{uintptr(j.Local(ref)), uintptr(j.Local(class.Of(ref).Mirror())), ref.Size()}
	})
}
