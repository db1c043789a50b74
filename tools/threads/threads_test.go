package threads

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"govm/attach/report"
	"govm/attach/threaddump"
	pb "govm/proto/govmv1"
	"govm/tools/input"
	"govm/tools/output"
	"govm/tools/profile"
)

func thread(id int64, name string, state pb.Thread_State, methods ...string) *pb.Thread {
	t := &pb.Thread{Id: id, NativeId: 100 + id, Name: name, State: state, CpuNs: new(id * 1e6)}
	for _, method := range methods {
		t.Frames = append(t.Frames, &pb.Frame{
			ClassName: "App", Method: method, File: "App.java", Line: 7, Native: strings.HasSuffix(method, "0"),
		})
	}
	return t
}

func with(t *pb.Thread, kind pb.Lock_Kind, address uint64) *pb.Thread {
	lock := &pb.Lock{Kind: kind, Object: &pb.Object{Address: address, ClassName: "Gate"}}
	t.Frames[0].Locks = append(t.Frames[0].Locks, lock)
	return t
}

func blocked(id int64, name string, address uint64) *pb.Thread {
	return with(thread(id, name, pb.Thread_BLOCKED, "enter", "run"), pb.Lock_WAITING_TO_LOCK, address)
}

// stuck has a deadlock with a victim, and a convoy.
func stuck(holderIn string) *pb.ThreadDump {
	dump := &pb.ThreadDump{Vm: "VM", Threads: []*pb.Thread{
		with(blocked(1, "a", 1), pb.Lock_LOCKED, 2),
		with(blocked(2, "b\a", 2), pb.Lock_LOCKED, 1), blocked(3, "victim", 1),
		with(thread(4, "holder", pb.Thread_RUNNABLE, holderIn), pb.Lock_LOCKED, 3),
		blocked(5, "x", 3), blocked(6, "y", 3), blocked(7, "z", 3),
	}}
	dump.Deadlocks = report.FindDeadlocks(dump.Threads)
	return dump
}

func grouped(text string, format output.Format) (string, error) {
	s, err := Read(input.Single(input.New("dump", io.NopCloser(strings.NewReader(text)))))
	if err != nil {
		return "", err
	}
	var b strings.Builder
	err = s.WriteGroups(output.New(&b, format))
	return b.String(), err
}

const stuckGrouped = `1. Deadlock of "a", "b\a" in App.enter [certain]
   "a" waits for <0x0000000000000001> (a Gate), held by "b\a", in App.enter(App.java:7)
   "b\a" waits for <0x0000000000000002> (a Gate), held by "a", in App.enter(App.java:7)
   Stuck behind them: "victim"
   Try: take these locks in one order everywhere; only a restart frees the threads

2. Lock convoy: 3 threads queue for <0x0000000000000003> (a Gate) in App.enter, ` +
	`held by "holder" in App.read0 [possible]
   "holder" holds it, in App.read0(Native Method)
   Waiting in App.enter(App.java:7): "x", "y", "z"
   Try: move the slow work out of the lock, or split the lock

Who blocks whom:
  "holder" holds <0x0000000000000003> (a Gate) and blocks "x", "y", "z"
  "b\a" holds <0x0000000000000001> (a Gate) and blocks "a", "victim"
  "a" holds <0x0000000000000002> (a Gate) and blocks "b\a"

6 threads BLOCKED: "a", "b\a", "victim", "x", "y", "z"
	at App.enter(App.java:7)
	at App.run(App.java:7)

1 thread RUNNABLE: "holder"
	at App.read0(Native Method)
`

func TestDumpsAsPeopleKeepThem(t *testing.T) {
	clean := string(report.AppendThreads(nil, stuck("read0"), true))
	rapid.Check(t, func(t *rapid.T) {
		stamp := rapid.SampledFrom([]string{"", "  ", "2027-01-01T02:10:27Z web "}).Draw(t, "stamp")
		end := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
		text, lines := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "BOM"), strings.Split(clean, "\n")
		if stamp == "" && rapid.Bool().Draw(t, "cut") {
			lines = append([]string{lines[1][9:]}, lines[2:]...)
		}
		for _, line := range lines {
			text += stamp + line + end
			noise := []string{"", `INFO "GET /" at 12:00 - done`, "  at last"}
			if line == "" {
				noise = append(noise, "java.io.IOException: no"+end+stamp+"\tat Other.run(Other.java:1)")
			}
			if printed := rapid.SampledFrom(noise).Draw(t, "output"); printed != "" {
				text += stamp + printed + end
			}
		}
		got, err := grouped(text, output.Plain)
		if diff := cmp.Diff(stuckGrouped, got); err != nil || diff != "" {
			t.Fatal(err, diff, text)
		}
	})
}

func TestTheLastCompleteDumpCounts(t *testing.T) {
	whole := string(report.AppendThreads(nil, stuck("read0"), false))
	cut, _, _ := strings.Cut(whole, `"victim"`)
	for text, want := range map[string]string{
		whole + whole + cut: "This is dump 2 of the file's 3.\n" + stuckGrouped,
		cut: "The dump is truncated after 2 threads: a fault among the others cannot show." +
			"\n1. Deadlock",
	} {
		if got, err := grouped(text, output.Plain); !strings.HasPrefix(got, want) {
			t.Errorf("%v\n%s", err, got)
		}
	}
}

func TestQueuesThatAreNoConvoy(t *testing.T) {
	if got := seriesOf(stuck("accept0")).Findings(); len(got) != 1 {
		t.Errorf("acceptors: %v", got)
	}
	if got := seriesOf(&pb.ThreadDump{}, stuck("read0")).Findings(); len(got) != 1 {
		t.Errorf("a passing queue: %v", got)
	}
}

// stepOf is 100 ms in which each thread used some milliseconds.
func stepOf(used map[*pb.Thread]int, order ...*pb.Thread) step {
	s := step{dump: &pb.ThreadDump{Threads: order}, elapsed: 100 * time.Millisecond, used: map[*pb.Thread]usage{}}
	for t, ms := range used {
		s.used[t] = usage{cpu: time.Duration(ms) * time.Millisecond}
	}
	return s
}

func TestOnlyAThreadThatStaysPutSpins(t *testing.T) {
	steps := []step{{dump: &pb.ThreadDump{}}}
	for _, method := range []string{"parse", "render", "parse", "parse", "parse"} {
		busy := thread(1, "busy", pb.Thread_RUNNABLE, method, "run")
		spinner := thread(2, "spinner", pb.Thread_RUNNABLE, "poll")
		reader := thread(3, "reader", pb.Thread_RUNNABLE, "read0")
		steps = append(steps, stepOf(map[*pb.Thread]int{busy: 100, spinner: 90, reader: 5}, reader, spinner, busy))
	}
	top := (&Series{steps: steps}).rank(1, 2)
	if len(top.Findings) != 1 || top.Findings[0].Title != `Spinning thread: "spinner" stays in App.poll` ||
		top.CPUPercent != 195 || len(top.Threads) != 2 || top.Threads[0].Name != "busy" || top.Threads[1].CPUMs != 450 {
		t.Errorf("%+v", top)
	}
}

// The dumps have 60 ms in work, used partly while no one looked, 30 in a collector, and 10 by a thread that seems
// to wait.
func TestThreadDumpsAreWeighed(t *testing.T) {
	for event, want := range map[profile.Event]map[string]int64{
		profile.CPU:  {"App.work": 6e7, "[VM: GC]": 3e7, "[between samples: r]": 1e7},
		profile.Wall: {"App.rest": 1e8, "App.work": 1e8, "App.read0": 2e8},
	} {
		p := newProfiler(event, 100*time.Millisecond)
		for _, worker := range []*pb.Thread{
			thread(1, "w", pb.Thread_SLEEPING, "rest", "run"), thread(1, "w", pb.Thread_RUNNABLE, "work", "run"),
		} {
			collector := thread(0, "GC", pb.Thread_STATE_UNSPECIFIED)
			reader := thread(2, "r", pb.Thread_RUNNABLE, "read0")
			p.add(stepOf(map[*pb.Thread]int{worker: 30, collector: 15, reader: 5}, worker, collector, reader))
		}
		p.settle()
		got := map[string]int64{}
		for _, method := range p.Methods(10) {
			got[method.Name] = method.Weight
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(event, diff)
		}
	}
}

func TestAHugeDumpIsRefused(t *testing.T) {
	parts := []io.Reader{strings.NewReader("\"main\" #1 tid=0x1\n")}
	frames := strings.Repeat("at a()\n", threaddump.MaxLines/100)
	for range 1000 {
		parts = append(parts, strings.NewReader(frames))
	}
	_, err := Read(input.Single(input.New("dump", io.NopCloser(io.MultiReader(parts...)))))
	if err == nil || !strings.Contains(err.Error(), "more than 10000000 threads") {
		t.Errorf("got %v", err)
	}
	if unread := parts[110].(*strings.Reader); unread.Len() != len(frames) {
		t.Error("it was read far past the limit")
	}
}

func FuzzSavedDumps(f *testing.F) {
	f.Add(string(report.AppendThreads(nil, stuck("read0"), true)))
	f.Fuzz(func(t *testing.T, text string) {
		got, _ := grouped(text, output.Plain)
		if strings.ContainsAny(got, "\x1b\r\a") {
			t.Errorf("%q", got)
		}
		if _, err := grouped(text, output.JSON); err != nil && got != "" {
			t.Error(err)
		}
	})
}
