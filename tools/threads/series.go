package threads

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"govm/attach"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/finding"
	"govm/tools/output"
)

// Series is the dumps of one VM, oldest first, with what each thread used between them.
type Series struct {
	// Objects is nil without a heap dump.
	Objects Objects
	// Profiled names the threads whose hot spots a profile has found, which knows better than dumps.
	Profiled []string
	// Outgoing counts the connections that the process has made itself, if that is known.
	Outgoing *int
	// The first step has no time.
	steps []step
}

// Objects answers from a heap dump what a thread dump cannot show. Threads are given by their ids.
type Objects interface {
	// Awaited is the thread that one joins, or that runs the task whose result it waits for, or 0.
	Awaited(thread int64) int64
	// Readers are known holders of the read lock whose write lock a thread waits for.
	Readers(thread int64) []int64
	// Backlog counts the tasks in the queue of the executor that a thread works for.
	Backlog(thread int64) (tasks int64, known bool)
	// Field names the program's field that has what a thread is parked for, or is "".
	Field(thread int64) string
}

// SeriesOf takes saved dumps, oldest first. It keeps the last, and those before it that are of the same process and
// can be told from it in time.
func SeriesOf(dumps ...*pb.ThreadDump) *Series {
	later := step{dump: dumps[len(dumps)-1]}
	var steps []step
	for _, earlier := range slices.Backward(dumps[:len(dumps)-1]) {
		next, follows := stepBetween(earlier, later.dump)
		if !follows {
			break
		}
		steps, later = append(steps, next), step{dump: earlier}
	}
	steps = append(steps, later)
	slices.Reverse(steps)
	return &Series{steps: steps}
}

// stepBetween knows a process by a thread that has the same ids in both dumps.
func stepBetween(earlier, later *pb.ThreadDump) (_ step, follows bool) {
	s := step{dump: later, used: map[*pb.Thread]usage{}, listsOwners: ListsOwners(later)}
	if earlier.TimeMs != 0 && later.TimeMs != 0 {
		s.elapsed = time.Duration(later.TimeMs-earlier.TimeMs) * time.Millisecond
	}
	before := byID(earlier)
	for _, t := range later.Threads {
		old := before[t.Id]
		if old == nil || t.NativeId == 0 || old.NativeId != t.NativeId {
			continue
		}
		if !follows && t.ElapsedNs != nil && old.ElapsedNs != nil { // which is finer than the date
			s.elapsed = time.Duration(*t.ElapsedNs - *old.ElapsedNs)
		}
		follows = true
		if t.CpuNs != nil && old.CpuNs != nil {
			s.used[t] = usage{cpu: time.Duration(max(*t.CpuNs-*old.CpuNs, 0))}
		}
	}
	s.creditMounted()
	return s, follows && s.elapsed > 0
}

// ListsOwners tells a dump that shows by its content that it was taken with -l.
func ListsOwners(dump *pb.ThreadDump) bool {
	return slices.ContainsFunc(dump.Threads, func(t *pb.Thread) bool { return len(t.Synchronizers) > 0 })
}

// byID leaves out the VM's own threads.
func byID(dump *pb.ThreadDump) map[int64]*pb.Thread {
	threads := make(map[int64]*pb.Thread, len(dump.Threads))
	for _, t := range dump.Threads {
		threads[t.Id] = t
	}
	delete(threads, 0)
	return threads
}

// Dumps has the oldest first.
func (s *Series) Dumps() (dumps []*pb.ThreadDump) {
	for _, step := range s.steps {
		dumps = append(dumps, step.dump)
	}
	return dumps
}

func (s *Series) last() *pb.ThreadDump { return s.steps[len(s.steps)-1].dump }

// Length is the time from the first dump to the last.
func (s *Series) Length() (length time.Duration) {
	for _, step := range s.steps {
		length += step.elapsed
	}
	return length
}

// Findings names the hangs, then the threads that spin, then the convoys: a thread that spins while it holds a lock
// is the cause of the convoy there.
func (s *Series) Findings() []finding.Finding {
	findings, _ := s.Diagnose()
	return findings
}

// Diagnose is Findings, with notes on what the dumps leave open.
func (s *Series) Diagnose() (findings []finding.Finding, doubts []string) {
	e := s.examine()
	e.findHangs()
	doubts = e.doubts()
	return output.List(slices.Concat(e.findings, s.spinning(), e.convoys(), leakFindings(s.evenDumps()...))), doubts
}

// Watcher adds the dumps of a running VM to a series.
type Watcher struct {
	Series
	sampler *sampler
}

// NewWatcher takes no dump yet.
func NewWatcher(jvm connect.JVM) *Watcher {
	w := &Watcher{sampler: newSampler(jvm)}
	w.sampler.virtual = true
	return w
}

// Look takes a dump. Only the last one asks for the owners of locks, and only if they are needed.
func (w *Watcher) Look(ctx context.Context, isLast bool) error {
	needsOwners := isLast && len(w.steps) > 0 && lacksOwners(w.last())
	next, err := w.sampler.next(ctx, attach.ThreadOptions{Extended: true, Synchronizers: needsOwners})
	if err != nil && !errors.Is(err, errNoCPUTimes) {
		return err
	}
	if len(w.steps) == 0 {
		next.elapsed = 0
	}
	next.listsOwners = needsOwners
	w.steps = append(w.steps, next)
	return nil
}

// watchFor takes some further dumps, after the first.
func (w *Watcher) watchFor(ctx context.Context, length time.Duration, looks int) (err error) {
	if len(w.steps) == 0 {
		err = w.Look(ctx, false)
	}
	began := time.Now()
	for look := 1; look <= looks && err == nil; look++ {
		due := began.Add(length * time.Duration(look) / time.Duration(looks))
		if err = w.sampler.jvm.Patience.Pause(ctx, time.Until(due)); err == nil {
			err = w.Look(ctx, look == looks)
		}
	}
	return err
}

// lacksOwners tells whether the next dump needs -l, for which a VM may walk its whole heap.
func lacksOwners(dump *pb.ThreadDump) bool {
	return slices.ContainsFunc(queuesOf(dump), func(q *queue) bool {
		return q.owner == nil && q.waiting[0].State != pb.Thread_BLOCKED
	})
}

// Notes say what the dumps lack.
func (w *Watcher) Notes() []string {
	if err := w.sampler.virtualFailure; err != nil && !errors.Is(err, context.Canceled) {
		return []string{fmt.Sprintf("Virtual threads are left out: %v.", err)}
	}
	return nil
}
