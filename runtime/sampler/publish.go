package sampler

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/thread"
)

// publisher turns captures into samples.
type publisher struct {
	events  *event.Stream
	walker  walker
	symbols *symbolCache
	frames  []event.Frame
	// clockOffset leads from the kernel's monotonic clock to thread.Now.
	clockOffset int64
	// held wait for the end of the pause, since the names of their threads are in the heap.
	held []javaSample
	// endedIDs has the Java ids of threads that have just ended, by the kernel's.
	endedIDs map[int32]int64
}

// javaSample is a sample of a Java thread that is yet to be named.
type javaSample struct {
	event.Sample
	kind      Kind
	thread    *env.Thread
	isVirtual bool
}

func newPublisher(vm *env.VM) publisher {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // every kernel has it
	return publisher{
		events: vm.Events, walker: walker{vm: vm, limit: maxFrames}, clockOffset: thread.Now() - now.Nano(),
		symbols: &symbolCache{known: make(map[uintptr][]event.Frame)}, endedIDs: make(map[int32]int64),
	}
}

// publishCapture takes nil for a thread without a Java stack.
func (p *publisher) publishCapture(c *capture, t *env.Thread, weight time.Duration) {
	sample := event.Sample{Time: c.time.Nano() + p.clockOffset, Weight: weight}
	p.frames = p.frames[:0]
	c.skipPreemption()
	if !p.walker.vm.Compiler.Contains(c.registers[pcRegister]) {
		p.frames = p.symbols.appendFrames(p.frames, c)
	}
	if t == nil {
		sample.Stack = event.Stack{Frames: p.frames, Truncated: c.depth == machineFrames}
		sample.Thread = event.Identity{Name: nameByWork(p.frames, c.tid), SystemID: c.tid}
		p.publish(c.kind, sample)
		return
	}
	java := p.walker.walkCapture(c)
	p.frames = append(aboveJava(p.frames, java.Frames), java.Frames...)
	sample.Stack = event.Stack{Frames: p.frames, Truncated: java.Truncated}
	unnamed := javaSample{sample, c.kind, t, p.walker.isVirtual}
	switch epoch := shared.epoch.Load(); {
	case epoch%2 == 1:
		unnamed.Stack.Frames = slices.Clone(p.frames)
		p.held = append(p.held, unnamed)
	case epoch == c.epoch:
		p.publishAs(unnamed, c.current)
	default:
		p.publishAs(unnamed, t.Current)
	}
}

// publishStanding is for a thread whose frames stand still.
func (p *publisher) publishStanding(t *env.Thread, now int64, weight time.Duration) {
	sample := event.Sample{Time: now, Weight: weight, Stack: p.walker.walkStanding(t)}
	p.publishAs(javaSample{sample, Wall, t, p.walker.isVirtual}, t.Current)
}

func (p *publisher) publishHeld() {
	for _, sample := range p.held {
		p.publishAs(sample, sample.thread.Current)
	}
	p.held = nil
}

// publishAs takes what was the thread's Current. The frames that mount a virtual thread are its carrier's.
func (p *publisher) publishAs(s javaSample, current heap.Ref) {
	own, tid := s.thread.Object, s.thread.TID.Load()
	switch {
	case own == 0: // it has ended, and its roots are no longer kept up
		s.Thread = event.Identity{Name: s.thread.NativeName, JavaID: p.endedIDs[tid], SystemID: tid}
	case s.isVirtual && current != own:
		s.Thread = env.Identify(reader, current, 0)
	default:
		s.Thread = env.Identify(reader, own, tid)
	}
	p.publish(s.kind, s.Sample)
}

func (p *publisher) publish(kind Kind, sample event.Sample) {
	if kind == CPU {
		p.events.CPUSampled.Publish(sample)
	} else {
		p.events.WallSampled.Publish(sample)
	}
}

// nameByWork names a thread that is not Java's. Go moves the VM's work from one thread to another.
func nameByWork(frames []event.Frame, tid int32) string {
	switch {
	case hasFunction(frames, "govm/runtime/jit"):
		return "Compiler"
	case slices.ContainsFunc(frames, isCollector):
		return "Collector"
	case hasFunction(frames, ""):
		return "VM"
	}
	name, _ := os.ReadFile(fmt.Sprintf("/proc/self/task/%d/comm", tid)) // a thread that has ended has no name
	return strings.TrimSpace(string(name))
}
