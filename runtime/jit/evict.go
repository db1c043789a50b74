package jit

import (
	"slices"

	"govm/runtime/jit/abi"
)

// Compiled code counts no calls, so cold code is found by giving all code a second chance. When the cache is three
// quarters full, a probation begins: all code is made dormant, which sends its calls to the interpreter again. The
// first sample that finds a method there wakes its code. What is still dormant when the probation is over is cold,
// and is evicted, the oldest first, until the cache is half empty.
//
// Time is measured in the samples that the interpreter takes in methods which want code. A probation lasts many
// samples for each blob, and waking a blob costs about one, so probations cost a small part of what interpreting
// costs anyway, and none begins once all hot code has its place.
//
// Invariants:
//   - Dormant code is valid, and frames may be running it.
//   - Code is made dormant only when a probation begins, and evicted only when one is over.

const (
	// A probation lasts samplesPerBlob for each blob, and at least shortestProbation. It doubles, up to maxDoublings
	// times, for as long as probations leave the cache nearly full.
	samplesPerBlob    = 32
	shortestProbation = 4096
	maxDoublings      = 3
	// Each eviction of a method doubles how often it has to turn hot again, up to maxPostponements times.
	maxPostponements = 6
)

// eviction is the state of the search for cold code.
type eviction struct {
	clock, probationEnd int
	doublings           int
}

// isNearlyFull reports whether the cache is short of room for code of the given size.
func (c *Compiler) isNearlyFull(size int) bool {
	return c.cache.used+size > len(c.cache.run)/4*3 || !c.cache.hasRoom(size)
}

func (c *Compiler) needsEviction(size int) bool {
	return c.Evict && len(c.blobs) > 0 && c.clock >= c.probationEnd && c.isNearlyFull(size)
}

// evict ends a probation, and begins the next if the cache is still nearly full.
func (c *Compiler) evict(running map[*Blob]bool, size int) {
	excess := c.cache.used - c.heldSize + size - len(c.cache.run)/2
	for _, b := range c.blobs {
		if excess > 0 && b.dormant && !b.retired && !running[b] {
			c.evictBlob(b)
			excess -= b.size
		}
	}
	c.freeRetired(running)
	if c.isFragmented(size) {
		for _, b := range c.cheapestGap(size, func(b *Blob) bool { return running[b] || b.Token.Object() != 0 }) {
			c.evictBlob(b)
		}
		c.freeRetired(running)
	}
	if c.isNearlyFull(size) {
		c.beginProbation()
	} else {
		c.doublings = 0
	}
}

func (c *Compiler) evictBlob(b *Blob) {
	u := b.unit
	c.retire(b)
	u.postponed = 1<<u.evictions - 1
	u.evictions = min(u.evictions+1, maxPostponements)
}

// isFragmented reports whether the cache has plenty of room for code of the given size, but not in one piece.
func (c *Compiler) isFragmented(size int) bool {
	return !c.cache.hasRoom(size) && len(c.cache.run)-c.cache.used >= max(2*size, len(c.cache.run)/sweepShare)
}

// cheapestGap returns the neighbouring blobs of the least total size whose eviction makes room for code of the given
// size. None of them is pinned. Those that are hot will be compiled again, into smaller gaps.
func (c *Compiler) cheapestGap(size int, isPinned func(*Blob) bool) (best []*Blob) {
	blobs := slices.SortedFunc(slices.Values(c.blobs), func(a, b *Blob) int { return a.offset - b.offset })
	// gap is the room that there would be without blobs[from:to].
	gap := func(from, to int) int {
		start, end := abi.StubsSize, len(c.cache.run)
		if from > 0 {
			start = blobs[from-1].offset + blobs[from-1].size
		}
		if to < len(blobs) {
			end = blobs[to].offset
		}
		return end - start
	}
	var from, cost, bestCost int
	for last, b := range blobs {
		if isPinned(b) {
			from, cost = last+1, 0
			continue
		}
		cost += b.size
		for ; from <= last && gap(from, last+1) >= size; from++ {
			if best == nil || cost < bestCost {
				best, bestCost = blobs[from:last+1], cost
			}
			cost -= blobs[from].size
		}
	}
	return best
}

func (c *Compiler) beginProbation() {
	for _, b := range c.blobs {
		if b.retired {
			continue
		}
		b.dormant = true
		b.Method.Record().Heat = c.hot // so that the next sample counts
		c.closeEntry(b)
	}
	c.probationEnd = c.clock + max(shortestProbation, samplesPerBlob*len(c.blobs))<<c.doublings
	c.doublings = min(c.doublings+1, maxDoublings)
}

// wake ends the probation of code that is wanted. The blob may be nil.
func (c *Compiler) wake(b *Blob) {
	if b != nil && b.dormant {
		b.dormant = false
		c.openEntry(b)
	}
}
