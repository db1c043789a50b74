package threads

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"govm/attach"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/output"
)

// place is a line of a method.
type place struct {
	method, file string
	line         int32
}

// tally is what one thread did with one stack.
type tally struct {
	thread, state string
	// stack has indexes of places, the innermost first.
	stack     []int
	samples   int64
	wall, cpu time.Duration
}

// Profile is stacks, weighed by the time that passed and by the CPU time that was used.
type Profile struct {
	PID int
	// Wall makes elapsed time the weight that is shown.
	Wall bool
	// Ended is why sampling stopped early, if it did.
	Ended error

	vm                string
	began             time.Time
	interval, elapsed time.Duration
	dumps             int
	places            []place
	placeIndex        map[place]int
	tallies           []*tally
	tallyIndex        map[[3]string]*tally
	// owed is the CPU time of threads that have not been seen running since they used it.
	owed map[int64]*debt
}

type debt struct {
	thread string
	cpu    time.Duration
}

func newProfile(pid int, interval time.Duration) *Profile {
	return &Profile{
		PID: pid, began: time.Now(), interval: interval, placeIndex: map[place]int{},
		tallyIndex: map[[3]string]*tally{}, owed: map[int64]*debt{},
	}
}

// Sample profiles a VM. If the VM or the context ends first, it returns what it has.
func Sample(ctx context.Context, jvm connect.JVM, length, interval time.Duration) (*Profile, error) {
	s := newSampler(jvm)
	if _, err := s.next(ctx, attach.ThreadOptions{}); err != nil {
		return nil, err
	}
	p := newProfile(jvm.PID, interval)
	for took := time.Duration(0); p.Ended == nil && p.elapsed < length; {
		// The VM runs undisturbed for at least half of the time, and the jitter keeps a periodic program out of step.
		pause := max(interval/2+rand.N(interval)-took, took)
		p.Ended = jvm.Patience.Pause(ctx, min(pause, length-p.elapsed))
		if p.Ended != nil {
			break
		}
		asked := time.Now()
		var next step
		next, p.Ended = s.next(ctx, attach.ThreadOptions{})
		if p.Ended == nil {
			p.add(next)
		}
		took = time.Since(asked)
	}
	if p.dumps == 0 {
		return nil, p.Ended
	}
	p.settle()
	return p, nil
}

// add gives a thread's CPU time to the next stack on which it is seen running.
func (p *Profile) add(s step) {
	p.vm = s.dump.Vm
	p.dumps++
	p.elapsed += s.elapsed
	for _, t := range s.dump.Threads {
		used := s.used[t]
		if len(t.Frames) == 0 {
			if used.cpu > 0 {
				p.tally(t.Name, "", p.standIn("VM", t.Name)).cpu += used.cpu
			}
			continue
		}
		stack := make([]int, len(t.Frames))
		for i, frame := range t.Frames {
			stack[i] = p.place(place{methodOf(frame), frame.File, frame.Line})
		}
		owed := cmp.Or(p.owed[t.NativeId], &debt{})
		owed.thread = t.Name
		owed.cpu += used.cpu
		p.owed[t.NativeId] = owed
		here := p.tally(t.Name, *cmp.Or(stateOf(t), new("")), stack)
		here.samples, here.wall = here.samples+1, here.wall+s.elapsed
		// Java calls a thread runnable while it waits in a system call.
		if t.State == pb.Thread_RUNNABLE && (!t.Frames[0].Native || used.busy(s.elapsed) >= 0.5) {
			here.cpu, owed.cpu = here.cpu+owed.cpu, 0
		}
	}
}

func (p *Profile) settle() {
	for _, id := range slices.Sorted(maps.Keys(p.owed)) {
		if owed := p.owed[id]; owed.cpu > 0 {
			p.tally(owed.thread, "", p.standIn("between samples", owed.thread)).cpu += owed.cpu
		}
	}
}

// standIn is the stack of time that has none.
func (p *Profile) standIn(reason, thread string) []int {
	return []int{p.place(place{method: "[" + reason + ": " + thread + "]"}), p.place(place{method: "[" + reason + "]"})}
}

func (p *Profile) place(at place) int {
	index, known := p.placeIndex[at]
	if !known {
		index = len(p.places)
		p.placeIndex[at] = len(p.places)
		p.places = append(p.places, at)
	}
	return index
}

func (p *Profile) tally(thread, state string, stack []int) *tally {
	var packed []byte
	for _, index := range stack {
		packed = binary.AppendUvarint(packed, uint64(index))
	}
	key := [...]string{thread, state, string(packed)}
	if p.tallyIndex[key] == nil {
		p.tallyIndex[key] = &tally{thread: thread, state: state, stack: stack}
		p.tallies = append(p.tallies, p.tallyIndex[key])
	}
	return p.tallyIndex[key]
}

func (p *Profile) weight(t *tally) time.Duration {
	if p.Wall {
		return t.wall
	}
	return t.cpu
}

func (p *Profile) measure() string {
	if p.Wall {
		return "wall"
	}
	return "cpu"
}

// Method is the share of the profile in a method itself, and with what it calls.
type Method struct {
	SelfPercent  float64 `json:"self_percent"`
	TotalPercent float64 `json:"total_percent"`
	SelfMs       float64 `json:"self_ms"`
	Method       string  `json:"method"`
}

// methods returns those with the most time of their own, and the time of all.
func (p *Profile) methods(most int) (methods []Method, all time.Duration) {
	self := map[string]time.Duration{}
	total := map[string]time.Duration{}
	counted := map[string]*tally{}
	for _, t := range p.tallies {
		all += p.weight(t)
		self[p.places[t.stack[0]].method] += p.weight(t)
		for _, index := range t.stack {
			if method := p.places[index].method; counted[method] != t { // once, however deep it recurses
				counted[method], total[method] = t, total[method]+p.weight(t)
			}
		}
	}
	percent := func(part time.Duration) float64 { return output.Round(100*float64(part)/float64(all), 1) }
	for method, own := range self {
		if own > 0 {
			selfMs := *milliseconds(new(int64(own)))
			methods = append(methods, Method{percent(own), percent(total[method]), selfMs, method})
		}
	}
	slices.SortFunc(methods, func(a, b Method) int {
		return cmp.Or(cmp.Compare(b.SelfMs, a.SelfMs), cmp.Compare(a.Method, b.Method))
	})
	return output.List(methods[:min(most, len(methods))]), all
}

// Write prints the hottest methods.
func (p *Profile) Write(w *output.Writer, most int) error {
	methods, all := p.methods(most)
	if w.Format != output.Plain {
		return w.Write(struct {
			PID     int      `json:"pid"`
			Seconds float64  `json:"seconds"`
			Samples int      `json:"samples"`
			Measure string   `json:"measure"`
			TotalMs *float64 `json:"total_ms"`
			Methods []Method `json:"methods"`
		}{p.PID, output.Round(p.elapsed.Seconds(), 3), p.dumps, p.measure(), milliseconds(new(int64(all))), methods},
			output.TableOf("", methods).With("pid", p.PID))
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, "%d samples in %.1f s cover %.2f s of %s time.\n\n  self   total  method\n",
		p.dumps, p.elapsed.Seconds(), all.Seconds(), p.measure())
	for _, m := range methods {
		fmt.Fprintf(&b, "%5.1f%%  %5.1f%%  %s\n", m.SelfPercent, m.TotalPercent, output.Text(m.Method))
	}
	return w.Print(&b)
}
