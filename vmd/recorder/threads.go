package recorder

import (
	"math"
	"strings"
	"time"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/thread"
	"govm/vmd/recorder/chunk"
	"govm/vmd/recorder/schema"
)

// unknown is the value of a time that an event does not have.
const unknown = math.MinInt64

func (r *Recorder) followThreadsAndLoaders() cancels {
	events := r.vm.Events
	return cancels{
		events.ThreadStarting.Subscribe(r.threadStarting),
		events.ThreadStarted.Subscribe(r.threadStarted),
		events.ThreadEnded.Subscribe(r.threadEnded),
		events.ClassDefined.Subscribe(r.classDefined),
		events.ClassUnloaded.Subscribe(r.classUnloaded),
		events.Safepoint.Subscribe(func(event.Safepoint) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.constants.sweep()
		}),
	}
}

// isExcluded is for the holder of the lock.
func (r *Recorder) isExcluded(object heap.Ref) bool {
	return len(r.excluded) > 0 && object != 0 && r.excluded[*env.ThreadNumber.At(object)]
}

func (r *Recorder) setExcluded(object heap.Ref, isExcluded bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if id := *env.ThreadNumber.At(object); isExcluded {
		remember(r.excluded, id, true)
	} else {
		delete(r.excluded, id)
	}
}

// origin is where a thread was started.
type origin struct{ parent, stack *chunk.Constant }

func (r *Recorder) threadStarting(start event.ThreadStart) {
	if !r.wants(schema.ThreadStart) {
		return
	}
	t := env.ThreadOf(&start.Parent.Mutator)
	var stack walked
	if r.settings.of[schema.ThreadStart].hasStack.Load() {
		stack = r.walk(t, 0)
		defer stack.release()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	k := &r.constants
	k.origins[start.Child] = origin{k.threadOf(t, t.Current), k.stack(stack.Stack, r.settings.depth())}
}

func (r *Recorder) threadStarted(base *thread.Thread) {
	t, k := env.ThreadOf(&base.Mutator), &r.constants
	r.mu.Lock()
	defer r.mu.Unlock()
	k.notePlatform(t, t)
	from := k.origins[base]
	delete(k.origins, base)
	if r.wants(schema.ThreadStart) && !r.isExcluded(t.Object) {
		self := k.threadOf(t, t.Object)
		r.commit(r.begin(schema.ThreadStart, thread.Now()).Ref(self).Ref(from.stack).Ref(self).Ref(from.parent))
	}
}

func (r *Recorder) threadEnded(base *thread.Thread) {
	t := env.ThreadOf(&base.Mutator)
	r.emit(schema.ThreadEnd, occasion{caller: t}, func(e *chunk.Record) { e.Ref(r.constants.threadOf(t, t.Object)) })
	r.setExcluded(t.Object, false)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.constants.threadEnded(*env.ThreadNumber.At(t.Object))
}

func during(w event.Wait) occasion { return since(w.Since, env.ThreadOf(&w.Thread.Mutator)) }

func address(object heap.Ref) uintptr { return uintptr(object.Addr()) }

func (r *Recorder) monitorEntered(w event.Wait) {
	r.emit(schema.JavaMonitorEnter, during(w), func(e *chunk.Record) {
		e.Ref(r.constants.classOf(w.Object)).Ref(r.constants.thread(w.Owner)).Size(address(w.Object))
	})
}

func (r *Recorder) monitorWaited(w event.Wait) {
	if strings.HasPrefix(class.Of(w.Object).Name, "jdk/jfr/internal/") { // the recorder's own naps
		return
	}
	r.emit(schema.JavaMonitorWait, during(w), func(e *chunk.Record) {
		e.Ref(r.constants.classOf(w.Object)).Ref(r.constants.thread(w.Owner)).Long(w.Timeout.Milliseconds())
		e.Bool(w.TimedOut).Size(address(w.Object))
	})
}

func (r *Recorder) parked(w event.Wait) {
	timeout, until := int64(unknown), int64(unknown)
	switch {
	case !w.Until.IsZero():
		until = w.Until.UnixMilli()
	case w.Timeout != 0:
		timeout = int64(w.Timeout)
	}
	r.emit(schema.ThreadPark, during(w), func(e *chunk.Record) {
		e.Ref(r.constants.classOf(w.Object)).Long(timeout).Long(until).Size(address(w.Object))
	})
}

func (r *Recorder) slept(w event.Wait) {
	r.emit(schema.ThreadSleep, during(w), func(e *chunk.Record) { e.Long(int64(w.Timeout / time.Millisecond)) })
}
