package threads

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"govm/attach"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/finding"
	"govm/tools/output"
)

// Top ranks a VM's threads by their CPU time in an interval. 100 percent is one processor.
type Top struct {
	PID        int               `json:"pid"`
	Seconds    float64           `json:"seconds"`
	CPUPercent float64           `json:"cpu_percent"`
	Findings   []finding.Finding `json:"findings"`
	Threads    []Ranked          `json:"threads"`
}

// Ranked is a thread with its last stack.
type Ranked struct {
	CPUPercent float64  `json:"cpu_percent"`
	CPUMs      float64  `json:"cpu_ms"`
	Name       string   `json:"name"`
	NativeID   int64    `json:"native_id"`
	State      *string  `json:"state"`
	Stack      []string `json:"stack"`
}

// looks is how many dumps follow the first, so that a thread which stays in one place stands out.
const looks = 5

// history is one thread in each of the dumps.
type history struct {
	usage
	seen []*pb.Thread
}

// Rank watches a VM, and keeps the threads that used most.
func Rank(ctx context.Context, jvm connect.JVM, interval time.Duration, most int) (*Top, error) {
	s := newSampler(jvm)
	last, err := s.next(ctx, attach.ThreadOptions{})
	if err != nil {
		return nil, err
	}
	var steps []step
	for began := time.Now(); len(steps) < looks; steps = append(steps, last) {
		due := began.Add(interval / looks * time.Duration(len(steps)+1))
		if err = jvm.Patience.Pause(ctx, time.Until(due)); err != nil {
			return nil, err
		}
		needsOwners := len(steps) == looks-1 && lacksOwners(last.dump)
		options := attach.ThreadOptions{Extended: true, Synchronizers: needsOwners}
		if last, err = s.next(ctx, options); err != nil {
			return nil, err
		}
	}
	return rank(jvm.PID, steps, most), nil
}

func rank(pid int, steps []step, most int) *Top {
	var elapsed, total time.Duration
	var dumps []*pb.ThreadDump
	var histories []*history
	byID := map[int64]*history{}
	for _, s := range steps {
		elapsed, dumps = elapsed+s.elapsed, append(dumps, s.dump)
		for _, t := range s.dump.Threads {
			h := byID[t.NativeId]
			if h == nil {
				h = &history{}
				byID[t.NativeId], histories = h, append(histories, h)
			}
			h.cpu += s.used[t].cpu
			h.queued += s.used[t].queued
			h.seen = append(h.seen, t)
			total += s.used[t].cpu
		}
	}
	slices.SortStableFunc(histories, func(a, b *history) int { return cmp.Compare(b.cpu, a.cpu) })
	percent := func(cpu time.Duration) float64 { return output.Round(100*float64(cpu)/float64(elapsed), 1) }
	top := &Top{pid, output.Round(elapsed.Seconds(), 3), percent(total), lockFindings(dumps...), []Ranked{}}
	var spinning []finding.Finding
	for i, h := range histories {
		t := h.seen[len(h.seen)-1]
		if i < most && percent(h.cpu) > 0 {
			top.Threads = append(top.Threads, Ranked{
				percent(h.cpu), *milliseconds(new(int64(h.cpu))), t.Name, t.NativeId, stateOf(t), stackOf(t),
			})
		}
		if len(h.seen) == len(steps) && h.spins(elapsed) {
			spinning = append(spinning, h.finding(percent(h.cpu)))
		}
	}
	// A thread that spins while it holds a lock is the cause of the convoy there.
	top.Findings = slices.Insert(top.Findings, len(dumps[len(dumps)-1].Deadlocks), spinning...)
	return top
}

// spins tells whether a thread hardly ever rested, and was in the same method of the program at every look.
func (h *history) spins(elapsed time.Duration) bool {
	return h.busy(elapsed) >= 0.7 && !slices.ContainsFunc(h.seen, func(t *pb.Thread) bool {
		return t.State != pb.Thread_RUNNABLE || len(t.Frames) == 0 || methodOf(siteOf(t)) != methodOf(siteOf(h.seen[0]))
	})
}

func (h *history) finding(percent float64) finding.Finding {
	first, last := h.seen[0], h.seen[len(h.seen)-1]
	f := finding.Finding{
		Kind:  "spinning",
		Title: fmt.Sprintf("Spinning thread: %s stays in %s", quoted(last.Name), methodOf(siteOf(last))),
		Try:   []string{"unless that is a long computation, end the loop or make it block"},
	}
	f.Note("It used %.0f%% of a processor, and ran in that method at all %d looks, last %s",
		percent, len(h.seen), whereabouts(last))
	if h.queued > h.cpu/4 {
		f.Note("For most of the other time it queued for a processor")
	}
	if last.AllocatedBytes != nil && last.GetAllocatedBytes() == first.GetAllocatedBytes() {
		f.Note("Its count of allocated bytes stood still")
	}
	return f
}

// Write prints the findings, then the threads.
func (top *Top) Write(w *output.Writer) error {
	if w.Format != output.Plain {
		threads := output.TableOf("Threads", top.Threads).With("pid", top.PID)
		return w.Write(top, threads, output.TableOf("Findings", top.Findings))
	}
	var b bytes.Buffer
	finding.Print(&b, top.Findings)
	fmt.Fprintf(&b, "\nIn %.1f s the threads used %.1f%% of a processor.\n", top.Seconds, top.CPUPercent)
	for _, t := range top.Threads {
		state := *cmp.Or(t.State, new("(the VM's own)"))
		fmt.Fprintf(&b, "\n%5.1f%% %s tid %d %s\n", t.CPUPercent, output.Text(quoted(t.Name)), t.NativeID, state)
		printStack(&b, t.Stack)
	}
	return w.Print(&b)
}
