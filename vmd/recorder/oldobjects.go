package recorder

import (
	"slices"
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/sampler"
	"govm/runtime/thread"
	"govm/vmd/recorder/chunk"
	"govm/vmd/recorder/schema"
)

// Objects are sampled by their bytes, and followed without keeping them alive. When a recording is stopped or dumped,
// those that have survived a collection are its candidates for a leak.

const (
	oldObjectInterval = 512 << 10
	// mostFollowed bounds the work of each collection, and mostReported is HotSpot's number.
	mostFollowed, mostReported = 4096, 256
)

type oldObject struct {
	follower             *sampler.Follower
	class, thread, stack *chunk.Constant
	born, size, heapUsed int64
	// elements is an array's length.
	elements int32
}

// notAnArray is what readers take for no value.
const notAnArray = -1 << 31

func (r *Recorder) followObjects() cancels {
	var heapUsed atomic.Int64
	events := r.vm.Events
	pauses := events.GC.PauseEnded.Subscribe(func(p *gc.Pause) { heapUsed.Store(int64(p.After.Heap.Used)) })
	samples := events.AllocationSampled.Subscribe(func(a event.Allocation) {
		if a.Thin(oldObjectInterval) > 0 {
			r.follow(a, heapUsed.Load())
		}
	})
	return append(r.sample(sampler.Allocation, oldObjectInterval, samples), pauses, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.dropObjects(func(oldObject) bool { return true })
	})
}

func (r *Recorder) follow(a event.Allocation, heapUsed int64) {
	t, k := env.ThreadOf(&a.Thread.Mutator), &r.constants
	var stack walked
	if r.settings.of[schema.OldObjectSample].hasStack.Load() {
		stack = r.walk(t, 0)
		defer stack.release()
	}
	o := oldObject{born: thread.Now(), size: a.Size, heapUsed: heapUsed, elements: notAnArray}
	if a.Class.Element != nil {
		o.elements = int32(a.Object.Length())
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.wants(schema.OldObjectSample) || r.isExcluded(t.Current) {
		return
	}
	o.class, o.thread = k.class(a.Class), k.threadOf(t, t.Current)
	o.follower, o.stack = sampler.Follow(a.Object), k.stack(stack.Stack, r.settings.depth())
	r.oldObjects = append(r.oldObjects, o)
	if len(r.oldObjects) < mostFollowed {
		return
	}
	r.dropObjects(func(o oldObject) bool { return o.follower.Fate() == sampler.Collected })
	if len(r.oldObjects) > mostFollowed*3/4 {
		isOdd := true
		r.dropObjects(func(oldObject) bool {
			isOdd = !isOdd
			return isOdd
		})
	}
}

// dropObjects is for the holder of the lock.
func (r *Recorder) dropObjects(isDropped func(oldObject) bool) {
	r.oldObjects = slices.DeleteFunc(r.oldObjects, func(o oldObject) bool {
		dropped := isDropped(o)
		if dropped {
			o.follower.Drop()
		}
		return dropped
	})
}

// emitOldObjects is for a running thread.
func (r *Recorder) emitOldObjects() {
	r.mu.Lock()
	defer r.mu.Unlock()
	survivors := slices.DeleteFunc(slices.Clone(r.oldObjects), func(o oldObject) bool {
		return o.follower.Fate() != sampler.Survived
	})
	now, count := thread.Now(), min(len(survivors), mostReported)
	for i := range count {
		o := survivors[i*len(survivors)/count]
		e := r.begin(schema.OldObjectSample, now).Ref(o.thread).Ref(o.stack)
		e.Long(o.born).Long(o.size).Long(now - o.born).Long(o.heapUsed)
		r.commit(e.Ref(r.constants.oldObject(o.follower.Place(), o.class)).Long(int64(o.elements)))
	}
}

func (k *constants) oldObject(at heap.Addr, class *chunk.Constant) *chunk.Constant {
	c := k.add(schema.OldObject)
	c.Size(uintptr(at)).Ref(class)
	return c
}
