package jtop

import (
	"errors"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/gdamore/tcell/v2"
	"pgregory.net/rapid"

	pb "govm/proto/govmv1"
	"govm/proto/govmv1/rpc"
)

func listed(pid int32, main string, cpu time.Duration, numbers map[string]int64) *rpc.JVM {
	sample := &pb.Counters{Counters: []*pb.Counter{{Name: "sun.rt.javaCommand", Value: &pb.Counter_Text{Text: main}}}}
	for name, n := range numbers {
		sample.Counters = append(sample.Counters, &pb.Counter{Name: name, Value: &pb.Counter_Number{Number: n}})
	}
	return &rpc.JVM{Pid: pid, Counters: sample, CpuNs: cpu.Nanoseconds()}
}

func TestRates(t *testing.T) {
	h, now := &host{}, time.Now()
	sample := func(at, cpu time.Duration, started, pauses, pausedMs int64) *jvm {
		h.update([]*rpc.JVM{listed(7, "Main", cpu, map[string]int64{
			"sun.os.hrt.frequency": 1000, "sun.rt.createVmBeginTime": started,
			"sun.gc.collector.0.invocations": pauses, "sun.gc.collector.0.time": pausedMs,
		})}, nil, now.Add(at))
		return h.jvms[0]
	}
	sample(0, time.Second, 1, 10, 100)
	if j := sample(2*time.Second, 4*time.Second, 1, 16, 600); j.cpu != 1.5 || j.paused != 0.25 || j.pauseRates[0] != 3 {
		t.Errorf("CPU %v, paused %v, pauses %v", j.cpu, j.paused, j.pauseRates)
	}
	if j := sample(3*time.Second, 0, 2, 0, 0); j.cpu != unknown || len(j.heapHistory) != 1 {
		t.Errorf("a new VM with the same pid has CPU %v and history %v", j.cpu, j.heapHistory)
	}
}

func TestTheCursorStaysWithItsThread(t *testing.T) {
	m, now := &model{wantThreads: true}, time.Now()
	dump := func(second, a, b int64) {
		m.threads.update(&pb.ThreadDump{Threads: []*pb.Thread{
			{Name: "a", Id: 1, CpuNs: new(a * 1e8)}, {Name: "b", Id: 2, CpuNs: new(b * 1e8)},
		}},
			nil, now.Add(time.Duration(second)*time.Second))
		m.threadTable(80, 10)
	}
	dump(0, 50, 0)
	m.threads.cursor.move(1)
	dump(1, 51, 5)
	if top := m.threads.all[0]; top.Name != "b" || top.cpu != 0.5 || m.threads.cursor.index != 0 {
		t.Errorf("%s leads with %v, and the cursor is in row %d", top.Name, top.cpu, m.threads.cursor.index)
	}
}

// Whatever the names, counters, keys and size, the view fills the screen exactly and has no control character.
func TestTheViewFitsAndStaysText(t *testing.T) {
	name := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\x1b[2J", "a\nb\r", "\u009b1m", "漢字漢字漢字漢字漢字漢字漢字", "\xff", "\u202eabc",
	}))
	numbers := rapid.MapOf(rapid.SampledFrom(strings.Fields(`
			sun.os.hrt.frequency sun.gc.collector.0.invocations sun.gc.collector.0.time
			sun.gc.generation.0.space.0.capacity sun.gc.generation.1.space.0.used
			sun.gc.generation.1.space.0.capacity sun.gc.generation.1.maxCapacity`)), rapid.Int64())
	keys := []tcell.Key{
		tcell.KeyEnter, tcell.KeyEnter, tcell.KeyRune, tcell.KeyDown, tcell.KeyUp, tcell.KeyEnd, tcell.KeyEscape,
		tcell.KeyBackspace,
	}
	rapid.Check(t, func(t *rapid.T) {
		m, now := &model{wantThreads: true, hosts: []*host{{}}}, time.Now()
		width, height := rapid.IntRange(1, 200).Draw(t, "width"), rapid.IntRange(1, 60).Draw(t, "height")
		t.Repeat(map[string]func(*rapid.T){
			"list": func(t *rapid.T) {
				var jvms []*rpc.JVM
				for i, main := range rapid.SliceOfN(name, 0, 4).Draw(t, "mains") {
					jvms = append(jvms, listed(int32(i+1), main, 0, numbers.Draw(t, "counters")))
				}
				now = now.Add(time.Second)
				failure := rapid.SampledFrom([]error{nil, nil, errors.New("lost\x1b[2J")}).Draw(t, "error")
				m.hosts[0].update(jvms, failure, now)
			},
			"dump": func(t *rapid.T) {
				dump := &pb.ThreadDump{}
				for i, n := range rapid.SliceOfN(name, 0, 5).Draw(t, "threads") {
					frames := []*pb.Frame{{ClassName: n, Method: n, File: n}}
					dump.Threads = append(dump.Threads, &pb.Thread{Id: int64(i), Name: n, Frames: frames})
				}
				m.threads.update(dump, nil, now)
			},
			"press": func(t *rapid.T) {
				key := rapid.SampledFrom(keys).Draw(t, "key")
				m.press(tcell.NewEventKey(key, rapid.RuneFrom([]rune("/st漢")).Draw(t, "letter"), 0), height)
			},
			"": func(t *rapid.T) {
				lines := m.view(width, height)
				for _, l := range lines {
					if len(lines) != height || l.width() != width ||
						strings.ContainsFunc(l.String(), unicode.IsControl) {
						t.Fatalf("of %d lines, %q takes %d cells", len(lines), l, l.width())
					}
				}
			},
		})
	})
}
