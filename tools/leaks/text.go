package leaks

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/tools/finding"
	"govm/tools/output"
)

// grouped writes 1234567 as 1,234,567.
func grouped(n uint64) string {
	digits := strconv.FormatUint(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Write prints the report in the writer's format.
func (r *Report) Write(w *output.Writer) error {
	if w.Format == output.Plain {
		return w.Print(r.text())
	}
	findings := output.TableOf("Findings", r.Findings)
	findings.Columns = append(findings.Columns, "path")
	var contents []output.Table
	for i, s := range r.Findings {
		findings.Rows[i] = append(findings.Rows[i], s.pathLines())
		contents = append(contents, output.TableOf(fmt.Sprintf("%d. %s", i+1, s.Title), s.Path))
	}
	if w.Format == output.Tabular { // sentences and paths would make the table too wide
		type brief struct {
			Kind      string `json:"kind"`
			Holder    string `json:"holder"`
			Retained  uint64 `json:"retained_bytes"`
			Class     string `json:"class"`
			Instances uint64 `json:"instances"`
		}
		rows := make([]brief, len(r.Findings))
		for i, s := range r.Findings {
			rows[i] = brief{s.Kind, s.Holder, s.Retained, s.Class, s.Instances}
		}
		findings = output.TableOf("Findings", rows)
	}
	return w.Write(r, slices.Concat([]output.Table{findings}, contents, []output.Table{
		output.TableOf("Dominator tree", r.Dominators), output.TableOf("Classes", r.Classes),
		output.TableOf("Duplicate strings", r.Duplicates),
	})...)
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

func (s *Suspect) pathLines() (lines []string) {
	width := 0
	for _, step := range s.Path[1:] {
		width = max(width, len(step.Via))
	}
	for i, step := range s.Path {
		if step.Skipped > 0 {
			lines = append(lines, fmt.Sprintf("  ... %s more", grouped(uint64(step.Skipped))))
		}
		line := fmt.Sprintf("  %-*s -> %s", width, step.Via, step.Class)
		if i == 0 {
			line = step.Via + ": " + step.Class
		}
		lines = append(lines, fmt.Sprintf("%s  (%s)", line, output.Bytes(step.Retained)))
	}
	return lines
}

func (s *Suspect) evidence() []string {
	var parts []string
	for _, share := range s.Contents {
		if share.Shallow >= s.Retained/50 {
			part := fmt.Sprintf("%s %s (%s)", grouped(share.Instances), share.Class, output.Bytes(share.Shallow))
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return s.Evidence
	}
	return append([]string{"It consists of " + strings.Join(parts, ", ") + "."}, s.Evidence...)
}

func (d Dominator) label() string { return strings.TrimPrefix(d.Via+" -> "+d.Class, " -> ") }

const pathHeading = "Path from a GC root, with retained sizes:"

func (r *Report) text() *bytes.Buffer {
	b := new(bytes.Buffer)
	line := func(format string, args ...any) { fmt.Fprintln(b, output.Text(fmt.Sprintf(format, args...))) }
	line("%s", r.subtitle())
	line("%s objects in %s are alive; %s more in %s are garbage or only softly or weakly reachable.",
		grouped(r.Objects), output.Bytes(r.Bytes), grouped(r.UnreachableObjects), output.Bytes(r.UnreachableBytes))
	if r.Incomplete != nil {
		line("%s", r.Caveat())
	}
	b.WriteString("\nLeak suspects\n")
	findings := make([]finding.Finding, len(r.Findings))
	for i, s := range r.Findings {
		findings[i] = s.Finding
		findings[i].Evidence = append(slices.Clip(s.evidence()), pathHeading)
		for _, step := range s.pathLines() {
			findings[i].Note("  %s", step)
		}
	}
	finding.Print(b, findings)
	if len(r.Dominators) > 0 {
		fmt.Fprintf(b, "\nDominator tree\n%10s %6s  %s\n", "retained", "share", "object")
	}
	for _, d := range r.Dominators {
		line("%10s %5.1f%%  %*s%s", output.Bytes(d.Retained), percent(d.Retained, r.Bytes), 2*d.Depth, "", d.label())
	}
	const shortList = 10
	fmt.Fprintf(b, "\nClasses\n%10s %10s %12s  %s\n", "shallow", "retained", "instances", "class")
	for _, c := range r.Classes[:min(len(r.Classes), shortList)] {
		line("%10s %10s %12s  %s", output.Bytes(c.Shallow), output.Bytes(c.Retained), grouped(c.Instances), c.Class)
	}
	if len(r.Duplicates) > 0 {
		fmt.Fprintf(b, "\nDuplicate strings waste %s\n%10s %10s  %s\n",
			output.Bytes(r.DuplicateBytes), "wasted", "copies", "text")
	}
	for _, d := range r.Duplicates {
		line("%10s %10s  %q", output.Bytes(d.Wasted), grouped(d.Copies), d.Text)
	}
	return b
}
