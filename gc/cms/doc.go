// Package cms is the concurrent mark-sweep collector, after Printezis and Detlefs, "A Generational
// Mostly-concurrent Garbage Collector" (2000). Young collections are ParNew's. Old objects stay where they are, and
// a background thread finds the dead ones and puts their memory on free lists.
//
// Phases. Young collections go on throughout.
//
//  1. Initial mark, a pause: mark the old objects that the roots name.
//  2. Mark: trace from those and from the young objects, all of which count as live.
//  3. Preclean: rescan the marked objects on cards that were dirtied meanwhile, while their number falls.
//  4. Abortable preclean, if Eden holds much: go on with that until a young collection has emptied Eden.
//  5. Remark, a pause: rescan the roots, the young objects and the dirty cards, and finish the trace. Then settle
//     references, interned strings and classes.
//  6. Sweep: turn each run of unmarked words into a hole, and then free the dead classes' records.
//  7. Reset: clear the marks, and resize the old generation by the free ratios.
//
// What dies after it was marked floats until the next cycle. When the old generation cannot take an object or the
// usual promotion, or a promotion fails, one thread collects the whole heap as Serial does, and any cycle is
// abandoned: a concurrent mode failure.
//
// Barrier. A card mark after each store of a reference, which serves young collections and the marking alike.
// Nothing is done on a load, so Reference.get costs nothing more.
//
// Invariants, beside those of package generational.
//
//   - Until the remark, a slot of a marked object that names an unmarked old one is in the marker's queues, on a
//     dirty card, on a card noted as modified, or the referent of a discovered Reference. A young collection notes
//     every card that is not clean before it cleans any.
//   - New old objects are unmarked. Until the remark the trace finds them as it finds any other; after it they come
//     only from memory that has been swept, or from above the top.
//   - Dead young objects keep their old targets and classes alive, so nothing young ever names a hole.
//   - A hole is a filler whose start is recorded.
//   - The background thread works only inside the gate, which every pause shuts.
//
// Differences from HotSpot.
//
//   - The sweep reads the bitmap and no object, and always merges neighbouring holes. It is lazy: the background thread
//     rests between stretches, and a thread that needs memory, for an object or for a young collection,
//     sweeps for itself.
//   - Promoted objects are copied side by side into a hole, not each into a block of its size, and are not marked.
//   - The initial mark follows a young collection at once, and leaves the young objects to the concurrent phase.
//     The remark follows one as soon as precleaning has caught up, and at the latest when Eden is half full.
//   - A cycle that System.gc() or the metadata threshold asks for starts by promoting all live young objects, and the
//     thread that asked waits for its end.
//   - Unless -Xms or the young generation's size is given, Eden starts small and grows only while little survives.
//   - Incremental mode paces the background thread by the clock, not by the filling of Eden.
//   - A full collection that only sweeps marks afresh, and does not take over the cycle's marks.
package cms
