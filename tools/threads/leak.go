package threads

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	pb "govm/proto/govmv1"
	"govm/tools/finding"
	"govm/tools/growth"
)

// A brood is a leak if it has more idle pools than a program stripes its work over, if it keeps gaining so many
// threads, or if it has so many that wait outside any pool.
const (
	mostPools    = 128
	leastHatched = 12
	leastLoners  = 200
)

// brood is the threads that are named alike and wait in one place.
type brood struct {
	threads []*pb.Thread
	// counts has the number of units in each dump: of pools if the threads are idle workers, else of threads.
	counts []int
	isIdle bool
}

// idleLoops are where the threads of the JDK's pools and timers wait for work.
func idleLoops() []string {
	return []string{
		"java.util.concurrent.ThreadPoolExecutor.getTask", "java.util.concurrent.ForkJoinPool.awaitWork",
		"java.util.TimerThread.mainLoop",
	}
}

func isIdleWorker(t *pb.Thread) bool {
	return slices.ContainsFunc(framesOf(t), func(f *pb.Frame) bool { return slices.Contains(idleLoops(), methodOf(f)) })
}

// awaitedAddress is that of the object on which a thread waits, or 0. The workers of a pool share one.
func awaitedAddress(t *pb.Thread) uint64 {
	for _, frame := range framesOf(t) {
		for _, lock := range frame.Locks {
			if address := lock.Object.GetAddress(); address != 0 {
				return address
			}
		}
	}
	return 0
}

func poolsOf(idle []*pb.Thread) int {
	queues := map[uint64]bool{}
	for _, t := range idle {
		queues[awaitedAddress(t)] = true
	}
	return len(queues)
}

func broodsOf(dumps []*pb.ThreadDump, digits *regexp.Regexp) []*brood {
	broods := map[string]*brood{}
	for i, dump := range dumps {
		members := map[string][]*pb.Thread{}
		for _, t := range dump.Threads {
			if site := siteOf(t); site != nil && t.State != pb.Thread_BLOCKED && !t.Virtual {
				key := digits.ReplaceAllString(t.Name, "N") + " " + methodOf(site)
				if isIdleWorker(t) { // whose names may be the only thing that differs
					key = strings.Join(stackOf(t), " ")
				}
				members[key] = append(members[key], t)
			}
		}
		for key, threads := range members {
			if broods[key] == nil {
				broods[key] = &brood{counts: make([]int, len(dumps)), isIdle: isIdleWorker(threads[0])}
			}
			b := broods[key]
			b.counts[i] = len(threads)
			if b.isIdle {
				b.counts[i] = poolsOf(threads)
			}
			if i == len(dumps)-1 {
				b.threads = threads
			}
		}
	}
	lasting := slices.DeleteFunc(slices.Collect(maps.Values(broods)), func(b *brood) bool { return b.threads == nil })
	slices.SortFunc(lasting, func(a, b *brood) int {
		return cmp.Or(len(b.threads)-len(a.threads), strings.Compare(a.threads[0].Name, b.threads[0].Name))
	})
	return lasting
}

// evenDumps are the four that are nearest to equal distances in time. More would make the steps too small to be even.
func (s *Series) evenDumps() (dumps []*pb.ThreadDump) {
	const parts = 3
	times := []time.Duration{0}
	for i, step := range s.steps[1:] {
		times = append(times, times[i]+step.elapsed)
	}
	for part := range parts + 1 {
		due := s.Length() * time.Duration(part) / parts
		byDistance := func(a, b time.Duration) int { return cmp.Compare((a - due).Abs(), (b - due).Abs()) }
		nearest := slices.MinFunc(times, byDistance)
		dumps = append(dumps, s.steps[slices.Index(times, nearest)].dump)
	}
	return slices.Compact(dumps)
}

// leakFindings names threads that are started and never end. The dumps are at equal distances, oldest first.
func leakFindings(dumps ...*pb.ThreadDump) (findings []finding.Finding) {
	digits := regexp.MustCompile(`[0-9]+`)
	for _, b := range broodsOf(dumps, digits) {
		if f := b.judge(dumps, digits); f != nil {
			findings = append(findings, *f)
		}
	}
	return findings
}

func (b *brood) judge(dumps []*pb.ThreadDump, digits *regexp.Regexp) *finding.Finding {
	count, example := b.counts[len(b.counts)-1], b.threads[len(b.threads)-1]
	grows := growth.Steady(b.counts) >= leastHatched && b.hasLostNone(dumps)
	f := &finding.Finding{Kind: "thread_leak", Confidence: finding.Likely}
	f.Title = fmt.Sprintf("Thread leak: %s named like %s", countOf(len(b.threads)), quoted(b.commonName(digits)))
	switch {
	case b.isIdle && (grows || count > mostPools):
		f.Title += fmt.Sprintf(" are idle in %d separate executors or timers", count)
		f.Try = []string{"share one executor or Timer, or call shutdown() or cancel() on each when its work is done"}
	case !b.isIdle && (grows || b.areLoners()):
		f.Title += " stay in " + methodOf(siteOf(example))
		f.Try = []string{"give these threads a way to end, such as a timeout, or run their work in a bounded pool"}
		if !grows {
			f.Confidence = finding.Possible
			f.Note("They were not seen to multiply, so the program may be meant to have so many.")
		}
	default:
		return nil
	}
	if grows {
		f.Note("Their number rose from %d to %d, and none ended.", b.counts[0], count)
	}
	f.Note("%s is %s.", quoted(example.Name), whereabouts(example))
	return f
}

// hasLostNone tells a leak from a rising load, under which threads also end or move on.
func (b *brood) hasLostNone(dumps []*pb.ThreadDump) bool {
	earlier := map[int64]bool{}
	for _, t := range dumps[len(dumps)/2].Threads {
		earlier[t.Id] = true
	}
	stayed := 0
	for _, t := range b.threads {
		if earlier[t.Id] {
			stayed++
		}
	}
	return stayed >= b.counts[len(dumps)/2]
}

// areLoners does not hold for a pool's workers, for virtual threads, or for threads that each read from a client.
func (b *brood) areLoners() bool {
	isSelector := func(t *pb.Thread) bool { return strings.HasSuffix(t.Name, "-SelectorManager") }
	isPooledOrVirtual := func(f *pb.Frame) bool {
		return f.Method == "runWorker" || f.ClassName == "java.lang.VirtualThread"
	}
	waiting := slices.DeleteFunc(slices.Clone(b.threads), func(t *pb.Thread) bool {
		return slices.ContainsFunc(t.Frames, isPooledOrVirtual) || t.State == pb.Thread_RUNNABLE && !isSelector(t)
	})
	return len(waiting) >= leastLoners
}

// commonName has N for each number in which the threads' names differ.
func (b *brood) commonName(digits *regexp.Regexp) string {
	name := b.threads[len(b.threads)/2].Name
	own := digits.FindAllString(name, -1)
	for _, t := range b.threads {
		for i, number := range digits.FindAllString(t.Name, len(own)) {
			if number != own[i] {
				own[i] = "N"
			}
		}
	}
	return digits.ReplaceAllStringFunc(name, func(string) string {
		number := own[0]
		own = own[1:]
		return number
	})
}
