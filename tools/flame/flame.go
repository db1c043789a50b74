// Package flame draws a profile as a flame graph, in a page or as a picture. Callers are above their callees.
package flame

import (
	_ "embed" // the script
	"encoding/json"
	"fmt"
	"strings"

	"govm/tools/output"
	"govm/tools/page"
	"govm/tools/profile"
)

//go:embed flame.js
var script string

// Page is a whole report on a profile. With a base, which may be nil, it shows what has changed since that.
func Page(p, base *profile.Profile) *page.Page {
	count, weight := p.Total()
	pg := page.New("Flame graph", p.Subject())
	pg.Facts(
		page.Fact{Label: "Watched for", Value: fmt.Sprintf("%.1f s", p.Length.Seconds())},
		page.Fact{Label: "Samples", Value: fmt.Sprint(count)},
		page.Fact{Label: "Total " + p.Measure(), Value: p.Unit.Format(weight)},
	)
	pg.Text("Source: " + output.Text(p.Source) + ".")
	for _, note := range p.Notes {
		pg.Text(output.Text(note))
	}
	Add(pg, p, base)
	for _, table := range p.Report(25, base).Tables() {
		pg.Table(table)
	}
	return pg
}

// Add puts the graph and its controls on a page, which can have one.
func Add(pg *page.Page, p, base *profile.Profile) {
	pg.Text("A box is as wide as the " + p.Measure() + " in that method and what it calls. Click a box to zoom.")
	pg.Markup(`<p class="controls">
<input id="search" type="search" placeholder="Find a method" aria-label="Find a method">
<select id="thread" aria-label="Thread"><option value="">All threads</option></select>
<label><input id="reversed" type="checkbox"> Reversed</label>`)
	keys := []string{programColour, "program", jdkColour, "JDK", nativeColour, "native and C", vmColour, "VM"}
	if base != nil {
		pg.Markup(`<label><input id="before" type="checkbox"> Widths of %s</label>`, output.Text(base.File))
		keys = []string{"grown", "larger share", "shrunk", "smaller share"}
	}
	pg.Markup(`<output id="matched"></output></p>
<div id="times"><div id="timeline"></div>
<input id="from" type="range" aria-label="From"><input id="to" type="range" aria-label="To"></div>
<p><output id="chosen"></output>`)
	for i := 0; i < len(keys); i += 2 {
		pg.Markup(`<span class="key %s">%s</span>`, keys[i], keys[i+1])
	}
	encoded, _ := json.Marshal(newGraph(p, base)) // only numbers and strings
	// Nothing in JSON can end the element: the encoder writes < as \u003c.
	pg.Markup(`</p><div id="flame"></div><script id="stacks" type="application/json">%s</script>`, encoded)
	pg.Script(script)
}

// The classes of page.css.
const (
	jdkColour     = "c0"
	programColour = "c1"
	nativeColour  = "c2"
	labelColour   = "c4"
	vmColour      = "c5"
)

func colourOf(frame profile.Frame) string {
	switch {
	case frame.Kind == profile.Label:
		return labelColour
	case frame.Kind == profile.VM:
		return vmColour
	case frame.Kind == profile.Native || frame.Kind == profile.C:
		return nativeColour
	case frame.InJDK():
		return jdkColour
	}
	return programColour
}

func lessPackage(frame profile.Frame) string {
	parts := strings.Split(frame.Method, ".")
	if !frame.IsJava() || len(parts) < 2 {
		return frame.Method
	}
	return strings.Join(parts[len(parts)-2:], ".")
}
