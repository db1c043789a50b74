// Package z is the Z collector: one generation of pages, which it marks and relocates while the program runs.
//
// Phases. A cycle has three pauses. None of them looks at more than the roots, and before the first and the last the
// host walks each stack beside the program, so that they find its maps made and its frames in the cache.
//
//   - Pause Mark Start makes the next mark colour good, closes the pages in use and copies the roots. Whatever is
//     allocated from here on counts as live.
//   - Concurrent Mark traces from the copy, and heals each slot that it passes.
//   - Pause Mark End takes what the barriers have noted and marks a bounded amount. If work is left, Concurrent Mark
//     Continue and another Mark End follow. Otherwise it clears the dead interned strings and classes.
//   - Concurrent Process Non-Strong References clears and queues references. Meanwhile an unmarked referent reads as
//     null. If it must revive objects for finalization, the weak roots wait for a second Mark End after it.
//   - Concurrent Reset and Select Relocation Set drop the old forwarding tables, free the empty pages and the dead
//     classes, and make tables for the pages with more than ZFragmentationLimit percent of garbage.
//   - Pause Relocate Start makes the remapped colour good, and moves the objects of the set that roots name.
//   - Concurrent Relocate moves the rest, and frees each page as soon as it is empty. Stale references to it are
//     healed when they are loaded, or by the next marking.
//
// There is no full collection. A thread without memory stalls, in order of arrival, until a cycle frees some. The
// second cycle that it waits for clears all soft references and compacts every page with over 1% of garbage, or
// every small page if it is addresses that a large object lacks. After that the thread gets OutOfMemoryError.
//
// Barriers. The top two bits of a reference in the heap are its colour: one of two mark colours, or remapped. Null
// has none. A load that finds a colour other than the good one looks up where the object went, moves it if nobody
// has, hands it to the marker if one is running, and repairs the slot with a compare-and-swap. A store adds the good
// colour, and marks a card for the immortal space's sake.
//
// Invariants. Roots carry no colour and always name an object's current place, so no thread ever touches an old copy.
// A slot with the good colour of a marking names an object that will be marked. When a marking has ended and its
// references are processed, every live slot has that colour, so only the last relocation's table is ever needed.
// Only the thread that has claimed a block reads its old copy. Dead objects are never walked, as their references
// and classes may be gone.
//
// Differences from HotSpot 17. References are 32 bits wide and the colour is stripped rather than mapped away, so
// memory is mapped once and the heap is limited to just under 8 GiB. Stacks and other roots are scanned in the pauses,
// which so grow with the number of frames, classes and interned strings; pages that many roots point into are left in
// place while memory is plentiful. There are no medium pages: an object over 256 KB has a page of its own, sized in
// steps of 64 KB, and never moves. Heaps under 128 MB have smaller pages and a lower bound. Objects move in blocks of
// 512 bytes, forwarded by one address and a bit count instead of a hash table. Finalizable objects are marked after
// the strong ones instead of beside them. A thread that reaches the metaspace threshold waits for the cycle.
package z
