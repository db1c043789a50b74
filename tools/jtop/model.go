package jtop

import (
	"cmp"
	"slices"
	"time"

	pb "govm/proto/govmv1"
	"govm/proto/govmv1/rpc"
	"govm/tools/connect"
	"govm/tools/finding"
	"govm/tools/gchealth"
	"govm/tools/vitals"
)

// model is all that is shown. Only the loop that draws touches it.
type model struct {
	interval time.Duration
	hosts    []*host
	// plain leaves out what serves only the keys.
	plain bool

	list   cursor[address]
	order  int
	filter string
	typing bool

	// opened is the VM in view, or zero for the list.
	opened      address
	wantThreads bool
	threads     threads
}

type address struct {
	pid  int
	host string
}

func (a address) String() string { return connect.Name(a.pid, a.host) }

type host struct {
	name    string
	answers int
	err     error
	jvms    []*jvm
}

func (h *host) String() string { return cmp.Or(h.name, "localhost") }

// unknown is a rate before the second sample.
const unknown = -1.0

// historyLength is enough for the widest terminal.
const historyLength = 512

type jvm struct {
	address
	*rpc.JVM
	*vitals.Vitals
	seen time.Time
	// cpu is in cores, paused a share of the time, and pauseRates is per second for each collector.
	cpu, paused float64
	pauseRates  []float64
	// heapHistory is the heap's use, oldest first.
	heapHistory []int64
	monitor     *gchealth.Monitor
	findings    []finding.Finding
}

func (h *host) update(listed []*rpc.JVM, err error, now time.Time) {
	before := map[int]*jvm{}
	for _, j := range h.jvms {
		before[j.pid] = j
	}
	h.answers++
	h.err = err
	h.jvms = nil
	for _, l := range listed {
		j := &jvm{
			address: address{int(l.Pid), h.name}, JVM: l, Vitals: vitals.Of(l.Counters), seen: now, cpu: unknown,
			paused: unknown,
		}
		if old := before[j.pid]; old != nil && old.Started.Equal(j.Started) { // else the pid was used again
			j.continueFrom(old)
		} else {
			j.monitor = gchealth.NewMonitor(j.pid, h.name == "")
		}
		j.findings = j.monitor.Add(l.Counters, now)
		j.heapHistory = append(j.heapHistory, j.Heap.Used)
		h.jvms = append(h.jvms, j)
	}
}

func (j *jvm) continueFrom(old *jvm) {
	elapsed := j.seen.Sub(old.seen)
	j.monitor = old.monitor
	j.cpu = float64(j.CpuNs-old.CpuNs) / float64(elapsed)
	j.heapHistory = old.heapHistory[max(len(old.heapHistory)-historyLength, 0):]
	if len(j.Collectors) == 0 || len(j.Collectors) != len(old.Collectors) {
		return
	}
	j.paused = min(float64(j.Paused()-old.Paused())/float64(elapsed), 1) // a long pause is counted when it ends
	for i, c := range j.Collectors {
		j.pauseRates = append(j.pauseRates, float64(c.Count-old.Collectors[i].Count)/elapsed.Seconds())
	}
}

func (m *model) find(a address) *jvm {
	for _, h := range m.hosts {
		if i := slices.IndexFunc(h.jvms, func(j *jvm) bool { return j.address == a }); i >= 0 {
			return h.jvms[i]
		}
	}
	return nil
}

// dumping reports whether thread dumps are to be taken: never of a process that is not listed as a JVM.
func (m *model) dumping() bool { return m.wantThreads && m.find(m.opened) != nil }

// threads is what the latest dump of the opened VM showed.
type threads struct {
	dumps int
	err   error
	taken time.Time
	// all has the deadlocked first, then the busiest.
	all       []*thread
	deadlocks int
	cursor    cursor[threadKey]
	// showStack puts the chosen thread's stack in place of the table, from the line stackTop on.
	showStack bool
	stackTop  int
}

type threadKey struct{ id, nativeID int64 }

type thread struct {
	*pb.Thread
	// cpu is in cores.
	cpu        float64
	deadlocked bool
}

func (t *thread) key() threadKey { return threadKey{t.Id, t.NativeId} }

func (ts *threads) update(dump *pb.ThreadDump, err error, now time.Time) {
	before := map[threadKey]*thread{}
	for _, t := range ts.all {
		before[t.key()] = t
	}
	deadlocked := map[int64]bool{}
	for _, deadlock := range dump.GetDeadlocks() {
		for _, id := range deadlock.ThreadIds {
			deadlocked[id] = true
		}
	}
	ts.all = nil
	for _, dumped := range dump.GetThreads() {
		t := &thread{dumped, unknown, deadlocked[dumped.Id]}
		if len(before) > 0 && t.CpuNs != nil { // a new thread has had all its time since the last dump
			spent := t.GetCpuNs()
			if old := before[t.key()]; old != nil {
				spent -= old.GetCpuNs()
			}
			t.cpu = min(max(float64(spent)/float64(now.Sub(ts.taken)), 0), 1)
		}
		ts.all = append(ts.all, t)
	}
	// What would show as 0.0% does not reorder the rows.
	rank := func(t *thread) int {
		if t.deadlocked {
			return 2000
		}
		return int(max(t.cpu, 0)*1000 + 0.5)
	}
	slices.SortStableFunc(ts.all, func(a, b *thread) int { return rank(b) - rank(a) })
	ts.dumps++
	ts.err = err
	ts.taken = now
	ts.deadlocks = len(dump.GetDeadlocks())
}
