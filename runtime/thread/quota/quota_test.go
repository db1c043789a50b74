package quota

import (
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func TestTrialThreadsEnd(t *testing.T) {
	ids, refused := try(20)
	if len(ids) != 20 || refused {
		t.Fatalf("started %d, refused: %v", len(ids), refused)
	}
	for _, id := range ids {
		for unix.Tgkill(unix.Getpid(), id, 0) == nil { // a thread that stays makes the test time out
			runtime.Gosched()
		}
	}
}

func TestAMarginIsLeftBelowAKnownLimit(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	const limit = 200
	live := uncheckedThreads
	q := Quota{Limit: func() int { return limit - live }}
	for ; live < limit && q.ReserveThread(live); live++ {
		q.Started()
	}
	if live < limit-2*spare || live > limit-spare {
		t.Fatalf("refused at %d of %d", live, limit)
	}
	live--
	q.Ended()
	if !q.ReserveProcess(live) {
		t.Error("an ended thread freed no slot")
	}
}
