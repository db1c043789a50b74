// Package finding is a fault that an analysis of threads or collections names.
package finding

import (
	"fmt"
	"io"

	"govm/tools/output"
	"govm/tools/page"
)

// Finding is a fault, what shows it, and what to do.
type Finding struct {
	// Kind is a stable word for scripts.
	Kind     string   `json:"kind"`
	Title    string   `json:"title"`
	Evidence []string `json:"evidence"`
	Try      []string `json:"try"`
}

// Note adds a line of evidence.
func (f *Finding) Note(format string, args ...any) {
	f.Evidence = append(f.Evidence, fmt.Sprintf(format, args...))
}

// None is what stands in place of an empty list.
const None = "No findings."

// Print writes a numbered list.
func Print(w io.Writer, findings []Finding) {
	if len(findings) == 0 {
		fmt.Fprintln(w, None)
	}
	for i, f := range findings {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "%d. %s\n", i+1, output.Text(f.Title))
		for _, line := range f.Evidence {
			fmt.Fprintf(w, "   %s\n", output.Text(line))
		}
		for _, line := range f.Try {
			fmt.Fprintf(w, "   Try: %s\n", output.Text(line))
		}
	}
}

// Show adds the findings to a page.
func Show(p *page.Page, findings []Finding) {
	if len(findings) == 0 {
		p.Healthy(None)
	}
	for _, f := range findings {
		var advice []string
		for _, line := range f.Try {
			advice = append(advice, "Try: "+line)
		}
		p.Finding(f.Title, f.Evidence, advice)
	}
}
