package flame

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"govm/tools/output"
	"govm/tools/profile"
)

// The picture's measures, in pixels.
const (
	pictureWidth = 1200
	margin       = 10
	rowHeight    = 18
	letterWidth  = 7.3
	narrowest    = 0.3
)

// picture draws the boxes of a graph.
type picture struct {
	*graph
	bytes.Buffer
	// before is nil unless two profiles are compared.
	now, before []int64
	callees     [][]int
	rows        int
}

// SVG is the graph as a picture with no script, for documents and tickets. The base may be nil.
func SVG(p, base *profile.Profile) []byte {
	g := newGraph(p, base)
	pic := &picture{graph: g, now: g.weights(g.Samples), callees: make([][]int, len(g.Calls))}
	if base != nil {
		pic.before = g.weights(g.Base)
	}
	for call := 1; call < len(g.Calls); call++ {
		caller := g.Calls[call][0]
		pic.callees[caller] = append(pic.callees[caller], call)
	}
	for _, line := range append([]string{p.Subject(), p.Headline()}, p.Notes...) {
		pic.rows++
		fmt.Fprintf(pic, "<text x=\"%d\" y=\"%d\">%s</text>\n", margin, pic.rows*rowHeight, escape(output.Text(line)))
	}
	if pic.now[0] > 0 {
		pic.draw(0, margin, pic.rows+1)
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"
  font-family="monospace" font-size="12">
<style>rect { stroke: #fff } .c0 { fill: #a1c5ed } .c1 { fill: #f5bf91 } .c2 { fill: #98d3be } .c4 { fill: #cacfd6 }
.c5 { fill: #dfd092 } .grown { fill: #e5484d } .shrunk { fill: #2f7ed8 }</style>
<rect width="100%%" height="100%%" fill="#fff"/>
%s</svg>
`, pictureWidth, (pic.rows+1)*rowHeight, pic.Bytes())
}

// escape also replaces the two characters that XML forbids and output.Text leaves.
func escape(text string) string {
	return html.EscapeString(strings.NewReplacer("\ufffe", "\ufffd", "\uffff", "\ufffd").Replace(text))
}

// draw returns the width of the call's box.
func (p *picture) draw(call int, x float64, row int) float64 {
	share := float64(p.now[call]) / float64(p.now[0])
	width := share * (pictureWidth - 2*margin)
	if width < narrowest {
		return width
	}
	p.rows = max(p.rows, row+1)
	m := p.Methods[p.Calls[call][1]]
	title := fmt.Sprintf("%s: %.1f%%, %s", m.Name, 100*share, p.Unit.Format(p.now[call]))
	opacity := 1.0
	if p.before != nil {
		earlier := float64(p.before[call]) / float64(max(p.before[0], 1))
		title += fmt.Sprintf(", before %.1f%%", 100*earlier)
		m.Colour, opacity = "shrunk", 0.05+0.7*math.Abs(share-earlier)/max(share, earlier)
		if share > earlier {
			m.Colour = "grown"
		}
	}
	fmt.Fprintf(p,
		`<g><title>%s</title><rect class="%s" fill-opacity="%.2f" x="%.1f" y="%d" width="%.1f" height="%d"/>`,
		escape(title), m.Colour, opacity, x, row*rowHeight, width, rowHeight)
	if room := int((width - 6) / letterWidth); room >= 3 {
		label := []rune(m.Short)
		if len(label) > room {
			label = append(label[:room-1], '…')
		}
		fmt.Fprintf(p, `<text x="%.1f" y="%d">%s</text>`, x+3, row*rowHeight+13, escape(string(label)))
	}
	fmt.Fprintln(p, "</g>")
	slices.SortFunc(p.callees[call], func(a, b int) int {
		return cmp.Compare(p.Methods[p.Calls[a][1]].Name, p.Methods[p.Calls[b][1]].Name)
	})
	for _, callee := range p.callees[call] {
		x += p.draw(callee, x, row+1)
	}
	return width
}
