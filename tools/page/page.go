// Package page builds a report as one HTML file that loads nothing. Every string given to it is text.
package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // the style sheet
	"encoding/base64"
	"fmt"
	"html"

	"govm/attach/dumpfile"
	"govm/tools/output"
)

//go:embed page.css
var style string

// Page is a report, built from top to bottom.
type Page struct {
	title, script string
	body          bytes.Buffer
}

// New starts a page. The subtitle says what was examined.
func New(title, subtitle string) *Page {
	p := &Page{title: title + ": " + subtitle}
	p.Markup(`<h1>%s</h1><p class="subtitle">%s</p>`, title, subtitle)
	return p
}

// Markup adds HTML. The format is the program's own; string arguments are escaped.
func (p *Page) Markup(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = html.EscapeString(text)
		}
	}
	fmt.Fprintf(&p.body, format, args...)
}

// Script adds to the one script that the page may run. It is the program's own, and holds no data.
func (p *Page) Script(source string) { p.script += source }

// Heading starts a section.
func (p *Page) Heading(text string) { p.Markup("\n<h2>%s</h2>", text) }

// Text adds a paragraph.
func (p *Page) Text(text string) { p.Markup("\n<p>%s</p>", text) }

// List adds a list of lines.
func (p *Page) List(lines []string) {
	p.Markup("\n<ul>")
	for _, line := range lines {
		p.Markup("<li>%s</li>", output.Text(line))
	}
	p.Markup("</ul>")
}

// Fact is a headline figure.
type Fact struct{ Label, Value string }

// Facts adds a row of headline figures.
func (p *Page) Facts(facts ...Fact) {
	p.Markup("\n" + `<dl class="facts">`)
	for _, fact := range facts {
		p.Markup("<div><dt>%s</dt><dd>%s</dd></div>", fact.Label, fact.Value)
	}
	p.Markup("</dl>")
}

// Finding adds a box that stands out: a title, paragraphs, and lines in a fixed font, such as a path or a flag.
func (p *Page) Finding(title string, paragraphs, code []string) {
	p.Markup("\n"+`<section class="finding"><h3>%s</h3>`, title)
	for _, paragraph := range paragraphs {
		p.Text(paragraph)
	}
	if len(code) > 0 {
		p.Markup("<pre>%s</pre>", output.Shown(code))
	}
	p.Markup("</section>")
}

// Healthy adds a box that says that nothing was found.
func (p *Page) Healthy(text string) { p.Markup("\n"+`<p class="healthy">%s</p>`, text) }

// Table adds a table, under its title if it has one.
func (p *Page) Table(table output.Table) {
	if table.Title != "" {
		p.Heading(table.Title)
	}
	classes := make([]string, len(table.Columns))
	p.Markup("\n" + `<div class="table"><table><tr>`)
	for i, column := range table.Columns {
		if table.Numeric(i) {
			classes[i] = "number"
		}
		p.Markup(`<th class="%s">%s</th>`, classes[i], output.Words(column))
	}
	for _, row := range table.Rows {
		p.Markup("\n<tr>")
		for i, cell := range row {
			p.Markup(`<td class="%s">%s</td>`, classes[i], output.Shown(cell))
		}
	}
	p.Markup("</table></div>")
}

// Bytes returns the document.
func (p *Page) Bytes() []byte {
	digest := sha256.Sum256([]byte(p.script))
	return fmt.Appendf(nil, `<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'">
<title>%s</title><style>%s</style></head>
<body><main>%s</main><script>%s</script></body></html>
`, base64.StdEncoding.EncodeToString(digest[:]), html.EscapeString(p.title), style, p.body.Bytes(), p.script)
}

// WriteFile saves the document.
func (p *Page) WriteFile(path string) error {
	return dumpfile.SaveBytes(path, dumpfile.Shared, p.Bytes())
}
