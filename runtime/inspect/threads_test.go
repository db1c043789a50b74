package inspect

import (
	"testing"

	"pgregory.net/rapid"
)

// A thread is in exactly one reported cycle if following the owners leads back to it, and else in none.
func TestDeadlocks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		threads := make([]*Thread, rapid.IntRange(1, 12).Draw(t, "threads"))
		for i := range threads {
			threads[i] = &Thread{Number: int64(i), Wait: Wait(rapid.IntRange(0, int(Parking)).Draw(t, "wait"))}
		}
		for _, thread := range threads {
			if owner := rapid.IntRange(-1, len(threads)-1).Draw(t, "owner"); owner >= 0 && thread.Wait != NotWaiting {
				thread.Owner = threads[owner]
			}
		}
		reported := map[*Thread]int{}
		for _, cycle := range Deadlocks(threads) {
			for i, thread := range cycle {
				reported[thread]++
				if thread.Owner != cycle[(i+1)%len(cycle)] {
					t.Fatalf("thread %d does not wait for the next in its cycle", thread.Number)
				}
			}
		}
		for _, thread := range threads {
			want := 0
			for at, steps := thread, 0; at != nil && at.Wait != Waiting && steps < len(threads); steps++ {
				at = at.Owner
				if at == thread {
					want = 1
				}
			}
			if reported[thread] != want {
				t.Fatalf("thread %d is in %d cycles, want %d", thread.Number, reported[thread], want)
			}
		}
	})
}
