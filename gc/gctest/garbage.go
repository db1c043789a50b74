package gctest

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// noGoGarbage checks that a warm collector allocates nothing on Go's heap in each collection.
func (s Suite) noGoGarbage(t *testing.T) {
	const rounds = 40
	s.Config.Verify = false
	vm, m := Start(t, s.Factory, s.Config)
	vm.Forget()
	m.Locals[0] = Tree(m, 12, 1)
	collect := func() {
		for range rounds {
			m.Churn()
			m.GC()
		}
	}
	collect()
	sites, total := goAllocations(collect), int64(0)
	for _, count := range sites {
		total += count
	}
	// A queue may still grow to a length that it has not had before.
	if total >= rounds/4 {
		t.Errorf("%d allocations on Go's heap in %d rounds of collections: %v", total, rounds, sites)
	}
}

// goAllocations counts what the project's code allocates on Go's heap during run, by line.
//
// MemStats would also count what Go's scheduler allocates, which depends on chance: new threads, and a record for a
// goroutine that waits on one processor and wakes on another, until each processor's cache of those is full.
func goAllocations(run func()) map[string]int64 {
	before := heapProfile()
	rate := runtime.MemProfileRate
	runtime.MemProfileRate = 1
	run()
	runtime.MemProfileRate = rate
	sites := map[string]int64{}
	for site, count := range heapProfile() {
		if count > before[site] {
			sites[site] = count - before[site]
		}
	}
	return sites
}

// heapProfile returns the allocations that Go has sampled so far at each of the project's lines.
func heapProfile() map[string]int64 {
	runtime.GC() // publishes the latest samples
	var records []runtime.MemProfileRecord
	count, complete := runtime.MemProfile(nil, true)
	for !complete {
		records = make([]runtime.MemProfileRecord, 2*count)
		count, complete = runtime.MemProfile(records, true)
	}
	sites := map[string]int64{}
	for i := range records[:count] {
		if site, ok := allocationSite(records[i].Stack()); ok {
			sites[site] += records[i].AllocObjects
		}
	}
	return sites
}

// allocationSite returns the project's innermost line in a stack, unless the scheduler or the profiling allocated.
func allocationSite(stack []uintptr) (site string, ok bool) {
	frames := runtime.CallersFrames(stack)
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		switch {
		case frame.Function == "runtime.acquireSudog", strings.HasSuffix(frame.Function, ".heapProfile"):
			return "", false
		case site == "" && strings.HasPrefix(frame.Function, "govm/"):
			site = fmt.Sprint(frame.Function, ":", frame.Line)
		}
	}
	return site, site != ""
}
