// Package finding is a fault that an analysis names.
package finding

import (
	"fmt"
	"io"
	"strings"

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
	// Confidence is left out of tables, whose columns scripts count on.
	Confidence Confidence `json:"confidence,omitempty" table:"-"`
}

// Confidence is how far the evidence bears a finding out.
type Confidence string

const (
	// Certain is for what the evidence proves, such as a cycle of locks.
	Certain Confidence = "certain"
	// Likely is for what a healthy program seldom shows.
	Likely Confidence = "likely"
	// Possible is for what a healthy program may show too. The evidence says which.
	Possible Confidence = "possible"
)

// Heading is the title, with the confidence if there is one.
func (f *Finding) Heading() string {
	if f.Confidence == "" {
		return f.Title
	}
	return fmt.Sprintf("%s [%s]", f.Title, f.Confidence)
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
		fmt.Fprintf(w, "%d. %s\n", i+1, output.Text(f.Heading()))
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
		var sentences, code []string
		for _, line := range f.Evidence {
			if strings.HasPrefix(line, "  ") { // a path or a stack, which needs its columns
				code = append(code, line)
			} else {
				sentences = append(sentences, line)
			}
		}
		for _, line := range f.Try {
			code = append(code, "Try: "+line)
		}
		p.Finding(output.Text(f.Heading()), sentences, code)
	}
}
