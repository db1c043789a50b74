package profile

import (
	"bytes"
	"fmt"

	"govm/tools/finding"
	"govm/tools/output"
)

// Report is the top of a profile, under the names that scripts see.
type Report struct {
	PID        *int        `json:"pid"`
	File       *string     `json:"file"`
	Source     string      `json:"source"`
	Seconds    float64     `json:"seconds"`
	Samples    int64       `json:"samples"`
	Measure    Event       `json:"measure"`
	TotalMs    *float64    `json:"total_ms"`
	TotalBytes *int64      `json:"total_bytes"`
	Notes      []string    `json:"notes"`
	Methods    []methodRow `json:"methods"`
	Sites      []shareRow  `json:"sites"`
	Classes    []shareRow  `json:"classes"`
	Owners     []shareRow  `json:"owners"`
	Changes    []changeRow `json:"changes"`
	// Findings are none for a comparison.
	Findings []finding.Finding `json:"findings"`

	profile *Profile
	// compared says that Changes take the place of Methods for people.
	compared bool
}

type methodRow struct {
	SelfPercent  float64  `json:"self_percent"`
	TotalPercent float64  `json:"total_percent"`
	SelfMs       *float64 `json:"self_ms"`
	Method       string   `json:"method"`
	SelfBytes    *int64   `json:"self_bytes"`
	Samples      int64    `json:"samples"`
	SureCaller   *string  `json:"sure_caller"`
}

type shareRow struct {
	Percent float64 `json:"percent"`
	Samples int64   `json:"samples"`
	Name    string  `json:"name"`
}

type changeRow struct {
	Change float64 `json:"change"`
	Before float64 `json:"before_percent"`
	After  float64 `json:"after_percent"`
	Method string  `json:"method"`
}

// amount gives a weight in the one of the two units that it has.
func (u Unit) amount(weight int64) (ms *float64, size *int64) {
	switch u {
	case Nanoseconds:
		return new(output.Round(float64(weight)/1e6, 2)), nil
	case Bytes:
		return nil, &weight
	}
	return nil, nil
}

func tenth(n float64) float64 { return output.Round(n, 1) }

// Report lists at most some rows of each kind. With a base, which may be nil, it has the changes since that.
func (p *Profile) Report(most int, base *Profile) *Report {
	count, weight := p.Total()
	rows := func(shares []Share) []shareRow {
		rows := []shareRow{}
		for _, share := range shares[:min(most, len(shares))] {
			rows = append(rows, shareRow{tenth(share.Percent), share.Count, share.Name})
		}
		return rows
	}
	r := &Report{
		PID: output.Optional(p.PID), File: output.Optional(p.File), Source: p.Source, Samples: count, Measure: p.Event,
		Seconds: output.Round(p.Length.Seconds(), 3), Notes: output.List(p.Notes), profile: p, compared: base != nil,
		Methods: []methodRow{}, Changes: []changeRow{},
		Sites: rows(p.Sites()), Classes: rows(p.Classes()), Owners: rows(p.Owners()),
	}
	r.TotalMs, r.TotalBytes = p.Unit.amount(weight)
	for _, m := range p.Methods(most) {
		row := methodRow{
			SelfPercent: tenth(m.Percent), TotalPercent: tenth(m.TotalPercent), Method: m.Name, Samples: m.Count,
			SureCaller: output.Optional(m.SureCaller),
		}
		row.SelfMs, row.SelfBytes = p.Unit.amount(m.Weight)
		r.Methods = append(r.Methods, row)
	}
	r.Findings = []finding.Finding{}
	if base == nil {
		r.Findings = output.List(p.Findings())
	} else {
		changes := p.Changes(base)
		for _, c := range changes[:min(most, len(changes))] {
			row := changeRow{tenth(c.After - c.Before), tenth(c.Before), tenth(c.After), c.Method}
			r.Changes = append(r.Changes, row)
		}
	}
	return r
}

// Tables has the report for people: the methods or their changes, then the lists that matter for the event.
func (r *Report) Tables() []output.Table {
	methods := output.Table{Title: "Hottest methods", Columns: []string{"self", "total", "method"}}
	for _, m := range r.Methods {
		name := m.Method
		if m.SureCaller != nil {
			name += " (or other code in " + *m.SureCaller + ")"
		}
		methods.Rows = append(methods.Rows, []output.Cell{percentage(m.SelfPercent), percentage(m.TotalPercent), name})
	}
	if r.compared {
		methods = output.Table{Title: "Largest changes", Columns: []string{"change", "before", "after", "method"}}
		for _, c := range r.Changes {
			row := []output.Cell{fmt.Sprintf("%+.1f", c.Change), percentage(c.Before), percentage(c.After), c.Method}
			methods.Rows = append(methods.Rows, row)
		}
	}
	tables := []output.Table{methods}
	add := func(title, column string, rows []shareRow) {
		table := output.Table{Title: title, Columns: []string{"share", column}}
		for _, row := range rows {
			table.Rows = append(table.Rows, []output.Cell{percentage(row.Percent), row.Name})
		}
		if len(rows) > 0 {
			tables = append(tables, table)
		}
	}
	if r.Measure != CPU && r.Measure != Wall {
		add("Sites in the program", "site in the program", r.Sites)
	}
	add("Classes", "class", r.Classes)
	add("Owners of the locks", "thread that held the lock", r.Owners)
	return tables
}

func percentage(n float64) string { return fmt.Sprintf("%.1f%%", n) }

// Headline says how much was sampled, and by what.
func (p *Profile) Headline() string {
	count, weight := p.Total()
	text := fmt.Sprintf("%d samples", count)
	if p.Length > 0 {
		text += fmt.Sprintf(" in %.1f s", p.Length.Seconds())
	}
	if p.Unit != Count {
		text += fmt.Sprintf(" cover %s of %s", p.Unit.Format(weight), p.Measure())
	}
	return text + ". Source: " + p.Source + "."
}

// Write prints the report.
func (r *Report) Write(w *output.Writer) error {
	if w.Format != output.Plain {
		first := output.TableOf("", r.Methods)
		if r.compared {
			first = output.TableOf("", r.Changes)
		}
		return w.Write(r, first.With("pid", r.PID),
			output.TableOf("Classes", r.Classes), output.TableOf("Owners", r.Owners))
	}
	var b bytes.Buffer
	fmt.Fprintln(&b, output.Text(r.profile.Headline()))
	for _, note := range r.Notes {
		fmt.Fprintln(&b, output.Text(note))
	}
	if len(r.Findings) > 0 {
		fmt.Fprintln(&b)
		finding.Print(&b, r.Findings)
	}
	for _, table := range r.Tables() {
		last := len(table.Columns) - 1
		fmt.Fprintln(&b)
		for _, column := range table.Columns[:last] {
			fmt.Fprintf(&b, "%6s  ", column)
		}
		fmt.Fprintln(&b, table.Columns[last])
		for _, row := range table.Rows {
			for _, cell := range row[:last] {
				fmt.Fprintf(&b, "%6s  ", cell)
			}
			fmt.Fprintln(&b, output.Shown(row[last]))
		}
	}
	return w.Print(&b)
}
