package jtop

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/attach/report"
	pb "govm/proto/govmv1"
)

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
		{title: "THREAD", width: 18, grows: min(longest, width/3) - 18, cell: func(t *thread, _ int) line {
			return normal.say(t.Name)
		}},
		{title: "STATE", width: 10, cell: func(t *thread, _ int) line { return t.state() }},
		number("CPU%", 5, 0, func(t *thread) string { return percent(t.cpu) }),
		number("TIME", 8, 2, func(t *thread) string {
			if t.CpuNs == nil {
				return "-"
			}
			return short(time.Duration(t.GetCpuNs()))
		}),
		{title: "IN", width: 20, grows: width, spare: 1, cell: func(t *thread, width int) line {
			return t.place(width)
		}},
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
		text = strings.TrimSpace(text)
		if strings.HasPrefix(text, "- ") {
			frames = append(frames, warning.say("  "+text))
		} else {
			frames = append(frames, normal.say("  "+text))
		}
	}
	ts.stackTop = max(min(ts.stackTop, len(frames)-height+1), 0)
	figures := normal.sayf("  CPU%% %s  nid %d", percent(t.cpu), t.NativeId)
	title := slices.Concat(strong.say(t.Name+"  "), t.state(), figures)
	return append([]line{title}, frames[min(ts.stackTop, len(frames)):]...)
}
