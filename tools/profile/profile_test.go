package profile_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	pprof "github.com/google/pprof/profile"
	"pgregory.net/rapid"

	"govm/internal/must"
	"govm/tools/output"
	"govm/tools/profile"
	"govm/tools/profile/profiletest"
)

func TestTheReportsText(t *testing.T) {
	unsure := profiletest.New(profile.CPU, 6, 4)
	unsure.InlinedUnsure = true
	for want, report := range map[string]*profile.Report{
		`10 samples in 0.1 s cover 0.10 s of cpu time. Source: a test.

  self   total  method
 60.0%   60.0%  App.<b>work (or other code in App.run)
`: unsure.Report(1, nil),
		`10 samples in 0.1 s cover 95.4 MB of allocation. Source: a test.

change  before   after  method
 +35.0   25.0%   60.0%  App.<b>work

 share  site in the program
 60.0%  App.<b>work

 share  class
100.0%  int[][]
`: profiletest.New(profile.Alloc, 6, 4).Report(1, profiletest.New(profile.Alloc, 1, 3)),
	} {
		var got bytes.Buffer
		must.Succeed(report.Write(output.New(&got, output.Plain)))
		if diff := cmp.Diff(want, got.String()); diff != "" {
			t.Error(diff)
		}
	}
}

func TestPprofReadsTheProfile(t *testing.T) {
	parsed := must.Get(pprof.Parse(bytes.NewReader(profiletest.New(profile.CPU, 6, 4).Pprof())))
	if parsed.DefaultSampleType != "cpu" || parsed.DurationNanos != 1e8 || parsed.Period != 1e7 {
		t.Error(parsed)
	}
	got := map[string][]int64{}
	for _, sample := range parsed.Sample {
		got[sample.Label["thread"][0]+" "+sample.Location[0].Line[0].Function.Name] = sample.Value
	}
	if diff := cmp.Diff(map[string][]int64{"w App.<b>work": {6, 6e7}, "r App.read": {4, 4e7}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestCollapsedStacks(t *testing.T) {
	const want = "App.run;App.<b>work;App.<b>work 6\nApp.run;App.read 4\n"
	if got := string(profiletest.New(profile.CPU, 6, 4).Collapsed()); got != want {
		t.Error(got)
	}
}

func TestLongerSlotsKeepEachSampleAndItsTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := profile.New(profile.CPU, "")
		times := rapid.SliceOf(rapid.Int64Range(0, int64(time.Hour))).Draw(t, "times")
		for _, at := range times {
			p.Add(time.Duration(at), profile.Context{Stack: p.Stack()}, 1, at)
		}
		left := map[int32]int64{}
		for _, at := range times {
			left[int32(at/int64(p.SlotLength))] += at
		}
		for _, sample := range p.Samples {
			if left[sample.Slot] != sample.Weight {
				t.Fatalf("%+v, want the weight %d", sample, left[sample.Slot])
			}
		}
		if count, _ := p.Total(); count != int64(len(times)) || len(p.Samples) != len(left) {
			t.Fatalf("%d samples in %d slots", count, len(p.Samples))
		}
	})
}
