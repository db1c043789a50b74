package gclog

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"govm/gc"
	"govm/internal/limits"
	pb "govm/proto/govmv1"
	"govm/runtime/class"
	"govm/runtime/event"
	"govm/vmd/flags"
)

var update = flag.Bool("update", false, "rewrite the logs in testdata")

var start = time.Date(2026, 3, 4, 5, 6, 7, 0, time.UTC)

// open takes -XX settings and -Xlog options, the latter marked by "log:". Warnings go to the same text as the log.
func open(options string) (*Log, *strings.Builder, error) {
	out := &strings.Builder{}
	set := flags.NewSet()
	o := Options{
		Flags: &set.Values, Start: start, Stdout: out, Stderr: out, Header: func() string { return "header\n" },
		Warn: func(option, message string) { fmt.Fprintf(out, "%s: %s\n", option, message) },
	}
	for option := range strings.FieldsSeq("MaxRAM=1g ActiveProcessorCount=2 MaxHeapSize=40m " + options) {
		if xlog, ok := strings.CutPrefix(option, "log:"); ok {
			o.Xlog = append(o.Xlog, xlog)
		} else if _, err := set.Parse(option, pb.Flag_COMMAND_LINE); err != nil {
			return nil, nil, err
		}
	}
	if err := set.Resolve(limits.Cgroups{}); err != nil {
		return nil, nil, err
	}
	l, err := Open(o)
	return l, out, err
}

func mustOpen(t *testing.T, options string) (*Log, *strings.Builder) {
	t.Helper()
	l, out, err := open(options)
	if err != nil {
		t.Fatal(err)
	}
	l.Subscribe(new(event.Stream))
	return l, out
}

// usage takes kilobytes.
func usage(eden, survivor, old uintptr) gc.Usage {
	space := func(used, capacity uintptr) gc.Space {
		return gc.Space{Used: used << 10, Capacity: capacity << 10, MaxCapacity: capacity << 10}
	}
	u := gc.Usage{Heap: space(eden+survivor+old, 39936), Eden: space(eden, 8192), Old: space(old, 30720)}
	u.Survivors = [2]gc.Space{space(survivor, 1024), space(0, 1024)}
	u.Survivors[0].Start = 8 << 20
	u.Survivors[1].Start = 9 << 20
	u.Old.Start = 10 << 20
	return u
}

var metaspace = gc.MetaspaceUsage{
	Used: 300 << 10, Committed: 512 << 10, Reserved: 1 << 30,
	ClassUsed: 40 << 10, ClassCommitted: 128 << 10, ClassReserved: 1 << 30,
}

// play sends each kind of event that the collector has.
func play(kind gc.Kind, events *gc.Events) {
	clock, id := start, 0
	span := func() gc.Span {
		clock = clock.Add(5 * time.Millisecond)
		return gc.Span{Start: clock, Duration: 5 * time.Millisecond, User: 10 * time.Millisecond}
	}
	change := gc.Change{
		Before: usage(6144, 512, 20000), After: usage(0, 256, 21000),
		MetaspaceBefore: metaspace, MetaspaceAfter: metaspace,
	}
	pause := func(p gc.Pause) {
		p.ID = id
		p.Span = span()
		p.Change = change
		p.Cause = cmp.Or(p.Cause, gc.AllocationFailure)
		p.Tenuring = gc.Tenuring{
			Threshold: 2, MaxThreshold: 15, DesiredSurvivorSize: 512 << 10, Ages: gc.Ages{1: 100, 3: 200},
		}
		events.PauseStarted.Publish(&p)
		events.PauseEnded.Publish(&p)
		if p.Kind == gc.PauseYoung || p.Kind == gc.PauseFull {
			id++
		}
	}
	phase := func(kind gc.PhaseKind) {
		p := &gc.Phase{ID: id, Kind: kind, Span: span(), Active: 4 * time.Millisecond}
		events.PhaseStarted.Publish(p)
		events.PhaseEnded.Publish(p)
	}
	cycle := func(steps func()) {
		c := &gc.Cycle{ID: id, Cause: gc.Warmup, Span: span(), Change: change}
		events.CycleStarted.Publish(c)
		steps()
		events.CycleEnded.Publish(c)
		id++
	}
	remark := gc.Pause{Kind: gc.PauseRemark, Steps: []gc.Step{{Name: "Rescan", Duration: time.Millisecond}}}
	switch kind {
	case gc.Z:
		events.Stalled.Publish(&gc.Stall{Thread: "100%s", Duration: time.Millisecond})
		cycle(func() { pause(gc.Pause{Kind: gc.PauseMarkStart}); phase(gc.PhaseMark) })
		return
	case gc.G1:
		pause(gc.Pause{Kind: gc.PauseYoung, Young: gc.YoungConcurrentStart, Cause: gc.G1HumongousAllocation})
		cycle(func() { phase(gc.PhaseScanRootRegions); pause(remark); pause(gc.Pause{Kind: gc.PauseCleanup}) })
		pause(gc.Pause{Kind: gc.PauseYoung, Young: gc.YoungMixed, Cause: gc.G1EvacuationPause, PromotionFailed: true})
		pause(gc.Pause{Kind: gc.PauseFull, Cause: gc.G1CompactionPause})
		return
	case gc.CMS:
		cycle(func() { pause(gc.Pause{Kind: gc.PauseInitialMark}); phase(gc.PhaseAbortablePreclean); pause(remark) })
	}
	pause(gc.Pause{Kind: gc.PauseYoung})
	pause(gc.Pause{Kind: gc.PauseYoung, PromotionFailed: true, FullFollows: true})
	pause(gc.Pause{Kind: gc.PauseFull, Escalated: true, ConcurrentModeFailure: kind == gc.CMS})
	pause(gc.Pause{Kind: gc.PauseFull, Escalated: true})
	pause(gc.Pause{Kind: gc.PauseFull, Cause: gc.SystemGC})
}

func TestZShowsItsGenerationsOnlyIfAsked(t *testing.T) {
	for flag, want := range map[string]string{
		"-ZGenerational": "GC(4) Minor cycle\nGC(4) Pause Mark End 0.000ms\n" +
			"GC(4) Garbage Collection (Timer) 0M(0%)->0M(0%)\n",
		"+ZGenerational": "GC(4) Minor Collection (Timer)\nGC(4) y: Young Generation\n" +
			"GC(4) y: Pause Mark End 0.000ms\n" +
			"GC(4) y: Young Generation 0M(0%)->0M(0%) 0.000s\nGC(4) Minor Collection (Timer) 0M(0%)->0M(0%) 0.000s\n",
	} {
		l, out := mustOpen(t, "+UseZGC log:gc,gc+phases::none "+flag)
		events, cycle := &l.events.GC, &gc.Cycle{ID: 4, Cause: gc.Timer, Part: gc.PartMinor}
		events.CycleStarted.Publish(cycle)
		events.PartStarted.Publish(cycle)
		events.PauseEnded.Publish(&gc.Pause{ID: 4, Kind: gc.PauseMarkEnd, Part: gc.PartMinor})
		events.PartEnded.Publish(cycle)
		events.CycleEnded.Publish(cycle)
		if _, got, _ := strings.Cut(out.String(), "\n"); got != want {
			t.Errorf("%s:\n%s", flag, got)
		}
	}
}

func TestFormats(t *testing.T) {
	uptime := regexp.MustCompile(`\[-?\d+\.\d{3}s *\]`)
	for _, collector := range []string{"Serial", "ParNew", "Parallel", "ConcMarkSweep", "G1", "Z"} {
		var got strings.Builder
		for _, options := range []string{
			"+PrintGC +PrintGCDateStamps",
			"+PrintGCDetails +PrintGCTimeStamps +PrintTenuringDistribution",
			"log:gc*,gc+age=trace::tags",
		} {
			if collector == "Z" {
				options = strings.Fields(options)[0]
			}
			l, out := mustOpen(t, "+Use"+collector+"GC "+options)
			play(l.heap.kind, &l.events.GC)
			l.Exit(usage(4096, 256, 21000), metaspace)
			fmt.Fprintf(&got, "== %s\n%s", options, uptime.ReplaceAllString(out.String(), "[UPTIME]"))
		}
		path := filepath.Join("testdata", collector+".txt")
		if *update {
			if err := os.WriteFile(path, []byte(got.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, _ := os.ReadFile(path)
		if diff := gocmp.Diff(string(want), got.String()); diff != "" {
			t.Errorf("%s: %s", collector, diff)
		}
	}
}

func TestSelectorsAndDecorators(t *testing.T) {
	for options, want := range map[string]string{
		"":                                   `^$`,
		"log:class+load":                     `^\[\d+\.\d{3}s\]\[info\]\[class,load\] A source: here\n$`,
		"log:load+class::none":               `^A source: here\n$`,
		"log:class*,class+load=off::tg,l":    `^\[info\]\[class,unload\] unloading class B\n$`,
		"log:all=warning":                    `^$`,
		"log:gc log:disable":                 `^$`,
		"log:safepoint":                      `^-Xlog:safepoint: ignored`,
		"log:gc:stderr:p,utc,um":             `^\[\d{4}-\d\d-\d\dT[\d:.]{12}\+0000\]\[\d+ms\]\[\d+\] Using Serial\n$`,
		"log:class+load::none log:gc::level": `^\[info\] Using Serial\n\[info\] A source`,
	} {
		l, out := mustOpen(t, "+UseSerialGC "+options)
		l.events.ClassLoaded.Publish(event.Class{Class: &class.Class{Name: "A"}, Source: "here"})
		l.events.ClassUnloaded.Publish(event.Class{Class: &class.Class{Name: "B"}})
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("%s: got %q, want %s", options, out, want)
		}
	}
}

func TestALogSubscribesOnlyWhileItIsOn(t *testing.T) {
	l, out := mustOpen(t, "+UseSerialGC")
	for _, on := range []bool{false, true, true, false} {
		l.SetVerboseClasses(on)
		l.SetVerboseGC(on)
		if l.events.ClassLoaded.HasSubscribers() != on || l.events.GC.PauseEnded.HasSubscribers() != on {
			t.Errorf("the subscriptions do not follow verbose=%t", on)
		}
		l.events.ClassLoaded.Publish(event.Class{Class: &class.Class{Name: "A"}, Source: "here"})
	}
	if lines := strings.Count(out.String(), "A source: here"); lines != 2 {
		t.Errorf("%d lines, want 2:\n%s", lines, out)
	}
}

func TestBadOptions(t *testing.T) {
	t.Chdir(t.TempDir())
	for options, want := range map[string]string{
		"log:nonsense": "invalid tag", "log:gc=loud": "invalid level", "log:gc::colour": "invalid decorator",
		"log:gc:x::filecount=-1": "from 0 to",
		"log:gc:x::size=1":       "want filecount",
		"log:gc:::filecount=1":   "only a file",
		`log:gc:"x`:              "unmatched quote", "log:gc::::": "four parts", "log:gc:no/folder": "cannot write",
		"+PrintGC GCLogFile=no/folder": "cannot write",
	} {
		if _, _, err := open(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", options, err, want)
		}
	}
}

func TestRotationKeepsTheNewestLines(t *testing.T) {
	t.Chdir(t.TempDir())
	const options = `log:class+unload:file="a:b":none:filecount=3,filesize=36`
	check := func(want map[string]string) {
		t.Helper()
		got := map[string]string{}
		names, _ := filepath.Glob("*")
		for _, name := range names {
			text, _ := os.ReadFile(name)
			got[name] = strings.NewReplacer("unloading class ", "", "\n", "").Replace(string(text))
		}
		if diff := gocmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
	first, _ := mustOpen(t, options)
	first.events.ClassUnloaded.Publish(event.Class{Class: &class.Class{Name: "0"}})
	second, _ := mustOpen(t, options)
	check(map[string]string{"a:b": "", "a:b.0": "0"})
	for n := 1; n <= 7; n++ {
		second.events.ClassUnloaded.Publish(event.Class{Class: &class.Class{Name: fmt.Sprint(n)}})
	}
	check(map[string]string{"a:b": "7", "a:b.0": "56", "a:b.1": "12", "a:b.2": "34"})
}

// The option is only parsed: no file is opened.
func FuzzXlog(f *testing.F) {
	f.Add(`gc*=debug,class+load:file="a:b":time,tags:filecount=2,filesize=1m`)
	f.Fuzz(func(t *testing.T, option string) {
		var u unified
		if err := u.configure(option, &Options{Warn: func(string, string) {}}); err == nil && len(u.outputs) > 1 {
			t.Errorf("one option made %d outputs", len(u.outputs))
		}
	})
}
