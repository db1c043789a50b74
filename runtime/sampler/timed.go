package sampler

import (
	"runtime"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/javathread"
	"govm/runtime/thread"
)

const (
	// shortestDrain is the least time between two walks of the captures, once sampling is under way.
	shortestDrain = 25 * time.Millisecond
	// scanEvery is how soon a thread that Go or C has started gets its timer.
	scanEvery = 200 * time.Millisecond
	// wallRest is how many times as long as a round over all threads the next one waits, as a round holds up pauses.
	wallRest = 9
)

// timedSampler samples CPU and wall time.
type timedSampler struct {
	vm      *env.VM
	cancels []func()
	closed  chan struct{}
	running sync.WaitGroup
	// wallTicks is stopped while wall time is not asked for.
	wallTicks *time.Ticker

	// mu guards what follows. Pauses take it, so it is never held while waiting for one.
	mu      sync.Mutex
	timers  cpuTimers
	threads map[int32]*env.Thread
	// lastRound is when wall time was last sampled, or 0, and wallWeight how long before that the round before was.
	lastRound  int64
	wallWeight time.Duration
	publisher
}

// reader lends the sampler its barriers, to read the names of threads. It never runs.
var reader *env.Thread

func startTimed(vm *env.VM) (_ *timedSampler, err error) {
	if err := installHandler(); err != nil {
		return nil, err
	}
	if reader == nil {
		reader, err = javathread.NewThread(vm, nil, env.Handle{}, true, javathread.NoJava)
		if err != nil {
			return nil, err
		}
	}
	s := &timedSampler{
		vm: vm, closed: make(chan struct{}), wallTicks: time.NewTicker(time.Hour),
		timers: cpuTimers{byThread: make(map[int32]int32)}, threads: make(map[int32]*env.Thread),
		publisher: newPublisher(vm),
	}
	vm.World.Exclusive(nil, func() {
		s.cancels = []func(){
			vm.Events.ThreadStarted.Subscribe(s.threadStarted),
			vm.Events.ThreadEnded.Subscribe(s.threadEnded),
			vm.Events.SafepointBegun.Subscribe(func(struct{}) { s.pauseBegins() }),
			vm.Events.Safepoint.Subscribe(func(event.Safepoint) { s.pauseEnds() }),
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, t := range javathread.Threads(vm) {
			s.adopt(t)
		}
		for i := range shared.states { // signals that came after the last sampler had closed
			shared.states[i].CompareAndSwap(filled, free)
		}
	})
	s.running.Go(s.drainAndScan)
	s.running.Go(s.sampleWallTime)
	return s, nil
}

func (s *timedSampler) close() {
	close(s.closed)
	s.running.Wait()
	s.vm.World.Exclusive(nil, func() {
		for _, cancel := range s.cancels {
			cancel()
		}
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	for tid := range s.threads {
		shared.tables.threads[tid].Store(0)
	}
	s.threads = nil
}

// setIntervals takes 0 for what is not wanted.
func (s *timedSampler) setIntervals(cpu, wall time.Duration) error {
	s.vm.World.Exclusive(nil, func() { // so that no sample is left waiting for the end of a pause
		s.mu.Lock()
		defer s.mu.Unlock()
		s.drain()
		if cpu != s.timers.interval {
			s.timers.keepOnly(func(int32) bool { return false })
			s.timers.interval = cpu
		}
		if wall == 0 {
			s.wallTicks.Stop()
			s.lastRound = 0
			return
		}
		s.wallTicks.Reset(wall)
		if s.lastRound == 0 {
			s.lastRound = thread.Now()
		}
	})
	return s.scan()
}

func (s *timedSampler) adopt(t *env.Thread) {
	if tid := t.TID.Load(); tid != 0 && s.threads != nil {
		s.threads[tid] = t
		shared.tables.threads[tid].Store(uintptr(unsafe.Pointer(t)))
	}
}

func (s *timedSampler) threadStarted(base *thread.Thread) {
	t := env.ThreadOf(&base.Mutator)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.adopt(t)
	s.timers.remove(t.TID.Load())  // that of an earlier thread with this id
	_ = s.timers.add(t.TID.Load()) // the next scan tries again
}

func (s *timedSampler) threadEnded(base *thread.Thread) {
	t := env.ThreadOf(&base.Mutator)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drain() // while it has its name
	s.endedIDs[t.TID.Load()] = *env.ThreadNumber.At(t.Object)
}

// scan finds the threads that have started or ended without a word.
func (s *timedSampler) scan() error {
	tids, err := processThreads()
	if err != nil {
		return err
	}
	lives := func(tid int32) bool { return tids[tid] || !hasEnded(tid) }
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drain()
	s.timers.keepOnly(lives)
	for tid := range s.threads {
		if !lives(tid) {
			shared.tables.threads[tid].Store(0)
			delete(s.threads, tid)
			delete(s.endedIDs, tid)
		}
	}
	for tid := range tids {
		if err := s.timers.add(tid); err != nil {
			return err
		}
	}
	return nil
}

func (s *timedSampler) drainAndScan() {
	lastScan := time.Now()
	for wait := time.Millisecond; ; wait = min(wait+wait/4, s.drainEvery()) { // the first samples are awaited
		select {
		case <-s.closed:
			return
		case <-time.After(wait):
		}
		if time.Since(lastScan) >= scanEvery {
			lastScan = time.Now()
			_ = s.scan() // the next one tries again
		}
		s.mu.Lock()
		s.drain()
		s.mu.Unlock()
	}
}

// drainEvery wakes the sampler no sooner than all processors could have filled half of the captures.
func (s *timedSampler) drainEvery() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	filling := s.timers.interval * captureCount / 2 / time.Duration(runtime.NumCPU())
	return min(max(filling, shortestDrain), scanEvery)
}

func (s *timedSampler) drain() {
	for i := range shared.states {
		if shared.states[i].Load() != filled {
			continue
		}
		c, weight := &shared.tables.captures[i], s.wallWeight
		if c.kind == CPU {
			weight = time.Duration(c.expiries) * s.timers.interval
		}
		t := s.threads[c.tid]
		if uintptr(unsafe.Pointer(t)) != c.thread {
			t = nil
		}
		if weight > 0 {
			s.publishCapture(c, t, weight)
		}
		shared.states[i].Store(free)
	}
}

func (s *timedSampler) pauseBegins() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drain()
	shared.epoch.Add(1)
}

func (s *timedSampler) pauseEnds() {
	s.mu.Lock()
	defer s.mu.Unlock()
	shared.epoch.Add(1)
	s.drain()
	s.publishHeld()
}

func (s *timedSampler) sampleWallTime() {
	defer s.wallTicks.Stop()
	for {
		select {
		case <-s.closed:
			return
		case <-s.wallTicks.C:
			time.Sleep(wallRest * s.wallRound())
		}
	}
}

// wallRound samples each Java thread once, and returns how long its walks took.
func (s *timedSampler) wallRound() (spent time.Duration) {
	s.mu.Lock()
	s.drain() // with the last round's weight
	isWanted, now := s.lastRound != 0, thread.Now()
	if isWanted {
		s.wallWeight, s.lastRound = time.Duration(now-s.lastRound), now
	}
	s.mu.Unlock()
	if !isWanted {
		return 0
	}
	process := unix.Getpid()
	s.vm.World.Survey(func(base *thread.Thread) {
		if t := env.ThreadOf(&base.Mutator); t.Object != 0 {
			start := time.Now()
			s.mu.Lock()
			defer s.mu.Unlock()
			s.publishStanding(t, now, s.wallWeight)
			spent += time.Since(start)
		}
	}, func(base *thread.Thread) {
		if t := env.ThreadOf(&base.Mutator); t.Object != 0 {
			_ = unix.Tgkill(process, int(t.TID.Load()), unix.SIGPROF) // a thread of the world cannot have ended
		}
	})
	return min(spent, shortestDrain)
}
