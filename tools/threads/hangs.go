package threads

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"govm/internal/cycle"
	pb "govm/proto/govmv1"
	"govm/tools/finding"
)

// findHangs goes from what the dumps prove to what they suggest. A thread is in one finding at most.
func (e *examination) findHangs() {
	e.findOwners()
	e.findCycles()
	e.findHiddenMonitorCycle()
	e.findPinning()
	e.findStarvedPools()
	e.findWaitingOwners()
	e.findReadLocks()
	e.findOwnerlessLocks()
	e.findHiddenLockCycle()
	e.findJoinCycle()
	e.findFutureCycle()
	e.findFullQueues()
	e.findExhaustedPools()
	e.findStuckPools()
	e.findStuckFinalizers()
}

// findOwners adds whom a thread waits for, other than for a lock.
func (e *examination) findOwners() {
	for _, t := range e.threads {
		switch {
		case t.AwaitedClass != nil:
			t.owner = e.initializerFor(t)
		case t.wait.isForResult() && t.still && e.Objects != nil:
			t.owner = e.byID[e.Objects.Awaited(t.Id)]
		}
	}
}

// initializerFor finds the thread that initialises the class that one waits for. No stack shows it if the VM does not
// name the class, or if that thread first needs the superclass; it then is one that is stuck in initialising too.
func (e *examination) initializerFor(waiter *watched) *watched {
	var guess *watched
	for _, t := range e.threads {
		switch {
		case t == waiter:
		case t.runsInitializerOf(waiter.GetAwaitedClass()):
			return t
		case !t.still:
		case t.AwaitedClass != nil && t.initializes() != "", waiter.GetAwaitedClass() == "" && t.initializes() != "":
			guess = t
		case t.AwaitedClass != nil && waiter.initializes() != "":
			guess = cmp.Or(guess, t)
		}
	}
	return guess
}

func (t *watched) runsInitializerOf(class string) bool {
	return slices.ContainsFunc(t.Frames, func(f *pb.Frame) bool { return methodOf(f) == class+".<clinit>" })
}

// need words what a thread waits for, and for whom.
func (t *watched) need() string {
	owner := "an unknown thread"
	if t.owner != nil {
		owner = quoted(t.owner.Name)
	}
	switch {
	case t.AwaitedClass != nil:
		return fmt.Sprintf("waits for %s, which %s initialises", cmp.Or(*t.AwaitedClass, "a class"), owner)
	case t.lock != nil:
		return fmt.Sprintf("waits for %s, held by %s", lockName(t.lock), owner)
	case t.owner != nil && t.wait == forThread:
		return "joins " + owner
	case t.owner != nil:
		return "waits for the result of the task that " + owner + " runs"
	}
	return "waits for " + t.wait.String()
}

func noteNeeds(f *finding.Finding, threads []*watched) {
	const most = 12
	for _, t := range threads[:min(len(threads), most)] {
		f.Note("%s %s, %s", quoted(t.Name), t.need(), whereabouts(t.Thread))
	}
}

// findCycles follows who waits for whom. Only the VM's own dump is of one moment, so other cycles must have lasted.
func (e *examination) findCycles() {
	for _, members := range cycle.Find(e.threads, func(t *watched) *watched { return t.owner }) {
		onlyLocks := all(members, func(t *watched) bool { return t.lock != nil })
		isOneMoment := onlyLocks && all(members, func(t *watched) bool { return !t.Virtual })
		if !isOneMoment && !all(members, isStill) {
			continue
		}
		f := finding.Finding{
			Kind: kindDeadlock, Confidence: finding.Certain,
			Title: fmt.Sprintf("Deadlock of %s in %s", names(members), placesOf(members)),
			Try:   []string{orderAdvice},
		}
		for _, t := range members {
			isGuess := t.AwaitedClass != nil && !t.owner.runsInitializerOf(*t.AwaitedClass)
			if isGuess || t.Virtual && e.isSingle() {
				f.Confidence = finding.Likely
			}
		}
		switch {
		case slices.ContainsFunc(members, func(t *watched) bool { return t.AwaitedClass != nil }):
			f.Title = "Class initialisation d" + f.Title[1:]
			f.Try = []string{initializerAdvice}
		case !onlyLocks:
			f.Try = []string{resultAdvice}
		}
		noteNeeds(&f, members)
		e.report(f, members...)
	}
}

const (
	orderAdvice       = "take these locks in one order everywhere; only a restart frees the threads"
	initializerAdvice = "keep static initialisers from needing each other, or another thread; " +
		"or initialise the classes at start, on one thread"
	resultAdvice = "do not wait for work that needs the waiter, or a lock that it holds; a timeout would end the hang"
)

// findWaitingOwners names a thread that others wait for while it waits itself. The dump does not show for whom, but
// one that waits for a result is usually waiting for one of them.
func (e *examination) findWaitingOwners() {
	blocked := e.those(func(t *watched) bool {
		return t.still && t.owner != nil && t.owner.still && t.owner.owner == nil && !t.wait.isForResult()
	})
	for _, waiters := range groupBy(blocked, func(t *watched) *watched { return t.owner }) {
		owner, initializes := waiters[0].owner, waiters[0].AwaitedClass != nil
		held := "the initialisation of " + cmp.Or(waiters[0].GetAwaitedClass(), owner.initializes())
		advice := initializerAdvice
		if !initializes {
			held, advice = lockName(waiters[0].lock), resultAdvice
		}
		f := finding.Finding{Confidence: e.ifLasting(), Try: []string{advice}}
		switch {
		case owner.explained:
			continue
		case owner.wait.isForResult() && (owner.isUntimed() || !e.isSingle()):
			f.Kind = kindDeadlock
			f.Title = fmt.Sprintf("Deadlock: %s waits for %s in %s, and keeps %s waiting for %s",
				quoted(owner.Name), owner.wait, placeOf(owner.Thread), names(waiters), held)
			if initializes {
				f.Confidence = finding.Likely
			}
		case owner.wait == forWork && !initializes:
			f.Kind, f.Confidence = kindAbandoned, finding.Likely
			f.Title = fmt.Sprintf("Lock never released: %s is idle, but holds the lock%s that %s needs in %s",
				quoted(owner.Name), e.ofField(waiters[0]), names(waiters), placesOf(waiters))
			f.Try = []string{unlockAdvice}
		case initializes && !e.isSingle():
			f.Kind = kindInitialize
			f.Title = fmt.Sprintf("Stuck initialiser: %s does not get on with %s, in %s",
				quoted(owner.Name), held, placeOf(owner.Thread))
			f.Try = []string{"move the waiting out of the static initialiser"}
		default:
			continue
		}
		f.Note("%s is %s", quoted(owner.Name), whereabouts(owner.Thread))
		noteNeeds(&f, waiters[:min(len(waiters), 3)])
		e.noteStill(&f)
		e.report(f, append(waiters, owner)...)
	}
}

const unlockAdvice = "unlock in a finally block, on every path"

// findReadLocks names a writer that waits for readers who never leave. A dump does not show who holds a read lock.
func (e *examination) findReadLocks() {
	stuck := e.those(func(t *watched) bool { return t.still && t.lock != nil && t.owner == nil })
	for _, waiters := range groupBy(stuck, func(t *watched) uint64 { return t.lock.Address }) {
		writers := slices.DeleteFunc(slices.Clone(waiters), func(t *watched) bool { return t.wait != forWriteLock })
		if len(writers) == 0 {
			continue
		}
		f := finding.Finding{
			Kind: kindReadLock, Confidence: e.ifLasting(),
			Title: fmt.Sprintf("Read lock upgraded or never released: %s cannot get the write lock%s, in %s",
				names(writers), e.ofField(writers[0]), placesOf(writers)),
			Try: []string{"release the read lock before taking the write lock, and check again; " + unlockAdvice},
		}
		if e.isSingle() && len(e.othersAtWork(waiters)) == 0 {
			f.Confidence = finding.Likely
		}
		noteWaiters(&f, writers)
		e.noteReaders(&f, writers)
		if len(waiters) > len(writers) {
			readers := slices.DeleteFunc(slices.Clone(waiters), func(t *watched) bool { return t.wait == forWriteLock })
			f.Note("Readers queue behind: %s", names(readers))
		}
		e.noteStill(&f)
		e.report(f, waiters...)
	}
}

func (e *examination) noteReaders(f *finding.Finding, writers []*watched) {
	var readers []int64
	if e.Objects != nil {
		readers = e.Objects.Readers(writers[0].Id)
	}
	if i := slices.IndexFunc(writers, func(t *watched) bool { return slices.Contains(readers, t.Id) }); i >= 0 {
		f.Confidence = finding.Certain
		f.Title = fmt.Sprintf("Read lock being upgraded: %s holds it, and waits for the write lock%s in %s",
			quoted(writers[i].Name), e.ofField(writers[i]), placeOf(writers[i].Thread))
		f.Note("The heap shows that it holds the read lock itself, so it waits for ever")
		return
	}
	for _, id := range readers {
		if reader := e.byID[id]; reader != nil {
			f.Title = fmt.Sprintf("Read lock not released: %s holds it, and %s cannot get the write lock%s in %s",
				quoted(reader.Name), names(writers), e.ofField(writers[0]), placesOf(writers))
			f.Note("The heap shows that %s holds the read lock. It is %s",
				quoted(reader.Name), whereabouts(reader.Thread))
			return
		}
	}
	f.Note("The dump shows no thread that holds the lock, so a reader does. " +
		"A thread that asks for the write lock while it holds the read lock waits for ever")
}

func noteWaiters(f *finding.Finding, waiters []*watched) {
	const most = 4
	groups := groupBy(waiters, func(t *watched) string { return whereabouts(t.Thread) })
	for _, group := range groups[:min(len(groups), most)] {
		f.Note("Waiting %s: %s", whereabouts(group[0].Thread), names(group))
	}
}

// othersAtWork are the threads of the program, but for some, that could still end a wait.
func (e *examination) othersAtWork(except []*watched) []*watched {
	isExcepted := map[*watched]bool{}
	for _, t := range except {
		isExcepted[t] = true
	}
	return e.those(func(t *watched) bool {
		return t.runsProgram() && t.wait != forWork && !t.isMain() && !isExcepted[t]
	})
}

// findOwnerlessLocks is for the locks of java.util.concurrent. No dump shows an owner that is virtual, or has ended.
func (e *examination) findOwnerlessLocks() {
	if e.isSingle() {
		return
	}
	stuck := e.those(func(t *watched) bool {
		return t.still && t.lock != nil && t.owner == nil && t.State != pb.Thread_BLOCKED && e.queueHasStayed(t)
	})
	queues := groupBy(stuck, func(t *watched) uint64 { return t.lock.Address })
	hasVirtual := slices.ContainsFunc(e.threads, func(t *watched) bool { return t.Virtual })
	if len(queues) > 1 && slices.ContainsFunc(stuck, func(t *watched) bool { return t.Virtual }) {
		var first []*watched
		for _, waiters := range queues {
			first = append(first, waiters[0])
		}
		f := finding.Finding{
			Kind: kindDeadlock, Confidence: finding.Likely,
			Title: fmt.Sprintf("Deadlock: %s wait for different locks, in %s", names(first), placesOf(first)),
			Try:   []string{orderAdvice},
		}
		noteWaiters(&f, stuck)
		f.Note("The JDK does not show which virtual thread holds such a lock")
		e.noteStill(&f)
		e.report(f, stuck...)
		return
	}
	for _, waiters := range queues {
		if !e.steps[len(e.steps)-1].listsOwners {
			break
		}
		f := finding.Finding{
			Kind: kindAbandoned, Confidence: finding.Likely, Try: []string{unlockAdvice},
			Title: fmt.Sprintf("Lock not released: %s cannot get the lock%s, in %s",
				names(waiters), e.ofField(waiters[0]), placesOf(waiters)),
		}
		noteWaiters(&f, waiters)
		if hasVirtual {
			f.Note("No platform thread holds %s: its owner is virtual, or has ended", lockName(waiters[0].lock))
		} else {
			f.Note("No live thread holds %s: its owner has ended", lockName(waiters[0].lock))
		}
		e.noteStill(&f)
		e.report(f, waiters...)
	}
}

// queueHasStayed tells that no virtual thread has left the place where one waits. They have no CPU time of their own,
// so one that waits again and again looks still.
func (e *examination) queueHasStayed(waiter *watched) bool {
	if !waiter.Virtual {
		return true
	}
	site := siteOf(waiter.Thread)
	stayed, known := e.stayedAt[site]
	if known {
		return stayed
	}
	stayed = true
	for _, s := range e.steps[e.since:] {
		for _, t := range s.dump.Threads {
			if now := e.byID[t.Id]; t.Virtual && len(t.Frames) > 0 && samePlace(siteOf(t), site) {
				stayed = stayed && now != nil && now.still
			}
		}
	}
	e.stayedAt[site] = stayed
	return stayed
}

// findJoinCycle counts: a dump does not show whom a thread joins, but there may be too few others for it to be they.
func (e *examination) findJoinCycle() {
	joiners := e.those(func(t *watched) bool {
		return t.still && t.wait == forThread && t.owner == nil && t.isUntimed() && t.runsProgram() && !t.isMain()
	})
	joined := groupBy(joiners, (*watched).blocker)
	others := slices.DeleteFunc(e.othersAtWork(joiners), (*watched).isWorker)
	if len(joined) <= len(others) || len(joiners) < 2 {
		return
	}
	f := finding.Finding{
		Kind: kindDeadlock, Confidence: finding.Likely, Try: []string{resultAdvice},
		Title: fmt.Sprintf("Deadlock: %s join each other, in %s", names(joiners), placesOf(joiners)),
	}
	noteWaiters(&f, joiners)
	f.Note("A dump does not show whom they join, but they wait for %s, and the program has only %d others of its own",
		countOf(len(joined)), len(others))
	e.noteStill(&f)
	e.report(f, joiners...)
}

// findFutureCycle names threads that wait for futures while no task runs that could complete one. Threads that all
// wait in one place, and are no tasks, are more likely at a gate that is meant to stay shut.
func (e *examination) findFutureCycle() {
	waiters := e.those(func(t *watched) bool {
		return t.still && t.wait == forFuture && t.owner == nil && t.isUntimed() && t.runsProgram() && !t.isMain()
	})
	if len(waiters) < 2 || e.anyTaskRuns(waiters) || !all(waiters, e.queueHasStayed) {
		return
	}
	areTasks := all(waiters, (*watched).runsTask)
	stacks := groupBy(waiters, func(t *watched) string { return strings.Join(stackOf(t.Thread), "\n") })
	if !areTasks && len(stacks) < 2 {
		return
	}
	f := finding.Finding{
		Kind: kindDeadlock, Confidence: e.ifLasting(), Try: []string{resultAdvice},
		Title: fmt.Sprintf("Deadlock: %s wait for futures that no running task can complete, in %s",
			names(waiters), placesOf(waiters)),
	}
	if !areTasks && len(e.othersAtWork(waiters)) > 0 {
		f.Confidence = finding.Possible
	}
	noteWaiters(&f, waiters)
	if len(stacks) == 1 && e.isJoined(waiters[0]) {
		f.Confidence = finding.Possible
		f.Title = fmt.Sprintf("Futures are not completed: %s wait in %s", names(waiters), placesOf(waiters))
		f.Try = []string{"complete each future on every path, failures too, and wait with a timeout"}
		f.Note("More threads have come to wait there, and no other thread runs a task")
	} else {
		f.Note("No other thread runs a task, so they probably wait for each other. " +
			"Futures that an answer from outside is to complete look the same")
	}
	e.noteStill(&f)
	e.report(f, waiters...)
}

// isJoined tells that another thread has lately come to where one stands.
func (e *examination) isJoined(t *watched) bool {
	return slices.ContainsFunc(e.threads, func(other *watched) bool {
		return !other.still && slices.EqualFunc(other.Frames, t.Frames, samePlace)
	})
}

// anyTaskRuns tells whether any other thread has been in one task all along. A short one that comes and goes is not
// what a thread has been waiting for.
func (e *examination) anyTaskRuns(except []*watched) bool {
	return slices.ContainsFunc(e.othersAtWork(except), func(t *watched) bool {
		before := e.first[t.Id]
		return t.runsTask() && !t.wait.isForResult() && before != nil && waitOf(before) != forWork
	})
}
