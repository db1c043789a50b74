package jit

import (
	"maps"
	"slices"

	"govm/gc"
	"govm/runtime/class"
	"govm/runtime/deps"
	"govm/runtime/jit/abi"
)

// Code with a dependency that no longer holds is invalidated: it is retired, and the padding after each of its calls is
// patched to lead to deoptimisation. So no stack need be searched, and frozen frames are covered too.
//
// Invariant: invalid code stays in the cache for as long as a frame may return to it (sweep.go).

// Admit adds a new class to the hierarchy, and returns the code that it proves wrong. That code must be invalidated
// before the class has an instance.
func (c *Compiler) Admit(newcomer *class.Class) (wrong []*Blob) {
	if !c.Enabled {
		return nil
	}
	if c.Store != nil {
		c.saved.classes.Admit(newcomer)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	newcomer.JoinHierarchy()
	c.admitted++
	for super := newcomer.Super; super != nil; super = super.Super {
		isBroken := func(d deps.Dependency) bool { return d.Class == super && d.IsBrokenBy(newcomer) }
		for _, b := range c.dependents[super] {
			if !b.invalid && slices.ContainsFunc(b.Dependencies.OnlyTargets(), isBroken) {
				wrong = append(wrong, b)
			}
		}
	}
	return wrong
}

// Dependents returns the valid code that has a matching dependency. All code depends on its own method's body.
func (c *Compiler) Dependents(matches func(deps.Dependency) bool) (blobs []*Blob) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, b := range c.blobs {
		if !b.invalid && b.Dependencies.Has(matches) {
			blobs = append(blobs, b)
		}
	}
	return blobs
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
	c.giveUp(b)
	if b.invalid {
		return
	}
	b.invalid = true
	b.needSites()
	callPatch := c.target().CallPatch
	for _, site := range b.Sites {
		if at := b.offset + int(site.Offset); site.Op == abi.OpCall {
			copy(c.cache.write[at:], callPatch(abi.StubInvalid.Offset()-at))
		}
	}
	if len(b.Sites) > 0 {
		c.cache.publish(b.extent)
	}
}

// VisitWeakRoots visits the code's tokens, and the objects that it names. Each of those is reachable from a class that
// the code names, so it dies only with that. The world is stopped.
func (c *Compiler) VisitWeakRoots(visit gc.RootVisitor) {
	for _, b := range c.blobs {
		for i := range b.roots {
			visit(&b.roots[i])
		}
		b.Token.Visit(visit)
	}
}

func isDead(c *class.Class) bool { return c.Mirror() == 0 }

// Unlink invalidates the code that names dead classes or objects, and forgets those classes' methods. The world is
// stopped, and the classes' records are still there.
func (c *Compiler) Unlink(dead []*class.Class) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, b := range c.blobs {
		if b.invalid {
			continue
		}
		if slices.Contains(b.roots, 0) || len(dead) > 0 && slices.ContainsFunc(b.Dependencies.Unloadable(), isDead) {
			c.invalidate(b)
		}
	}
	if len(dead) == 0 || !c.Enabled {
		return
	}
	class.LeaveHierarchy(dead)
	c.saved.classes.Unlink(dead)
	c.queue = slices.DeleteFunc(c.queue, func(task *Task) bool { return isDead(task.Method.Class) })
	maps.DeleteFunc(c.units, func(m *class.Method, _ *unit) bool { return isDead(m.Class) })
	// No frame runs a dead class's method, so its code can go at once.
	c.free(func(b *Blob) bool { return isDead(b.Method.Class) })
}
