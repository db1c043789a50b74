package threads

import (
	"fmt"
	"slices"
	"strings"

	pb "govm/proto/govmv1"
	"govm/tools/finding"
	"govm/tools/output"
)

// busyPools are the executors, by the names of their threads, of which every thread has stood still in a task.
func (e *examination) busyPools() (pools [][]*watched) {
	workers := slices.DeleteFunc(slices.Clone(e.threads), func(t *watched) bool { return !t.isWorker() })
	for _, pool := range groupBy(workers, (*watched).poolName) {
		if all(pool, func(t *watched) bool { return t.still && t.runsTask() && !t.explained }) {
			pools = append(pools, pool)
		}
	}
	return pools
}

func (e *examination) backlog(pool []*watched) (tasks int64, known bool) {
	if e.Objects == nil {
		return 0, false
	}
	return e.Objects.Backlog(pool[0].Id)
}

// findStarvedPools names an executor whose tasks wait for further tasks, for which it has no thread left.
func (e *examination) findStarvedPools() {
	for _, pool := range e.busyPools() {
		if !all(pool, func(t *watched) bool { return t.wait == forFuture || t.wait == forLatch }) {
			continue
		}
		queued, isCounted := e.backlog(pool)
		isServed := slices.ContainsFunc(pool, func(t *watched) bool { return t.owner != nil })
		latches := groupBy(pool, (*watched).blocker)
		isGate := pool[0].wait == forLatch && len(latches) == 1
		othersRun := e.anyTaskRuns(pool)
		if isServed || isCounted && queued == 0 || !isCounted && (isGate || othersRun && len(pool) == 1) ||
			e.isSingle() && !all(pool, (*watched).isUntimed) {
			continue
		}
		f := finding.Finding{
			Kind: kindStarved, Confidence: finding.Likely,
			Title: fmt.Sprintf("A pool waits for itself: each of its threads, %s, waits for %s in %s",
				names(pool), pool[0].wait, placesOf(pool)),
			Try: []string{"run the inner tasks on another pool, or chain them instead of waiting"},
		}
		if isGate { // which any thread may be meant to open
			f.Title = fmt.Sprintf("Starved pool: each of its threads, %s, waits for one latch in %s",
				names(pool), placesOf(pool))
			f.Try = []string{"count the latch down on every path, and not in a task of the same pool"}
		}
		noteWaiters(&f, pool)
		switch {
		case isCounted:
			f.Note("Its queue has %s tasks, which no thread is left to run", output.Grouped(uint64(queued)))
		case othersRun:
			f.Confidence = finding.Possible
			f.Note("Another pool runs a long task, which may be what they wait for")
		default:
			f.Note("No other thread runs a task, so what they wait for is probably queued in the same pool")
		}
		e.noteStill(&f)
		e.report(f, pool...)
	}
}

// lends tells by its name a method that hands out something scarce.
func lends(frame *pb.Frame) bool {
	class, method := strings.ToLower(frame.ClassName), strings.ToLower(frame.Method)
	class = class[strings.LastIndexAny(class, ".$")+1:]
	isOfPool := containsAny(class, "pool", "datasource") && !containsAny(class, "thread", "worker", "task", "job")
	return isProgram(frame) && !isEntry(frame) && (isOfPool && slices.Contains([]string{"get", "take"}, method) ||
		containsAny(method, "borrow", "acquire", "checkout", "obtain", "getconnection", "takeconnection", "reserve") ||
		strings.HasPrefix(method, "lease") || strings.HasPrefix(method, "getresource"))
}

// borrowing splits a thread's stack at the call into a pool. lender is nil if it is in none.
func (t *watched) borrowing() (lender, borrower *pb.Frame) {
	const deepest = 8 // a library's pool has layers of its own
	own := slices.DeleteFunc(slices.Clone(t.Frames), func(f *pb.Frame) bool { return !isProgram(f) })
	at := -1
	for i, frame := range own[:min(len(own), deepest)] {
		if lends(frame) && (at >= 0 || i < deepest/2) {
			at = i
		}
	}
	// A worker that waits for a permit in its outermost method is waiting for work.
	if at < 0 && t.wait == forPermit && (len(own) > 1 || len(own) == 1 && (t.runsTask() || !isEntry(own[0]))) {
		at = 0
	}
	if at < 0 {
		return nil, nil
	}
	return own[at], own[min(at+1, len(own)-1)]
}

// findExhaustedPools names a pool of connections or the like, at which threads queue for long.
func (e *examination) findExhaustedPools() {
	const shortest = 3
	lenderOf := func(t *watched) string {
		lender, _ := t.borrowing()
		return methodOf(lender)
	}
	queued := e.those(func(t *watched) bool {
		if !t.isWaiting() || t.lock != nil || t.wait == forWork || t.State == pb.Thread_SLEEPING {
			return false
		}
		lender, _ := t.borrowing()
		return lender != nil
	})
	for _, waiters := range groupBy(queued, lenderOf) {
		lender, _ := waiters[0].borrowing()
		isStuck := all(waiters, isStill) && all(waiters, e.queueHasStayed)
		// A semaphore that moves is a throttle at work, unless the program calls it a pool.
		slow := slices.DeleteFunc(slices.Clone(waiters), func(t *watched) bool { return !t.unmoved || t.Virtual })
		isSlow := lends(lender) && len(slow) >= max(shortest, len(waiters)/2) && e.Length().Seconds() >= 1
		if len(waiters) >= shortest && (isStuck || isSlow) {
			e.reportExhausted(lender, waiters, isStuck)
		}
	}
}

func (e *examination) reportExhausted(lender *pb.Frame, waiters []*watched, isStuck bool) {
	f := finding.Finding{Kind: kindExhausted, Confidence: finding.Likely}
	var borrowers []string
	for _, t := range waiters {
		if _, borrower := t.borrowing(); !slices.Contains(borrowers, methodOf(borrower)) {
			borrowers = append(borrowers, methodOf(borrower))
		}
	}
	f.Title = fmt.Sprintf("Exhausted pool%s: %s wait in %s",
		e.ofField(waiters[0]), countOf(len(waiters)), methodOf(lender))
	if borrowers[0] != methodOf(lender) {
		f.Title += ", called by " + strings.Join(borrowers[:min(len(borrowers), 3)], " and ")
	}
	noteWaiters(&f, waiters)
	// One that is further on in a method that borrows has got what it asked for.
	users := slices.DeleteFunc(e.othersAtWork(waiters), func(t *watched) bool {
		return !slices.ContainsFunc(t.Frames, func(f *pb.Frame) bool { return slices.Contains(borrowers, methodOf(f)) })
	})
	if len(users) > 0 {
		f.Title += "; it is held in " + placesOf(users)
		f.Note("%s have borrowed from it, and are %s", names(users), whereabouts(users[0].Thread))
		f.Try = []string{"give back sooner, or make the pool larger"}
	} else {
		f.Note("No thread that got past that place is still in its caller: " +
			"what was borrowed was not given back, or other code keeps it")
		f.Try = []string{"give back in a finally block, in every method that borrows; a timeout would show the failure"}
	}
	switch {
	case e.isSingle() && len(users) > 0:
		f.Confidence = finding.Possible
		e.noteStill(&f)
	case isStuck:
		e.noteStill(&f)
	default:
		f.Confidence = finding.Possible
		f.Note("The queue moves, but most have waited since the dump before")
	}
	e.report(f, waiters...)
}
