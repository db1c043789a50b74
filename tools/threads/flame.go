package threads

import (
	_ "embed" // the script
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/tools/output"
	"govm/tools/page"
)

//go:embed flame.js
var flameScript string

// call is a method as reached by one path from the root.
type call struct {
	weight  time.Duration
	callees map[string]*call
}

func (p *Profile) callTree() *call {
	root := &call{callees: map[string]*call{}}
	for _, t := range p.tallies {
		node := root
		node.weight += p.weight(t)
		for _, index := range slices.Backward(t.stack) {
			method := p.places[index].method
			if node.callees[method] == nil {
				node.callees[method] = &call{callees: map[string]*call{}}
			}
			node = node.callees[method]
			node.weight += p.weight(t)
		}
	}
	return root
}

// FlameGraph returns the profile as a page, with callers above their callees.
func (p *Profile) FlameGraph() *page.Page {
	methods, all := p.methods(25)
	pg := page.New("Flame graph", fmt.Sprintf("pid %d, %s", p.PID, p.vm))
	pg.Facts(page.Fact{Label: "Watched for", Value: fmt.Sprintf("%.1f s", p.elapsed.Seconds())},
		page.Fact{Label: "Samples", Value: strconv.Itoa(p.dumps)},
		page.Fact{
			Label: map[bool]string{false: "CPU time", true: "Elapsed time of all threads"}[p.Wall],
			Value: fmt.Sprintf("%.2f s", all.Seconds()),
		})
	pg.Text("A box is as wide as the time in that method and what it calls, below it. Click a box to zoom. " +
		"Stacks are seen only at safepoints, which can move time to a neighbour.")
	pg.Markup(`<p><input id="search" type="search" placeholder="Find a method" aria-label="Find a method">` +
		` <output id="matched"></output></p><div id="flame">`)
	// The boxes are siblings, because browsers flatten a deep nest of elements.
	rows := 0
	var draw func(name string, node *call, offset time.Duration, depth int)
	draw = func(name string, node *call, offset time.Duration, depth int) {
		const narrowest = 2000 // a share of the whole
		if node.weight == 0 || node.weight < all/narrowest {
			return
		}
		rows = max(rows, depth+1)
		share := float64(node.weight) / float64(all)
		pg.Markup("\n"+`<button class="%s" style="--x:%.6f;--w:%.6f;--row:%d" title="%s: %.1f%%, %.0f ms">%s</button>`,
			colourOf(name), float64(offset)/float64(all), share, depth, output.Text(name), 100*share,
			node.weight.Seconds()*1000, output.Text(lessPackage(name)))
		for _, method := range slices.Sorted(maps.Keys(node.callees)) {
			draw(method, node.callees[method], offset, depth+1)
			offset += node.callees[method].weight
		}
	}
	draw("[all]", p.callTree(), 0, 0)
	pg.Markup(`<div style="--row:%d"></div></div>`, rows)
	pg.Script(flameScript)
	pg.Table(output.TableOf("Hottest methods", methods))
	return pg
}

func lessPackage(method string) string {
	parts := strings.Split(method, ".")
	if strings.HasPrefix(method, "[") || len(parts) < 2 {
		return method
	}
	return strings.Join(parts[len(parts)-2:], ".")
}

func colourOf(method string) string {
	switch {
	case strings.HasPrefix(method, "["):
		return "c4"
	case isJDK(method):
		return "c0"
	}
	return "c1"
}
