// Package continuation owns the stacks of virtual threads: freezing them into the heap, thawing them, and waiting for
// monitors without a carrier.
//
// A yield reaches a safepoint only while it allocates its chunks. Copying frames, either way, never does.
package continuation
