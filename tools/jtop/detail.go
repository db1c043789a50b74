package jtop

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/tools/output"
	"govm/tools/vitals"
)

func (m *model) detailView(width, height int) []line {
	j := m.find(m.opened)
	if j == nil {
		for _, h := range m.hosts {
			if h.name == m.opened.host && h.err != nil {
				return []line{bad.sayf("%s: %v", m.opened, h.err)}
			}
		}
		return []line{warning.sayf("%s has ended.", m.opened)}
	}
	lines := []line{
		slices.Concat(strong.sayf("%s ", j.address), j.title(),
			faint.sayf("  %s %s  %s", j.VMName, j.JavaVersion, j.Family())),
		j.summary(),
	}
	for _, f := range j.findings {
		lines = append(lines, bad.say(f.Title))
	}
	lines = append(lines, nil)
	switch {
	case m.threads.showStack:
		return append(lines, m.threads.stack(height-len(lines))...)
	case j.Error != "":
		lines = append(lines, warning.say(j.Error), nil)
	default:
		lines = slices.Concat(lines, j.spaces(width), []line{nil})
		if !m.plain && height >= 32 {
			lines = slices.Concat(lines, j.history(width), []line{nil})
		}
		lines = slices.Concat(lines, j.collections(width), []line{nil})
	}
	return append(lines, m.threadTable(width, height-len(lines))...)
}

func (j *jvm) summary() (l line) {
	loaded, known := j.ClassesLoaded()
	unloaded, _ := j.ClassesUnloaded()
	for _, part := range [...]struct{ name, value string }{
		{"Up", j.uptime()}, {"CPU", percent(j.cpu) + "%"},
		{"GC", percent(j.paused) + "%"}, {"RSS", output.Bytes(j.ResidentBytes)},
		{"Threads", count(j.Count("java.threads.live"))}, {"Classes", count(loaded-unloaded, known)},
	} {
		l = slices.Concat(l, heading.say(part.name), normal.sayf(" %s  ", strings.Replace(part.value, "-%", "-", 1)))
	}
	return l
}

func (j *jvm) spaces(width int) []line {
	rows := slices.Concat(j.Spaces, j.NonHeap)
	if len(j.Spaces) > 1 {
		rows = slices.Insert(rows, 0, j.Heap)
	}
	return table([]column[vitals.Space]{
		words("SPACE", 11, 0, func(s vitals.Space) string { return strings.ReplaceAll(s.Name, "_", " ") }),
		number("USED", 9, 0, func(s vitals.Space) string { return output.Bytes(s.Used) }),
		{width: 10, grows: 50, spare: 2, cell: func(s vitals.Space, width int) line {
			t := good // a young space is meant to fill up
			if s.Name == "old" || s.Name == "heap" {
				t = toneOf(shareOf(s.Used, s.Max), 0.8, 0.95, good)
			}
			return bar(shareOf(s.Used, s.Committed), width, t)
		}},
		number("%", 5, 0, func(s vitals.Space) string { return percent(shareOf(s.Used, s.Committed)) }),
		number("COMMITTED", 9, 0, func(s vitals.Space) string { return output.Bytes(s.Committed) }),
		number("MAX", 9, 1, func(s vitals.Space) string { return output.Bytes(s.Max) }),
	}, rows, width)
}

func (j *jvm) history(width int) []line {
	values := j.heapHistory[max(len(j.heapHistory)-max(width, 1), 0):]
	top := max(slices.Max(values), j.Heap.Committed)
	scale := faint.sayf("  a column for each update, from 0 to %s", output.Bytes(top))
	title := append(heading.say("HEAP USED"), scale...)
	return append([]line{title}, chart(values, top, 4)...)
}

func (j *jvm) collections(width int) []line {
	rows := make([]int, len(j.Collectors))
	for i := range rows {
		rows[i] = i
	}
	took := func(d time.Duration) string {
		if d == 0 {
			return "-"
		}
		return short(d)
	}
	lines := table([]column[int]{
		words("PAUSES", 11, 0, func(i int) string { return j.Collectors[i].Kind }),
		number("COUNT", 9, 0, func(i int) string { return count(j.Collectors[i].Count, true) }),
		number("PER SEC", 8, 0, func(i int) string {
			if j.pauseRates == nil {
				return "-"
			}
			return strconv.FormatFloat(j.pauseRates[i], 'f', 1, 64)
		}),
		number("TOTAL", 8, 0, func(i int) string { return took(j.Collectors[i].Time) }),
		number("MEAN", 8, 1, func(i int) string {
			return took(j.Collectors[i].Time / time.Duration(max(j.Collectors[i].Count, 1)))
		}),
		number("LAST", 8, 0, func(i int) string { return took(j.Collectors[i].Last) }),
	}, rows, width)
	if j.Cause != "" {
		return append(lines, warning.say("Collecting now: "+j.Cause))
	}
	return append(lines, faint.say("Last cause: "+cmp.Or(j.LastCause, "-")))
}
