package management

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"govm/gc"
)

func beansOf(kind gc.Kind) *Beans {
	b := New(nil, time.Now())
	b.AddHeap(&gc.Config{Collector: kind}, gc.Usage{}, 0)
	return b
}

func pause(kind gc.PauseKind, young gc.YoungKind, oldAfter uintptr) *gc.Pause {
	return &gc.Pause{
		Kind: kind, Young: young, Span: gc.Span{Duration: time.Millisecond},
		Change: gc.Change{After: gc.Usage{Old: gc.Space{Used: oldAfter}}},
	}
}

func TestWorkIsCreditedAsOnHotSpot(t *testing.T) {
	type credit struct{ Young, Old, OldMillis, OldCollected int64 }
	for kind, want := range map[gc.Kind]credit{gc.CMS: {1, 1, 2, 30}, gc.G1: {1, 0, 0, 0}, gc.Z: {3, 1, 50, 30}} {
		b := beansOf(kind)
		cycle := &gc.Cycle{Span: gc.Span{Duration: 50 * time.Millisecond}, Change: pause("", "", 30).Change}
		b.pauseEnded(pause(gc.PauseRemark, "", 10))
		b.pauseEnded(pause(gc.PauseYoung, "", 20))
		b.pauseEnded(pause(gc.PauseRemark, "", 20))
		b.cycleEnded(cycle)
		b.cycleEnded(&gc.Cycle{Aborted: true})
		got := credit{b.young.last.id, b.old.last.id, b.old.time.Milliseconds(), b.pools[len(b.pools)-1].collected.used}
		if got != want {
			t.Errorf("%v: got %+v, want %+v", kind, got, want)
		}
	}
}

func TestZCountsMinorAndMajorCyclesApart(t *testing.T) {
	b := New(nil, time.Now())
	b.AddHeap(&gc.Config{Collector: gc.Z, ZConfig: gc.ZConfig{ZGenerational: true}}, gc.Usage{}, 0)
	for _, part := range []gc.Part{gc.PartYoung, gc.PartOld, gc.PartMinor, gc.PartMinor, gc.PartOld, gc.PartOld} {
		b.pauseEnded(&gc.Pause{Kind: gc.PauseMarkStart, Part: part})
	}
	for _, part := range []gc.Part{gc.PartMinor, gc.PartMinor, gc.PartMinor, gc.PartOld} {
		b.cycleEnded(&gc.Cycle{Part: part})
	}
	got := map[string]int64{}
	for _, m := range b.managers[1:] {
		got[m.name] = m.last.id
	}
	want := map[string]int64{"ZGC Minor Cycles": 3, "ZGC Minor Pauses": 2, "ZGC Major Cycles": 1, "ZGC Major Pauses": 4}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAMixedPauseCollectsTheOldPool(t *testing.T) {
	b := beansOf(gc.G1)
	b.pauseEnded(pause(gc.PauseYoung, gc.YoungMixed, 7))
	b.pauseEnded(pause(gc.PauseYoung, gc.YoungNormal, 9))
	if old := b.pools[len(b.pools)-1]; old.collected.used != 7 || old.peak.used != 9 {
		t.Errorf("collected %+v, peak %+v", old.collected, old.peak)
	}
}

func TestAPauseAllocatesNothing(t *testing.T) {
	b, p := beansOf(gc.Serial), pause(gc.PauseFull, "", 1)
	if n := testing.AllocsPerRun(10, func() { b.pauseStarted(p); b.pauseEnded(p) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// MemoryUsage's constructor throws unless used <= committed <= max.
func TestUsagesAreOrderedWhateverTheSizes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, size := beansOf(gc.Parallel), rapid.UintptrMax(100)
		for range 4 {
			heap := gc.Usage{Old: gc.Space{
				Used: size.Draw(t, "used"), Capacity: size.Draw(t, "capacity"), MaxCapacity: size.Draw(t, "max"),
			}}
			last := len(b.pools) - 1
			now := b.observe(sizes{heap: &heap})[last]
			for _, u := range []usage{now, b.pools[last].peak} {
				if u.used < now.used || u.used > u.committed || u.max != undefined && u.committed > u.max {
					t.Fatalf("%+v", u)
				}
			}
		}
	})
}

const procStat = "cpu  1 2 3 40 50 6 7 80 9 10\ncpu1 1 0 0 1 0 0 0 0 0 0\nintr 5\n"

func TestProcessorTimes(t *testing.T) {
	want := map[string]processorTime{"cpu": {19 * tick, 189 * tick}, "cpu1": {tick, 2 * tick}}
	if diff := cmp.Diff(want, parseProcessorTimes(procStat), cmp.AllowUnexported(processorTime{})); diff != "" {
		t.Error(diff)
	}
}

func FuzzProcessorTimes(f *testing.F) {
	f.Add(procStat)
	f.Fuzz(func(t *testing.T, stat string) {
		load := new(system).load("cpu", parseProcessorTimes(stat)["cpu"])
		if load != undefined && !(load >= 0 && load <= 1) {
			t.Errorf("load %v", load)
		}
	})
}
