package doctor

import (
	"cmp"
	"slices"

	"govm/tools/finding"
)

// causesFirst lists the kinds of findings, each before those that it can bring about: a hang fills queues, a leak
// keeps the collector busy, and a thread that computes keeps others waiting for its lock. otherKinds stands for all
// that are not listed, such as the holders of memory.
func causesFirst() []string {
	return []string{
		"stopped", "deadlock", "pinned", "read_lock", "abandoned_lock", "stuck_initializer", "pool_starvation",
		"full_queue", "pool_exhausted", "stuck_finalizer", "thread_leak",
		otherKinds,
		"descriptor_leak", "native_memory", "crash", "metaspace_growth", "leak", "memory_limit",
		"explicit_gc", "humongous", "small_heap", "early_promotion",
		"cpu_throttling", "slow_safepoints", "allocation_storm", "hot_spot", "spinning", "convoy",
		"unresponsive", "unread_log",
	}
}

const otherKinds = "*"

// rank puts what is only possible last. Findings of one rank keep the order of their analysis.
func rank(findings []finding.Finding) {
	kinds := causesFirst()
	place := func(f finding.Finding) int {
		place := slices.Index(kinds, f.Kind)
		if place < 0 {
			place = slices.Index(kinds, otherKinds)
		}
		if f.Confidence == finding.Possible {
			place += len(kinds)
		}
		return place
	}
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return cmp.Compare(place(a), place(b)) })
}
