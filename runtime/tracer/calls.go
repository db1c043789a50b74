package tracer

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"time"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/thread"
)

// Summary is what a trace has seen. It counts only calls that both began and ended in it.
type Summary struct {
	Methods, Notes     []string
	Elapsed            time.Duration
	Calls              uint64
	Total, Least, Most time.Duration
	// Buckets counts the calls by the number of bits in their nanoseconds.
	Buckets [64]uint64
	// Thrown counts the exceptions that ended calls, by their class.
	Thrown  map[string]uint64
	Slowest []Call
}

// Call is one of the slowest.
type Call struct {
	// Began counts from the start of the trace.
	Began, Duration time.Duration
	Thread, Method  string
	Arguments       []string
	Result, Thrown  string
	// Callees have the slowest first.
	Callees []Callee
}

// Callee sums up the direct calls of one method.
type Callee struct {
	Method string
	Calls  uint64
	Total  time.Duration
}

// openCall is a call in progress. Only its thread touches it, but for began and outer, which it sets under the lock.
type openCall struct {
	*watched
	outer *openCall
	began int64
	// arguments has the text of all, and ends where each ends.
	arguments []byte
	ends      []int
	// sums are by probe point.
	sums []callSum
	// pending is the point of the call that has been in progress since pendingSince, or 0, which is the entry's.
	pending      int
	pendingSince int64
}

type callSum struct{ calls, total int64 }

// pass takes a probe. A call that began before the trace lies below all that are open, so its probes find none.
func (tr *Tracer) pass(probe event.Probe) {
	w, t := tr.bodies[probe.Body], env.ThreadOf(&probe.Thread.Mutator)
	if w == nil || t.Current == 0 {
		return
	}
	id := *env.ThreadNumber.At(t.Current) // a virtual thread may go on with another carrier
	if probe.Kind == code.Entered {
		tr.enter(t, id, w, probe.Arguments)
		return
	}
	now := thread.Now()
	tr.mu.Lock()
	call := tr.innermost[id]
	tr.mu.Unlock()
	if call == nil || call.watched != w {
		return
	}
	if call.pending != 0 {
		tr.endCallee(call, probe.Body, now)
	}
	switch probe.Kind {
	case code.Calling:
		call.pending, call.pendingSince = probe.Point, now
	case code.Returning, code.Unwinding, code.Popped:
		tr.leave(t, id, call, probe, time.Duration(now-call.began))
	default:
	}
}

// enter words the arguments at once, since they may change, and before it starts the clock.
func (tr *Tracer) enter(t *env.Thread, id int64, w *watched, arguments []uint64) {
	tr.mu.Lock()
	call := tr.takeSpare()
	tr.mu.Unlock()

	*call = openCall{watched: w, arguments: call.arguments[:0], ends: call.ends[:0], sums: call.sums[:0]}
	call.sums = append(call.sums, make([]callSum, len(w.callees))...)
	for i, value := range arguments[len(arguments)-len(w.parameters):] {
		call.arguments = appendValue(call.arguments, t, w.parameters[i][0], env.Value(value))
		call.ends = append(call.ends, len(call.arguments))
	}

	tr.mu.Lock()
	defer tr.mu.Unlock()
	call.outer, tr.innermost[id] = tr.innermost[id], call
	call.began = thread.Now()
}

func (tr *Tracer) takeSpare() *openCall {
	last := len(tr.spare) - 1
	if last < 0 {
		return new(openCall)
	}
	call := tr.spare[last]
	tr.spare = tr.spare[:last]
	return call
}

// Timing a callee takes longer than a small one runs, and would swamp a method that calls one in a loop. So a call site
// loses its probes once it has been passed often, if it then makes a run of short calls within one call.
const (
	manyPasses = 100_000
	longRun    = 100
	shortCall  = int64(2 * time.Microsecond)
	// muted is far below any count that other threads may still add to it.
	muted = -1 << 62
)

func (tr *Tracer) endCallee(call *openCall, body *code.Body, now int64) {
	point := call.pending
	call.pending = 0
	sum := &call.sums[point]
	sum.calls++
	sum.total += now - call.pendingSince
	if call.passes[point].Add(1) < manyPasses || sum.calls < longRun || sum.total > sum.calls*shortCall {
		return
	}
	call.passes[point].Store(muted)
	body.SetProbe(point, false)
	body.SetProbe(point+1, false)
	tr.mu.Lock()
	defer tr.mu.Unlock()
	addOnce(&tr.summary.Notes, fmt.Sprintf("Calls of %s were too many and too short to time. "+
		"The first %d were timed, which slowed the calls that made them.", call.callees[point], manyPasses))
}

func (tr *Tracer) leave(t *env.Thread, id int64, call *openCall, probe event.Probe, duration time.Duration) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if call.outer != nil {
		tr.innermost[id] = call.outer
	} else {
		delete(tr.innermost, id)
	}
	tr.spare = append(tr.spare, call)
	if probe.Kind == code.Popped {
		return
	}

	s := &tr.summary
	s.count(duration)
	if probe.Kind == code.Unwinding {
		s.Thrown[thrownClass(heap.Ref(probe.Value))]++
	}
	if len(s.Slowest) == tr.keep && (tr.keep == 0 || duration <= s.Slowest[tr.keep-1].Duration) {
		return
	}
	rank, _ := slices.BinarySearchFunc(s.Slowest, duration, func(c Call, d time.Duration) int {
		return cmp.Compare(d, c.Duration)
	})
	s.Slowest = slices.Insert(s.Slowest, rank, tr.describeCall(t, call, probe, duration))
	s.Slowest = s.Slowest[:min(len(s.Slowest), tr.keep)]
}

func (s *Summary) count(duration time.Duration) {
	if s.Calls == 0 || duration < s.Least {
		s.Least = duration
	}
	s.Most = max(s.Most, duration)
	s.Calls++
	s.Total += duration
	s.Buckets[bits.Len64(uint64(duration))]++
}

// thrownClass knows that a frame is dropped without a pending exception only when the heap cannot take its objects.
func thrownClass(exception heap.Ref) string {
	if exception == 0 {
		return "java.lang.OutOfMemoryError"
	}
	return class.Of(exception).String()
}

func (tr *Tracer) describeCall(t *env.Thread, call *openCall, probe event.Probe, duration time.Duration) Call {
	described := Call{
		Began: time.Duration(max(call.began-tr.began, 0)), Duration: duration, Method: call.name,
		Thread: t.String(env.ThreadName.Get(t, t.Current)), Callees: call.listCallees(),
	}
	if described.Thread == "" {
		described.Thread = fmt.Sprint("#", *env.ThreadNumber.At(t.Current))
	}
	start := 0
	for _, end := range call.ends {
		described.Arguments = append(described.Arguments, string(call.arguments[start:end]))
		start = end
	}
	switch exception := heap.Ref(probe.Value); {
	case probe.Kind == code.Unwinding && exception == 0:
		described.Thrown = thrownClass(exception)
	case probe.Kind == code.Unwinding:
		described.Thrown = string(appendThrowable(nil, t, exception))
	case call.result != "V":
		described.Result = string(appendValue(nil, t, call.result[0], env.Value(probe.Value)))
	}
	return described
}

// mostCallees bounds the size of a summary.
const mostCallees = 20

func (call *openCall) listCallees() (callees []Callee) {
	for point, sum := range call.sums {
		if sum.calls == 0 || call.passes[point].Load() < 0 {
			continue
		}
		i := slices.IndexFunc(callees, func(c Callee) bool { return c.Method == call.callees[point] })
		if i < 0 {
			i = len(callees)
			callees = append(callees, Callee{Method: call.callees[point]})
		}
		callees[i].Calls += uint64(sum.calls)
		callees[i].Total += time.Duration(sum.total)
	}
	slices.SortStableFunc(callees, func(a, b Callee) int { return cmp.Compare(b.Total, a.Total) })
	return callees[:min(len(callees), mostCallees)]
}

// Summary returns a copy of what has been seen, also after Stop.
func (tr *Tracer) Summary() Summary {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	s := tr.summary
	s.Methods, s.Notes = slices.Clone(s.Methods), slices.Clone(s.Notes)
	s.Thrown, s.Slowest = maps.Clone(s.Thrown), slices.Clone(s.Slowest)
	now := cmp.Or(tr.end, thread.Now())
	s.Elapsed = time.Duration(now - tr.began)

	open, oldest := 0, now
	for _, call := range tr.innermost {
		for ; call != nil; call = call.outer {
			open++
			oldest = min(oldest, call.began)
		}
	}
	if age := time.Duration(now - oldest); age > s.Most { // then the slowest call is one of them
		const note = "Calls that had not ended are not counted: %d, of which the oldest had run for %v."
		s.Notes = append(s.Notes, fmt.Sprintf(note, open, age.Round(time.Microsecond)))
	}
	return s
}
