package threads

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/finding"
	"govm/tools/output"
)

// Snapshot is a dump to examine, from a VM or a file.
type Snapshot struct {
	PID  *int    `json:"pid"`
	File *string `json:"file"`
	// Truncated tells that the file ends within the dump.
	Truncated bool              `json:"truncated"`
	Notes     []string          `json:"notes"`
	Findings  []finding.Finding `json:"findings"`
	// Series is set for a file.
	Series *Series `json:"-"`
	dump   *pb.ThreadDump
}

// Take asks a VM. A queue or a hang counts only if it is still there a while later.
func Take(ctx context.Context, jvm connect.JVM) (*Snapshot, error) {
	w := NewWatcher(jvm)
	if err := w.Look(ctx, false); err != nil {
		return nil, err
	}
	var err error
	isUnsure := func(f finding.Finding) bool { return isHang(f) && f.Confidence != finding.Certain }
	switch {
	case slices.ContainsFunc(w.Findings(), isUnsure):
		err = w.watchFor(ctx, 2*time.Second, 2)
	case len(queuesOf(w.last())) > 0:
		err = w.watchFor(ctx, 200*time.Millisecond, 1)
	}
	if err != nil {
		return nil, err
	}
	findings := slices.DeleteFunc(w.Findings(), func(f finding.Finding) bool { return f.Kind == kindSpinning })
	return &Snapshot{PID: &jvm.PID, Notes: output.List(w.Notes()), Findings: findings, dump: w.last()}, nil
}

// Deadlocked tells whether any threads wait for each other.
func (s *Snapshot) Deadlocked() bool {
	return slices.ContainsFunc(s.Findings, func(f finding.Finding) bool {
		return f.Kind == kindDeadlock && f.Confidence != finding.Possible
	})
}

// Hangs tells whether any threads are unlikely ever to go on.
func (s *Snapshot) Hangs() bool {
	return slices.ContainsFunc(s.Findings, func(f finding.Finding) bool {
		return isHang(f) && f.Confidence != finding.Possible
	})
}

func (s *Snapshot) text() *bytes.Buffer {
	var b bytes.Buffer
	for _, note := range s.Notes {
		fmt.Fprintln(&b, note)
	}
	finding.Print(&b, s.Findings)
	return &b
}

// WriteCheck prints the findings.
func (s *Snapshot) WriteCheck(w *output.Writer) error {
	if w.Format == output.Plain {
		return w.Print(s.text())
	}
	return w.Write(struct {
		*Snapshot
		Deadlocked bool `json:"deadlocked"`
	}{s, s.Deadlocked()}, output.TableOf("", s.Findings).With("pid", s.PID))
}

// Group is the threads that have one state and one stack.
type Group struct {
	Count   int      `json:"count"`
	State   string   `json:"state"`
	Threads []string `json:"threads"`
	Stack   []string `json:"stack"`
}

// Lock is one that threads wait for.
type Lock struct {
	Lock    string   `json:"lock"`
	Owner   *string  `json:"owner"`
	Waiting []string `json:"waiting"`
}

// groups puts the largest first, and leaves out the VM's own threads.
func (s *Snapshot) groups() (groups []Group) {
	index := map[string]int{}
	for _, t := range s.dump.Threads {
		state := stateOf(t)
		if state == nil && len(t.Frames) == 0 {
			continue
		} else if state == nil {
			state = new("UNKNOWN")
		}
		stack := stackOf(t)
		key := *state + "\n" + strings.Join(stack, "\n")
		i, known := index[key]
		if !known {
			i = len(groups)
			index[key] = i
			groups = append(groups, Group{State: *state, Stack: stack})
		}
		groups[i].Count, groups[i].Threads = groups[i].Count+1, append(groups[i].Threads, t.Name)
	}
	rank := func(g Group) int { return g.Count * min(len(g.Stack), 1) } // idle helpers without a stack go last
	slices.SortStableFunc(groups, func(a, b Group) int { return rank(b) - rank(a) })
	return output.List(groups)
}

// WriteGroups prints the findings, who blocks whom, and each stack once.
func (s *Snapshot) WriteGroups(w *output.Writer) error {
	groups, locks := s.groups(), []Lock{}
	for _, q := range queuesOf(s.dump) {
		lock := Lock{Lock: lockName(q.lock), Waiting: namesOf(q.waiting)}
		if q.owner != nil {
			lock.Owner = &q.owner.Name
		}
		locks = append(locks, lock)
	}
	if w.Format != output.Plain {
		return w.Write(struct {
			*Snapshot
			Locks  []Lock  `json:"locks"`
			Groups []Group `json:"groups"`
		}{s, locks, groups}, output.TableOf("Stacks", groups).With("pid", s.PID),
			output.TableOf("Locks", locks), output.TableOf("Findings", s.Findings))
	}
	b := s.text()
	if len(locks) > 0 {
		b.WriteString("\nWho blocks whom:\n")
	}
	for _, lock := range locks {
		owner := "An unknown owner"
		if lock.Owner != nil {
			owner = quoted(*lock.Owner)
		}
		fmt.Fprintln(b, output.Text(fmt.Sprintf("  %s holds %s and blocks %s", owner, lock.Lock, some(lock.Waiting))))
	}
	for _, group := range groups {
		fmt.Fprintf(b, "\n%s %s: %s\n", countOf(group.Count), group.State, output.Text(some(group.Threads)))
		printStack(b, group.Stack)
	}
	return w.Print(b)
}

func printStack(b *bytes.Buffer, stack []string) {
	for _, frame := range stack {
		fmt.Fprintf(b, "\tat %s\n", output.Text(frame))
	}
}
