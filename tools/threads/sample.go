package threads

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/attach"
	"govm/attach/discover"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
)

// usage is what a thread has had of the processors.
type usage struct {
	cpu time.Duration
	// queued is the time that it was ready while others ran. Only the kernel knows it.
	queued time.Duration
}

// step is what the threads did between two dumps.
type step struct {
	dump    *pb.ThreadDump
	elapsed time.Duration
	used    map[*pb.Thread]usage
	// listsOwners says that the dump is known to have been taken with -l.
	listsOwners bool
}

// sampler takes one dump after another.
type sampler struct {
	jvm connect.JVM
	// tasks maps a thread's id in the VM's own namespace to ours.
	tasks map[int64]string
	known map[string]bool
	// virtual adds the virtual threads to each dump, and virtualFailure is why that failed.
	virtual        bool
	virtualFailure error
	// hasVirtual says that the last dump had some.
	hasVirtual bool
	total      map[int64]usage
	at         time.Time
}

func newSampler(jvm connect.JVM) *sampler {
	return &sampler{jvm: jvm, tasks: map[int64]string{}, known: map[string]bool{}}
}

var errNoCPUTimes = errors.New("the VM gives no CPU times, and the kernel's are not at hand: " +
	"run the tool on the VM's host")

// next takes a dump. The first step's use counts from the threads' start.
func (s *sampler) next(ctx context.Context, options attach.ThreadOptions) (step, error) {
	dump, err := s.jvm.Threads(ctx, options)
	if err != nil {
		return step{}, err
	}
	now, total := time.Now(), map[int64]usage{}
	result := step{dump: dump, elapsed: now.Sub(s.at), used: map[*pb.Thread]usage{}}
	if s.jvm.Process != nil {
		s.findTasks(s.jvm.Process)
	}
	for _, t := range dump.Threads {
		before := s.total[t.NativeId]
		after, ok := s.usageOf(t, before)
		if _, twice := total[t.NativeId]; ok && !twice {
			total[t.NativeId] = after
			result.used[t] = usage{max(after.cpu-before.cpu, 0), max(after.queued-before.queued, 0)}
			t.CpuNs = new(int64(after.cpu))
		}
	}
	isFirst := s.at.IsZero()
	s.total, s.at = total, now
	if s.virtual && s.virtualFailure == nil &&
		(s.hasVirtual || servesVirtual(dump) || isFirst && mayHideVirtual(ctx, s.jvm, dump)) {
		s.virtualFailure = addVirtual(ctx, s.jvm, dump)
		s.hasVirtual = slices.ContainsFunc(dump.Threads, (*pb.Thread).GetVirtual)
		result.creditMounted()
	}
	if len(total) == 0 {
		return result, errNoCPUTimes
	}
	return result, nil
}

// usageOf takes the VM's figure, and the kernel's for HotSpot 8, which has none.
func (s *sampler) usageOf(t *pb.Thread, before usage) (u usage, ok bool) {
	if t.CpuNs != nil && time.Duration(*t.CpuNs) == before.cpu {
		return before, true // most threads are idle
	}
	if task, found := s.tasks[t.NativeId]; found {
		u, ok = taskUsage(s.jvm.Process, task)
	}
	if t.CpuNs != nil {
		u.cpu, ok = time.Duration(*t.CpuNs), true
	}
	return u, ok
}

func (s *sampler) findTasks(process *discover.Process) {
	entries, _ := os.ReadDir(process.ProcPath("task"))
	for _, entry := range entries {
		task := entry.Name()
		if s.known[task] {
			continue
		}
		status, _ := os.ReadFile(process.ProcPath("task/" + task + "/status"))
		_, ids, _ := strings.Cut(string(status), "\nNSpid:")
		ids, _, _ = strings.Cut(ids, "\n")
		if id, err := strconv.ParseInt(ids[strings.LastIndexByte(ids, '\t')+1:], 10, 64); err == nil {
			s.tasks[id], s.known[task] = task, true
		}
	}
}

// busy is the share of a time in which a thread ran, or would have run on a less crowded machine.
func (u usage) busy(elapsed time.Duration) float64 { return float64(u.cpu+u.queued) / float64(elapsed) }
