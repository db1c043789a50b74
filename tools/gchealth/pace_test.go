package gchealth

import (
	"io"
	"slices"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/tools/gclog"
	"govm/tools/input"
)

func TestStallsAndHumongousArrays(t *testing.T) {
	const young = "GC(1) Pause Young (Normal) (G1 Evacuation Pause) 20M->10M(64M) 1.000ms"
	for want, lines := range map[string][]string{
		"humongous":        {"GC(1) Pause Young (Concurrent Start) (G1 Humongous Allocation) 20M->10M(64M) 1.000ms"},
		"allocation_storm": {"GC(1) Pause Young (Normal) (G1 Evacuation Pause) 900M->10M(2000M) 300.000ms"},
		"slow_safepoints":  {young, `Safepoint "G1Collect", Reaching safepoint: 400000000 ns, Total: 401000000 ns`},
		"":                 {young, "Threads were stopped: 0.01 seconds, Stopping threads took: 0.002 seconds"},
	} {
		var log strings.Builder
		for second := '1'; second <= '9'; second++ {
			for _, line := range lines {
				log.WriteString("[" + string(second) + ".000s][info][gc] ")
				log.WriteString(strings.Replace(line, "GC(1)", "GC("+string(second)+")", 1) + "\n")
			}
		}
		history := must.Get(gclog.Read(input.Single(input.New("log", io.NopCloser(strings.NewReader(log.String()))))))
		if got := kinds(Examine("log", history)); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}

func TestThrottlingIsBlamedOnTheProcessThatUsesTheQuota(t *testing.T) {
	for want, used := range map[string]float64{"cpu_throttling": 0.48, "": 0.02} {
		history := &gclog.History{End: 10, Throttling: &gclog.Throttling{Quota: 0.5, Used: used, Share: 0.9}}
		if got := kinds(Examine("pid", history)); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}
