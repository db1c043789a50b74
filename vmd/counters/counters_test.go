package counters

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"govm/gc"
	"govm/vmd/launcher"
)

func usage(edenKB uintptr) gc.Usage {
	return gc.Usage{
		Eden:      gc.Space{Used: edenKB << 10, Capacity: 8 << 20, MaxCapacity: 8 << 20},
		Survivors: [2]gc.Space{{Capacity: 1 << 20}, {Used: 256 << 10, Capacity: 1 << 20}},
		Old:       gc.Space{Used: 3 << 20, Capacity: 30 << 20, MaxCapacity: 30 << 20},
	}
}

func newCounters(t *testing.T, kind gc.Kind) *Counters {
	t.Helper()
	config := gc.DefaultConfig()
	config.Collector, config.MaxHeapSize = kind, 40<<20
	if err := config.Resolve(); err != nil {
		t.Fatal(err)
	}
	c, err := New(Identity{Start: time.Now(), Command: "Main", Property: func(string) string { return "17" }})
	if err != nil {
		t.Fatal(err)
	}
	c.AddHeap(&config, usage(0))
	return c
}

func pause(c *Counters, kind gc.PauseKind, cause gc.Cause) {
	p := &gc.Pause{Kind: kind, Cause: cause, Span: gc.Span{Start: time.Now(), Duration: 250 * time.Millisecond}}
	p.Before = usage(8192)
	p.After = usage(0)
	p.Tenuring.Threshold = 3
	c.pauseStarted(p)
	c.pauseEnded(p)
}

func TestJDKsJstatReadsTheCounters(t *testing.T) {
	jdk, err := launcher.FindJDK(os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	c := newCounters(t, gc.CMS)
	path, err := c.File.Publish(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	pause(c, gc.PauseYoung, gc.AllocationFailure)
	pause(c, gc.PauseYoung, gc.AllocationFailure)
	pause(c, gc.PauseRemark, gc.CMSFinalRemark)
	pause(c, gc.PauseFull, gc.SystemGC)
	c.Sample(func() Figures {
		meta := gc.MetaspaceUsage{Used: 3, Committed: 4, ClassUsed: 1, ClassCommitted: 5}
		return Figures{
			Heap: usage(4096), Metaspace: meta, ClassesLoaded: 400, BytesLoaded: 2048, ClassLoadingTime: time.Second,
		}
	})
	for option, want := range map[string]string{
		"-gccause":  "0.00 25.00 50.00 10.00 75.00 20.00 2 0.500 1 0.250 1 0.250 1.000 System.gc() No GC",
		"-gcnew":    "1024.0 1024.0 0.0 256.0 3 6 0.0 8192.0 4096.0 2 0.500",
		"-class":    "400 2.0 0 0.0 1.00",
		"-compiler": "0 0 0 0.00 0",
	} {
		jstat := exec.Command(jdk.Home+"/bin/jstat", "-J-Duser.language=en", option, "file://"+path)
		output, err := jstat.CombinedOutput()
		_, row, _ := strings.Cut(string(output), "\n")
		if got := strings.Join(strings.Fields(row), " "); got != want || err != nil {
			t.Errorf("jstat %s: %v\n%swant %s", option, err, output, want)
		}
	}
}

func TestSampleFromBeforeAPauseIsDropped(t *testing.T) {
	c := newCounters(t, gc.Serial)
	c.Sample(func() Figures {
		pause(c, gc.PauseYoung, gc.AllocationFailure)
		return Figures{Heap: usage(8000)}
	})
	if used := c.eden.used.Get(); used != 0 {
		t.Errorf("Eden holds %d bytes after a collection", used)
	}
}

func TestPausesAllocateNothing(t *testing.T) {
	pauseKinds := map[gc.Kind]gc.PauseKind{gc.Parallel: gc.PauseYoung, gc.G1: gc.PauseCleanup, gc.Z: gc.PauseMarkEnd}
	for kind, pauseKind := range pauseKinds {
		c, p := newCounters(t, kind), &gc.Pause{Kind: pauseKind, Cause: gc.SystemGC}
		if n := testing.AllocsPerRun(10, func() { c.pauseStarted(p); c.pauseEnded(p) }); n != 0 {
			t.Errorf("%s: %v allocations", pauseKind, n)
		}
	}
}
