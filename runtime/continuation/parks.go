package continuation

import (
	"sync"
	"sync/atomic"

	"govm/runtime/env"
	"govm/runtime/event"
)

// parks are those of the virtual threads that have yielded with a blocker while parks had subscribers.
var parks struct {
	// inUse spares all other runs the lock.
	inUse    atomic.Bool
	mu       sync.Mutex
	byThread map[int64]event.Wait
}

// beginPark is for a thread that is about to yield.
func beginPark(t *env.Thread) {
	if t.Current == t.Object || env.ThreadParkBlocker.Get(t, t.Current) == 0 {
		return
	}
	wait := env.BeginPark(t) // the library keeps any deadline to itself
	parks.mu.Lock()
	defer parks.mu.Unlock()
	if parks.byThread == nil {
		parks.byThread = make(map[int64]event.Wait)
		parks.inUse.Store(true)
	}
	parks.byThread[*env.ThreadNumber.At(t.Current)] = wait
}

// endPark is for a thread that has just been thawed.
func endPark(t *env.Thread) {
	id := *env.ThreadNumber.At(t.Current)
	parks.mu.Lock()
	wait, found := parks.byThread[id]
	delete(parks.byThread, id)
	if !t.VM.Events.Parked.HasSubscribers() {
		parks.byThread = nil
		parks.inUse.Store(false)
	}
	parks.mu.Unlock()
	if found {
		env.EndPark(t, wait)
	}
}
