package gchealth

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"time"

	"govm/tools/finding"
	"govm/tools/gclog"
	"govm/tools/output"
	"govm/tools/page"
)

func timeText(seconds float64) string {
	switch {
	case seconds < 0.001:
		return fmt.Sprintf("%.2f ms", 1000*seconds)
	case seconds < 1:
		return fmt.Sprintf("%.1f ms", 1000*seconds)
	case seconds < 120:
		return fmt.Sprintf("%.1f s", seconds)
	}
	return (time.Duration(min(seconds, 1e9)) * time.Second).String()
}

// known renders a figure that may be missing.
func known[N int64 | float64](figure *N, text func(N) string) string {
	if figure == nil {
		return "unknown"
	}
	return text(*figure)
}

func rateText(bytes float64) string      { return output.Bytes(bytes) + "/s" }
func pauseText(ms float64) string        { return timeText(ms / 1000) }
func percentText(percent float64) string { return fmt.Sprintf("%.2f%%", percent) }

func (r *Report) facts() []page.Fact {
	pauses, live := "unknown", "unknown"
	if r.Pauses > 0 {
		pauses = fmt.Sprintf("median %s, 90%% %s, 99%% %s, longest %s",
			pauseText(*r.PauseP50), pauseText(*r.PauseP90), pauseText(*r.PauseP99), pauseText(*r.PauseMax))
	} else if r.PauseTotal != nil {
		pauses = "none"
	}
	if r.LiveLastBytes != nil {
		live = output.Bytes(*r.LiveLastBytes)
	}
	if r.LiveTrend != nil {
		live = fmt.Sprintf("%s at first, %s at last, trend %s",
			output.Bytes(*r.LiveFirstBytes), live, rateText(*r.LiveTrend))
	}
	return []page.Fact{
		{Label: "Collector", Value: cmp.Or(r.history.Collector, "unknown")},
		{Label: "Time covered", Value: known(r.Seconds, timeText)},
		{Label: "Heap", Value: known(r.HeapCapacityBytes, output.Bytes)},
		{Label: "Allocation", Value: known(r.AllocationRate, rateText)},
		{Label: "Promotion", Value: known(r.PromotionRate, rateText)},
		{Label: "Time in pauses", Value: known(r.PausedPercent, percentText)},
		{Label: "Collections", Value: fmt.Sprintf("%d young, %d concurrent, %d full",
			r.YoungCollections, r.ConcurrentCycles, r.FullCollections)},
		{Label: "Pauses", Value: pauses},
		{Label: "Live set", Value: live},
	}
}

// Write prints the figures, then the findings.
func (r *Report) Write(w *output.Writer) error {
	figures := output.TableOf("", []Figures{r.Figures})
	switch w.Format {
	case output.JSON, output.CSV:
		kinds := []string{}
		for _, f := range r.Findings {
			kinds = append(kinds, f.Kind)
		}
		figures.Columns = append(figures.Columns, "findings", "notes")
		figures.Rows[0] = append(figures.Rows[0], kinds, r.Notes)
		return w.Write(r, figures)
	case output.Tabular:
		notes := output.Table{Columns: []string{"notes"}}
		for _, note := range r.Notes {
			notes.Rows = append(notes.Rows, []output.Cell{note})
		}
		return w.Write(r, figures.Upright(), output.TableOf("Findings", r.Findings), notes)
	}
	var b bytes.Buffer
	for _, fact := range r.facts() {
		fmt.Fprintf(&b, "%-15s %s\n", fact.Label, fact.Value)
	}
	b.WriteByte('\n')
	finding.Print(&b, r.Findings)
	for i, note := range r.Notes {
		if i == 0 {
			b.WriteByte('\n')
		}
		fmt.Fprintln(&b, "Note:", note)
	}
	return w.Print(&b)
}

// Page returns the report with charts.
func (r *Report) Page() *page.Page {
	p, facts := page.New("Collector health", r.Source), r.facts()
	const headlines = 6
	p.Facts(facts[:headlines]...)
	for _, fact := range facts[headlines:] {
		p.Markup("\n<p><b>%s:</b> %s</p>", fact.Label, fact.Value)
	}
	p.Heading("Findings")
	finding.Show(p, r.Findings)
	for _, note := range r.Notes {
		p.Text("Note: " + note)
	}
	r.ShowCharts(p)
	return p
}

// ShowCharts adds those that have points.
func (r *Report) ShowCharts(p *page.Page) {
	var used, capacity series
	pauses := map[gclog.Kind]series{}
	for _, e := range r.history.Events {
		if e.Heap.Known {
			used = append(used, point{X: e.Time, Y: float64(e.Heap.Before)}, point{X: e.Time, Y: float64(e.Heap.After)})
		}
		if e.Heap.Capacity > 0 {
			capacity = append(capacity, point{X: e.Time, Y: float64(e.Heap.Capacity)})
		}
		if kind := e.Kind; e.Paused {
			if kind == gclog.Phase {
				kind = gclog.Cycle
			}
			pauses[kind] = append(pauses[kind], point{X: e.Time, Y: e.Pause})
		}
	}
	dots := func(name string, points series) page.Series {
		return page.Series{Name: name, Points: points, Dots: true}
	}
	r.chart(p, "Heap", "MB", megabyte, page.Series{Name: "used", Points: used}, dots("live set", r.live),
		page.Series{Name: "capacity", Points: capacity})
	r.chart(p, "Pauses", "ms", 0.001, dots("young", pauses[gclog.Young]), dots("full", pauses[gclog.Full]),
		dots("of a concurrent cycle", pauses[gclog.Cycle]), dots("mixed", pauses[gclog.Mixed]))
	if r.Seconds != nil {
		r.chart(p, "Rates", "MB/s", megabyte, page.Series{Name: "allocation", Points: r.rates(r.allocated)},
			page.Series{Name: "promotion", Points: r.rates(r.promoted)})
	}
	r.chart(p, "Metaspace", "MB", megabyte, page.Series{Name: "used", Points: r.metaspace})
}

func (r *Report) chart(p *page.Page, title, unit string, perUnit float64, all ...page.Series) {
	h := r.history
	timeUnit, perTimeUnit := "seconds", 1.0
	switch span := h.End - h.Start; {
	case h.Untimed:
		timeUnit = "collections"
	case span > 4*3600:
		timeUnit, perTimeUnit = "hours", 3600
	case span > 600:
		timeUnit, perTimeUnit = "minutes", 60
	}
	for i, s := range all {
		all[i].Points = make(series, len(s.Points))
		for j, at := range s.Points {
			all[i].Points[j] = point{X: (at.X - h.Start) / perTimeUnit, Y: at.Y / perUnit}
		}
	}
	p.Chart(page.Chart{Title: title, XUnit: timeUnit, YUnit: unit, XEnd: (h.End - h.Start) / perTimeUnit, Series: all})
}

// rates turns a running total into its pace, over stretches that are long enough to be steady.
func (r *Report) rates(total series) (rates series) {
	from := point{X: r.history.Start}
	for _, to := range total {
		if took := to.X - from.X; took > 0 && took >= *r.Seconds/60 {
			rates, from = append(rates, point{X: to.X, Y: math.Max(to.Y-from.Y, 0) / took}), to
		}
	}
	return rates
}
