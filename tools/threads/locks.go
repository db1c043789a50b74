package threads

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"govm/attach/report"
	pb "govm/proto/govmv1"
	"govm/tools/finding"
)

// queue is the threads that wait for one lock.
type queue struct {
	lock    *pb.Object
	owner   *pb.Thread
	waiting []*pb.Thread
}

// queuesOf puts the longest first.
func queuesOf(dump *pb.ThreadDump) (queues []*queue) {
	byAddress := map[uint64]*queue{}
	for _, wait := range report.FindWaits(dump.Threads) {
		q := byAddress[wait.Lock.Address]
		if q == nil || wait.Lock.Address == 0 { // a report may not say which lock it is
			q = &queue{lock: wait.Lock}
			byAddress[wait.Lock.Address], queues = q, append(queues, q)
		}
		q.owner, q.waiting = cmp.Or(q.owner, wait.Owner), append(q.waiting, wait.Thread)
	}
	slices.SortStableFunc(queues, func(a, b *queue) int { return len(b.waiting) - len(a.waiting) })
	return queues
}

func namesOf(threads []*pb.Thread) []string {
	names := make([]string, len(threads))
	for i, t := range threads {
		names[i] = t.Name
	}
	return names
}

// convoys names the last dump's queues that no hang explains. A convoy must show in most of the dumps.
func (e *examination) convoys() (findings []finding.Finding) {
	seen := map[string]int{}
	for _, s := range e.steps {
		classes := map[string]bool{} // addresses change when objects move
		for _, q := range queuesOf(s.dump) {
			if q.isConvoy() && !classes[q.lock.ClassName] {
				classes[q.lock.ClassName] = true
				seen[q.lock.ClassName]++
			}
		}
	}
	for _, q := range queuesOf(e.last()) {
		waiter := e.byID[q.waiting[0].Id]
		if q.isConvoy() && (waiter == nil || !waiter.explained) && 2*seen[q.lock.ClassName] > len(e.steps) {
			f := q.convoy()
			f.Confidence = e.ifLasting()
			if owner := e.byID[q.owner.GetId()]; owner != nil && owner.still && e.isLong() {
				e.noteStill(&f)
				f.Try = append(f.Try, "give the holder's wait a timeout")
			}
			findings = append(findings, f)
		}
	}
	return findings
}

// isConvoy leaves out a server's acceptors, which take turns at waiting for a client.
func (q *queue) isConvoy() bool {
	const shortest = 3
	holder := innermost(q.owner)
	accepts := holder.GetNative() && strings.Contains(strings.ToLower(holder.Method), "accept")
	return len(q.waiting) >= shortest && !accepts
}

func (q *queue) convoy() finding.Finding {
	f := finding.Finding{
		Kind:  kindConvoy,
		Title: fmt.Sprintf("Lock convoy: %s queue for %s", countOf(len(q.waiting)), lockName(q.lock)),
		Try:   []string{"move the slow work out of the lock, or split the lock"},
	}
	if site := siteOf(q.waiting[0]); site != nil {
		f.Title += " in " + methodOf(site)
	}
	if q.owner != nil {
		f.Title += fmt.Sprintf(", held by %s in %s", quoted(q.owner.Name), placeOf(q.owner))
		f.Note("%s holds it, %s", quoted(q.owner.Name), whereabouts(q.owner))
	} else {
		f.Note("The dump shows no owner: the lock is changing hands or held by readers, " +
			"or the dump was taken without -l")
	}
	if site := siteOf(q.waiting[0]); site != nil {
		f.Note("Waiting in %s: %s", report.Frame(site), some(namesOf(q.waiting)))
	} else {
		f.Note("Waiting: %s", some(namesOf(q.waiting)))
	}
	return f
}
