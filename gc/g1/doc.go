// Package g1 is the garbage-first collector, after Detlefs, Flood, Heller and Printezis (ISMM 2004). The heap is
// regions of one size, each of which is free, Eden, survivor, old, or part of one humongous object.
//
// Phases. A young pause copies the live objects out of all Eden and survivor regions, and frees the humongous
// primitive arrays that nothing names. A pause-time model then sizes Eden. Once old and humongous regions exceed
// InitiatingHeapOccupancyPercent, a cycle runs:
//
//  1. Concurrent start (pause): a young pause, after which the heap is the snapshot and the roots are marked.
//  2. Scan root regions: mark what the survivors name. A young pause that comes first finishes this itself.
//  3. Mark, in the old and humongous regions of the snapshot. Whatever came later counts as live.
//  4. Remark (pause): mark what the barriers still hold, process references, unlink dead strings and classes.
//  5. Rebuild remembered sets: overwrite dead objects with fillers, rank the old regions by their garbage, and find
//     the cards that name those candidates.
//  6. Cleanup (pause): free the regions without a live object, and the dead classes; resize the heap.
//  7. Cleanup for next mark, if the heap shrank: give the memory back.
//  8. After one more young pause, mixed pauses also evacuate candidates in order, as many as fit the pause goal and
//     at least a G1MixedGCCountTarget-th, until less than G1HeapWastePercent of the heap is left to gain.
//
// If dirty cards would take over G1RSetUpdatingPauseTimePercent of the pause goal, the background thread refines them
// between cycles, while the last eighth of Eden fills. Otherwise each pause does, as it looks for young objects.
//
// While nearly all of Eden survives, some young pauses copy nothing, and turn the young regions old (inplace.go).
//
// An object for which an evacuation has no space stays where it is, and its region becomes old. An allocation that
// fails after a young pause causes a full pause: it abandons any cycle, and compacts all but the humongous objects.
//
// Barriers. A card mark after each store of a reference. From concurrent start to remark, the value that a store
// overwrites, a referent that is read and an interned string that is found are handed to the marker.
//
// Invariants between pauses.
//   - Every object in an old region that is not a filler, live or dead, names only objects; but from remark to cleanup,
//     dead ones may name fillers. The start of each is recorded.
//   - An old slot that names a young object, or a humongous array that young pauses may free, is on a dirty card.
//   - From cleanup on, an old slot that names a candidate is on a dirty card, or on a card in the remembered set of
//     that candidate or of an earlier one.
//   - No object of the snapshot moves before remark, so the marker's queues stay good across young pauses.
//   - The bitmap is clear outside a cycle's snapshot.
//   - The background thread never works during a pause: the two take turns at a gate.
//
// Differences from HotSpot. The card mark is unconditional and there are no card queues: the card table is the young
// regions' remembered set, and threads never refine. A card is kept in one remembered set only, so the order of
// candidates is fixed by their live size before the sets are built. The adaptive threshold follows the live size
// rather than the allocation rate, and a given threshold is fixed. There are addresses for twice as many regions as
// the heap may use, so fragmentation hardly ever stops a humongous allocation. A pause that starts a cycle on request
// promotes every survivor, so that the cycle judges all references and classes. Strings are not deduplicated.
package g1
