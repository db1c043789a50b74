package gchealth

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"govm/tools/gclog"
	"govm/tools/input"
	"govm/tools/output"
	"govm/tools/page/pagetest"
)

// workload is a program on a heap of 100 MB of Eden and 200 MB of old space, with a young collection each second.
type workload struct {
	// live is the megabytes that are alive at a second, and dying those promoted each second in vain.
	live      func(second int) int
	dying     int
	explicit  bool
	metaspace func(second int) int
}

func steady(megabytes int) func(int) int { return func(int) int { return megabytes } }

func (w workload) history(seconds int) *gclog.History {
	h := &gclog.History{Collector: "Serial", End: float64(seconds)}
	change := func(before, after, capacity int) gclog.Change {
		return gclog.Change{
			Before: int64(before) << 20, After: int64(after) << 20, Capacity: int64(capacity) << 20, Known: true,
		}
	}
	if w.metaspace == nil {
		w.metaspace = steady(20)
	}
	old, live := 0, 0
	for second := 1; second <= seconds; second++ {
		now := min(w.live(second), 198)
		e := gclog.Event{
			Time: float64(second), Kind: gclog.Young, Cause: "Allocation Failure", Pause: 0.01, Paused: true,
		}
		after := old + max(now-live, 0) + w.dying
		if w.explicit && second%20 == 0 {
			e.Kind = gclog.Full
			e.Cause = "System.gc()"
			e.Pause = 0.1
			after = now
		} else if after > 198 {
			e.Kind = gclog.Full
			e.Pause = 0.1
			after = now
		}
		e.Heap = change(old+100, after, 300)
		e.Young = change(100, 0, 100)
		e.Old = change(old, after, 200)
		e.Metaspace = change(0, w.metaspace(second), 0)
		h.Events = append(h.Events, e)
		old = after
		live = now
	}
	return h
}

func kinds(r *Report) (kinds []string) {
	for _, f := range r.Findings {
		kinds = append(kinds, f.Kind)
	}
	return kinds
}

func TestEachFaultIsNamedAlone(t *testing.T) {
	for name, test := range map[string]struct {
		workload
		want string
	}{
		"steady leak":            {workload{live: func(s int) int { return 20 + s/10 }, dying: 2}, "leak"},
		"leak that sets in late": {workload{live: func(s int) int { return 20 + max(s-500, 0)/5 }, dying: 4}, "leak"},
		"leak up to the limit":   {workload{live: func(s int) int { return s / 3 }, dying: 1}, "leak"},
		"early promotion":        {workload{live: steady(20), dying: 30}, "early_promotion"},
		"small heap":             {workload{live: steady(190), dying: 3}, "small_heap"},
		"explicit":               {workload{live: steady(20), explicit: true}, "explicit_gc"},
		"metaspace": {
			workload{live: steady(20), metaspace: func(s int) int { return 20 + s/10 }}, "metaspace_growth",
		},
	} {
		if got := kinds(Examine("", test.history(1000))); !slices.Equal(got, []string{test.want}) {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestASmallHeapIsSizedByWhatFilledIt(t *testing.T) {
	h := workload{live: steady(190), dying: 3}.history(1000)
	freed := gclog.Change{Before: 290 << 20, After: 1 << 20, Capacity: 300 << 20, Known: true}
	h.Events = append(h.Events, gclog.Event{Time: 1000.5, Kind: gclog.Full, Heap: freed})
	findings := Examine("", h).Findings
	if len(findings) != 1 || !strings.Contains(findings[0].Evidence[0], "up to 190.0 MB of 300.0 MB was alive") {
		t.Error(findings)
	}
}

// A healthy program warms up, promotes a little, and has a live set that wavers.
func TestAHealthyProgramGetsNoFinding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seconds := rapid.IntRange(300, 3000).Draw(t, "seconds")
		level, warmUp := rapid.IntRange(5, 100).Draw(t, "level"), rapid.IntRange(1, seconds/5).Draw(t, "warm-up")
		waver := rapid.SliceOfN(rapid.IntRange(0, level/15), 7, 7).Draw(t, "waver")
		w := workload{
			live:      func(s int) int { return level*min(s, warmUp)/warmUp + waver[s/10%7] },
			dying:     rapid.IntRange(0, 3).Draw(t, "dying"),
			metaspace: func(s int) int { return 5 + 80*min(s, warmUp)/warmUp },
		}
		if r := Examine("", w.history(seconds)); len(r.Findings) > 0 {
			t.Fatal(r.Findings)
		}
	})
}

func TestFigures(t *testing.T) {
	var b strings.Builder
	err := Examine("gc.log", workload{live: steady(10), dying: 10}.history(100)).Write(output.New(&b, output.JSON))
	if err != nil {
		t.Fatal(err)
	}
	// 95 young collections promote 10 MB each, and the first also the live set.
	want := fmt.Sprintf(`{"source":"gc.log","collector":"Serial","seconds":100,"young_collections":95,`+
		`"concurrent_cycles":0,"full_collections":5,`+
		`"allocated_bytes_per_second":%d,"promoted_bytes_per_second":10066330,"pauses":100,`+
		`"pause_p50_ms":10,"pause_p90_ms":10,"pause_p99_ms":100,`+
		`"pause_max_ms":100,"pause_total_ms":1450,"paused_percent":1.45,"heap_capacity_bytes":%d,`+
		`"live_first_bytes":%d,"live_last_bytes":%[3]d,`+
		`"live_bytes_per_second":0,"notes":[],"findings":[{"kind":"early_promotion"`, 100<<20, 300<<20, 10<<20)
	if !strings.HasPrefix(b.String(), want) {
		t.Errorf("got  %s\nwant %s", &b, want)
	}
}

func TestThePageInChromium(t *testing.T) {
	path := t.TempDir() + "/report.html"
	p := Examine(`<img src=x onerror=alert(1)>.log`, workload{live: steady(20), dying: 30}.history(200_000)).Page()
	if err := p.WriteFile(path); err != nil || len(p.Bytes()) > 200<<10 {
		t.Fatal(len(p.Bytes()), err)
	}
	dom := pagetest.DOM(t, path)
	if strings.Count(dom, "<svg") != 4 || strings.Contains(dom, "<img") || !strings.Contains(dom, "&lt;img") ||
		!strings.Contains(dom, "<h3>Early promotion") {
		t.Errorf("%.9000s", dom)
	}
}

func TestALogThatWasHardlyReadIsNotHealthy(t *testing.T) {
	const whole = "[%d.000s] GC(%[1]d) Pause Young (Allocation Failure) 60M->3M(63M) 1.000ms\n"
	const wrapped = "[%d.000s] GC(%[1]d) Pause Full (Allocation Failure) 60M->59M(63M)\n900.000ms\n"
	log := fmt.Sprintf(whole, 0)
	for id := range 5 {
		log += fmt.Sprintf(wrapped, id+1)
	}
	h, err := gclog.Read(input.Single(input.New("log", io.NopCloser(strings.NewReader(log)))))
	if err != nil {
		t.Fatal(err)
	}
	findings := Examine("log", h).Findings
	if len(findings) != 1 || findings[0].Kind != "unread_log" ||
		!strings.HasPrefix(findings[0].Evidence[0], "5 of the 6") {
		t.Errorf("%+v", findings)
	}
}

func FuzzReport(f *testing.F) {
	line := "[%d.000s] GC(%[1]d) Pause %s (Allocation Failure) 60M->%dM(63M) 1.000ms\n"
	f.Add(fmt.Sprintf(line, 0, "Young", 3) + fmt.Sprintf(line, 1, "Remark", 9) +
		fmt.Sprintf(line, 3, "Full", 30) + fmt.Sprintf(line, 9, "Full", 59))
	f.Add(strings.Repeat("[Full GC (System.gc())  671K->255K(39936K), 0.0028942 secs]\n", 4))
	f.Add(strings.Repeat("1.000: [GC (Metadata GC Threshold) [DefNew: 6307K->0K(9216K), 0.005 secs] "+
		"6563K->6400K(39936K), 0.005 secs]\n", 9))
	f.Fuzz(func(t *testing.T, log string) {
		h, err := gclog.Read(input.Single(input.New("log", io.NopCloser(strings.NewReader(log)))))
		if err != nil {
			return
		}
		r := Examine("log", h)
		for _, format := range []output.Format{output.Plain, output.JSON, output.CSV} {
			if err := r.Write(output.New(io.Discard, format)); err != nil {
				t.Fatal(err)
			}
		}
		if page := string(r.Page().Bytes()); strings.Contains(page, "NaN") || strings.Contains(page, "+Inf") {
			t.Fatal(page)
		}
	})
}
