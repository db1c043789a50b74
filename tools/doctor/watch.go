package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"govm/attach"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/gclog"
	"govm/tools/threads"
	"govm/tools/vitals"
)

// plan is what the command line allows.
type plan struct {
	length time.Duration
	// timeout is 0 if each request has its usual one.
	timeout time.Duration
	heap    bool
}

// watch gathers the evidence on a running VM. What fails becomes a note, and the rest goes on.
type watch struct {
	*Evidence
	plan
	jvm connect.JVM
	// unreachable is why the VM is asked nothing more.
	unreachable error
}

func watchVM(ctx context.Context, pid int, host string, p plan) (*Evidence, error) {
	jvm, err := connect.Open(pid, host)
	if err != nil {
		return nil, err
	}
	defer jvm.Close()
	jvm.PID = pid
	w := &watch{Evidence: &Evidence{Source: "pid " + connect.Name(pid, host), PID: pid}, plan: p, jvm: jvm}

	w.lookAtMemory(ctx, firstLook)
	began := time.Now()
	finishCounters := w.watchCounters(ctx)
	w.watchThreads(ctx)
	finishCounters()
	w.Watched = time.Since(began)
	w.lookAtMemory(ctx, lastLook)

	if ctx.Err() != nil {
		w.Partial = true
		w.note("Interrupted: this is what was known until then.")
	}
	return w.Evidence, nil
}

// request is something to ask of the VM.
type request struct {
	// what is named in the note on a failure, and among the stops: "thread dumps".
	what string
	// stops says that the program stands still meanwhile.
	stops bool
	// patience is how long the VM may be silent, if that is not the usual time.
	patience time.Duration
	run      func(ctx context.Context, jvm connect.JVM) error
}

// ask tells whether the request succeeded. A failure is noted.
func (w *watch) ask(ctx context.Context, r request) bool {
	if ctx.Err() != nil || w.unreachable != nil {
		return false
	}
	const usualPatience = 10 * time.Second
	jvm := w.jvm
	patient, patience := attach.WithPatience(ctx, jvm.Process, cmp.Or(w.timeout, r.patience, usualPatience))
	defer patience.End()
	jvm.Patience = patience
	before, isCounted := w.timeAtSafepoints()
	began := time.Now()
	err := r.run(patient, jvm)
	if r.stops && err == nil {
		stopped := time.Since(began)
		if after, _ := w.timeAtSafepoints(); isCounted && after > before {
			stopped = min(stopped, after-before)
		}
		w.addStop(r.what, stopped)
	}
	if err != nil && ctx.Err() == nil {
		w.note("No %s: %v.", r.what, err)
		w.unreachable = context.Cause(patient)
	}
	return err == nil
}

// timeAtSafepoints includes the time to reach them.
func (w *watch) timeAtSafepoints() (_ time.Duration, isCounted bool) {
	sample, err := w.jvm.Process.Counters()
	if err != nil {
		return 0, false
	}
	counters := vitals.Of(sample)
	reaching, _ := counters.Time("sun.rt.safepointSyncTime")
	stopped, isCounted := counters.Time("sun.rt.safepointTime")
	return reaching + stopped, isCounted
}

// watchCounters samples beside the other requests, until finish is called.
func (w *watch) watchCounters(ctx context.Context) (finish func()) {
	ctx, cancel := context.WithCancel(ctx)
	var watcher gclog.Watcher
	var first, last *pb.Counters
	began := time.Now()
	ended := make(chan error)
	go func() {
		ended <- w.sampleCounters(ctx, gclog.SampleEvery, func(sample *pb.Counters) bool {
			first, last = cmp.Or(first, sample), sample
			watcher.Add(sample, time.Since(began).Seconds())
			return true
		})
	}()
	return func() {
		cancel()
		err := <-ended
		if first != nil {
			w.First, w.Last = vitals.Of(first), vitals.Of(last)
			w.Collections = watcher.Finish()
		} else if err != nil && !errors.Is(err, context.Canceled) {
			w.note("The collector was not watched: %v.", err)
		}
	}
}

// sampleCounters has a connection of its own, since a target is not for concurrent use.
func (w *watch) sampleCounters(ctx context.Context, interval time.Duration, receive func(*pb.Counters) bool) error {
	jvm, err := connect.Open(w.PID, w.jvm.Process.Host)
	if err != nil {
		return fmt.Errorf("no counters: %w", err)
	}
	defer jvm.Close()
	return jvm.WatchCounters(ctx, interval, receive)
}

// watchThreads lasts the length of the watch.
func (w *watch) watchThreads(ctx context.Context) {
	const looks = 10
	watcher := threads.NewWatcher(w.jvm)
	began, canLook := time.Now(), true
	for look := 0; look <= looks && ctx.Err() == nil; look++ {
		sleep(ctx, time.Until(began.Add(w.length*time.Duration(look)/looks)))
		canLook = canLook && w.ask(ctx, request{
			what: "thread dumps", stops: true,
			run: func(ctx context.Context, _ connect.JVM) error { return watcher.Look(ctx, look == looks) },
		})
		if look == looks/2 {
			w.lookAtMemory(ctx, middleLook)
		} else if look == looks/5 || look == looks-looks/5 {
			w.glanceAtHeap(ctx)
		}
	}
	w.Partial = !canLook
	if len(watcher.Dumps()) > 0 {
		w.Threads = &watcher.Series
	}
}

func sleep(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}
