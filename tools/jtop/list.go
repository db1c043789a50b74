package jtop

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/tools/output"
)

// order sorts by a falling value, and then by host and pid.
type order struct {
	name  string
	value func(*jvm) float64
}

func orders() []order {
	return []order{
		{"CPU", func(j *jvm) float64 { return output.Round(j.cpu, 2) }}, // a tick more or less does not swap rows
		{"heap", func(j *jvm) float64 { return float64(j.Heap.Used) }},
		{"GC time", func(j *jvm) float64 { return j.paused }},
		{"resident size", func(j *jvm) float64 { return float64(j.ResidentBytes) }},
		{"pid", func(*jvm) float64 { return 0 }},
	}
}

func (m *model) listView(width, height int) []line {
	var jvms []*jvm
	var names []string
	var notes []line
	for _, h := range m.hosts {
		jvms, names = append(jvms, h.jvms...), append(names, h.String())
		if h.err != nil && !m.plain {
			notes = append(notes, bad.sayf("%s: %v", h, h.err))
		} else if h.answers == 0 {
			notes = append(notes, faint.sayf("%s: waiting for an answer", h))
		}
	}
	by := orders()[m.order]
	summary := normal.sayf("  %s  %s on %s, by %s",
		time.Now().Format(time.TimeOnly), several(len(jvms), "JVM"), strings.Join(names, " "), by.name)
	lines := append([]line{append(strong.say("gojtop"), summary...)}, notes...)
	jvms = slices.DeleteFunc(jvms, func(j *jvm) bool { return !m.passes(j.address.String() + " " + j.Main) })
	slices.SortStableFunc(jvms, func(a, b *jvm) int { return cmp.Compare(by.value(b), by.value(a)) })
	lines = append(append(lines, findingLines(jvms)...), nil)
	key := func(j *jvm) address { return j.address }
	return append(lines, scrolled(m, &m.list, key, jvmColumns(jvms), jvms, width, height-len(lines))...)
}

// findingLines has the first finding of a few VMs, and leaves most of the screen to the table.
func findingLines(jvms []*jvm) (lines []line) {
	const most = 4
	for _, j := range jvms {
		if len(j.findings) > 0 {
			lines = append(lines, bad.sayf("%s: %s", j.address, j.findings[0].Title))
		}
	}
	if len(lines) > most {
		return append(lines[:most-1], bad.sayf("%d more JVMs have findings", len(lines)-most+1))
	}
	return lines
}

func several(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return strconv.Itoa(n) + " " + thing
}

func jvmColumns(jvms []*jvm) []column[*jvm] {
	pidWidth, mainWidth := 7, 0
	for _, j := range jvms {
		pidWidth, mainWidth = max(pidWidth, len(j.address.String())), max(mainWidth, j.title().width())
	}
	size := func(of func(*jvm) int64) func(*jvm) string {
		return func(j *jvm) string {
			if j.Spaces == nil {
				return "-"
			}
			return output.Bytes(of(j))
		}
	}
	return []column[*jvm]{
		number("PID", pidWidth, 0, func(j *jvm) string { return j.address.String() }),
		{title: "MAIN", width: 14, grows: mainWidth - 14, cell: func(j *jvm, width int) line {
			return j.titleIn(width)
		}},
		words("VM", 10, 4, (*jvm).kind),
		words("GC", 10, 7, func(j *jvm) string { return cmp.Or(j.Family(), "-") }),
		number("CPU%", 6, 0, func(j *jvm) string { return percent(j.cpu) }),
		number("RSS", 9, 3, func(j *jvm) string { return output.Bytes(j.ResidentBytes) }),
		number("HEAP", 9, 0, size(func(j *jvm) int64 { return j.Heap.Used })),
		{width: 8, grows: 8, spare: 6, cell: func(j *jvm, width int) line {
			share := shareOf(j.Heap.Used, j.Heap.Max)
			return bar(share, width, toneOf(share, 0.8, 0.95, good))
		}},
		number("MAX", 9, 1, size(func(j *jvm) int64 { return j.Heap.Max })),
		{title: "GC%", width: 5, right: true, cell: func(j *jvm, _ int) line {
			return toneOf(j.paused, 0.1, 0.3, normal).say(percent(j.paused))
		}},
		number("YOUNG", 7, 8, func(j *jvm) string { return j.pauses("young") }),
		number("FULL", 5, 5, func(j *jvm) string { return j.pauses("full") }),
		number("THR", 5, 2, func(j *jvm) string { return count(j.Count("java.threads.live")) }),
		number("UP", 7, 5, (*jvm).uptime),
	}
}

// title is the main class, after what is wrong with the VM.
func (j *jvm) title() line { return j.titleIn(1 << 30) }

// titleIn drops the package if there is no room for it.
func (j *jvm) titleIn(width int) (l line) {
	if j.Stopped {
		l = bad.say("stopped ")
	}
	if j.Error != "" {
		return append(l, warning.say("no counters")...)
	}
	name := j.Main
	if normal.say(name).width()+l.width() > width && !strings.HasSuffix(name, ".jar") {
		name = name[strings.LastIndexByte(name, '.')+1:]
	}
	return append(l, normal.say(cmp.Or(name, "-"))...)
}

func (j *jvm) kind() string {
	release, _, _ := strings.Cut(strings.TrimPrefix(j.JavaVersion, "1."), ".")
	switch {
	case j.VMName == "":
		return "-"
	case strings.HasPrefix(j.VMName, "govm"):
		return "govmd " + release
	}
	return "HotSpot " + release
}

func (j *jvm) pauses(kind string) string {
	for _, c := range j.Collectors {
		if c.Kind == kind {
			return count(c.Count, true)
		}
	}
	return "-"
}

func (j *jvm) uptime() string {
	if j.Started.IsZero() {
		return "-"
	}
	return short(max(j.seen.Sub(j.Started), 0))
}
