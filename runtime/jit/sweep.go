package jit

import (
	"slices"

	"govm/runtime/class"
	"govm/runtime/event"
)

// A sweep frees the retired code to which no frame can return. The frames on threads' stacks are found by walking
// those in a pause. The frames of continuations that have yielded are in the heap, where a sweep cannot find them. So
// each frozen stack holds a token of the code that it stands in: an empty object, to which the code has a weak
// reference. When a collection clears that, no frozen stack has a frame of the code, even one that was abandoned.
//
// Invariant: code with a frame in a reachable frozen stack has a token.

// sweepShare is the part of the cache that is worth a pause.
const sweepShare = 16

// sweeping is what the compiler knows of the retired code.
type sweeping struct {
	// retiredSize is the size of the code that a sweep might free, and heldSize of that which tokens hold.
	retiredSize, heldSize int
	// nextCollection is the time by the compiler's clock before which it asks for no collection. The delay doubles for
	// as long as collections release little.
	nextCollection, collectionDelay int
}

// makeRoom sweeps, evicts and collects as far as those are due, for code of the given size.
func (c *Compiler) makeRoom(size int, runtime Runtime) {
	c.mu.Lock()
	sweeps := c.needsSweep(size)
	c.mu.Unlock()
	if sweeps {
		runtime.Sweep(size)
	}
	if c.claimCollection(size) {
		runtime.Collect()
		runtime.Sweep(0)
	}
}

func (c *Compiler) isWorthAPause(size int) bool { return size > len(c.cache.run)/sweepShare }

func (c *Compiler) needsSweep(size int) bool {
	return c.isWorthAPause(c.retiredSize) || c.retiredSize > 0 && !c.cache.hasRoom(size) || c.needsEviction(size)
}

// needsCollection is for a program that fills the cache faster than its heap.
func (c *Compiler) needsCollection(size int) bool {
	return c.isWorthAPause(c.heldSize) && !c.cache.hasRoom(size) && c.clock >= c.nextCollection
}

func (c *Compiler) claimCollection(size int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.needsCollection(size) {
		return false
	}
	c.collectionDelay = max(shortestProbation, 2*c.collectionDelay)
	c.nextCollection = c.clock + c.collectionDelay
	return true
}

// ReleaseHeld notes the tokens that have died, and reports whether that is worth a Sweep. The world is stopped.
func (c *Compiler) ReleaseHeld() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.heldSize == 0 {
		return false
	}
	before := c.heldSize
	for _, b := range c.blobs {
		if b.held && b.Token.Object() == 0 {
			c.setHeld(b, false)
			c.retiredSize += b.size
		}
	}
	if c.isWorthAPause(before - c.heldSize) {
		c.nextCollection, c.collectionDelay = 0, 0
	}
	return c.heldSize < before && c.isWorthAPause(c.retiredSize)
}

func (c *Compiler) setHeld(b *Blob, held bool) {
	switch {
	case held && !b.held:
		c.heldSize += b.size
	case !held && b.held:
		c.heldSize -= b.size
	}
	b.held = held
}

// Sweep frees the retired code that no frame is running. If code of the given size is to be installed and the cache
// is short of room, it evicts too. The world is stopped.
func (c *Compiler) Sweep(running map[*Blob]bool, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.freeRetired(running)
	if size > 0 && c.needsEviction(size) {
		c.evict(running, size)
	}
}

func (c *Compiler) freeRetired(running map[*Blob]bool) {
	for _, b := range c.blobs {
		c.setHeld(b, b.retired && b.Token.Object() != 0)
	}
	c.free(func(b *Blob) bool { return b.retired && !b.held && !running[b] })
	c.retiredSize = 0
}

func (c *Compiler) free(unwanted func(*Blob) bool) {
	receivers := make(map[*class.Class]bool)
	c.blobs = slices.DeleteFunc(c.blobs, func(b *Blob) bool {
		if !unwanted(b) {
			return false
		}
		b.invalid = true // a thread may be on its way to invalidate it
		for _, d := range b.Dependencies.OnlyTargets() {
			receivers[d.Class] = true
		}
		c.setHeld(b, false)
		c.cache.release(b.extent)
		c.Events.CodeFreed.Publish(event.Code{Address: c.Address(b), Size: b.size})
		return true
	})
	for receiver := range receivers {
		c.dependents[receiver] = slices.DeleteFunc(c.dependents[receiver], (*Blob).IsInvalid)
		if len(c.dependents[receiver]) == 0 {
			delete(c.dependents, receiver)
		}
	}
}
