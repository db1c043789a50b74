package service_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"govm/attach"
	"govm/attach/discover"
	"govm/internal/must"
	pb "govm/proto/govmv1"
	"govm/runtime/cc/cctest"
	"govm/runtime/jit"
	"govm/vmd/vmtest"
)

// hit is a sample as text: "thread|class|owner|" and then its frames from the innermost, each as "KIND class.method;".
type hit struct {
	text   string
	weight int64
}

var errEnough = errors.New("enough samples")

// profile ends when enough samples contain the filter, and returns those. So the machine's load changes only how long
// it takes. A LIVE profile has its samples only at the end of its duration.
func (s *subject) profile(request *pb.ProfileRequest, filter string, enough int) (hits []hit) {
	s.t.Helper()
	target := must.Get(attach.Open(must.Get(discover.Find(s.cmd.Process.Pid))))
	defer func() { _ = target.Close() }()
	if request.DurationNs == 0 {
		request.DurationNs = int64(timeLimit)
	}
	frames, stacks := map[uint32]string{}, map[uint32]string{}
	threads := map[uint32]string{}
	err := target.Profile(s.ctx, request, func(batch *pb.ProfileBatch) error {
		for _, f := range batch.Frames {
			frames[f.Id] = fmt.Sprintf("%s %s.%s;", f.Kind, f.ClassName, f.Method)
		}
		for _, stack := range batch.Stacks {
			for _, id := range stack.FrameIds {
				stacks[stack.Id] += frames[id]
			}
			if stack.Truncated {
				stacks[stack.Id] += "truncated"
			}
		}
		for _, t := range batch.Threads {
			threads[t.Id] = t.Name
		}
		for _, e := range batch.Samples {
			text := threads[e.ThreadId] + "|" + e.ClassName + "|" + threads[e.OwnerThreadId] + "|" + stacks[e.StackId]
			if strings.Contains(text, filter) {
				hits = append(hits, hit{text, e.Weight})
			}
		}
		if len(hits) >= enough {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		s.t.Errorf("after %d samples: %v", len(hits), err)
	}
	return hits
}

// misses describes the keys that are not in the text of the given percentage of the weight.
func misses(hits []hit, within float64, shares map[string]float64) (wrong []string) {
	for key, want := range shares {
		var found, total float64
		for _, h := range hits {
			total += float64(h.weight)
			if strings.Contains(h.text, key) {
				found += float64(h.weight)
			}
		}
		if got := 100 * found / total; total == 0 || math.Abs(got-want) > within {
			wrong = append(wrong, fmt.Sprintf("%q has %.1f%% of %d samples, not %.0f%%", key, got, len(hits), want))
		}
	}
	return wrong
}

func expectShares(t *testing.T, hits []hit, within float64, shares map[string]float64) {
	t.Helper()
	wrong := misses(hits, within, shares)
	if wrong == nil {
		return
	}
	t.Error(strings.Join(wrong, "\n"))
	byText := map[string]int64{}
	for _, h := range hits {
		byText[h.text] += h.weight
	}
	texts := slices.SortedFunc(maps.Keys(byText), func(a, b string) int { return int(byText[b] - byText[a]) })
	for _, text := range texts[:min(len(texts), 10)] {
		t.Logf("%d %.400s", byText[text], text)
	}
}

func cpuRequest() *pb.ProfileRequest { return &pb.ProfileRequest{Interval: int64(time.Millisecond)} }

// It samples on while chance may explain a miss. With 10,000 samples, three points are six standard deviations.
func TestProfileFindsTheSharesOfTime(t *testing.T) {
	for _, mode := range []string{"-Xmixed", "-Xint"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			s := start(t, "govmd", mode, "Shares", "compute")
			isCompiled := mode == "-Xmixed" && jit.Supported()
			if isCompiled {
				s.profile(cpuRequest(), "|INLINED Shares.leaf;", 20)
			}
			shares := map[string]float64{
				"Shares.callsLeaf;": 60, "Shares.countedLoop;": 30, "|NATIVE java.util.zip.Adler32.updateBytes;": 10,
				"java.lang.Thread.run;": 100,
			}
			if isCompiled {
				shares["|INLINED Shares.leaf;"] = 60
			}
			var hits []hit
			for len(hits) < 10_000 && !t.Failed() && misses(hits, 3, shares) != nil {
				hits = append(hits, s.profile(cpuRequest(), "worker|", 1000)...)
			}
			expectShares(t, hits, 3, shares)
			// The interpreter spends time on the loop around the leaf too.
			expectShares(t, hits, 25, map[string]float64{"Shares.leaf;": 50})
		})
	}
}

func TestProfileNamesCFunctions(t *testing.T) {
	library := cctest.Compile(t, "testdata/spin.c", "-fno-omit-frame-pointer")
	s := start(t, "govmd", "-Dlibrary="+library, "Shares", "c")
	expectShares(t, s.profile(cpuRequest(), "worker|", 50), 20, map[string]float64{
		"|C .inner;": 100, "NATIVE Shares.spin;JAVA Shares.lambda": 100,
	})
}

func TestProfileFindsTheSharesOfAllocation(t *testing.T) {
	for _, mode := range []string{"-Xmixed", "-Xint"} {
		s := start(t, "govmd", mode, "Shares", "allocate")
		var clients sync.WaitGroup
		for _, interval := range []int64{8 << 10, 64 << 10} {
			clients.Go(func() {
				request := &pb.ProfileRequest{Event: pb.ProfileEvent_PROFILE_EVENT_ALLOC, Interval: interval}
				expectShares(t, s.profile(request, "worker|", 8000), 3, map[string]float64{
					"Shares.small;": 60, "|[B|": 60, "Shares.large;": 30, "Shares.kept;": 10,
				})
			})
		}
		clients.Wait()
		s.end()
	}
}

func TestProfileTellsWhatIsAlive(t *testing.T) {
	for _, collector := range []string{"Serial", "G1", "Z"} {
		s := start(t, "govmd", "-XX:+Use"+collector+"GC", "Shares", "allocate")
		request := &pb.ProfileRequest{Event: pb.ProfileEvent_PROFILE_EVENT_LIVE, DurationNs: int64(time.Second / 2)}
		var hits []hit
		s.eventually("only the kept objects are alive", func() bool {
			hits = s.profile(request, "worker|", math.MaxInt)
			request.DurationNs += request.DurationNs / 2
			kept := 0
			for _, h := range hits {
				kept += strings.Count(h.text, "Shares.kept;")
			}
			return kept >= 10 && kept >= len(hits)*9/10
		})
		s.end()
	}
}

func threadKinds(t *testing.T) [][]string {
	if vmtest.Open(t).JDK.Feature < 21 {
		return [][]string{nil}
	}
	return [][]string{nil, {"virtual"}}
}

func TestProfileFindsTheSharesOfLocks(t *testing.T) {
	for _, kind := range threadKinds(t) {
		s := start(t, "govmd", append([]string{"Shares", "contend"}, kind...)...)
		hits := s.profile(&pb.ProfileRequest{Event: pb.ProfileEvent_PROFILE_EVENT_LOCK}, "worker|", 600)
		expectShares(t, hits, 3, map[string]float64{
			"|Shares|holder|": 70, "Shares.entersMonitor;": 70, "ReentrantLock$NonfairSync|holder|": 30,
		})
		s.end()
	}
}

func TestProfileGivesEachThreadItsOwnFrames(t *testing.T) {
	for _, kind := range threadKinds(t) {
		s := start(t, "govmd", append([]string{"Shares", "pair"}, kind...)...)
		expectShares(t, s.profile(cpuRequest(), "Shares.left;", 100), 0.01, map[string]float64{"left|": 100})
		expectShares(t, s.profile(cpuRequest(), "right|", 100), 0, map[string]float64{".left;": 0, "runWorker": 0})
		wall := &pb.ProfileRequest{Event: pb.ProfileEvent_PROFILE_EVENT_WALL, Interval: int64(time.Millisecond)}
		expectShares(t, s.profile(wall, "Shares.right;", 50), 0.01, map[string]float64{"right|": 100})
		expectShares(t, s.profile(wall, "main|", 50), 0.01, map[string]float64{"FileInputStream.readBytes;": 100})
		s.end()
	}
}

func TestProfileSurvivesCollectionsAndUnloading(t *testing.T) {
	for _, collector := range []string{"Serial", "Parallel", "ConcMarkSweep", "G1", "Z"} {
		s := start(t, "govmd", "-XX:+Use"+collector+"GC", "-XX:ReservedCodeCacheSize=3m", "Shares", "churn")
		var clients sync.WaitGroup
		kinds := []pb.ProfileEvent{pb.ProfileEvent_PROFILE_EVENT_WALL, pb.ProfileEvent_PROFILE_EVENT_ALLOC}
		for _, kind := range kinds {
			request := &pb.ProfileRequest{Event: kind, Interval: 1 << 16}
			clients.Go(func() { s.profile(request, "Guest.applyAsInt;", 200) })
		}
		clients.Go(func() { s.profile(cpuRequest(), "VM .govm/gc/", 10) })
		hits := s.profile(cpuRequest(), "worker|", 100)
		expectShares(t, hits, 20, map[string]float64{"Shares.churn;": 100})
		expectShares(t, hits, 5, map[string]float64{"|VM .runtime.asyncPreempt;": 0})
		clients.Wait()
		if status := s.end(); status != 0 {
			t.Errorf("under %s the program ended with %d", collector, status)
		}
	}
}

func TestProfileEndsWithItsClient(t *testing.T) {
	s := start(t, "govmd", "Shares", "pair")
	if _, err := os.Stat("/proc/self/timers"); err != nil {
		t.Skip("this kernel does not list timers")
	}
	hasTimers := func() bool { return len(must.Get(os.ReadFile("/proc/"+s.pid+"/timers"))) > 0 }
	target := must.Get(attach.Open(must.Get(discover.Find(s.cmd.Process.Pid))))
	defer func() { _ = target.Close() }()
	ctx, leave := context.WithCancel(s.ctx)
	defer leave()
	sampled := false
	_ = target.Profile(ctx, &pb.ProfileRequest{DurationNs: int64(time.Hour)}, func(*pb.ProfileBatch) error {
		sampled = sampled || hasTimers()
		leave()
		return nil
	})
	if !sampled {
		t.Error("no timer ran")
	}
	s.eventually("the timers are gone", func() bool { return !hasTimers() })
}
