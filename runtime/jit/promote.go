package jit

import (
	"time"

	"govm/runtime/class"
	"govm/runtime/event"
)

// Code is first compiled quickly. It counts nothing, but Go's scheduler asks each busy thread for a poll every 10 ms
// or so, and those polls are samples that cost nothing more. Code that enough of them find is compiled thoroughly.

const (
	// tickInterval keeps the polls for frequent collections from counting for more.
	tickInterval = 5 * time.Millisecond
	// The code that a tick finds gets two points, and its caller, which might inline it, one.
	OwnPoints, CallerPoints = 2, 1
	pointsToPromote         = 5
)

// ClaimTick reports whether a poll is to count as a tick.
func (c *Compiler) ClaimTick() bool {
	if !c.Enabled || !c.Promote {
		return false
	}
	last, now := c.lastTick.Load(), time.Now().UnixNano()
	return uint64(now-last) >= uint64(tickInterval) && c.lastTick.CompareAndSwap(last, now)
}

// CodeOf returns the code that calls of a method enter, or nil.
func (c *Compiler) CodeOf(m *class.Method) *Blob {
	c.mu.Lock()
	defer c.mu.Unlock()
	if u := c.units[m]; u != nil {
		return u.blob
	}
	return nil
}

// Tick gives some code points, and reports whether that has queued a task.
func (c *Compiler) Tick(b *Blob, points int) (queued bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	b.points += points
	if b.Thorough || b.retired || b.points < pointsToPromote {
		return false
	}
	u := b.unit
	e := u.entryAt(b.loop)
	if e.queued || u.staysQuick {
		return false
	}
	u.thorough, e.queued = true, true
	u.samples = 0 // methods that have no code at all come first
	c.enqueue(u, b.loop)
	return true
}

// Lingers reports whether frames have gone on for so long in code that has a better successor that they should leave.
func (c *Compiler) Lingers(b *Blob) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return b.superseded && b.points >= 2*OwnPoints
}

// supersede retires code whose entry has just got other code.
func (c *Compiler) supersede(old *Blob) {
	old.retired, old.superseded = true, true
	old.points = 0
	c.retiredSize += old.size
	c.report(old, event.Compilation{Outcome: event.Retired})
}
