package recorder

import (
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/inspect"
	"govm/runtime/javathread"
	"govm/runtime/native/management"
	"govm/runtime/thread"
)

// loads measures the use of processors since it was last asked, as shares of all of them.
type loads struct {
	mu               sync.Mutex
	process, machine usage
	threads          map[*env.Thread]usage
}

// usage is processor time, out of a total that grows whether it is used or not.
type usage struct{ user, system, total time.Duration }

func (now usage) shares(before usage) (user, system float64) {
	share := func(used time.Duration) float64 { return min(1, max(0, float64(used)/float64(now.total-before.total))) }
	return share(now.user - before.user), share(now.system - before.system)
}

type processLoad struct{ user, system, machine float64 }

func (l *loads) start(t *env.Thread) {
	l.ofProcess()
	l.ofThreads(t, func(*env.Thread, float64, float64) {})
}

func (l *loads) ofProcess() (load processLoad, isKnown bool) {
	var own unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &own) // only a bad argument makes it fail
	busy, total := management.MachineTime()
	process := usage{time.Duration(own.Utime.Nano()), time.Duration(own.Stime.Nano()), total}
	machine := usage{user: busy, total: total}
	l.mu.Lock()
	defer l.mu.Unlock()
	if total <= l.machine.total {
		return load, false
	}
	load.user, load.system = process.shares(l.process)
	load.machine, _ = machine.shares(l.machine)
	load.machine = min(1, max(load.machine, load.user+load.system)) // its clock is the coarser one
	l.process, l.machine = process, machine
	return load, true
}

// ofThreads reports those that have run. They cannot end meanwhile.
func (l *loads) ofThreads(t *env.Thread, report func(other *env.Thread, user, system float64)) {
	processors := time.Duration(t.VM.Processors())
	t.VM.World.Exclusive(t.Base(), func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		previous := l.threads
		l.threads = make(map[*env.Thread]usage)
		for _, other := range javathread.Threads(t.VM) {
			all, _ := inspect.TotalTime.Read(other.TID.Load()) // a thread that has yet to run has used none
			inUser, _ := inspect.UserTime.Read(other.TID.Load())
			inUser = min(inUser, all)
			now := usage{inUser, all - inUser, time.Duration(thread.Now()) * processors}
			before, wasThere := previous[other]
			if !wasThere {
				before.total = time.Duration(other.Born) * processors
			}
			l.threads[other] = now
			if all-before.user-before.system >= time.Millisecond && now.total > before.total {
				user, system := now.shares(before)
				report(other, user, system)
			}
		}
	})
}
