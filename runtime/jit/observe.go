package jit

import "govm/runtime/jit/front"

// Observe says whether a debugger needs to see something from now on, and invalidates the code that hides it. That must
// be said of front.Locals before anything is compiled. The world is stopped.
func (c *Compiler) Observe(what front.Observations, isObserved bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Observed &^= what
	if isObserved {
		c.Observed |= what
	}
	for _, b := range c.blobs {
		if b.hidden&c.Observed != 0 {
			c.invalidateBlameless(b)
		}
	}
}

// InvalidateForDebugger is Invalidate for code that has made no wrong guess, so that its successor is as bold.
func (c *Compiler) InvalidateForDebugger(blobs ...*Blob) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, b := range blobs {
		c.invalidateBlameless(b)
	}
}

func (c *Compiler) invalidateBlameless(b *Blob) {
	c.retire(b)
	c.invalidate(b)
}
