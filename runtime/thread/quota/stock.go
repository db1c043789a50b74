package quota

import (
	"runtime"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// restockDelay spares short programs the cost, and restockInterval spares others nearly all of it.
	restockDelay    = 25 * time.Millisecond
	restockInterval = 200 * time.Millisecond
	largestStock    = 32
)

// restock replaces the idle threads of Go's that new Java threads have taken.
func (q *Quota) restock() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.restocking, q.lastRestock = false, time.Now()
	const signalThreads = 2 // which a first signal takes for good
	count := min(runtime.GOMAXPROCS(0)+signalThreads, largestStock)
	if wanted := count + spare; measureCapacity(wanted) == wanted {
		occupyThreads(count)
	}
}

// idleThreads returns how many of Go's threads, at the least, are left for use beside so many Java threads.
func idleThreads(live int) int {
	total := []metrics.Sample{{Name: "/sched/threads/total:threads"}}
	metrics.Read(total)
	return max(0, int(total[0].Value.Uint64())-live-spare)
}

// occupyThreads makes Go use so many threads at once. It keeps them afterwards.
func occupyThreads(count int) {
	var locked sync.WaitGroup
	locked.Add(count)
	for range count {
		go func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			locked.Done()
			locked.Wait()
		}()
	}
	locked.Wait()
}
