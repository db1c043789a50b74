package threads

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"time"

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

// Rank watches a VM, and keeps the threads that used most.
func Rank(ctx context.Context, jvm connect.JVM, interval time.Duration, most int) (*Top, error) {
	w := NewWatcher(jvm)
	if err := w.watchFor(ctx, interval, looks); err != nil {
		return nil, err
	}
	if len(w.steps[0].used) == 0 {
		return nil, errNoCPUTimes
	}
	return w.rank(jvm.PID, most), nil
}

func (s *Series) rank(pid, most int) *Top {
	elapsed := s.Length()
	percent := func(cpu time.Duration) float64 { return output.Round(100*float64(cpu)/float64(elapsed), 1) }
	top := &Top{PID: pid, Seconds: output.Round(elapsed.Seconds(), 3), Findings: s.Findings(), Threads: []Ranked{}}
	var total time.Duration
	for i, h := range s.histories() {
		total += h.cpu
		if t := h.last(); i < most && percent(h.cpu) > 0 {
			top.Threads = append(top.Threads, Ranked{
				percent(h.cpu), *milliseconds(new(int64(h.cpu))), t.Name, t.NativeId, stateOf(t), stackOf(t),
			})
		}
	}
	top.CPUPercent = percent(total)
	return top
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
