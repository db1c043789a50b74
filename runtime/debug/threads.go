package debug

import (
	"slices"
	"sync"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/continuation"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/jit/front"
	"govm/runtime/thread"
)

// Requests is what has been asked of one java.lang.Thread.
type Requests struct {
	isVirtual, suspended bool
	notes                map[place]*note
	// Unsettled is set if a frame with a note may still be in a fused body, or lack the note's values.
	Unsettled bool
	// Exit is the frame that is to end as soon as the thread goes on, or nil.
	Exit *ForcedExit
	// base is where the thread's frames begin, while it is mounted.
	base thread.Frame
}

// IsSuspended implements env.DebugRequests.
func (r *Requests) IsSuspended() bool { return r.suspended }

// threads has the requests by the threads' ids. The lock is for the map alone.
var threads struct {
	mu       sync.Mutex
	requests map[int64]*Requests
	// suspendsVirtual stands for the suspension of the virtual threads that have no Requests.
	suspendsVirtual bool
	// tracing is nil until Start.
	tracing func(object heap.Ref) env.Tracing
}

// Start prepares the VM for a debugger, whose function tracing says what a java.lang.Thread is to be traced for. The
// world is stopped, or the VM has yet to boot.
func Start(vm *env.VM, tracing func(object heap.Ref) env.Tracing) {
	if threads.tracing != nil {
		return
	}
	threads.tracing, threads.requests = tracing, make(map[int64]*Requests)
	vm.Hooks.InTransition = func(t *env.Thread, begins bool) {
		t.Debug.InTransition = begins
		Refresh(t)
	}
	Observe(vm, front.Mounts, true)
	vm.Events.ThreadStarted.Subscribe(func(t *thread.Thread) { Refresh(env.ThreadOf(&t.Mutator)) })
	watchClasses(vm)
}

// IsStarted reports whether Start has been called.
func IsStarted() bool { return threads.tracing != nil }

// Observe says whether compiled code must let something be seen. The world is stopped, or the VM has yet to boot.
func Observe(vm *env.VM, what front.Observations, isObserved bool) {
	if vm.Compiler != nil {
		vm.Compiler.Observe(what, isObserved)
	} else if isObserved {
		vm.Compilation.Observed |= what
	}
}

// findRequests returns nil if nothing has been asked of a java.lang.Thread.
func findRequests(object heap.Ref) *Requests {
	threads.mu.Lock()
	defer threads.mu.Unlock()
	return threads.requests[*env.ThreadNumber.At(object)]
}

func requestsFor(object heap.Ref) *Requests {
	r := findRequests(object)
	if r == nil {
		r = &Requests{isVirtual: continuation.IsVirtual(object), suspended: IsSuspended(object)}
		r.notes = make(map[place]*note)
		threads.mu.Lock()
		defer threads.mu.Unlock()
		threads.requests[*env.ThreadNumber.At(object)] = r
	}
	return r
}

// RequestsOf returns those of t's current java.lang.Thread, or nil.
func RequestsOf(t *env.Thread) *Requests {
	r, _ := t.Debug.Requests.(*Requests)
	return r
}

// Forget drops what was asked of t's current java.lang.Thread, which has ended.
func Forget(t *env.Thread) {
	t.AwaitResumption()
	threads.mu.Lock()
	delete(threads.requests, *env.ThreadNumber.At(t.Current))
	threads.mu.Unlock()
	Refresh(t)
}

// VisitRoots visits the references in the requests, in a pause.
func VisitRoots(visit gc.RootVisitor) {
	for _, r := range threads.requests {
		for _, n := range r.notes {
			n.visit(visit)
		}
		if r.Exit != nil {
			r.Exit.Result.visit(visit)
		}
	}
}

// Refresh brings t's flags up to date. The caller is t, or has stopped the world.
func Refresh(t *env.Thread) {
	if threads.tracing == nil || t.Current == 0 {
		return
	}
	d := &t.Debug
	var r *Requests
	d.Requests, d.Tracing = nil, 0
	if !d.InTransition {
		r, d.Tracing = findRequests(t.Current), threads.tracing(t.Current)
	}
	if suspends := !d.InTransition && !d.Unsuspendable && IsSuspended(t.Current); suspends != d.Suspends {
		d.Suspends = suspends
		javathread.Suspend(t, suspends)
	}

	hasNotes := r != nil && len(r.notes) > 0
	d.Interprets = d.Tracing != 0 || r != nil && (r.Unsettled || r.Exit != nil)
	d.Attention = d.Interprets || d.Suspends || hasNotes || t.AsyncException != 0
	t.Stops = stopsFor(d.Tracing, hasNotes)
	if r != nil {
		d.Requests = r
		if hasNotes || r.Exit != nil {
			r.base = baseOf(t, r.isVirtual)
		}
	}
	if d.Interprets {
		t.RequestPoll()
	}
}

func stopsFor(tracing env.Tracing, hasNotes bool) code.Stops {
	if tracing == 0 && !hasNotes {
		return code.UsualStops
	}
	stops := code.UsualStops&^code.StopRejoin | code.StopReturn
	if tracing&env.TraceSteps != 0 {
		stops |= code.StopStep
	}
	if tracing&env.TraceEntries != 0 {
		stops |= code.StopEntry
	}
	return stops
}

// RefreshAll is Refresh for every thread. The world is stopped.
func RefreshAll(vm *env.VM) {
	for _, t := range javathread.Threads(vm) {
		Refresh(t)
	}
}

// SetUnsuspendable says that t's virtual thread takes or has given up a lock which its carrier needs.
func SetUnsuspendable(t *env.Thread, begins bool) {
	if threads.tracing != nil {
		t.Debug.Unsuspendable = begins
		Refresh(t)
	}
}

// IsSuspended reports whether a debugger has suspended a java.lang.Thread.
func IsSuspended(object heap.Ref) bool {
	if r := findRequests(object); r != nil {
		return r.suspended
	}
	return threads.suspendsVirtual && continuation.IsVirtual(object)
}

// SetSuspended suspends or resumes a java.lang.Thread. The world is stopped, and RefreshAll is to follow.
func SetSuspended(object heap.Ref, suspended bool) { requestsFor(object).suspended = suspended }

// SetVirtualSuspended is SetSuspended for all virtual threads, also those to come, but for the exceptions.
func SetVirtualSuspended(suspended bool, exceptions []heap.Ref) {
	var excepted []*Requests
	for _, object := range exceptions {
		excepted = append(excepted, requestsFor(object))
	}
	threads.suspendsVirtual = suspended
	for _, r := range threads.requests {
		if r.isVirtual && !slices.Contains(excepted, r) {
			r.suspended = suspended
		}
	}
}
