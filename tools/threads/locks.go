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

// lockFindings names the last dump's deadlocks, then its convoys. A convoy must show in most of the dumps.
func lockFindings(dumps ...*pb.ThreadDump) []finding.Finding {
	dump, seen := dumps[len(dumps)-1], map[string]int{}
	for _, d := range dumps {
		classes := map[string]bool{} // addresses change when objects move
		for _, q := range queuesOf(d) {
			if q.isConvoy() && !classes[q.lock.ClassName] {
				classes[q.lock.ClassName] = true
				seen[q.lock.ClassName]++
			}
		}
	}
	queues := queuesOf(dump)
	findings, stuck := deadlocks(dump, queues)
	for _, q := range queues {
		if q.isConvoy() && !stuck[q.owner] && 2*seen[q.lock.ClassName] > len(dumps) {
			findings = append(findings, q.convoy())
		}
	}
	return append(findings, leakFindings(dumps...)...)
}

// deadlocks also returns the threads that can never go on.
func deadlocks(dump *pb.ThreadDump, queues []*queue) ([]finding.Finding, map[*pb.Thread]bool) {
	findings, stuck := []finding.Finding{}, map[*pb.Thread]bool{}
	waits, behind := map[int64]report.Wait{}, map[*pb.Thread][]*pb.Thread{}
	for _, q := range queues {
		behind[q.owner] = append(behind[q.owner], q.waiting...)
		for _, t := range q.waiting {
			waits[t.Id] = report.Wait{Thread: t, Lock: q.lock, Owner: q.owner}
		}
	}
	for _, deadlock := range dump.Deadlocks {
		f := finding.Finding{
			Kind: "deadlock",
			Try:  []string{"take these locks in one order everywhere; only a restart frees the threads"},
		}
		var all []*pb.Thread
		for _, id := range deadlock.ThreadIds {
			if wait, ok := waits[id]; ok {
				f.Note("%s waits for %s, held by %s, %s", quoted(wait.Thread.Name), lockName(wait.Lock),
					quoted(wait.Owner.GetName()), whereabouts(wait.Thread))
				all, stuck[wait.Thread] = append(all, wait.Thread), true
			}
		}
		cycle := len(all)
		for i := 0; i < len(all); i++ {
			for _, t := range behind[all[i]] {
				if !stuck[t] {
					all, stuck[t] = append(all, t), true
				}
			}
		}
		f.Title = "Deadlock of " + some(namesOf(all[:cycle]))
		if len(all) > cycle {
			f.Note("Stuck behind them: %s", some(namesOf(all[cycle:])))
		}
		findings = append(findings, f)
	}
	return findings, stuck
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
		Kind: "convoy", Title: fmt.Sprintf("Lock convoy: %s queue for %s", countOf(len(q.waiting)), lockName(q.lock)),
		Try: []string{"move the slow work out of the lock, or split the lock"},
	}
	if q.owner != nil {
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
