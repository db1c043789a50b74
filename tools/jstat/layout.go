package jstat

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"govm/attach/perfdata"
	"govm/attach/report"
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

// selection is which counters -snap, -list and -name show, and how.
type selection struct {
	pattern                          *regexp.Regexp
	unsupported, descending, verbose bool
}

func (s selection) of(sample *pb.Counters) []*pb.Counter {
	chosen := slices.DeleteFunc(slices.Clone(sample.Counters), func(c *pb.Counter) bool {
		return !c.Supported && !s.unsupported || s.pattern != nil && !s.pattern.MatchString(c.Name)
	})
	slices.SortFunc(chosen, func(a, b *pb.Counter) int { return strings.Compare(a.Name, b.Name) })
	if s.descending {
		slices.Reverse(chosen)
	}
	return chosen
}

func (s selection) names(sample *pb.Counters) (_, body string) {
	for _, counter := range s.of(sample) {
		body += counter.Name + "\n"
	}
	return "", body
}

func (s selection) snapshot(sample *pb.Counters) (_, body string) {
	capitalized := func(word string) string { return " " + word[:1] + strings.ToLower(word[1:]) }
	for _, counter := range s.of(sample) {
		line := report.Counter(counter)
		if s.verbose {
			support := " Unsupported\n"
			if counter.Supported {
				support = " Supported\n"
			}
			line = strings.TrimSuffix(line, "\n") + capitalized(counter.Units.String()) + capitalized(counter.Variability.String()) + support
		}
		body += line
	}
	return "", body
}

func (s selection) changing(sample *pb.Counters) []*pb.Counter {
	return slices.DeleteFunc(s.of(sample), func(c *pb.Counter) bool { return c.Variability == pb.Counter_CONSTANT })
}

// raw has a column for each counter that can change.
func (s selection) raw(sample *pb.Counters) (header, body string) {
	var values []string
	for _, counter := range s.changing(sample) {
		header += counter.Name + " "
		values = append(values, strings.TrimSuffix(report.Counter(counter)[len(counter.Name)+1:], "\n"))
	}
	if values == nil {
		return "", ""
	}
	return header + "\n", strings.Join(values, " ") + "\n"
}
