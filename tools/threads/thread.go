// Package threads says what is hot or stuck: it groups stacks, follows locks, ranks threads by CPU and takes profiles.
package threads

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"govm/attach/report"
	pb "govm/proto/govmv1"
	"govm/tools/output"
	"govm/tools/profile"
)

// Thread is a thread as scripts see it.
type Thread struct {
	Name           string   `json:"name"`
	ID             *int64   `json:"id"`
	NativeID       int64    `json:"native_id"`
	Daemon         bool     `json:"daemon"`
	State          *string  `json:"state"`
	CPUMs          *float64 `json:"cpu_ms"`
	ElapsedMs      *float64 `json:"elapsed_ms"`
	AllocatedBytes *uint64  `json:"allocated_bytes"`
	DefinedClasses *uint64  `json:"defined_classes" table:"-"`
	WaitsFor       *string  `json:"waits_for"`
	BlockedBy      *int64   `json:"blocked_by"`
	Holds          []string `json:"holds"`
	Stack          []string `json:"stack"`
	Virtual        bool     `json:"virtual" table:"-"`
}

// Dump is a thread dump as scripts see it. Each deadlock is a cycle of thread ids.
type Dump struct {
	PID       int       `json:"pid"`
	VM        string    `json:"vm"`
	Threads   []Thread  `json:"threads"`
	Deadlocks [][]int64 `json:"deadlocks"`
}

// WriteDump prints a VM's dump for scripts.
func WriteDump(w *output.Writer, pid int, dump *pb.ThreadDump) error {
	d := Dump{pid, dump.Vm, []Thread{}, [][]int64{}}
	waits := map[*pb.Thread]report.Wait{}
	for _, wait := range report.FindWaits(dump.Threads) {
		waits[wait.Thread] = wait
	}
	for _, t := range dump.Threads {
		thread := Thread{
			Name: t.Name, NativeID: t.NativeId, Daemon: t.Daemon, State: stateOf(t),
			CPUMs: milliseconds(t.CpuNs), ElapsedMs: milliseconds(t.ElapsedNs),
			AllocatedBytes: t.AllocatedBytes, DefinedClasses: t.DefinedClasses, Holds: []string{}, Stack: stackOf(t),
			Virtual: t.Virtual,
		}
		if t.Id > 0 {
			thread.ID = &t.Id
		}
		if wait, ok := waits[t]; ok {
			thread.WaitsFor = new(lockName(wait.Lock))
			if wait.Owner != nil {
				thread.BlockedBy = &wait.Owner.Id
			}
		}
		for _, lock := range report.HeldLocks(t) {
			thread.Holds = append(thread.Holds, lockName(lock))
		}
		d.Threads = append(d.Threads, thread)
	}
	for _, deadlock := range dump.Deadlocks {
		d.Deadlocks = append(d.Deadlocks, deadlock.ThreadIds)
	}
	return w.Write(d, output.TableOf("", d.Threads).With("pid", pid))
}

func milliseconds(ns *int64) *float64 {
	if ns == nil {
		return nil
	}
	return new(output.Round(float64(*ns)/1e6, 2))
}

// stateOf is a name of java.lang.Thread.State, or nil for one of the VM's own threads.
func stateOf(t *pb.Thread) *string {
	switch t.State {
	case pb.Thread_STATE_UNSPECIFIED:
		return nil
	case pb.Thread_PARKED:
		return new(pb.Thread_WAITING.String())
	case pb.Thread_SLEEPING, pb.Thread_TIMED_PARKED:
		return new(pb.Thread_TIMED_WAITING.String())
	}
	return new(t.State.String())
}

// framesOf leaves out the nameless frame that holds the locks of a thread whose stack a dump does not show.
func framesOf(t *pb.Thread) []*pb.Frame {
	if frames := t.GetFrames(); len(frames) != 1 || frames[0].ClassName != "" {
		return frames
	}
	return nil
}

func stackOf(t *pb.Thread) []string {
	stack := make([]string, len(framesOf(t)))
	for i, frame := range framesOf(t) {
		stack[i] = report.Frame(frame)
	}
	return stack
}

func methodOf(frame *pb.Frame) string { return frame.GetClassName() + "." + frame.GetMethod() }

// siteOf is the innermost frame that is not the JDK's, else the innermost, else nil.
func siteOf(t *pb.Thread) *pb.Frame {
	for _, frame := range framesOf(t) {
		if isProgram(frame) {
			return frame
		}
	}
	return innermost(t)
}

// isProgram leaves out the JDK's frames, and those that only pass a call on to a lambda.
func isProgram(frame *pb.Frame) bool {
	return !profile.Frame{Method: frame.ClassName}.InJDK() && !strings.Contains(frame.ClassName, "$$Lambda")
}

// placeOf names a thread's site for a title. It adds the caller, since the site is often a mere helper.
func placeOf(t *pb.Thread) string {
	site := siteOf(t)
	if site == nil {
		return "code that the dump does not show"
	}
	for _, frame := range t.Frames[slices.Index(t.Frames, site):] {
		if isProgram(frame) && methodOf(frame) != methodOf(site) && !isEntry(frame) {
			return methodOf(site) + " (called by " + methodOf(frame) + ")"
		}
	}
	return methodOf(site)
}

// isEntry tells the methods with which threads and tasks begin, whose names say nothing.
func isEntry(frame *pb.Frame) bool {
	return frame.Method == "run" || frame.Method == "call" || strings.HasPrefix(frame.Method, "lambda$") ||
		strings.HasPrefix(frame.Method, "access$")
}

// placesOf lists the first few places of some threads.
func placesOf(threads []*watched) string {
	const most = 3
	var places []string
	for _, t := range threads {
		if place := placeOf(t.Thread); len(places) < most && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return strings.Join(places, " and ")
}

func innermost(t *pb.Thread) *pb.Frame {
	if len(framesOf(t)) == 0 {
		return nil
	}
	return t.Frames[0]
}

// whereabouts says where a thread is: "in Thread.sleep(Native Method), under Main.run(Main.java:3)".
func whereabouts(t *pb.Thread) string {
	switch site := siteOf(t); site {
	case nil:
		if len(t.Frames) > 0 {
			return "at a place that the dump does not show"
		}
		return "outside Java code"
	case innermost(t):
		return "in " + report.Frame(site)
	default:
		return "in " + methodOf(innermost(t)) + ", under " + report.Frame(site)
	}
}

func lockName(lock *pb.Object) string {
	if lock.Address == 0 {
		return "a " + cmp.Or(lock.ClassName, "lock")
	}
	return fmt.Sprintf("<0x%016x> (a %s)", lock.Address, lock.ClassName)
}

func quoted(name string) string { return `"` + name + `"` }

// some lists the first few of many names.
func some(names []string) string {
	const most = 6
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, quoted(name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}

func countOf(n int) string {
	if n == 1 {
		return "1 thread"
	}
	return fmt.Sprintf("%d threads", n)
}
