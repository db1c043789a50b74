package gclog

// The program also stands still outside collections: while the VM waits for a thread to reach a safepoint, and while
// the kernel holds the process to its quota of CPU time.

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"govm/attach/discover"
	"govm/attach/perfdata"
	"govm/internal/limits"
)

// SlowSafepoint is in seconds.
const SlowSafepoint = 0.1

// Safepoints says how long the threads took to stop, in seconds.
type Safepoints struct {
	Count, Slow     int
	InSlow, Longest float64
	// crowding raises the limit for a slow one: it is how many threads were ready for each of the machine's processors.
	crowding float64
}

// add counts safepoints that each took so long to reach.
func (s *Safepoints) add(count int, seconds float64) {
	s.Count += count
	s.Longest = max(s.Longest, seconds)
	if seconds >= SlowSafepoint*max(s.crowding, 1) {
		s.Slow += count
		s.InSlow += float64(count) * seconds
	}
}

func (s *Safepoints) join(more Safepoints) {
	s.Count += more.Count
	s.Slow += more.Slow
	s.InSlow += more.InSlow
	s.Longest = max(s.Longest, more.Longest)
}

// read knows the lines of -Xlog:safepoint and of -XX:+PrintGCApplicationStoppedTime.
func (s *Safepoints) read(line string) {
	if !strings.HasSuffix(line, "s") && !strings.Contains(line, "Safepoint") { // which spares most lines two searches
		return
	}
	if _, rest, found := strings.Cut(line, "Reaching safepoint: "); found {
		digits, _, _ := strings.Cut(rest, " ")
		s.add(1, plausibleSeconds(number(digits)/1e9))
	} else if _, rest, found := strings.Cut(line, "Stopping threads took: "); found {
		digits, _, _ := strings.Cut(rest, " ")
		s.add(1, plausibleSeconds(number(digits)))
	}
}

func plausibleSeconds(seconds float64) float64 {
	if seconds >= 0 && seconds < 1e6 {
		return seconds
	}
	return 0
}

// countSafepoints goes by the time, which HotSpot adds once the threads have stopped. It counts a safepoint before.
func (w *Watcher) countSafepoints(now perfdata.Index) {
	count, ticks := now["sun.rt.safepoints"].GetNumber(), now["sun.rt.safepointSyncTime"].GetNumber()
	if w.last != nil && ticks == w.reaching {
		return
	}
	if w.last != nil && ticks > w.reaching {
		reached := max(count-w.safepoints, 1)
		seconds := float64(ticks-w.reaching) / float64(max(now["sun.os.hrt.frequency"].GetNumber(), 1))
		w.Safepoints.add(int(reached), seconds/float64(reached))
	}
	w.safepoints, w.reaching = count, ticks
}

// Throttling is how a control group's quota held a process back.
type Throttling struct {
	// Quota and Used are in processors. Used is the process's own.
	Quota, Used float64
	// Share is that of the kernel's periods in which the group ran out.
	Share float64
}

// quota is where the counts stood when a watch began.
type quota struct {
	process *discover.Process
	groups  limits.Cgroups
	first   limits.CPUQuota
	used    time.Duration
	began   time.Time
}

// crowding takes the load average, or the threads that are ready now if they are more.
func crowding() float64 {
	load, _ := os.ReadFile("/proc/loadavg") // without them the machine counts as idle
	stat, _ := os.ReadFile("/proc/stat")
	var average, longer, ready float64
	_, _ = fmt.Sscanf(string(load), "%f %f %f %f/", &average, &longer, &longer, &ready)
	return max(average, ready) / float64(max(strings.Count(string(stat), "\ncpu"), 1))
}

// WatchProcess is for a VM of this machine. The history then tells of throttling, and allows for the machine's load.
func (w *Watcher) WatchProcess(pid int) {
	w.Safepoints.crowding = crowding()
	q := &quota{process: &discover.Process{PID: pid}, began: time.Now()}
	q.groups = limits.CgroupsOf(os.DirFS("/"), strconv.Itoa(pid))
	q.first = q.groups.CPUQuota()
	q.used, _ = q.process.Usage()
	if q.first.Period > 0 {
		w.quota = q
	}
}

func (w *Watcher) measureThrottling() {
	q := w.quota
	if q == nil {
		return
	}
	now, elapsed := q.groups.CPUQuota(), time.Since(q.began).Seconds()
	if used, _ := q.process.Usage(); used > 0 && now.Period > 0 {
		throttled := time.Duration(now.Throttled-q.first.Throttled) * now.Period
		w.Throttling = &Throttling{
			Quota: now.Quota.Seconds() / now.Period.Seconds(), Used: (used - q.used).Seconds() / elapsed,
			Share: min(throttled.Seconds()/elapsed, 1),
		}
	}
}
