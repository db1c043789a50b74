package limits

import (
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// CPUs returns the processors of the affinity mask, and so of any cpuset, or the groups' quota if that is lower.
func CPUs(groups Cgroups) int {
	var mask unix.CPUSet
	if unix.SchedGetaffinity(0, &mask) != nil { // the machine has more processors than the mask has bits
		return groups.cpus(runtime.NumCPU())
	}
	return groups.cpus(mask.Count())
}

// FollowCPUs returns a function like CPUs, whose count is now the given one. Programs ask in hot loops, so an answer
// serves for a moment.
func FollowCPUs(groups Cgroups, now int) func() int {
	const lifetime = int64(20 * time.Millisecond)
	start := time.Now()
	var count, countedAt atomic.Int64
	count.Store(int64(now))
	return func() int {
		if elapsed := int64(time.Since(start)); elapsed-countedAt.Load() > lifetime {
			count.Store(int64(CPUs(groups)))
			countedAt.Store(elapsed)
		}
		return int(count.Load())
	}
}
