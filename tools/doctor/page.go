package doctor

import (
	"fmt"
	"strconv"

	"govm/tools/finding"
	"govm/tools/flame"
	"govm/tools/output"
	"govm/tools/page"
	"govm/tools/profile"
)

// page has the verdicts on top, and then the evidence.
func (r *Report) page() *page.Page {
	p := page.New("Diagnosis", output.Text(r.subject()))
	if r.Healthy {
		p.Healthy(r.verdict())
	} else {
		p.Text(r.verdict())
	}
	if len(r.Findings) > 0 {
		finding.Show(p, r.Findings)
	}
	p.Facts(r.facts()...)
	p.Heading("What was checked")
	p.List(r.Checked)
	if len(r.Notes) > 0 {
		p.Heading("Notes")
		p.List(r.Notes)
	}
	if r.PID != nil {
		p.Text(r.stopsText())
	}
	if r.collector != nil && len(r.evidence.Collections.Events) > 1 {
		p.Heading("Collector")
		r.collector.ShowCharts(p)
	}
	r.showResident(p)
	if r.heap != nil {
		p.Heading("What holds the heap")
		r.heap.ShowTree(p)
	}
	if shown := r.mainProfile(); shown != nil {
		p.Heading("Flame graph of " + shown.Measure())
		p.Text(output.Text(shown.Headline()))
		flame.Add(p, shown, nil)
	}
	return p
}

func (r *Report) facts() []page.Fact {
	e := r.evidence
	facts := []page.Fact{{Label: "Findings", Value: strconv.Itoa(len(r.Findings))}}
	add := func(label, format string, args ...any) {
		facts = append(facts, page.Fact{Label: label, Value: fmt.Sprintf(format, args...)})
	}
	if r.PID != nil {
		add("Watched for", "%.1f s", e.Watched.Seconds())
		add("Stopped for at most", "%.0f ms", r.StoppedMs)
	}
	if e.Last != nil {
		add("Heap used", "%s of %s", output.Bytes(e.Last.Heap.Used), output.Bytes(e.Last.Heap.Max))
	}
	if r.collector != nil && r.collector.PausedPercent != nil {
		add("Time in pauses", "%.1f%%", *r.collector.PausedPercent)
	}
	if e.Threads != nil && e.Threads.Length() > 0 {
		add("Processors in use", "%.2f", e.Threads.CPU())
	}
	return facts
}

func (r *Report) showResident(p *page.Page) {
	if r.Memory == nil {
		return
	}
	var bars []page.Bar
	for _, share := range r.Memory.Parts {
		if share.Resident != nil {
			bars = append(bars, page.Bar{
				Label: output.Words(share.Part), Value: float64(*share.Resident),
				Shown: output.Bytes(*share.Resident),
			})
		}
	}
	p.Heading("Resident memory")
	p.Bars(output.Bytes(r.Memory.Resident)+" in all", float64(r.Memory.Resident), bars)
}

// mainProfile is the one behind the first finding, since a page has one flame graph. The dumps stand in for none.
func (r *Report) mainProfile() *profile.Profile {
	e := r.evidence
	first := r.Findings[:min(len(r.Findings), 1)]
	events := []profile.Event{profile.CPU, profile.Alloc, profile.Lock}
	if firstOf(first, causedByAllocation()...) != nil {
		events = []profile.Event{profile.Alloc, profile.CPU}
	}
	for _, event := range events {
		if p := e.profileOf(event); p != nil && len(p.Samples) > 0 {
			return p
		}
	}
	if e.Threads == nil {
		return nil
	}
	return e.Threads.Profile()
}
