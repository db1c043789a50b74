package recorder

import (
	"sync"
	"sync/atomic"

	"govm/gc"
	pb "govm/proto/govmv1"
	"govm/runtime/env"
	"govm/runtime/thread"
	"govm/vmd/gclog"
	"govm/vmd/recorder/chunk"
	"govm/vmd/recorder/schema"
)

// Daemon is what the recorder needs beyond the runtime.
type Daemon struct {
	// Allowed is the flag FlightRecorder.
	Allowed bool
	Heap    *gc.Config
	Log     *gclog.Log
	Info    func() *pb.VMInfo
	Flags   func() []*pb.Flag
	// ThreadDump is called in a safe region.
	ThreadDump func() (string, error)
}

// Recorder is a VM's one Flight Recorder. It does nothing until the library calls it.
type Recorder struct {
	daemon Daemon
	// vm is set by the library's first call.
	vm          *env.VM
	isRecording atomic.Bool
	settings    settings
	sources     sources
	classes     eventClasses
	disk        disk
	loads       loads
	// safepoints counts those that were recorded.
	safepoints atomic.Int64

	// mu guards what follows.
	mu        sync.Mutex
	buffer    buffer
	constants constants
	// scratch is the event that is being encoded.
	scratch    chunk.Record
	writers    writers
	oldObjects []oldObject
	// excluded has the ids of the threads whose events are dropped.
	excluded map[int64]bool
}

// New returns a recorder whose natives are yet to be registered.
func New(daemon Daemon) *Recorder { return &Recorder{daemon: daemon} }

// occasion holds the implicit fields of an event. Those that its type lacks are ignored.
type occasion struct {
	// start is by thread.Now, and 0 for now.
	start, duration int64
	// The event is of the calling thread and its stack, or else of the VM's work of the given name.
	caller *env.Thread
	work   string
}

// since is the occasion of something that the calling thread has just finished.
func since(start int64, t *env.Thread) occasion {
	return occasion{start: start, duration: thread.Now() - start, caller: t}
}

// emit records an event, if that is wanted. Fill adds the fields, and is called with the lock held.
func (r *Recorder) emit(id schema.ID, o occasion, fill func(e *chunk.Record)) {
	if !r.wants(id) || id.HasDuration() && o.duration < r.settings.of[id].threshold.Load() {
		return
	}
	if o.start == 0 {
		o.start = thread.Now()
	}
	var stack walked
	if id.HasStack() && o.caller != nil && r.settings.of[id].hasStack.Load() {
		stack = r.walk(o.caller, 0)
		defer stack.release()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if o.caller != nil && r.isExcluded(o.caller.Current) {
		return
	}
	e := r.begin(id, o.start)
	if id.HasDuration() {
		e.Long(o.duration)
	}
	switch {
	case id.HasThread() && o.caller != nil:
		e.Ref(r.constants.threadOf(o.caller, o.caller.Current))
	case id.HasThread():
		e.Ref(r.constants.worker(o.work))
	}
	if id.HasStack() {
		e.Ref(r.constants.stack(stack.Stack, r.settings.depth()))
	}
	fill(e)
	r.commit(e)
}

// begin starts an event, for the holder of the lock.
func (r *Recorder) begin(id schema.ID, start int64) *chunk.Record {
	return r.scratch.Reset().Int(int(id)).Long(start)
}

// commit ends it.
func (r *Recorder) commit(e *chunk.Record) {
	r.buffer.current().Add(e)
	r.added()
}

func (r *Recorder) wants(id schema.ID) bool {
	return r.settings.of[id].isEnabled.Load() && r.isRecording.Load()
}

func (r *Recorder) beginRecording(t *env.Thread) {
	r.vm.StopTheWorld(t, func() { // so that no thread or loader is missed
		r.mu.Lock()
		defer r.mu.Unlock()
		r.buffer.discard()
		r.constants.open(t)
		r.sources.always = r.followThreadsAndLoaders()
		r.isRecording.Store(true)
	})
	r.loads.start(t)
	r.resubscribe(t)
}

func (r *Recorder) endRecording(t *env.Thread) {
	r.isRecording.Store(false)
	r.resubscribe(t)
	t.Blocked(func() { r.rotate("") })
	r.sources.always.cancel()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.buffer.discard()
	r.constants.forgetAll()
}
