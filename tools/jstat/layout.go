package jstat

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"govm/attach/perfdata"
	pb "govm/proto/govmv1"
)

// layout turns a sample into text. A list has no header.
type layout func(sample *pb.Counters) (header, body string)

func table(columns []column) layout {
	return func(sample *pb.Counters) (header, body string) {
		counters := perfdata.NewIndex(sample)
		titles, cells := make([]string, len(columns)), make([]string, len(columns))
		for i, c := range columns {
			width := max(c.width, len(c.title))
			indent := (width - len(c.title)) / 2
			if c.titleAt == left || c.text != "" {
				indent = 0
			} else if c.titleAt == right {
				indent = width - len(c.title)
			}
			titles[i] = fmt.Sprintf("%*s%-*s", indent, "", width-indent, c.title)
			if c.text != "" {
				width = -width
			}
			cells[i] = fmt.Sprintf("%*s", width, c.cell(counters))
		}
		return strings.Join(titles, " ") + "\n", strings.Join(cells, " ") + "\n"
	}
}

func (c column) cell(counters perfdata.Index) string {
	if counter, ok := counters[c.text]; ok {
		return counter.GetText()
	}
	if c.number != nil {
		if value := c.number(counters); !math.IsNaN(value) && !math.IsInf(value, 0) {
			return strconv.FormatFloat(value, 'f', c.decimals, 64)
		}
	}
	return "-"
}
