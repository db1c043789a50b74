package attach

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"govm/attach/discover"
	"govm/attach/perfdata"
)

// connectTimeout bounds the wait for a socket, however long the request itself may take.
const connectTimeout = 10 * time.Second

// Patience is how long a tool waits for a process.
type Patience struct {
	timeout time.Duration
	timer   *time.Timer
	cancel  context.CancelCauseFunc
}

// WithPatience returns a context that ends when the process has been silent for the timeout, or soon
// after it is stopped. Its cause tells what is known of the process.
func WithPatience(
	parent context.Context, process *discover.Process, timeout time.Duration,
) (context.Context, *Patience) {
	ctx, cancel := context.WithCancelCause(parent)
	timer := time.AfterFunc(timeout, func() {
		cancel(unresponsive(process, fmt.Sprintf("no answer within %v", timeout)))
	})
	go func() {
		const lookEvery, stoppedLooks = 500 * time.Millisecond, 4 // a profiler or debugger may stop it for a moment
		for stopped := 0; process.Host == ""; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(lookEvery):
			}
			if err := checkRunning(process); err == nil || errors.Is(err, discover.ErrGone) {
				stopped = 0
			} else {
				stopped++
				if stopped == stoppedLooks {
					cancel(err)
				}
			}
		}
	}()
	return ctx, &Patience{timeout, timer, cancel}
}

// End ends the context.
func (p *Patience) End() {
	p.timer.Stop()
	p.cancel(nil)
}

// Pause waits between two requests, which is not held against the process.
func (p *Patience) Pause(ctx context.Context, pause time.Duration) error {
	p.timer.Stop()
	defer p.timer.Reset(p.timeout)
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(pause):
		return nil
	}
}

// Extend gives the process that much longer than the timeout, from now, for work that was asked to take time.
func (p *Patience) Extend(length time.Duration) { p.timer.Reset(max(p.timeout+length, length)) }

// Output wraps the writer that an answer goes to, so that a slow reader, such as a pager, is not held
// against the process.
func (p *Patience) Output(w io.Writer) io.Writer { return unhurried{p, w} }

type unhurried struct {
	*Patience
	to io.Writer
}

func (u unhurried) Write(data []byte) (int, error) {
	u.timer.Stop()
	defer u.timer.Reset(u.timeout)
	return u.to.Write(data)
}

// checkRunning keeps requests and signals from a stopped process, which would act on them long after.
func checkRunning(process *discover.Process) error {
	now, err := discover.Status(process.PID)
	if err == nil && now.Stopped() {
		return unresponsive(process, "the process is stopped")
	}
	return err
}

func unresponsive(process *discover.Process, what string) error {
	if process.Host != "" {
		return errors.New(what)
	}
	if now, err := discover.Status(process.PID); err == nil {
		what += fmt.Sprintf(": state %s, %d threads", now.State, now.Threads)
	}
	if counters := countersOf(process); len(counters) > 0 {
		if cause := counters["sun.gc.cause"].GetText(); cause != "" && cause != "No GC" {
			what += ", in a collection for " + cause
		}
		what += fmt.Sprintf(", %d young and %d full collections so far; "+
			"gojstat and gojcmd's PerfCounter.print still work",
			counters["sun.gc.collector.0.invocations"].GetNumber(),
			counters["sun.gc.collector.1.invocations"].GetNumber())
	}
	return errors.New(what)
}

// countersOf is empty if there are none.
func countersOf(process *discover.Process) perfdata.Index {
	sample, _ := process.Counters()
	return perfdata.NewIndex(sample)
}

func attachDisabled(process *discover.Process, counters perfdata.Index) bool {
	if capabilities := counters["sun.rt.jvmCapabilities"].GetText(); capabilities != "" {
		return capabilities[0] != '1'
	}
	return process.HasOption("-XX:+DisableAttachMechanism")
}

// errNotYet makes poll try again.
var errNotYet = errors.New("not yet")

// poll calls try, at first in quick succession, until it gives anything but errNotYet, which poll returns at the limit.
func poll(ctx context.Context, limit time.Duration, try func() error) error {
	began := time.Now()
	for pause := 200 * time.Microsecond; ; pause = min(pause*3/2, 50*time.Millisecond) {
		if err := try(); !errors.Is(err, errNotYet) || time.Since(began) > limit {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}
