package threads

// A hang is told from a wait by two things: what the thread waits for, which the innermost frames show, and whether
// anything moves. A thread is still if it has used no CPU time and has one stack in all the dumps of the last seconds.
// With one dump every thread is taken to be still, and the findings are less sure.

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"govm/attach/report"
	pb "govm/proto/govmv1"
	"govm/tools/finding"
)

// The kinds of findings.
const (
	kindDeadlock   = "deadlock"
	kindInitialize = "stuck_initializer"
	kindReadLock   = "read_lock"
	kindAbandoned  = "abandoned_lock"
	kindStarved    = "pool_starvation"
	kindExhausted  = "pool_exhausted"
	kindPinned     = "pinned"
	kindFullQueue  = "full_queue"
	kindFinalizer  = "stuck_finalizer"
	kindSpinning   = "spinning"
	kindConvoy     = "convoy"
)

func isHang(f finding.Finding) bool {
	hangs := []string{kindDeadlock, kindInitialize, kindReadLock, kindAbandoned, kindStarved, kindExhausted, kindPinned}
	return slices.Contains(hangs, f.Kind)
}

// wait is what a thread waits for.
type wait int

const (
	otherWait wait = iota
	forWork
	forThread
	forFuture
	forLatch
	forPermit
	forWriteLock
	forRoom
)

func (w wait) String() string {
	return [...]string{
		otherWait: "something", forWork: "work", forThread: "a thread to end", forFuture: "a future",
		forLatch: "a latch", forPermit: "a permit", forWriteLock: "a write lock", forRoom: "room in a queue",
	}[w]
}

// isForResult tells the waits that end when another thread has finished some work.
func (w wait) isForResult() bool { return w == forThread || w == forFuture || w == forLatch }

func waitOf(t *pb.Thread) wait {
	if t.State == pb.Thread_RUNNABLE || t.State == pb.Thread_BLOCKED {
		return otherWait
	}
	for _, frame := range t.Frames {
		class, method := frame.ClassName[strings.LastIndexByte(frame.ClassName, '.')+1:], frame.Method
		isOneOf := func(methods ...string) bool { return slices.Contains(methods, method) }
		switch {
		case strings.HasSuffix(class, "ThreadPoolExecutor") && method == "getTask",
			class == "ForkJoinPool" && method == "awaitWork", class == "TimerThread":
			return forWork
		case frame.ClassName == "java.lang.Thread" && method == "join":
			return forThread
		case containsAny(class, "Future", "ForkJoinTask", "Promise") && isOneOf("get", "join", "await", "awaitDone"),
			class == "ExecutorCompletionService":
			return forFuture
		case class == "CountDownLatch":
			return forLatch
		case class == "Semaphore":
			return forPermit
		case containsAny(class, "BlockingQueue", "BlockingDeque") && strings.HasPrefix(method, "put"):
			return forRoom
		case class == "ReentrantReadWriteLock$WriteLock",
			class == "StampedLock" && strings.Contains(method, "riteLock"):
			return forWriteLock
		case isProgram(frame) && !containsAny(class, "Future", "Promise", "TaskQueue"): // libraries have their own
			return otherWait
		}
	}
	return otherWait
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// watched is a thread of the last dump, with what the series shows of it.
type watched struct {
	*pb.Thread
	wait wait
	// lock is the one that it needs, and owner the thread known to keep it waiting.
	lock  *pb.Object
	owner *watched
	// still holds for the last seconds, and unmoved since the dump before.
	still, unmoved bool
	// runnableFor is how long it ran or waited for a processor in those seconds, if isTimed.
	runnableFor time.Duration
	isTimed     bool
	// mounted says that a virtual thread had a carrier at both ends of those seconds.
	mounted bool
	// explained says that a finding has it.
	explained bool
}

func (t *watched) isWaiting() bool { return t.State != pb.Thread_RUNNABLE }

// blocker is the address of what the thread waits for or on, or 0.
func (t *watched) blocker() uint64 { return report.Blocker(t.Thread).GetAddress() }

// isUntimed tells a wait that does not end by itself.
func (t *watched) isUntimed() bool {
	return t.State == pb.Thread_WAITING || t.State == pb.Thread_PARKED
}

// isMain tells the thread that, in a healthy server, waits for ever for its end.
func (t *watched) isMain() bool {
	return t.Name == "main" || len(t.Frames) > 0 && t.Frames[len(t.Frames)-1].Method == "main"
}

func (t *watched) runsProgram() bool { return slices.ContainsFunc(framesOf(t.Thread), isProgram) }

// isWorker tells a thread of an executor.
func (t *watched) isWorker() bool {
	isCarrier := t.MountedId != 0
	return !isCarrier && slices.ContainsFunc(t.Frames, func(f *pb.Frame) bool { return f.Method == "runWorker" })
}

// runsTask tells a thread whose work a future may stand for.
func (t *watched) runsTask() bool {
	isTask := func(f *pb.Frame) bool {
		return f.Method == "run" && containsAny(f.ClassName, "FutureTask", "CompletableFuture$Async")
	}
	return t.wait != forWork && t.runsProgram() && (t.isWorker() || slices.ContainsFunc(t.Frames, isTask))
}

// initializes is the innermost class whose initialiser the thread runs, or "".
func (t *watched) initializes() string {
	if i := slices.IndexFunc(t.Frames, func(f *pb.Frame) bool { return f.Method == "<clinit>" }); i >= 0 {
		return t.Frames[i].ClassName
	}
	return ""
}

var lastNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+$`) })

// poolName is what the threads of one pool have in common.
func (t *watched) poolName() string { return lastNumber().ReplaceAllString(t.Name, "N") }

// examination is one analysis of a series.
type examination struct {
	*Series
	threads []*watched
	byID    map[int64]*watched
	// since is the first of the steps in which a still thread has not moved.
	since int
	// first has the threads of that step.
	first map[int64]*pb.Thread
	// stayedAt remembers the answers of queueHasStayed.
	stayedAt map[*pb.Frame]bool
	findings []finding.Finding
}

func (s *Series) examine() *examination {
	const stillFor = 5 * time.Second
	e := &examination{Series: s, byID: map[int64]*watched{}, since: len(s.steps) - 1}
	e.stayedAt = map[*pb.Frame]bool{}
	for length := time.Duration(0); e.since > 0 && length < stillFor; e.since-- {
		length += s.steps[e.since].elapsed
	}
	for _, t := range s.last().Threads {
		if t.Id != 0 {
			e.byID[t.Id] = &watched{Thread: t, wait: waitOf(t), still: true, unmoved: true, isTimed: true}
			e.threads = append(e.threads, e.byID[t.Id])
		}
	}
	e.first = byID(s.steps[e.since].dump)
	for _, carrier := range s.last().Threads {
		if t := e.byID[carrier.MountedId]; t != nil {
			t.mounted = e.first[carrier.Id].GetMountedId() == t.Id
		}
	}
	before := e.first
	for _, step := range s.steps[e.since+1:] {
		after := byID(step.dump)
		for _, t := range e.threads {
			t.follow(before[t.Id], after[t.Id], step)
		}
		before = after
	}
	for _, wait := range report.FindWaits(s.last().Threads) {
		if t := e.byID[wait.Thread.Id]; t != nil {
			t.lock, t.owner = wait.Lock, e.byID[wait.Owner.GetId()]
		}
	}
	return e
}

// follow takes in one step, with the thread as it was at either end.
func (t *watched) follow(before, after *pb.Thread, s step) {
	t.unmoved = hasStayed(before, after, s)
	t.still = t.still && t.unmoved
	used, isTimed := s.used[after]
	t.isTimed = t.isTimed && isTimed
	t.runnableFor += used.cpu + used.queued
}

func hasStayed(before, after *pb.Thread, s step) bool {
	if before == nil || after == nil {
		return false
	}
	// HotSpot wakes some of the threads that wait for a monitor now and then, and a carrier's time is not all its
	// virtual thread's. For the others this allows for rounding.
	const tolerance = 15 * time.Microsecond
	polls := after.State == pb.Thread_BLOCKED || after.AwaitedClass != nil || after.Virtual
	return (polls || s.used[after].cpu <= tolerance) && slices.EqualFunc(before.Frames, after.Frames, samePlace)
}

func samePlace(a, b *pb.Frame) bool {
	return a.Line == b.Line && a.Method == b.Method && a.ClassName == b.ClassName
}

func (e *examination) isSingle() bool { return len(e.steps) == 1 }

// ifLasting is the confidence of a finding that rests on nothing having moved.
func (e *examination) ifLasting() finding.Confidence {
	if e.isSingle() {
		return finding.Possible
	}
	return finding.Likely
}

// those lists the threads that match, and that no finding has yet.
func (e *examination) those(matches func(*watched) bool) (found []*watched) {
	for _, t := range e.threads {
		if !t.explained && matches(t) {
			found = append(found, t)
		}
	}
	return found
}

// report adds a finding on some threads, and names those that wait for them in turn.
func (e *examination) report(f finding.Finding, threads ...*watched) {
	behind := map[*watched][]*watched{}
	for _, t := range e.threads {
		behind[t.owner] = append(behind[t.owner], t)
	}
	for _, t := range threads {
		t.explained = true
	}
	all := slices.Clone(threads)
	for i := 0; i < len(all); i++ {
		for _, t := range behind[all[i]] {
			if !t.explained {
				all, t.explained = append(all, t), true
			}
		}
	}
	if len(all) > len(threads) {
		f.Note("Stuck behind them: %s", names(all[len(threads):]))
	}
	e.findings = append(e.findings, f)
}

// noteStill says for how long nothing moved.
func (e *examination) noteStill(f *finding.Finding) {
	if e.isSingle() {
		f.Note("One dump cannot show that this lasts: take another some seconds later")
		return
	}
	f.Note("Nothing of this moved in %.1f s", e.stillFor().Seconds())
}

// stillFor is the time in which a still thread has not moved.
func (e *examination) stillFor() time.Duration { return (&Series{steps: e.steps[e.since+1:]}).Length() }

// isLong tells that this time exceeds the waits that a healthy program often has.
func (e *examination) isLong() bool { return e.stillFor() >= 2*time.Second }

// ofField is " of Config.LOCK", if the heap shows where the program keeps what a thread waits for.
func (e *examination) ofField(t *watched) string {
	if e.Objects == nil {
		return ""
	}
	if field := e.Objects.Field(t.Id); field != "" {
		return " of " + field
	}
	return ""
}

func names(threads []*watched) string {
	all := make([]string, len(threads))
	for i, t := range threads {
		all[i] = t.Name
	}
	return some(all)
}

// groupBy keeps the order in which the groups first appear.
func groupBy[Key comparable](threads []*watched, key func(*watched) Key) (groups [][]*watched) {
	index := map[Key]int{}
	for _, t := range threads {
		i, known := index[key(t)]
		if !known {
			i = len(groups)
			index[key(t)] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], t)
	}
	return groups
}

func all(threads []*watched, matches func(*watched) bool) bool {
	return !slices.ContainsFunc(threads, func(t *watched) bool { return !matches(t) })
}

func isStill(t *watched) bool { return t.still }

func hasMoved(t *watched) bool { return !t.still }
