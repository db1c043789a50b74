package leaks

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"govm/tools/finding"
	"govm/tools/objects"
	"govm/tools/output"
)

// Write prints the report in the writer's format.
func (r *Report) Write(w *output.Writer) error {
	if w.Format == output.Plain {
		return w.Print(r.text())
	}
	findings := output.TableOf("Findings", r.Findings)
	const pathColumn = 9 // which scripts count on
	findings.Columns = slices.Insert(findings.Columns, pathColumn, "path")
	var contents []output.Table
	for i, s := range r.Findings {
		findings.Rows[i] = slices.Insert(findings.Rows[i], pathColumn, output.Cell(objects.PathLines(s.Path)))
		contents = append(contents, output.TableOf(fmt.Sprintf("%d. %s", i+1, s.Title), s.Path))
	}
	if w.Format == output.Tabular { // sentences and paths would make the table too wide
		findings = briefly("Findings", r.Findings)
	}
	return w.Write(r, slices.Concat([]output.Table{findings}, contents, []output.Table{
		briefly(largeHeading, r.Large), output.TableOf("Dominator tree", r.Dominators),
		output.TableOf("Classes", r.Classes),
		output.TableOf("Duplicate strings", r.Duplicates),
	})...)
}

func briefly(title string, suspects []Suspect) output.Table {
	type brief struct {
		Kind      string  `json:"kind"`
		Holder    string  `json:"holder"`
		Retained  uint64  `json:"retained_bytes"`
		Class     string  `json:"class"`
		Instances uint64  `json:"instances"`
		Verdict   Verdict `json:"verdict"`
	}
	rows := make([]brief, len(suspects))
	for i, s := range suspects {
		rows[i] = brief{s.Kind, s.Holder, s.Retained, s.Class, s.Instances, s.Verdict}
	}
	return output.TableOf(title, rows)
}

// Caveat says what an incomplete dump means for the report, or is empty.
func (r *Report) Caveat() string {
	if r.Incomplete == nil {
		return ""
	}
	return "The dump is incomplete: " + *r.Incomplete +
		". Sizes are too low, and objects whose owner is missing count as roots."
}

func (r *Report) subtitle() string {
	return r.Source + ", dumped " + r.Time.Format(time.DateTime+" MST")
}

func (s *Suspect) noteContents() {
	var parts []string
	for _, share := range s.Contents {
		if share.Shallow >= s.Retained/50 {
			part := fmt.Sprintf("%s %s (%s)", output.Grouped(share.Instances), share.Class, output.Bytes(share.Shallow))
			parts = append(parts, part)
		}
	}
	if parts != nil {
		s.Note("It consists of %s.", strings.Join(parts, ", "))
	}
	for _, sample := range s.Samples {
		s.Note("Sample: %s", sample)
	}
}

// dismissal says why a holding is no finding.
func (s *Suspect) dismissal() string { return fmt.Sprintf("%s: %s", s.Verdict, s.Title) }

const largeHeading = "Large, but with no sign of a leak"

func (d Dominator) label() string { return strings.TrimPrefix(d.Via+" -> "+d.Class, " -> ") }

const pathHeading = "Path from a GC root, with retained sizes:"

// Plain returns the findings in the shape that all analyses share. The evidence of each ends with its path.
func (r *Report) Plain() []finding.Finding {
	findings := make([]finding.Finding, len(r.Findings))
	for i, s := range r.Findings {
		findings[i] = s.Finding
		findings[i].Evidence = append(slices.Clip(s.Evidence), pathHeading)
		for _, step := range objects.PathLines(s.Path) {
			findings[i].Note("  %s", step)
		}
	}
	return findings
}

func (r *Report) text() *bytes.Buffer {
	b := new(bytes.Buffer)
	line := func(format string, args ...any) { fmt.Fprintln(b, output.Text(fmt.Sprintf(format, args...))) }
	line("%s", r.subtitle())
	line("%s objects in %s are alive; %s more in %s are garbage or only softly or weakly reachable.",
		output.Grouped(r.Objects), output.Bytes(r.Bytes),
		output.Grouped(r.UnreachableObjects), output.Bytes(r.UnreachableBytes))
	if r.Incomplete != nil {
		line("%s", r.Caveat())
	}
	b.WriteString("\nLeak suspects\n")
	finding.Print(b, r.Plain())
	if len(r.Large) > 0 {
		line("")
		line(largeHeading)
	}
	for _, s := range r.Large {
		line("  %s", s.dismissal())
	}
	if len(r.Dominators) > 0 {
		fmt.Fprintf(b, "\nDominator tree\n%10s %6s  %s\n", "retained", "share", "object")
	}
	for _, d := range r.Dominators {
		line("%10s %5.1f%%  %*s%s", output.Bytes(d.Retained), percent(d.Retained, r.Bytes), 2*d.Depth, "", d.label())
	}
	const shortList = 10
	fmt.Fprintf(b, "\nClasses\n%10s %10s %12s  %s\n", "shallow", "retained", "instances", "class")
	for _, c := range r.Classes[:min(len(r.Classes), shortList)] {
		line("%10s %10s %12s  %s",
			output.Bytes(c.Shallow), output.Bytes(c.Retained), output.Grouped(c.Instances), c.Class)
	}
	if len(r.Duplicates) > 0 {
		fmt.Fprintf(b, "\nDuplicate strings waste %s\n%10s %10s  %s\n",
			output.Bytes(r.DuplicateBytes), "wasted", "copies", "text")
	}
	for _, d := range r.Duplicates {
		line("%10s %10s  %q", output.Bytes(d.Wasted), output.Grouped(d.Copies), d.Text)
	}
	return b
}
