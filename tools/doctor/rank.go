package doctor

import (
	"cmp"
	"slices"

	"govm/tools/finding"
	"govm/tools/gchealth"
	"govm/tools/output"
)

// diagnose has each part of the evidence analysed, and ranks the findings.
func (e *Evidence) diagnose() *Report {
	r := &Report{Source: e.Source, PID: output.Optional(e.PID), evidence: e}
	r.examineThreads()
	r.examineCollector()
	r.examineMemory()
	rank(r.Findings)
	r.finish()
	return r
}

func (r *Report) examineThreads() {
	if series := r.evidence.Threads; series != nil {
		r.checked("Threads: hangs, queues at locks and hot spots, in %d dumps", len(series.Dumps()))
		r.Findings = append(r.Findings, series.Findings()...)
	}
}

func (r *Report) examineCollector() {
	if history := r.evidence.Collections; history != nil {
		r.collector = gchealth.Examine(r.Source, history)
		r.checked("Collector: pauses, the heap's size and the causes of collections")
		r.Findings = append(r.Findings, r.collector.Findings...)
	}
}

// causesFirst lists the kinds of findings, each before those that it can bring about: a hang fills queues, a leak
// keeps the collector busy, and a thread that computes keeps others waiting for its lock. otherKinds stands for all
// that are not listed, such as the holders of memory.
func causesFirst() []string {
	return []string{
		"deadlock",
		otherKinds,
		"metaspace_growth", "leak", "explicit_gc", "small_heap", "early_promotion",
		"spinning", "convoy", "unread_log",
	}
}

const otherKinds = "*"

// rank puts what is only possible last. Findings of one rank keep the order of their analysis.
func rank(findings []finding.Finding) {
	kinds := causesFirst()
	place := func(f finding.Finding) int {
		place := slices.Index(kinds, f.Kind)
		if place < 0 {
			place = slices.Index(kinds, otherKinds)
		}
		if f.Confidence == finding.Possible {
			place += len(kinds)
		}
		return place
	}
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return cmp.Compare(place(a), place(b)) })
}
