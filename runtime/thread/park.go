package thread

import (
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// spinLimit is how often a thread checks before it sleeps: about the few microseconds that sleeping would cost.
const spinLimit = 8000

// parker lets a thread sleep until another has changed something that it waits for.
type parker struct {
	events   atomic.Uint32
	sleeping atomic.Bool
	// missedSpins counts the recent spins that ended in sleep, so that a thread whose waits are long stops spinning.
	missedSpins uint8
	// restraint is how many waits go by before the next that lingers, and penalty what the next miss makes of that.
	restraint, penalty uint16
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
			if timeout != 0 || !t.linger(seen) {
				t.sleeping.Store(true)
				futexWait(&t.events, seen, timeout)
				t.sleeping.Store(false)
			}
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

// linger waits for a little while without sleeping, but lets any other thread have the processor. To wake a processor
// that has gone idle takes tens of microseconds, which two threads that answer each other would pay at each turn.
func (p *parker) linger(seen uint32) bool {
	const patience, longestPenalty = int64(60 * time.Microsecond), 1 << 10
	if p.restraint > 0 {
		p.restraint--
		return false
	}
	for deadline := Now() + patience; ; {
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
		isWoken := p.events.Load() != seen
		switch {
		case Now() > deadline: // also after a yield to a busy thread, where sleeping would have ended sooner
			p.penalty = min(2*p.penalty+1, longestPenalty)
			p.restraint = p.penalty
			return isWoken
		case isWoken:
			p.penalty /= 2
			return true
		}
	}
}

// Wake makes the thread look again at what it awaits.
func (p *parker) Wake() {
	p.events.Add(1)
	if p.sleeping.Load() {
		futexWake(&p.events, 1)
	}
}
