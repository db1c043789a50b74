package leaks

import (
	"fmt"
	"slices"
	"strconv"

	"govm/tools/finding"
	"govm/tools/objects"
	"govm/tools/output"
	"govm/tools/page"
)

// Page is the report as HTML.
func (r *Report) Page() *page.Page {
	p := page.New("Heap analysis", r.subtitle())
	if r.Incomplete != nil {
		p.Finding("Incomplete dump", []string{r.Caveat()}, nil)
	}
	p.Facts(
		page.Fact{Label: "Live heap", Value: output.Bytes(r.Bytes)},
		page.Fact{Label: "Live objects", Value: output.Grouped(r.Objects)},
		page.Fact{Label: "Leak suspects", Value: strconv.Itoa(len(r.Findings))},
		page.Fact{Label: "Duplicate strings", Value: output.Bytes(r.DuplicateBytes)},
		page.Fact{Label: "Garbage, soft or weak", Value: output.Bytes(r.UnreachableBytes)},
	)
	bar := func(label string, size uint64) page.Bar {
		shown := fmt.Sprintf("%s, %.0f%%", output.Bytes(size), percent(size, r.Bytes))
		return page.Bar{Label: output.Text(label), Value: float64(size), Shown: shown}
	}
	chart := func(title string, bars []page.Bar) {
		if len(bars) > 0 {
			p.Bars(title, float64(r.Bytes), bars)
		}
	}
	var suspects, classes []page.Bar
	for i, s := range r.Findings {
		suspects = append(suspects, bar(fmt.Sprintf("%d. %s", i+1, s.Holder), s.Retained))
	}
	p.Heading("Leak suspects")
	chart("Share of the live heap", suspects)
	if suspects == nil {
		p.Healthy(finding.None)
	}
	for i, s := range r.Findings {
		evidence := slices.Concat(s.Evidence, []string{"Try: " + s.Try[0] + ".", pathHeading})
		p.Finding(fmt.Sprintf("%d. %s", i+1, output.Text(s.Title)), evidence, objects.PathLines(s.Path))
	}
	if len(r.Large) > 0 {
		p.Table(briefly(largeHeading, r.Large))
	}
	p.Heading("Where the memory is")
	r.ShowTree(p)
	for _, c := range r.Classes[:min(len(r.Classes), 8)] {
		classes = append(classes, bar(c.Class, c.Shallow))
	}
	chart("Classes, by the size of their own instances", classes)
	table := output.Table{Title: "Classes", Columns: []string{"class", "instances", "shallow bytes", "retained bytes"}}
	for _, c := range r.Classes {
		table.Rows = append(table.Rows, []output.Cell{c.Class, c.Instances, c.Shallow, c.Retained})
	}
	p.Table(table)
	if len(r.Duplicates) > 0 {
		table = output.Table{Title: "Duplicate strings", Columns: []string{"text", "copies", "wasted bytes"}}
		for _, d := range r.Duplicates {
			table.Rows = append(table.Rows, []output.Cell{strconv.Quote(d.Text), d.Copies, d.Wasted})
		}
		p.Table(table)
	}
	return p
}
