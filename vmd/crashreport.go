package vmd

import (
	"os"
	"runtime"
	"syscall"
	"time"

	"govm/gc"
	"govm/runtime/cc"
	"govm/runtime/event"
	"govm/runtime/sampler"
	"govm/vmd/crash"
)

// catchCrashes says what goes into the crash report. The sections allocate as little as they can, since the crash
// may be for want of memory.
func (d *daemon) catchCrashes(start time.Time) {
	options := crash.Options{
		Commands:  splitCommands(d.flags.OnError),
		Path:      withPID(d.flags.ErrorFile),
		DumpCore:  d.flags.CreateCoredumpOnCrash,
		Temporary: func() []string { return d.server.Files() },
		Sections: []crash.Section{
			{Title: "VM", Write: func(r *crash.Report) { d.reportVM(r, start) }},
			{Title: "Flags", Write: d.reportFlags},
			{Title: "Collector", Write: d.reportCollector},
			{Title: "The failing Java thread", Write: func(r *crash.Report) { d.reportThreads(r, true) }},
			{Title: "Other Java threads", Write: func(r *crash.Report) { d.reportThreads(r, false) }},
			{Title: "Flight Recorder", Write: func(r *crash.Report) { d.recorder.Rescue(r) }},
		},
	}
	switch {
	case d.flags.SuppressFatalErrorMessage:
		options.Path = os.DevNull
	case d.flags.ErrorFileToStdout:
		options.Descriptor = syscall.Stdout
	case d.flags.ErrorFileToStderr:
		options.Descriptor = syscall.Stderr
	}
	crash.Catch(options)
	cc.CatchFaults()
	cc.WaitForThreads(time.Minute)
}

func (d *daemon) reportVM(r *crash.Report, start time.Time) {
	r.Print("Version: ", d.property("java.vm.version"), ", ", d.property("java.vm.info"), ", ")
	r.Print(runtime.Version(), ", ", runtime.GOARCH, "\n")
	r.Print("JDK: ", d.jdk.RuntimeVersion, " in ", d.jdk.Home, "\n")
	r.Print("Uptime: ", r.Number(int(time.Since(start).Milliseconds())), " ms\nCommand:")
	for _, word := range os.Args {
		r.Print(" ", word)
	}
	r.Print("\n")
}

func (d *daemon) reportFlags(r *crash.Report) {
	for _, option := range d.launch.VMOptions {
		r.Print(option, "\n")
	}
	f := d.flags
	r.Print("In effect: heap from ", r.Number(int(f.InitialHeapSize>>10)))
	r.Print("K to ", r.Number(int(f.MaxHeapSize>>10)))
	r.Print("K, stacks of ", r.Number(f.ThreadStackSize))
	r.Print("K, ", r.Number(f.CPUs), " processors\n")
}

func (d *daemon) reportCollector(r *crash.Report) {
	a := &d.activity
	r.Print(d.flags.Describe().Name, ", ", r.Number(a.pauses), " pauses so far\n")
	if a.pause != "" {
		r.Print("In Pause ", string(a.pause), " (", string(a.cause), ")\n")
	}
	if a.phase != "" {
		r.Print("In Concurrent ", string(a.phase), "\n")
	}
	if a.pause == "" && a.phase == "" {
		r.Print("In no pause and no concurrent phase\n")
	}
	if d.vm != nil {
		heap := d.vm.Collector.Usage().Heap
		r.Print("Heap: ", r.Number(int(heap.Used>>10)))
		r.Print("K used of ", r.Number(int(heap.MaxCapacity>>10)), "K\n")
	}
}

// reportThreads reads nothing of the Java heap, which a collector may have left half moved.
func (d *daemon) reportThreads(r *crash.Report, failing bool) {
	if d.vm == nil {
		return
	}
	for t := range d.vm.UnstoppedThreads {
		tid := int(t.TID.Load())
		if (tid == r.Thread) != failing || !r.Item() {
			continue
		}
		r.Print(`"`, t.NativeName, `" tid `, r.Number(tid), "\n")
		if !failing && !t.IsSafe() && d.activity.pause == "" { // in a pause, the one that runs is collecting
			r.Print("\t(running, so its stack is not known)\n")
			continue
		}
		stack := sampler.StackAtCrash(t, frameRoom[:])
		for _, f := range stack.Frames {
			reportFrame(r, f)
		}
		if stack.Truncated {
			r.Print("\t...\n")
		}
	}
}

// frameRoom bounds a stack in the report.
var frameRoom [1024]event.Frame

func reportFrame(r *crash.Report, f event.Frame) {
	m := f.Method
	r.Print("\tat ", m.Class.Name, ".", m.Name, "(", m.Class.File.SourceFile())
	if _, line := f.Position(); line >= 0 {
		r.Print(":", r.Number(line))
	}
	r.Print(")\n")
}

// activity is what the collector is doing.
type activity struct {
	pauses int
	pause  gc.PauseKind
	cause  gc.Cause
	phase  gc.PhaseKind
}

func (a *activity) subscribe(events *gc.Events) {
	events.PauseStarted.Subscribe(func(p *gc.Pause) { a.pause, a.cause = p.Kind, p.Cause })
	events.PauseEnded.Subscribe(func(*gc.Pause) { a.pause, a.pauses = "", a.pauses+1 })
	events.PhaseStarted.Subscribe(func(p *gc.Phase) { a.phase = p.Kind })
	events.PhaseEnded.Subscribe(func(*gc.Phase) { a.phase = "" })
}
