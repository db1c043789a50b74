package jtop

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/attach/report"
	pb "govm/proto/govmv1"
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
		slices.Concat(strong.sayf("%s ", j.address), j.title(), faint.sayf("  %s %s  %s", j.VMName, j.JavaVersion, j.Family())),
		j.summary(), nil,
	}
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
		{"Up", j.uptime()}, {"CPU", percent(j.cpu) + "%"}, {"GC", percent(j.paused) + "%"}, {"RSS", output.Bytes(j.ResidentBytes)},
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
	title := append(heading.say("HEAP USED"), faint.sayf("  a column for each update, from 0 to %s", output.Bytes(top))...)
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
		number("MEAN", 8, 1, func(i int) string { return took(j.Collectors[i].Time / time.Duration(max(j.Collectors[i].Count, 1))) }),
		number("LAST", 8, 0, func(i int) string { return took(j.Collectors[i].Last) }),
	}, rows, width)
	if j.Cause != "" {
		return append(lines, warning.say("Collecting now: "+j.Cause))
	}
	return append(lines, faint.say("Last cause: "+cmp.Or(j.LastCause, "-")))
}

func (m *model) threadTable(width, height int) (lines []line) {
	ts := &m.threads
	switch {
	case !m.wantThreads && m.plain:
		return nil
	case !m.wantThreads:
		return []line{faint.say("Threads are off, so the VM is never paused for a dump. Press t to see them.")}
	case ts.err != nil:
		return []line{bad.sayf("No threads: %v", ts.err)}
	case ts.dumps == 0:
		return []line{faint.say("Waiting for a thread dump")}
	case ts.deadlocks > 0:
		lines = append(lines, bad.say(several(ts.deadlocks, "deadlock")+" found"))
	}
	rows := slices.DeleteFunc(slices.Clone(ts.all), func(t *thread) bool { return !m.passes(t.Name) })
	longest := 0
	for _, t := range rows {
		longest = max(longest, normal.say(t.Name).width())
	}
	return append(lines, scrolled(m, &ts.cursor, (*thread).key, []column[*thread]{
		{title: "THREAD", width: 18, grows: min(longest, width/3) - 18, cell: func(t *thread, _ int) line { return normal.say(t.Name) }},
		{title: "STATE", width: 10, cell: func(t *thread, _ int) line { return t.state() }},
		number("CPU%", 5, 0, func(t *thread) string { return percent(t.cpu) }),
		number("TIME", 8, 2, func(t *thread) string {
			if t.CpuNs == nil {
				return "-"
			}
			return short(time.Duration(t.GetCpuNs()))
		}),
		{title: "IN", width: 20, grows: width, spare: 1, cell: func(t *thread, width int) line { return t.place(width) }},
	}, rows, width, height-len(lines))...)
}

func (t *thread) state() line {
	if t.deadlocked {
		return bad.say("deadlocked")
	}
	switch t.State {
	case pb.Thread_STATE_UNSPECIFIED:
		return faint.say("VM")
	case pb.Thread_RUNNABLE:
		return good.say("runnable")
	case pb.Thread_BLOCKED:
		return warning.say("blocked")
	}
	return faint.say(strings.ToLower(strings.TrimPrefix(t.State.String(), "TIMED_")))
}

// place is the innermost frame that is not the JDK's, since those are mostly the same few ways to wait.
func (t *thread) place(width int) line {
	if len(t.Frames) == 0 {
		return nil
	}
	f := t.Frames[max(slices.IndexFunc(t.Frames, func(f *pb.Frame) bool {
		first, _, _ := strings.Cut(f.ClassName, ".")
		return first != "java" && first != "jdk" && first != "sun"
	}), 0)]
	suffix := "." + f.Method
	if f.Line > 0 {
		suffix += ":" + strconv.Itoa(int(f.Line))
	}
	if whole := normal.say(f.ClassName + suffix); whole.width() <= width {
		return whole
	}
	return normal.say(f.ClassName[strings.LastIndexByte(f.ClassName, '.')+1:] + suffix)
}

func (ts *threads) stack(height int) []line {
	key, _ := ts.cursor.chosen()
	i := slices.IndexFunc(ts.all, func(t *thread) bool { return t.key() == key })
	switch {
	case ts.err != nil:
		return []line{bad.sayf("No threads: %v", ts.err)}
	case i < 0:
		return []line{warning.say("The thread has ended.")}
	}
	t := ts.all[i]
	var frames []line
	for text := range strings.Lines(string(report.Frames(t.Thread))) {
		if text = strings.TrimSpace(text); strings.HasPrefix(text, "- ") {
			frames = append(frames, warning.say("  "+text))
		} else {
			frames = append(frames, normal.say("  "+text))
		}
	}
	ts.stackTop = max(min(ts.stackTop, len(frames)-height+1), 0)
	title := slices.Concat(strong.say(t.Name+"  "), t.state(), normal.sayf("  CPU%% %s  nid %d", percent(t.cpu), t.NativeId))
	return append([]line{title}, frames[min(ts.stackTop, len(frames)):]...)
}
