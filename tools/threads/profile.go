package threads

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"govm/attach"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/profile"
)

// profiler weighs the stacks of thread dumps by the time that passed, or by the CPU time that was used.
type profiler struct {
	*profile.Profile
	// owed is the CPU time of threads that have not been seen running since they used it.
	owed map[int64]*debt
}

type debt struct {
	thread string
	cpu    time.Duration
}

func newProfiler(event profile.Event, interval time.Duration) *profiler {
	p := profile.New(event, "thread dumps")
	p.Start, p.Interval = time.Now(), int64(interval)
	p.Note("Thread dumps stop the program and see it only at safepoints: trust a caller's share more than a leaf's.")
	return &profiler{p, map[int64]*debt{}}
}

// Sample profiles the CPU or wall time of a VM. If the VM or the context ends first, it returns what it has
// beside the error.
func Sample(
	ctx context.Context, jvm connect.JVM, event profile.Event, length, interval time.Duration,
) (_ *profile.Profile, err error) {
	s := newSampler(jvm)
	if _, err := s.next(ctx, attach.ThreadOptions{}); err != nil {
		return nil, err
	}
	p := newProfiler(event, interval)
	for took := time.Duration(0); err == nil && p.Length < length; {
		// The VM runs undisturbed for at least half of the time, and the jitter keeps a periodic program out of step.
		pause := max(interval/2+rand.N(interval)-took, took)
		if err = jvm.Patience.Pause(ctx, min(pause, length-p.Length)); err != nil {
			break
		}
		asked := time.Now()
		var next step
		if next, err = s.next(ctx, attach.ThreadOptions{}); err == nil {
			p.add(next)
		}
		took = time.Since(asked)
	}
	if p.Length == 0 {
		return nil, err
	}
	p.settle()
	return p.Profile, err
}

// Profile has the stacks of all threads, each dump with the same weight.
func (s *Series) Profile() *profile.Profile {
	interval := max(s.Length()/time.Duration(len(s.steps)), time.Millisecond)
	p := newProfiler(profile.Wall, interval)
	for _, next := range s.steps {
		next.elapsed = interval
		p.add(next)
	}
	return p.Profile
}

func (p *profiler) add(s step) {
	p.VM = s.dump.Vm
	for _, t := range s.dump.Threads {
		switch {
		case p.Event == profile.CPU:
			p.addCPU(t, s)
		case len(t.Frames) > 0:
			p.addStack(t, s.elapsed)
		}
	}
	p.Length += s.elapsed
}

// addCPU gives a thread's CPU time to the next stack on which it is seen running.
func (p *profiler) addCPU(t *pb.Thread, s step) {
	used := s.used[t]
	if len(t.Frames) == 0 {
		p.addStandIn("VM", t.Name, used.cpu)
		return
	}
	owed := cmp.Or(p.owed[t.NativeId], &debt{})
	owed.thread = t.Name
	owed.cpu += used.cpu
	p.owed[t.NativeId] = owed
	// Java calls a thread runnable while it waits in a system call.
	if owed.cpu > 0 && t.State == pb.Thread_RUNNABLE && (!t.Frames[0].Native || used.busy(s.elapsed) >= 0.5) {
		p.addStack(t, owed.cpu)
		owed.cpu = 0
	}
}

func (p *profiler) addStack(t *pb.Thread, weight time.Duration) {
	stack := make([]profile.FrameID, len(t.Frames))
	for i, f := range t.Frames {
		frame := profile.Frame{
			Method: profile.JavaMethod(f.ClassName, f.Method), File: f.File, Line: f.Line, Kind: profile.Java,
		}
		if f.Native {
			frame.Kind = profile.Native
		}
		stack[i] = p.Frame(frame)
	}
	state := p.Name(*cmp.Or(stateOf(t), new("")))
	p.Add(p.Length, profile.Context{Stack: p.Stack(stack...), Thread: p.Name(t.Name), State: state}, 1, int64(weight))
}

// addStandIn counts time that has no stack.
func (p *profiler) addStandIn(reason, thread string, cpu time.Duration) {
	if cpu > 0 {
		stack := p.Stack(p.Label(reason+": "+thread), p.Label(reason))
		p.Add(p.Length, profile.Context{Stack: stack, Thread: p.Name(thread)}, 1, int64(cpu))
	}
}

func (p *profiler) settle() {
	for _, id := range slices.Sorted(maps.Keys(p.owed)) {
		p.addStandIn("between samples", p.owed[id].thread, p.owed[id].cpu)
	}
}
