package gchealth

import (
	"slices"
	"time"

	pb "govm/proto/govmv1"
	"govm/tools/finding"
	"govm/tools/gclog"
)

// Monitor judges the last minutes of a VM from occasional samples of its counters, in bounded memory.
type Monitor struct {
	// The stalls are sums, which cannot be cut. So two watchers take turns, and the older one is judged.
	older, newer *period
	pid          int
	isLocal      bool
}

type period struct {
	gclog.Watcher
	began time.Time
}

// The judged time is between one and two windows, or less if there are very many collections.
const (
	window     = 150 * time.Second
	mostEvents = 5000
)

// NewMonitor also watches the quota of a VM of this machine.
func NewMonitor(pid int, isLocal bool) *Monitor { return &Monitor{pid: pid, isLocal: isLocal} }

// Add takes a sample, and returns what is wrong.
func (m *Monitor) Add(sample *pb.Counters, now time.Time) []finding.Finding {
	if len(sample.GetCounters()) == 0 {
		return nil
	}
	if m.newer == nil || now.Sub(m.newer.began) > window || len(m.newer.Events) > mostEvents {
		m.older, m.newer = m.newer, &period{began: now}
		if m.isLocal {
			m.newer.WatchProcess(m.pid)
		}
	}
	judged := m.newer
	m.newer.Add(sample, now.Sub(m.newer.began).Seconds())
	if m.older != nil {
		judged = m.older
		m.older.Add(sample, now.Sub(m.older.began).Seconds())
	}
	isUnsure := func(f finding.Finding) bool { return f.Confidence == finding.Possible }
	return slices.DeleteFunc(Examine("", judged.Finish()).Findings, isUnsure)
}
