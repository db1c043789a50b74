package jstat

import (
	"regexp"
	"slices"
	"strings"

	"govm/attach/report"
	pb "govm/proto/govmv1"
)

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
			units, variability := capitalized(counter.Units.String()), capitalized(counter.Variability.String())
			line = strings.TrimSuffix(line, "\n") + units + variability + support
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
