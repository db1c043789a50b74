package jit

import (
	"maps"
	"slices"

	"govm/gc"
	"govm/runtime/class"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/amd64"
)

// Admit adds a new class to the hierarchy, and returns the code that it proves wrong. That code must be invalidated
// before the class has an instance.
func (c *Compiler) Admit(newcomer *class.Class) (wrong []*Blob) {
	if !c.Enabled {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	newcomer.JoinHierarchy()
	for super := newcomer.Super; super != nil; super = super.Super {
		for _, b := range c.dependents[super] {
			for _, a := range b.assumptions {
				if a.Receiver == super && !b.invalid && !newcomer.Runs(a.Method, a.Target) {
					wrong = append(wrong, b)
				}
			}
		}
	}
	return wrong
}

// Invalidate ends the calls of the code that are in progress too, as each gets back to it. The world is stopped.
func (c *Compiler) Invalidate(blobs []*Blob) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, b := range blobs {
		c.invalidate(b)
	}
}

func (c *Compiler) invalidate(b *Blob) {
	if c.retire(b); b.invalid {
		return
	}
	b.invalid = true
	for _, site := range b.Sites {
		if at := b.offset + int(site.Offset); site.Op == abi.OpCall {
			copy(c.cache.write[at:], amd64.CallPatch(abi.StubInvalid.Offset()-at))
		}
	}
}

// VisitConstants visits the objects that code names, as weak roots. Each is reachable from a class that the code
// names, so it dies only with that. The world is stopped.
func (c *Compiler) VisitConstants(visit gc.RootVisitor) {
	for _, b := range c.blobs {
		for i := range b.roots {
			visit(&b.roots[i])
		}
	}
}

func isDead(c *class.Class) bool { return c.Mirror() == 0 }

// Unlink invalidates the code that names dead classes or objects, and forgets those classes' methods. The world is
// stopped, and the classes' records are still there.
func (c *Compiler) Unlink(dead []*class.Class) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, b := range c.blobs {
		if !b.invalid && (slices.Contains(b.roots, 0) || len(dead) > 0 && slices.ContainsFunc(b.classes, isDead)) {
			c.invalidate(b)
		}
	}
	if len(dead) == 0 || !c.Enabled {
		return
	}
	class.LeaveHierarchy(dead)
	c.queue = slices.DeleteFunc(c.queue, func(task *Task) bool { return isDead(task.Method.Class) })
	maps.DeleteFunc(c.units, func(m *class.Method, _ *unit) bool { return isDead(m.Class) })
	// No frame runs a dead class's method, so its code can go at once.
	c.free(func(b *Blob) bool { return isDead(b.Method.Class) })
}

func (c *Compiler) needsSweep(size int) bool {
	const share = 16
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.retiredSize > len(c.cache.run)/share || c.retiredSize > 0 && !c.cache.hasRoom(size)
}

// Sweep frees the retired code that no frame is running. The world is stopped.
func (c *Compiler) Sweep(running map[*Blob]bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.free(func(b *Blob) bool { return b.retired && !b.frozen && !running[b] })
	c.retiredSize = 0
}

func (c *Compiler) free(unwanted func(*Blob) bool) {
	c.blobs = slices.DeleteFunc(c.blobs, func(b *Blob) bool {
		if !unwanted(b) {
			return false
		}
		b.invalid = true // a thread may be on its way to invalidate it
		for _, a := range b.assumptions {
			if c.dependents[a.Receiver] = slices.DeleteFunc(c.dependents[a.Receiver], func(other *Blob) bool { return other == b }); len(c.dependents[a.Receiver]) == 0 {
				delete(c.dependents, a.Receiver)
			}
		}
		c.cache.release(b.extent)
		return true
	})
}
