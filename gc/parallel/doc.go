// Package parallel is the Parallel collector: Parallel Scavenge over Parallel Old.
//
// Phases. Young and full collections are single pauses, as in package serial, but ParallelGCThreads workers share
// the copying, the marking and the compaction, and steal work from each other. With -XX:-UseParallelOldGC one
// thread does the full collections. A full collection follows a young one when the usual promotion would not fit
// in the old generation at its present size. System.gc() runs a young collection first.
//
// Sizing. After each collection, policy.Adaptive resizes Eden, the survivor spaces and the old generation and moves
// the tenuring threshold: for MaxGCPauseMillis first, then for GCTimeRatio, then for footprint. An allocation fails
// with "GC overhead limit exceeded" once five full collections in a row take nearly all the time and free almost
// nothing.
//
// Barrier. A card mark after each store of a reference.
//
// Invariants. Those of package generational.
//
// Differences from HotSpot. The compaction leaves no dead objects in a dense prefix. The spaces do not share
// borders, so a survivor space can be resized at every collection. Helpers join a pause only if they wake before it
// ends.
package parallel
