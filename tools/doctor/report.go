package doctor

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"govm/tools/command"
	"govm/tools/finding"
	"govm/tools/footprint"
	"govm/tools/gchealth"
	"govm/tools/leaks"
	"govm/tools/output"
)

// Report is the diagnosis. Its JSON names are documented.
type Report struct {
	Source  string   `json:"source"`
	PID     *int     `json:"pid"`
	Seconds *float64 `json:"seconds"`
	// Healthy is false without findings too, if much of the evidence is missing.
	Healthy   bool              `json:"healthy"`
	Findings  []finding.Finding `json:"findings"`
	Checked   []string          `json:"checked"`
	Notes     []string          `json:"notes"`
	StoppedMs float64           `json:"stopped_ms"`
	Stops     []Stop            `json:"stops"`
	// Memory is the split of the resident memory.
	Memory *footprint.Report `json:"memory"`

	evidence *Evidence
	// collector and heap are nil without their evidence.
	collector *gchealth.Report
	heap      *leaks.Report
}

// checked says what an analysis looked for.
func (r *Report) checked(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !slices.Contains(r.Checked, line) {
		r.Checked = append(r.Checked, line)
	}
}

func (r *Report) finish() {
	e := r.evidence
	r.Seconds = output.Optional(output.Round(e.Watched.Seconds(), 1))
	r.Healthy = len(r.Findings) == 0 && !e.Partial
	r.Findings = output.List(r.Findings)
	for i := range r.Findings {
		r.Findings[i].Confidence = cmp.Or(r.Findings[i].Confidence, finding.Likely)
	}
	r.Checked, r.Notes = output.List(r.Checked), output.List(e.Notes)
	r.Stops = []Stop{}
	for _, stop := range e.Stops {
		stop.Ms = output.Round(stop.Ms, 1)
		r.Stops = append(r.Stops, stop)
		r.StoppedMs = output.Round(r.StoppedMs+stop.Ms, 1)
	}
}

func (r *Report) status() error {
	switch {
	case r.Healthy:
		return nil
	case len(r.Findings) > 0:
		return command.ErrFound
	}
	return command.ErrReported
}

func (r *Report) subject() string {
	if v := r.evidence.Last; v != nil {
		return fmt.Sprintf("%s: %s, on %s %s", r.Source, cmp.Or(v.Main, "no main class"), v.VMName, v.JavaVersion)
	}
	return r.Source
}

// verdict is the report in a line.
func (r *Report) verdict() string {
	switch {
	case r.Healthy:
		return "No findings: it looks healthy in all that was checked."
	case len(r.Findings) == 0:
		return "No findings, but too much is missing to call it healthy."
	case len(r.Findings) == 1:
		return "1 finding."
	}
	return fmt.Sprintf("%d findings, the likeliest cause first.", len(r.Findings))
}

func (r *Report) stopsText() string {
	if len(r.Stops) == 0 {
		return "The program was not stopped."
	}
	var parts []string
	for _, stop := range r.Stops {
		parts = append(parts, fmt.Sprintf("%s (%d): %.1f ms", stop.For, stop.Count, stop.Ms))
	}
	each := strings.Join(parts, ", ")
	return fmt.Sprintf("The program was stopped for at most %.1f ms in all; %s.", r.StoppedMs, each)
}

func (r *Report) write(w *output.Writer) error {
	if w.Format != output.Plain {
		return w.Write(r, r.tables()...)
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, "%s\n%s\n", output.Text(r.subject()), r.verdict())
	if len(r.Findings) > 0 {
		b.WriteByte('\n')
		finding.Print(&b, r.Findings)
	}
	printList(&b, "Checked:", r.Checked)
	printList(&b, "Notes:", r.Notes)
	if r.PID != nil {
		fmt.Fprintf(&b, "\n%s\n", r.stopsText())
	}
	return w.Print(&b)
}

func printList(b *bytes.Buffer, heading string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(b, "\n%s\n", heading)
	}
	for _, line := range lines {
		fmt.Fprintf(b, "   %s\n", output.Text(line))
	}
}

func (r *Report) tables() []output.Table {
	findings := output.TableOf("Findings", r.Findings)
	findings.Columns = append(findings.Columns, "confidence")
	for i, f := range r.Findings {
		findings.Rows[i] = append(findings.Rows[i], string(f.Confidence))
	}
	list := func(column string, lines []string) output.Table {
		table := output.Table{Columns: []string{column}}
		for _, line := range lines {
			table.Rows = append(table.Rows, []output.Cell{line})
		}
		return table
	}
	return []output.Table{
		findings.With("pid", r.PID), list("checked", r.Checked), list("notes", r.Notes),
		output.TableOf("Stops", r.Stops),
	}
}
