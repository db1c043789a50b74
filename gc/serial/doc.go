// Package serial is the Serial collector and, with several threads for its young collections, ParNew.
//
// Phases. A young collection is one pause: it copies the live objects of Eden and one survivor space to the other,
// or to the old generation once they reach the tenuring threshold or find no space. A full collection is one pause
// on one thread: mark, process references, and slide the whole heap into the old generation. It runs when the
// promotion guarantee fails, a promotion fails, the old generation had to grow, a large object finds no space, or the
// program asks. The heap grows and shrinks after it, by MinHeapFreeRatio and MaxHeapFreeRatio.
//
// Barrier. A card mark after each store of a reference.
//
// Invariants. Those of package generational.
//
// Differences from HotSpot. The full collection computes addresses from a bitmap, so it passes over the objects
// twice rather than four times, and it never leaves dead objects in place. Nothing is ever allocated in a survivor
// space. The young generation can be resized while it holds objects. ParNew's helpers join a pause only if they
// wake before it ends.
package serial
