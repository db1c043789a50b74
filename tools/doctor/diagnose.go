package doctor

import (
	"fmt"
	"slices"
	"strings"

	pb "govm/proto/govmv1"
	"govm/tools/finding"
	"govm/tools/gchealth"
	"govm/tools/output"
	"govm/tools/profile"
	"govm/tools/threads"
)

// diagnose has each part of the evidence analysed, joins what the parts say of one fault, and ranks the findings.
func (e *Evidence) diagnose() *Report {
	r := &Report{Source: e.Source, PID: output.Optional(e.PID), evidence: e, Findings: slices.Clone(e.Troubles)}
	for _, crash := range e.Crashes {
		r.checked("Crash report: the cause, the frame and the thread")
		r.Findings = append(r.Findings, crash.Finding())
	}
	r.examineCollector()
	r.examineMemory()
	r.examineCPU()
	r.examineThreads()
	r.blameAllocator()
	r.blameCollectionCaller()
	r.blameLockOwner()
	r.blameRunner()
	r.settleLeak()
	rank(r.Findings)
	r.finish()
	return r
}

func (r *Report) examineCollector() {
	history := r.evidence.Collections
	if history == nil {
		return
	}
	c := gchealth.Examine(r.Source, history)
	r.collector = c
	figures := fmt.Sprintf("%d young, %d concurrent and %d full collections",
		c.YoungCollections, c.ConcurrentCycles, c.FullCollections)
	if c.PausedPercent != nil {
		figures += fmt.Sprintf(", %.1f%% of the time in pauses", *c.PausedPercent)
	}
	r.checked("Collector: the heap's size, the causes of collections, and stalls; %s", figures)
	r.Findings = append(r.Findings, c.Findings...)
	if r.PID == nil { // those on a watch are about gojstat's options
		r.evidence.Notes = append(r.evidence.Notes, c.Notes...)
	}
}

// examineCPU knows from the dumps which threads are busy. A profile alone cannot tell on a crowded machine.
func (r *Report) examineCPU() {
	e := r.evidence
	p := e.profileOf(profile.CPU)
	if p == nil {
		return
	}
	r.checked("CPU profile: %s", p.Headline())
	if e.Threads == nil || len(e.Threads.Busy()) == 0 && e.Watched == 0 {
		r.Findings = append(r.Findings, p.Findings()...)
		return
	}
	hot, explained := p.HotSpots(e.Threads.Busy())
	r.Findings, e.Threads.Profiled = append(r.Findings, hot...), explained
	if sites := p.Sites(); len(hot) == 0 && len(sites) > 0 {
		e.note("The most CPU time goes to %s.", profile.Listed(sites))
	}
}

func (r *Report) examineThreads() {
	if series := r.evidence.Threads; series != nil {
		dumps := series.Dumps()
		r.checked("Threads: hangs, pools, queues at locks, leaks and busy loops; %d threads, in %d dumps",
			len(dumps[len(dumps)-1].Threads), len(dumps))
		series.Outgoing = r.evidence.Memory.outgoingConnections()
		findings, doubts := series.Diagnose()
		r.Findings = append(r.Findings, findings...)
		r.evidence.Notes = append(r.evidence.Notes, doubts...)
	}
}

// blameAllocator adds the site to what the collector suffers from. If it does not suffer, the site is a finding only
// at a pace that is out of proportion.
func (r *Report) blameAllocator() {
	e := r.evidence
	p := e.profileOf(profile.Alloc)
	if p == nil {
		return
	}
	r.checked("Allocation profile: %s", p.Headline())
	site, standsOut := p.MainSite()
	f := firstOf(r.Findings, causedByAllocation()...)
	switch {
	case !standsOut && f != nil:
		f.Note("No one method allocates most: %s", profile.Listed(p.Sites()))
	case !standsOut:
	case f != nil && f.Kind == "allocation_storm":
		storm := p.Storm(site)
		storm.Evidence = append(storm.Evidence, f.Evidence...)
		*f = storm
	case f != nil:
		f.Title += "; most bytes are allocated in " + p.Place(site.Name)
		f.Try = slices.DeleteFunc(f.Try, func(advice string) bool { return advice == gchealth.WhoAllocates })
		p.NoteAllocation(f, site)
	case e.allocatesFast(r.collector):
		r.Findings = append(r.Findings, p.Storm(site))
	case r.collector == nil:
		r.Findings = append(r.Findings, p.Findings()...)
	}
}

func (r *Report) blameCollectionCaller() {
	e := r.evidence
	f := firstOf(r.Findings, "explicit_gc")
	if f == nil {
		return
	}
	dumps := []*pb.ThreadDump{e.Caught}
	if e.Threads != nil {
		dumps = append(dumps, e.Threads.Dumps()...)
	}
	if caller, found := threads.CollectionCaller(dumps...); found {
		f.Title = strings.Replace(f.Title, "something", caller.Place, 1)
		f.Note(`The thread "%s" was caught %s`, caller.Thread, caller.Whereabouts)
	}
}

func (r *Report) blameLockOwner() {
	p, f := r.evidence.profileOf(profile.Lock), firstOf(r.Findings, "convoy")
	if p == nil {
		return
	}
	r.checked("Lock profile: %s", p.Headline())
	if _, waited := p.Total(); f != nil && waited > 0 {
		f.Note("In %.1f s, threads waited %s for locks, in %s", p.Length.Seconds(), p.Unit.Format(waited),
			profile.Listed(p.Sites()))
		if owners := p.Owners(); len(owners) > 0 {
			f.Note("The locks were held by %s", profile.Listed(owners))
		}
	}
}

// blameRunner names the busy thread in the findings that one brings about.
func (r *Report) blameRunner() {
	runner := firstOf(r.Findings, "hot_spot", "spinning")
	for _, kind := range []string{"slow_safepoints", "cpu_throttling"} {
		if f := firstOf(r.Findings, kind); f != nil && runner != nil {
			_, what, _ := strings.Cut(runner.Title, ": ")
			f.Title += "; " + what
		}
	}
}

// settleLeak lets a heap dump decide on a rising live set, since it shows whether what grows has a bound.
func (r *Report) settleLeak() {
	if r.heap != nil && len(r.evidence.Memory.Histograms) > 1 {
		r.Findings = slices.DeleteFunc(r.Findings, func(f finding.Finding) bool { return f.Kind == "leak" })
	}
	for i := range r.Findings {
		for j, advice := range r.Findings[i].Try {
			r.Findings[i].Try[j] = strings.Replace(advice, "gojmap -analyze PID", "gojdoctor -heap PID", 1)
		}
	}
}
