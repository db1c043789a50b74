package thread

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"govm/internal/must"
)

// Each thread has its Budget odd wherever its frames would be changing.
func TestAHandshakeVisitsEachThreadOnceWhileItStandsStill(t *testing.T) {
	const rounds = 200
	var (
		world    World
		threads  [4]Thread
		visits   [len(threads)]int
		finished atomic.Bool
		group    sync.WaitGroup
	)
	for i := range threads {
		own := &threads[i]
		own.ID = uint32(i)
		must.Succeed(own.Init(4 << 10))
		world.Add(nil, own, func() {})
		group.Go(func() {
			own.LeaveSafe()
			defer own.EnterSafe()
			for !finished.Load() {
				own.Budget++
				runtime.Gosched()
				own.Budget++
				if i%2 == 0 {
					own.Blocked(runtime.Gosched)
				} else if own.Limit.Load() > uintptr(own.FP) {
					own.Poll()
				}
			}
		})
	}
	for range rounds {
		world.Handshake(func(visited *Thread) {
			before := visited.Budget
			runtime.Gosched()
			if before%2 != 0 || visited.Budget != before {
				t.Errorf("thread %d ran during its visit", visited.ID)
			}
			visits[visited.ID]++
		})
	}
	finished.Store(true)
	group.Wait()
	for i, count := range visits {
		must.Succeed(threads[i].Free())
		if count != rounds {
			t.Errorf("thread %d had %d visits, want %d", i, count, rounds)
		}
	}
}
