package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"govm/attach"
	"govm/attach/discover"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/finding"
	"govm/tools/gclog"
	"govm/tools/threads"
	"govm/tools/vitals"
)

// plan is what the command line allows.
type plan struct {
	length time.Duration
	// timeout is 0 if each request has its usual one.
	timeout time.Duration
	// draws and saves say that there will be a page and an archive.
	heap, draws, saves bool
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

	w.reach(ctx)
	w.lookAtMemory(ctx, firstLook)
	if firstOf(w.Troubles, "stopped") == nil {
		began := time.Now()
		finishCounters := w.watchCounters(ctx)
		w.watchThreads(ctx)
		finishCounters()
		w.Watched = time.Since(began)
		w.lookAtMemory(ctx, lastLook)
		w.follow(ctx)
	}
	w.Partial = w.Partial || w.Threads == nil || w.unreachable != nil
	if ctx.Err() != nil {
		w.noteInterruption()
	}
	return w.Evidence, nil
}

// reach makes the first request, so that a VM which takes none is named once.
func (w *watch) reach(ctx context.Context) {
	var failure error
	w.ask(ctx, request{
		what: "answer to any request",
		run: func(ctx context.Context, jvm connect.JVM) error {
			_, failure = jvm.Answer(ctx, "VM.version")
			return failure
		},
	})
	if failure != nil {
		w.giveUp(failure)
	}
	if w.saves {
		w.ask(ctx, request{what: "properties", run: func(ctx context.Context, jvm connect.JVM) (err error) {
			w.Properties, err = jvm.Properties(ctx)
			return err
		}})
		w.ask(ctx, request{what: "command line", run: func(ctx context.Context, jvm connect.JVM) (err error) {
			w.CommandLine, err = jvm.Answer(ctx, "VM.command_line")
			return err
		}})
	}
}

// giveUp asks the VM nothing more. That it is stopped or silent is a finding in itself.
func (w *watch) giveUp(reason error) {
	if w.unreachable != nil {
		return
	}
	w.unreachable = reason
	f := finding.Finding{Confidence: finding.Certain, Evidence: []string{reason.Error()}}
	now, err := discover.Status(w.PID)
	switch {
	case w.jvm.Process.Host == "" && err == nil && now.Stopped():
		f.Kind, f.Title = "stopped", "The process is stopped, by a signal or a debugger"
		f.Try = []string{fmt.Sprintf("kill -CONT %d, or detach the debugger", w.PID)}
	case strings.HasPrefix(reason.Error(), "no answer within"):
		f.Kind, f.Title = "unresponsive", "The VM does not answer"
		f.Try = []string{"a longer -timeout, if it is only slow; it may be in an endless pause, or be swapping"}
	default:
		return
	}
	w.Troubles = append(w.Troubles, f)
}

// hasEnded also notes it.
func (w *watch) hasEnded() bool {
	if w.jvm.Process.Host != "" || !w.jvm.Process.IsEnding() {
		return false
	}
	w.note("The VM ended during the watch. If it left an hs_err file or a heap dump, give that to gojdoctor.")
	w.giveUp(discover.ErrGone)
	return true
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
	if err != nil && ctx.Err() == nil && !w.hasEnded() {
		w.note("No %s: %v.", r.what, err)
		if silence := context.Cause(patient); silence != nil {
			w.giveUp(silence)
		}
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
	if w.jvm.Process.Host == "" {
		watcher.WatchProcess(w.PID)
	}
	var last *pb.Counters
	began := time.Now()
	ended := make(chan error)
	go func() {
		ended <- w.sampleCounters(ctx, gclog.SampleEvery, func(sample *pb.Counters) bool {
			last = sample
			watcher.Add(sample, time.Since(began).Seconds())
			return true
		})
	}()
	return func() {
		cancel()
		err := <-ended
		if last != nil {
			w.Last, w.Collections = vitals.Of(last), watcher.Finish()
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

// watchThreads lasts the length of the watch. Where dumps are dear, it takes only the four that it cannot do without.
func (w *watch) watchThreads(ctx context.Context) {
	const looks, share = 10, 100
	watcher := threads.NewWatcher(w.jvm)
	began, canLook := time.Now(), true
	var took time.Duration
	for look := 0; look <= looks && ctx.Err() == nil && !w.hasEnded(); look++ {
		sleep(ctx, time.Until(began.Add(w.length*time.Duration(look)/looks)))
		isCheap := w.stoppedFor("thread dumps") <= time.Since(began)/share && took < time.Second/2
		if canLook && (isCheap || slices.Contains([]int{0, 3, 6, looks}, look)) {
			asked := time.Now()
			canLook = w.ask(ctx, request{
				what: "thread dumps", stops: true, patience: javaPatience,
				run: func(ctx context.Context, _ connect.JVM) error { return watcher.Look(ctx, look == looks) },
			})
			took = time.Since(asked)
		}
		switch look {
		case looks / 2:
			w.lookAtMemory(ctx, middleLook)
		case looks / 5, looks - looks/5:
			w.glanceAtHeap(ctx)
		}
	}
	w.Partial = w.Partial || !canLook || watcher.Notes() != nil
	w.Notes = append(w.Notes, watcher.Notes()...)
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
