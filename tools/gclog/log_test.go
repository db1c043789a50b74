package gclog

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"govm/internal/must"
	"govm/tools/input"
)

// sample is lines that a VM wrote, and their events: time, kind, cause, pause in ms, and sizes in KB.
type sample struct{ collector, log, want string }

func samples() map[string]sample {
	all := map[string]sample{}
	for _, path := range must.Get(filepath.Glob("testdata/logs/*.txtar")) {
		parts := map[string]string{}
		for _, file := range must.Get(txtar.ParseFile(path)).Files {
			parts[file.Name] = strings.TrimSuffix(string(file.Data), "\n")
		}
		all[filepath.Base(path)] = sample{parts["collector"], parts["log"], "\n" + parts["events"]}
	}
	return all
}

func read(log string) (*History, error) {
	return Read(input.Single(input.New("log", io.NopCloser(strings.NewReader(log)))))
}

func describe(h *History) (text string) {
	for _, e := range h.Events {
		kind := [...]string{"phase", "young", "mixed", "cycle", "full"}[e.Kind]
		text += fmt.Sprintf("\n%.3f %s %s", e.Time, kind, e.Cause)
		when := func(holds bool, format string, args ...any) {
			if holds {
				text += fmt.Sprintf(" "+format, args...)
			}
		}
		when(e.Paused, "%.3f", e.Pause*1000+1e-7)
		for i, c := range [...]Change{e.Heap, e.Old, e.Metaspace} {
			area := [...]string{"heap", "old", "meta"}[i]
			when(c.Known, "%s %d>%d/%d", area, c.Before>>10, c.After>>10, c.Capacity>>10)
		}
		if e.MaxThreshold != nil {
			when(true, "threshold %d/%d", e.Threshold, *e.MaxThreshold)
		}
		when(e.Live > 0, "live %d allocated %d", e.Live>>10, e.Allocated>>10)
		when(e.Failed, "failed")
	}
	return text
}

func TestEveryCollector(t *testing.T) {
	for name, sample := range samples() {
		h, err := read(sample.log)
		if err != nil || h.Collector != sample.collector || h.Notes != nil {
			t.Fatalf("%s: %+v, %v", name, h, err)
		}
		if diff := cmp.Diff(sample.want, describe(h)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestLogsAsPeopleKeepThem(t *testing.T) {
	decimal := regexp.MustCompile(`(\d)\.(\d+[^+\d])`)
	output := rapid.SampledFrom([]string{
		"", "[INFO] 12K->3K done]", "[main] started [", "Using cache", "\tat A.run(A.java:1)", "GC(x) Pause",
		"[GC (manual) skipped]", "[1 of 3]",
	})
	for name, sample := range samples() {
		rapid.Check(t, func(t *rapid.T) {
			log := rapid.SampledFrom([]string{
				"", "\ufeff", "4K(7424K), 0.0016 secs] 44K->39K(64768K), 0.0017 secs]",
				"ion Failure) 14M->10M(63M) 41.427ms",
			}).Draw(t, "start")
			comma, end := rapid.Bool().Draw(t, "comma"), rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
			stamp := rapid.SampledFrom([]string{"", "app_1  | "}).Draw(t, "stamp")
			for line := range strings.SplitSeq(sample.log, "\n") {
				if comma {
					line = decimal.ReplaceAllString(line, "$1,$2")
				}
				log += stamp + line + end + output.Draw(t, "output") + end
			}
			if h, err := read(log); err != nil || describe(h) != sample.want {
				t.Fatalf("%s: %v\n%s\n%s", name, err, log, describe(h))
			}
		})
	}
}

func TestWhatALogLacksIsSaid(t *testing.T) {
	const young = "[GC (Allocation Failure)  6563K->6400K(39936K), 0.0051046 secs]\n"
	for log, want := range map[string]struct {
		events int
		note   string
	}{
		young + young: {2, "no time stamps"},
		"9.000: " + young + "9.500: [GC (Allocation Failure) [DefNew: 63": {1, "truncated"},
		"9.000: " + young + "0.500: " + young + "0.700: " + young:         {2, "has 2 runs"},
	} {
		h, err := read(log)
		if err != nil || len(h.Events) != want.events || !strings.Contains(fmt.Sprint(h.Notes), want.note) {
			t.Errorf("%s: %+v, %v", log, h, err)
		}
	}
	_, err := read("[0.016s][info][gc] Using Serial\n")
	if err == nil || !strings.Contains(err.Error(), "no collection") {
		t.Error(err)
	}
}

// endless repeats a text.
type endless string

func (e endless) Read(b []byte) (int, error) { return copy(b, e), nil }

func TestAMinorCycleInTheFormOfJDK17IsYoung(t *testing.T) {
	h, err := read(`[0.1s][info][gc] Using The Z Garbage Collector
[1.0s][info][gc] GC(1) Minor cycle
[1.1s][info][gc] GC(1) Garbage Collection (High Usage) 60M(60%)->30M(30%)
[1.2s][info][gc] GC(0) Garbage Collection (Warmup) 50M(50%)->10M(10%)
`)
	if err != nil || len(h.Events) != 2 || h.Events[0].Kind != Young || h.Events[1].Kind != Cycle {
		t.Errorf("got %+v, %v", h, err)
	}
}

func TestAnEndlessLogIsRefused(t *testing.T) {
	log := endless("[1.000s] GC(7) Pause Young (Allocation Failure) 60M->3M(63M) 1.000ms\n")
	_, err := readUpTo(1000, input.Single(input.New("log", io.NopCloser(log))))
	if err == nil || !strings.Contains(err.Error(), "more than 1000 collections") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples() {
		f.Add(sample.log)
	}
	f.Fuzz(func(t *testing.T, log string) {
		h, err := read(log)
		if err != nil {
			return
		}
		last := h.Start
		for _, e := range h.Events {
			if e.Time < last || e.Time > h.End || math.IsNaN(e.Pause) ||
				min(e.Heap.Before, e.Heap.After, e.Old.After, e.Young.After) < 0 {
				t.Fatalf("%+v in %v to %v", e, h.Start, h.End)
			}
			last = e.Time
		}
	})
}
