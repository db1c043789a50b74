package thread

import (
	"runtime"
	"sync/atomic"
)

// spinLimit is how often a thread checks before it sleeps: about the few microseconds that sleeping would cost.
const spinLimit = 8000

// parker lets a thread sleep until another has changed something that it waits for.
type parker struct {
	events   atomic.Uint32
	sleeping atomic.Bool
	// missedSpins counts the recent spins that ended in sleep, so that a thread whose waits are long stops spinning.
	missedSpins uint8
}

// Await waits until ready returns true, or until Now passes the deadline, and reports which. Ready is called
// while t is running, at first and after each Wake; in between, t is in a safe region.
func (t *Thread) Await(deadline int64, ready func() bool) bool {
	for {
		seen := t.events.Load()
		if ready() {
			return true
		}
		var timeout int64
		if deadline != Forever {
			timeout = deadline - Now()
			if timeout <= 0 {
				return false
			}
		}
		if !t.spin(seen) {
			t.EnterSafe()
			t.sleeping.Store(true)
			futexWait(&t.events, seen, timeout)
			t.sleeping.Store(false)
			t.LeaveSafe()
		}
	}
}

// AwaitResumption waits for as long as t is Suspended.
func (t *Thread) AwaitResumption() {
	if t.Suspended.Load() {
		t.Await(Forever, func() bool { return !t.Suspended.Load() })
	}
}

func (p *parker) spin(seen uint32) bool {
	const patience, retryEvery = 4, 16
	p.missedSpins++
	if runtime.NumCPU() == 1 || p.missedSpins > patience && p.missedSpins%retryEvery != 0 {
		return false
	}
	for range spinLimit {
		if p.events.Load() != seen {
			p.missedSpins = 0
			return true
		}
	}
	return false
}

// Wake makes the thread look again at what it awaits.
func (p *parker) Wake() {
	p.events.Add(1)
	if p.sleeping.Load() {
		futexWake(&p.events, 1)
	}
}
