package leaks

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"govm/internal/must"
	pb "govm/proto/govmv1"
	"govm/tools/dumps"
	"govm/tools/hprof"
	"govm/tools/objects"
	"govm/tools/output"
)

func verdicts(suspects []Suspect) (lines []string) {
	for _, s := range suspects {
		lines = append(lines, fmt.Sprintf("%s %s %s", s.Verdict, s.Kind, s.Holder))
	}
	slices.Sort(lines)
	return lines
}

func TestALeakIsWhatGrowsWithoutABound(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		holders  string
		findings []string
	}{
		{"cache endless users recent bounded roomy literal pages", []string{
			"grows static_field Holders.CACHE", "grows static_field Holders.ENDLESS",
			"grows static_field Holders.USERS",
		}},
		{"history set trail pool timer window table", []string{
			"grows field Holders$Service.pool", "grows field Holders$User.history", "grows static_field Holders.SEEN",
			"grows static_field Holders.TIMER", "grows thread_local Holders$Service.trail",
		}},
		{"direct deflaters inflaters", []string{
			"grows direct_buffers Holders.BUFFERS", "grows zlib_streams Holders.DEFLATERS",
			"grows zlib_streams Holders.INFLATERS",
		}},
	} {
		pid, fill := start(t, java, "Holders "+c.holders)
		earlier := dumpOf(t, pid, "")
		fill()
		r := decode[Report](gojmap(t, "-analyze", earlier, pid, "-format=json"))
		if got := verdicts(r.Findings); !slices.Equal(got, c.findings) {
			t.Errorf("%s: got %q, and dismissed %q", c.holders, got, verdicts(r.Large))
		}
	}
}

func TestObjectsThatShareOnlyAClass(t *testing.T) {
	t.Parallel()
	const cache = `.* held by the static field Holders.CACHE, and growing`
	const many = `.* Holders\$Order .* held by many owners, such as the static field Holders\.., and growing`
	for holders, want := range map[string]string{
		"scattered":  cache + "\n" + many,
		"texts":      cache,
		"reshuffled": cache,
	} {
		pid, fill := start(t, java, "Holders cache "+holders)
		earlier := dumpOf(t, pid, "")
		fill()
		var titles []string
		for _, s := range decode[Report](gojmap(t, "-analyze", earlier, pid, "-format=json")).Findings {
			titles = append(titles, s.Title)
		}
		matches(t, strings.Join(titles, "\n"), `\A`+want+`\z`)
	}
}

func TestABufferThatWasEnlargedOnceIsNoLeak(t *testing.T) {
	t.Parallel()
	pid, fill := start(t, java, "Holders cache buffer")
	var evidence Evidence
	look := func() *objects.Heap {
		dump := must.Get(dumps.Open(dumpOf(t, pid, "")))
		t.Cleanup(func() { dump.Close() })
		heap := must.Get(dump.Heap(nil))
		evidence.Histograms = append(evidence.Histograms, heap.LiveHistogram())
		return heap
	}
	evidence.Earlier = must.Get(Analyze(look(), Evidence{Baseline: true}, nil))
	fill()
	look()
	fill()
	last := look()
	r := must.Get(Analyze(last, evidence, nil))
	if got := verdicts(r.Findings); !slices.Equal(got, []string{"grows static_field Holders.CACHE"}) {
		t.Errorf("got %q", got)
	}
}

func TestHistogramsShowWhichHoldingGrows(t *testing.T) {
	onBoth(t, func(t *testing.T, vm string) {
		pid, fill := start(t, vm, "Holders cache")
		histogram := save(t, gojmap(t, "-histo:live", pid))
		matches(t, gojmap(t, "-analyze", histogram, pid), `Holders.CACHE \[possible\]\n(?s:.*)was not seen to grow`)
		fill()
		matches(t, gojmap(t, "-analyze", histogram, pid),
			`^1\. .* 12,000 Holders\$Order .* Holders.CACHE, and growing \[likely\]\n(?s:.*)`+
				`Sample: "/item\?id=\d+" = Holders\$Order\{body=byte\[1000\], id="order-\d+"\}`)
	})
}

func TestOneDumpClaimsNoMoreThanItShows(t *testing.T) {
	t.Parallel()
	for holders, want := range map[string]string{
		"endless":      "unbounded static_field Holders.ENDLESS | ",
		"direct ended": "unbounded direct_buffers Holders.BUFFERS | modest static_field Holders.ENDED",
		"recent bounded window table set": " | bounded static_field Holders.BOUNDED, " +
			"fixed static_field Holders.TABLE, modest static_field Holders.SEEN, " +
			"steady static_field Holders.RECENT, steady static_field Holders.WINDOW",
	} {
		pid, _ := start(t, java, "Holders "+holders)
		r := analyze(t, pid)
		got := strings.Join(verdicts(r.Findings), ", ") + " | " + strings.Join(verdicts(r.Large), ", ")
		if got != want {
			t.Errorf("%s: got %s", holders, got)
		}
	}
}

func TestLaterColumnsComeAfterThePath(t *testing.T) {
	var text strings.Builder
	r := &Report{Findings: []Suspect{{Path: []objects.Step{{}}}}}
	must.Succeed(r.Write(output.New(&text, output.CSV)))
	matches(t, text.String(), `^kind,title,evidence,try,holder,retained_bytes,percent,class,instances,path,verdict,`)
}

func TestSmallDeadArraysAreNotThoseOfAHolding(t *testing.T) {
	arrays := func(instances, size uint64) *pb.Histogram {
		return &pb.Histogram{Rows: []*pb.Histogram_Row{{ClassName: "[B", Instances: instances, Bytes: size}}}
	}
	heap := &objects.Heap{Graph: &hprof.Graph{Dump: &hprof.Dump{Classes: []*hprof.Class{{Name: "[B"}}}}}
	a := &analysis{Heap: heap, series: countsOf([]*pb.Histogram{arrays(1000, 1_000_000)})}
	s := &Suspect{Class: "byte[]", Instances: 1000, Contents: []Share{{"byte[]", 1000, 1_000_000, 1_000_000, 0}}}
	for size, want := range map[uint64]bool{40: false, 1000: true} {
		a.evidence.Uncollected = arrays(1500, 1_000_000+500*size)
		if a.shedsGarbage(s) != want {
			t.Errorf("dead arrays of %d bytes: want %v", size, want)
		}
	}
}

func TestAGainThatOnlyTheLastLookShowsMayBePassing(t *testing.T) {
	for totals, want := range map[[3]int64]bool{{9000, 9050, 10000}: true, {9000, 9500, 10000}: false} {
		var a analysis
		for _, total := range totals {
			a.series = append(a.series, classCounts{"[B": {bytes: total}})
		}
		if a.mayBePassing(1000) != want {
			t.Errorf("a heap of %d bytes: want %v", totals, want)
		}
	}
}
