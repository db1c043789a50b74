package trace

import "govm/gc/heap"

// Go has no prefetch instruction. But loads that do not depend on each other miss the cache side by side, so these
// functions read a byte of each cache line. Their results, and the ban on inlining, only keep the loads alive.

// prefetch loads the first prefetched bytes of each object.
//
//go:noinline
func prefetch(memory heap.Memory, objects []heap.Ref) (sum byte) {
	for _, r := range objects {
		first := (*[prefetched]byte)(memory.Pointer(max(r.Addr(), heap.ImmortalStart)))
		sum += first[0] + first[prefetched-1]
	}
	return sum
}

//go:noinline
func prefetchSpan(memory heap.Memory, start, end heap.Addr) (sum byte) {
	const line = 64
	for at := max(start&^(line-1), heap.ImmortalStart); at < end; at += line {
		sum += *(*byte)(memory.Pointer(at))
	}
	return sum
}
