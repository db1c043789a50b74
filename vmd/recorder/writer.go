package recorder

import (
	"slices"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/vmd/recorder/chunk"
)

// The library encodes an event with an EventWriter, which is an object with addresses in a buffer of the VM's. Each
// platform thread has one, and lends it to the virtual threads that it carries: nothing in an event's encoding waits.
// A buffer holds one event at a time.

// writer is the VM's side of an EventWriter.
type writer struct {
	object env.Handle
	fields *writerFields
	buffer []byte
	// needs are the constants whose keys the event in hand was given.
	needs []*chunk.Constant
	// committed is where JDK 17 notes the end of an event.
	committed uintptr
}

type writerFields struct {
	start, current, limit, threadID env.Field[int64]
}

// writers are those of the threads, and those that ended threads have left.
type writers struct {
	byThread map[*env.Thread]*writer
	spare    []*writer
	// size is that of a new buffer.
	size int
	// filters are what the library has registered. A filter's id is its index.
	filters []stackFilter
}

// largestEvent is the most that an event's size field can say.
const largestEvent = 1<<28 - 1

func addressOf[T any](p *T) int64 { return int64(uintptr(unsafe.Pointer(p))) }

func (w *writer) base() int64 { return addressOf(unsafe.SliceData(w.buffer)) }

// rewind points the object to the buffer's beginning, where so many bytes are in use.
func (w *writer) rewind(used int) {
	object := w.object.Ref()
	*w.fields.start.At(object), *w.fields.current.At(object) = w.base(), w.base()+int64(used)
	*w.fields.limit.At(object) = w.base() + int64(len(w.buffer))
}

func newWriter(t *env.Thread, size int) *writer {
	name := "jdk/jfr/internal/event/EventWriter"
	if t.VM.Feature < 21 {
		name = "jdk/jfr/internal/EventWriter"
	}
	object := t.Allocate(t.Class(name))
	w := &writer{object: t.VM.Global(object.Ref()), buffer: make([]byte, size), fields: &writerFields{
		start:    env.Field[int64]{Class: name, Name: "startPosition"},
		current:  env.Field[int64]{Class: name, Name: "currentPosition"},
		limit:    env.Field[int64]{Class: name, Name: "maxPosition"},
		threadID: env.Field[int64]{Class: name, Name: "threadID"},
	}}
	w.set(t, "valid", env.Bool(true))
	// JDK 17 has no commit, but can be made to call flush after each event.
	w.set(t, "flushOnEnd", env.Bool(true))
	w.set(t, "startPositionAddress", env.Long(addressOf(&w.committed)))
	w.rewind(0)
	return w
}

// set writes a field of the object, if this release has it.
func (w *writer) set(t *env.Thread, name string, v env.Value) {
	if f := class.Of(w.object.Ref()).FieldNamed(name); f != nil {
		t.SetField(f, w.object.Ref(), v)
	}
}

// newEventWriter gives the thread its writer.
func (r *Recorder) newEventWriter(t *env.Thread) heap.Ref {
	r.mu.Lock()
	var w *writer
	size := r.writers.size
	if last := len(r.writers.spare) - 1; last >= 0 {
		w, r.writers.spare = r.writers.spare[last], r.writers.spare[:last]
	}
	r.mu.Unlock()
	if w == nil {
		w = newWriter(t, size)
	}
	t.AtExit = append(t.AtExit, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.writers.byThread, t)
		r.writers.spare = append(r.writers.spare, w)
	})
	r.mu.Lock()
	r.writers.byThread[t] = w
	r.mu.Unlock()
	return r.eventWriter(t)
}

// eventWriter begins an event. It returns null if the thread has no writer yet.
func (r *Recorder) eventWriter(t *env.Thread) heap.Ref {
	r.mu.Lock()
	defer r.mu.Unlock()
	w := r.writers.byThread[t]
	if w == nil {
		return 0
	}
	*w.fields.threadID.At(w.object.Ref()) = w.need(r.constants.threadOf(t, t.Current))
	return w.object.Ref()
}

// need returns a constant's key. The writer may be nil, since the library has other uses for keys.
func (w *writer) need(c *chunk.Constant) int64 {
	if c == nil {
		return 0
	}
	if w != nil {
		w.needs = append(w.needs, c)
	}
	return int64(c.Key)
}

// keyOf returns the key of a constant for the thread's event.
func (r *Recorder) keyOf(t *env.Thread, find func(k *constants) *chunk.Constant) env.Value {
	r.mu.Lock()
	defer r.mu.Unlock()
	return env.Long(r.writers.byThread[t].need(find(&r.constants)))
}

// handOver takes the event that ends at the address, and returns the thread's writer.
func (r *Recorder) handOver(t *env.Thread, end func(*writer) int64) *writer {
	r.mu.Lock()
	w := r.writers.byThread[t]
	size := end(w) - w.base()
	if size > 0 {
		if r.isRecording.Load() && !r.isExcluded(t.Current) {
			r.buffer.current().AddSized(w.buffer[:size], w.needs)
			r.added()
		}
		clear(w.needs)
		w.needs = w.needs[:0]
		if len(w.buffer) > r.writers.size {
			w.buffer = make([]byte, r.writers.size)
		}
		w.rewind(0)
	}
	isBehind := r.buffer.isBehind()
	r.mu.Unlock()
	if isBehind { // the thread does the writing, so that nothing is lost
		t.Blocked(r.spill)
	}
	return w
}

// makeRoom is called in the middle of an event, and by JDK 17 after each.
func (r *Recorder) makeRoom(t *env.Thread, used, wanted int) {
	w := r.handOver(t, func(w *writer) int64 { return *w.fields.start.At(w.object.Ref()) })
	switch size := used + wanted; {
	case wanted < 0 || size > largestEvent:
		w.set(t, "valid", env.Bool(false))
		r.mu.Lock()
		defer r.mu.Unlock()
		r.noteLoss(int64(used) + int64(uint32(wanted)))
	case size > len(w.buffer):
		larger := make([]byte, max(size, 2*len(w.buffer)))
		copy(larger, w.buffer[:used])
		w.buffer = larger
		w.rewind(used)
	}
}

// stackFilter lists the methods that are left out at the top of a stack. An empty name is any.
type stackFilter struct{ classes, methods []string }

func (filter stackFilter) matches(f event.Frame) bool {
	for i, className := range filter.classes {
		if (className == "" || className == f.Method.Class.Name) &&
			(filter.methods[i] == "" || filter.methods[i] == f.Method.Name) {
			return true
		}
	}
	return false
}

func (r *Recorder) addStackFilter(filter stackFilter) (id int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	id = slices.IndexFunc(r.writers.filters, func(other stackFilter) bool {
		return slices.Equal(other.classes, filter.classes) && slices.Equal(other.methods, filter.methods)
	})
	if id < 0 {
		id = len(r.writers.filters)
		r.writers.filters = append(r.writers.filters, filter)
	}
	return id
}

// stackKey takes a negative filter for none.
func (r *Recorder) stackKey(t *env.Thread, skipped int, filter int64) env.Value {
	const roomToFilter = 16
	stack := r.walk(t, skipped+roomToFilter)
	defer stack.release()
	stack.Frames = stack.Frames[min(skipped, len(stack.Frames)):]
	return r.keyOf(t, func(k *constants) *chunk.Constant {
		for filter >= 0 && len(stack.Frames) > 0 && r.writers.filters[filter].matches(stack.Frames[0]) {
			stack.Frames = stack.Frames[1:]
		}
		return k.stack(stack.Stack, r.settings.depth())
	})
}
