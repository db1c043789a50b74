// Package z is the Z collector: two generations of pages, each of which it marks and relocates while the program runs.
//
// Phases. The collection of a generation has three pauses. None of them looks at more than the roots, and before the
// first and the last the host walks each stack beside the program, so that they find its frames in the cache.
//
//   - Pause Mark Start closes the page in use and copies the roots. Whatever is allocated from here on counts as live.
//   - Concurrent Mark traces from the copy. The young generation's roots include the dirty cards of old pages.
//   - Pause Mark End takes what the barriers have noted and marks a bounded amount. If work is left, Concurrent Mark
//     Continue and another Mark End follow. Otherwise it clears the dead weak roots.
//   - Concurrent Process Non-Strong References, for the old generation only, clears and queues references. Meanwhile
//     an unmarked referent reads as null. If it must revive objects for finalization, the weak roots wait for a
//     second Mark End after it.
//   - Concurrent Select Relocation Set frees the empty pages, and gives each live object of the sparse ones a new
//     place. The other pages stay, and fillers replace their dead objects. A young page ages or turns old as a whole.
//   - Pause Relocate Start makes the addresses of the set stale, and moves the objects that roots name.
//   - Concurrent Relocate moves the rest. A page's memory counts as free as soon as it is empty.
//   - Concurrent Remap repairs every stale slot. For the young generation those lie in young pages, in what was just
//     promoted and on dirty cards, which it cleans. For the old one they may lie anywhere.
//   - Concurrent Reset Relocation Set waits until each thread has passed a safepoint, and so holds no stale value that
//     it has yet to check. Then the addresses of the set can be used again.
//
// Cycles. A minor cycle collects the young generation. A major one does so too, and then its second Mark Start turns
// all pages old, so that the old marking has no young roots. One thread drives both: it takes the old generation's
// long phases in steps, and runs a minor cycle between two of them when one is due. So only the program ever runs
// beside a phase. A large relocation set moves in several rounds, each with a Relocate Start, and is remapped once.
//
// There is no full collection. A thread without memory stalls, in order of arrival, for a minor cycle and then for
// major ones. The second of those clears all soft references and compacts every page with over 1% of garbage, or
// every small page if it is addresses that a large object lacks. After that the thread gets OutOfMemoryError.
// Relocation cannot fail: it may overdraw the heap's limit, while the pages that it empties go back to the system.
//
// Barriers. A load looks its value up in the table of stale addresses. If it is there, the thread moves the object
// unless another has, and repairs the slot with a compare-and-swap. A store marks a card. While a generation is being
// marked it also notes the value that it overwrites, so that all that was reachable at Mark Start gets marked.
//
// Invariants. Roots are never stale, so no thread touches an old copy or stores a stale value. Only the thread that
// has claimed a block reads its old copy. An old slot that names a young object is on a dirty card, unless its page is
// uncarded. Every object, live or dead, has a class and valid slots, unless its page is surveyed.
//
// Differences from HotSpot 25. References are 32 bits wide and have no colours. So a load is slow only for an object
// that moves, but stale slots cannot wait for the next marking. Stacks and other roots are scanned in the pauses,
// which so grow with the number of frames, classes and interned strings; pages that many roots point into are left in
// place while memory is plentiful. There are no medium pages: an object over 256 KB has a page of its own and never
// moves. Pages are sized in steps of 64 KB. Objects move in blocks of 512 bytes, forwarded by one address and a bit
// count instead of a hash table. Finalizable objects are marked after the strong ones instead of beside them.
// A thread that reaches the metaspace threshold waits for the cycle.
package z
