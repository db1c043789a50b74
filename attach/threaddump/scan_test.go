package threaddump

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	"pgregory.net/rapid"

	"govm/attach/report"
	"govm/internal/must"
	pb "govm/proto/govmv1"
)

// forms has one deadlock as each tool writes it.
func forms() map[string]string {
	texts := map[string]string{}
	for _, path := range must.Get(filepath.Glob("testdata/forms/*")) {
		texts[filepath.Base(path)] = string(must.Get(os.ReadFile(path)))
	}
	return texts
}

func scan(text string) *Saved {
	var saved Saved
	must.Succeed(saved.Scan(report.Lines(text)))
	return &saved
}

// describeWaits gives a line for each thread that waits for a lock.
func describeWaits(dump *pb.ThreadDump) (text string) {
	for _, wait := range report.FindWaits(dump.GetThreads()) {
		text += fmt.Sprintf("%s %v for %s@%x of %s in",
			wait.Thread.Name, wait.Thread.State, wait.Lock.ClassName, wait.Lock.Address, wait.Owner.GetName())
		for _, f := range wait.Thread.Frames {
			text += fmt.Sprintf(" %s.%s:%d", f.ClassName, f.Method, f.Line)
		}
		text += "\n"
	}
	return text
}

const deadlocked = `left BLOCKED for app.Knife@b of right in app.Table.take:10 app.Table.run:20
right BLOCKED for app.Fork@a of left in app.Table.take:10 app.Table.run:20
`

func stamped(text, stamp string) (result string) {
	for line := range strings.Lines(text) {
		result += stamp + line
	}
	return result
}

func TestEveryFormShowsTheDeadlock(t *testing.T) {
	for name, text := range forms() {
		for how, kept := range map[string]string{
			"as it is":       text,
			"twice":          text + "\n" + text,
			"in a log":       "started\n" + text + "\nstopped \"shop\" id=3\n",
			"with spaces":    strings.ReplaceAll(text, "\t", "    "),
			"with no indent": strings.ReplaceAll(text, "\t", ""),
			"double-spaced":  strings.ReplaceAll(text, "\n", "\n\n"),
			"from syslog":    stamped(strings.ReplaceAll(text, "\n\n", "\n"), "Jan  1 09:00:00 host java[8]: "),
			"from compose":   stamped(text, "shop_1  | "),
			"as one message": "09:00:00 WARN [watchdog] stuck: " + text,
		} {
			if name == "jconsole.txt" && how == "twice" { // it has no ids, and names need not be unique
				continue
			}
			saved := scan(kept)
			got := describeWaits(saved.Dump)
			if got != deadlocked || len(saved.Dump.Deadlocks) != 1 || !saved.Complete {
				t.Errorf("%s %s, complete: %v\n%s", name, how, saved.Complete, got)
			}
		}
	}
}

func TestADeadlockShowsWithoutStacks(t *testing.T) {
	reportAlone, _, _ := strings.Cut(forms()["report.txt"], "Java stack")
	headsAlone := `"left" Id=1 BLOCKED on app.Knife@b owned by "right" Id=2
"right" Id=2 BLOCKED on app.Fork@a owned by "left" Id=1`
	want := strings.ReplaceAll(deadlocked, "app.Table.take:10 app.Table.run:20", ".:0")
	for _, text := range []string{reportAlone, headsAlone} {
		if dump := scan(text).Dump; describeWaits(dump) != want || len(dump.Deadlocks) != 1 {
			t.Errorf("%s\n%s", text, describeWaits(dump))
		}
	}
}

func TestNoNameHidesADeadlock(t *testing.T) {
	part := rapid.SampledFrom([]string{
		"a", " ", `"b"`, "\nc", "\n\nd", "y tid=0x1", "z #7",
		"\n at e(f)", `{"value":[{`, "Full thread dump ", "é", ":",
	})
	rapid.Check(t, func(t *rapid.T) {
		name := "x" + strings.Join(rapid.SliceOfN(part, 0, 4).Draw(t, "name"), "")
		text := strings.ReplaceAll(forms()["hotspot.txt"]+forms()["report.txt"], `"left"`, `"`+name+`"`)
		if dump := scan(text).Dump; len(dump.GetDeadlocks()) != 1 {
			t.Fatal(describeWaits(dump))
		}
	})
}

func TestANameMayHaveSeveralLines(t *testing.T) {
	const name = "select *\n  from \"stock\"\n\nwhere id = \"7\""
	for _, form := range []string{"hotspot.txt", "report.txt"} {
		dump := scan(strings.ReplaceAll(forms()[form], `"left"`, `"`+name+`"`)).Dump
		if got := describeWaits(dump); got != strings.ReplaceAll(deadlocked, "left", name) {
			t.Errorf("%s:\n%s", form, got)
		}
	}
}

func TestTruncatedJSONIsReadAsFarAsItGoes(t *testing.T) {
	for _, form := range []string{"actuator.json", "to-file.json"} {
		text, _, _ := strings.Cut(forms()[form], "right")
		if saved := scan(text); saved.Complete || len(saved.Dump.GetThreads()) != 1 {
			t.Errorf("%s: %+v", form, saved)
		}
	}
}

func TestAMountedVirtualThreadRunsOnTopOfItsCarrier(t *testing.T) {
	carrier := scan(`"worker-1" #23 [17128] daemon prio=5 os_prio=0 cpu=7.05ms tid=0x00007f01  [0x00007f10]
   Carrying virtual thread #22
	at jdk.internal.vm.Continuation.run(java.base@25/Continuation.java:251)
   Mounted virtual thread #22
	at Spin.work(Spin.java:1)
	at jdk.internal.vm.Continuation.enter(java.base@25/Continuation.java:316)`).Dump.Threads[0]
	var methods []string
	for _, f := range carrier.Frames {
		methods = append(methods, f.Method)
	}
	if !slices.Equal(methods, []string{"work", "enter", "run"}) || carrier.NativeId != 17128 ||
		carrier.State != pb.Thread_RUNNABLE {
		t.Error(carrier)
	}
}

func TestACompiledWaitHasReleasedItsMonitor(t *testing.T) {
	dump := scan(`"waiter" #2 prio=5 os_prio=0 tid=0x1 nid=0x1 in Object.wait()
   java.lang.Thread.State: WAITING (on object monitor)
	at java.lang.Object.wait(Native Method)
	- waiting on <no object reference available>
	at Queue.take(Queue.java:1)
	- locked <0x0a> (a Queue)
	at Shop.run(Shop.java:1)
	- locked <0x0b> (a Shop)`).Dump
	if held := report.HeldLocks(dump.Threads[0]); len(held) != 1 || held[0].ClassName != "Shop" {
		t.Error(held)
	}
}

func TestDumpsReadBack(t *testing.T) {
	className := rapid.StringMatching(`\[?[a-zA-Zé$]{1,8}(\.[A-Z$]{1,5}){0,2}(/0x00ff)?`)
	object := rapid.Custom(func(t *rapid.T) *pb.Object {
		return &pb.Object{Address: rapid.Uint64Range(1, 4).Draw(t, "address"), ClassName: className.Draw(t, "class")}
	})
	frame := rapid.Custom(func(t *rapid.T) *pb.Frame {
		f := &pb.Frame{ClassName: className.Draw(t, "class"), Method: "run", Native: rapid.Bool().Draw(t, "native")}
		f.Module = rapid.SampledFrom([]string{"", "app", "java.base@17.0.1"}).Draw(t, "module")
		if !f.Native && rapid.Bool().Draw(t, "has source") {
			f.File, f.Line = "A b.java", rapid.Int32Range(0, 3).Draw(t, "line")
		}
		for _, o := range rapid.SliceOfN(object, 0, 2).Draw(t, "locks") {
			kind := rapid.SampledFrom([]pb.Lock_Kind{pb.Lock_LOCKED, pb.Lock_ELIMINATED}).Draw(t, "kind")
			f.Locks = append(f.Locks, &pb.Lock{Kind: kind, Object: o})
		}
		return f
	})
	rapid.Check(t, func(t *rapid.T) {
		dump := &pb.ThreadDump{TimeMs: 1e12, Vm: "VM (1 mode)", GlobalRefs: 4, WeakGlobalRefs: 2}
		for id := range rapid.Int64Range(0, 6).Draw(t, "threads") {
			frames := rapid.SliceOfN(frame, 0, 3).Draw(t, "frames")
			if len(frames) > 0 && rapid.Bool().Draw(t, "waits") {
				kind := pb.Lock_Kind(rapid.IntRange(2, 5).Draw(t, "kind"))
				wait := &pb.Lock{Kind: kind, Object: object.Draw(t, "lock")}
				frames[0].Locks = slices.Insert(frames[0].Locks, 0, wait)
			}
			dump.Threads = append(dump.Threads, &pb.Thread{
				Name: rapid.StringMatching(`[a-z" #=é]{0,9}`).Draw(t, "name"), Id: id + 1, Daemon: id%2 == 0,
				Priority: 5, NativeId: 77, Address: 99, State: pb.Thread_State(rapid.IntRange(1, 9).Draw(t, "state")),
				CpuNs: new(id * 1e4), ElapsedNs: new(id * 1e7), AllocatedBytes: new(uint64(id) << 30), Frames: frames,
			})
		}
		dump.Deadlocks = report.FindDeadlocks(dump.Threads)
		text := string(report.AppendThreads(nil, dump, rapid.Bool().Draw(t, "-l")))
		for _, form := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			got, err := Parse(form)
			if diff := cmp.Diff(dump, got, protocmp.Transform()); err != nil || diff != "" {
				t.Fatalf("%v\n%s\n%s", err, diff, text)
			}
		}
	})
}

func FuzzScan(f *testing.F) {
	for _, text := range forms() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		dump := scan(text).Dump
		if dump == nil {
			return
		}
		waiting := map[int64]bool{}
		for _, wait := range report.FindWaits(dump.Threads) {
			waiting[wait.Thread.Id] = true
		}
		for _, deadlock := range dump.Deadlocks {
			if slices.ContainsFunc(deadlock.ThreadIds, func(id int64) bool { return !waiting[id] }) {
				t.Errorf("a thread of %v does not wait", deadlock)
			}
		}
		report.AppendThreads(nil, dump, true)
	})
}
