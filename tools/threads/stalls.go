package threads

// These findings are on threads that wait for something which is no lock, and no other thread's result.

import (
	"fmt"
	"slices"
	"strings"

	pb "govm/proto/govmv1"
	"govm/tools/finding"
	"govm/tools/output"
)

// fewestStalled is how many threads must stall alike, if nothing else shows that the program suffers.
const fewestStalled = 3

// findStuckPools names an executor whose threads do not get on. Only the heap shows whether work waits meanwhile.
func (e *examination) findStuckPools() {
	for _, pool := range e.busyPools() {
		isConvoy := slices.ContainsFunc(pool, func(t *watched) bool { return t.lock != nil })
		if isConvoy || e.isSingle() {
			continue
		}
		who := fmt.Sprintf("all %d threads %s are", len(pool), quoted(pool[0].poolName()))
		if len(pool) == 1 {
			who = fmt.Sprintf("its only thread %s is", quoted(pool[0].Name))
		}
		f := finding.Finding{
			Kind: kindExhausted, Confidence: finding.Likely,
			Title: fmt.Sprintf("Exhausted thread pool: %s stuck in %s", who, placesOf(pool)),
			Try:   []string{"give that wait a timeout, or run it on a pool of its own"},
		}
		noteWaiters(&f, pool)
		queued, isCounted := e.backlog(pool)
		areInCalls := e.isLong() && e.areInCalls(pool)
		areAtLatch := e.isLong() && all(pool, func(t *watched) bool { return t.wait == forLatch })
		switch {
		case queued > 0 && (len(pool) > 1 || areInCalls):
			f.Title += fmt.Sprintf(", and %s tasks wait", output.Grouped(uint64(queued)))
		case !isCounted && (areInCalls || areAtLatch) && len(pool) >= fewestStalled:
			f.Confidence = finding.Possible
			f.Note("A dump does not show whether tasks wait, as gojdoctor -heap does; the wait may be meant to last")
		default:
			continue
		}
		e.noteStill(&f)
		e.report(f, pool...)
	}
}

// areInCalls tells threads that wait for another process to answer from those that wait for their next piece of work.
func (e *examination) areInCalls(threads []*watched) bool {
	servesClients := e.Outgoing != nil && *e.Outgoing < len(threads)
	return all(threads, func(t *watched) bool {
		calls := strings.ToLower(strings.Join(t.libraryCalls(), " "))
		readsClient := servesClients && strings.Contains(calls, "socket") && strings.Contains(calls, ".read")
		awaitsInput := readsClient || containsAny(calls, "accept", "select", "receive", "fileinputstream.read")
		return !t.isWaiting() && isSystemCall(innermost(t.Thread)) && !awaitsInput
	})
}

// libraryCalls are the JDK's methods within the program's innermost.
func (t *watched) libraryCalls() (methods []string) {
	for _, frame := range t.Frames[:max(slices.IndexFunc(t.Frames, isProgram), 0)] {
		methods = append(methods, methodOf(frame))
	}
	return methods
}

// doubts name the executors that findHangs has left, and that the dumps cannot tell from healthy ones.
func (e *examination) doubts() (doubts []string) {
	for _, pool := range e.busyPools() {
		if _, isCounted := e.backlog(pool); !isCounted && e.isLong() && len(pool) >= fewestStalled {
			doubts = append(doubts, fmt.Sprintf("All %d threads %s stood still in %s. That is a fault if tasks wait "+
				"for them, which only the heap shows.", len(pool), quoted(pool[0].poolName()), placesOf(pool)))
		}
	}
	return doubts
}

// findFullQueues names producers whose consumer has ended or is stuck. One that only lags lets them on now and then.
func (e *examination) findFullQueues() {
	producers := e.those(func(t *watched) bool { return t.wait == forRoom && t.lock == nil })
	wasLetOn := func(t *watched) bool { return !t.still && e.first[t.Id] != nil && waitOf(e.first[t.Id]) == forRoom }
	for _, waiters := range groupBy(producers, (*watched).blocker) {
		stuck := slices.DeleteFunc(slices.Clone(waiters), hasMoved)
		if len(stuck) < fewestStalled || !e.isLong() || slices.ContainsFunc(waiters, wasLetOn) ||
			!all(stuck, e.queueHasStayed) {
			continue
		}
		f := finding.Finding{
			Kind: kindFullQueue, Confidence: finding.Likely,
			Title: fmt.Sprintf("Full queue%s: nothing is taken from it, and %s wait in %s",
				e.ofField(stuck[0]), countOf(len(waiters)), placesOf(waiters)),
			Try: []string{"see whether its consumer has died of an exception, or is stuck; offer with a timeout"},
		}
		noteWaiters(&f, waiters)
		e.noteStill(&f)
		e.report(f, waiters...)
	}
}

// findStuckFinalizers names a finalizer or a cleaner that does not return: all that are due after it keep their memory.
func (e *examination) findStuckFinalizers() {
	cleansUp := func(f *pb.Frame) bool {
		method := methodOf(f)
		return method == "java.lang.ref.Finalizer.runFinalizer" || method == "jdk.internal.ref.CleanerImpl.run"
	}
	for _, t := range e.those(func(t *watched) bool {
		return t.still && e.isLong() && t.runsProgram() && slices.ContainsFunc(t.Frames, cleansUp)
	}) {
		f := finding.Finding{
			Kind: kindFinalizer, Confidence: finding.Likely,
			Title: fmt.Sprintf("Stuck finalizer: %s does not return from %s", quoted(t.Name), placeOf(t.Thread)),
			Try:   []string{"do not wait in finalize() or in a Cleaner's action; close these objects in the program"},
		}
		f.Note("It is %s", whereabouts(t.Thread))
		f.Note("Whatever that thread is to clean up next keeps its memory meanwhile")
		e.noteStill(&f)
		e.report(f, t)
	}
}
