package jit

import (
	"errors"
	"maps"
	"slices"

	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/deps"
)

// ErrObjectInit refuses a new body for Object's constructor, whose calls also register finalizers.
var ErrObjectInit = errors.New("the body of Object's constructor cannot be replaced")

// ReplaceBody is ReplaceBodies for one method.
func (c *Compiler) ReplaceBody(m *class.Method, body *code.Body) error {
	if m.IsObjectInit() && !m.Rewritten {
		return ErrObjectInit
	}
	c.ReplaceBodies(map[*class.Method]*code.Body{m: body})
	return nil
}

// ReplaceBodies makes new calls of the methods run the given bodies, and invalidates the code that assumed the old
// ones. Frames that are running finish in those. Object's constructor must be Rewritten to be among the methods.
// The world is stopped.
func (c *Compiler) ReplaceBodies(bodies map[*class.Method]*code.Body) {
	deps.UnlinkShortcuts(slices.Collect(maps.Keys(bodies))...)
	for m, body := range bodies {
		m.SetBody(body)
	}
	c.Invalidate(c.Dependents(func(d deps.Dependency) bool {
		return d.Kind == deps.KindBody && bodies[d.Method] != nil
	}))
	c.startOver(bodies)
}

// SwapTwins makes new calls of m run the twin of its body, which does the same. So m's own code goes on with the calls
// that are in progress. Other code that assumed the body is invalidated, with no blame. The world is stopped.
func (c *Compiler) SwapTwins(m *class.Method, twin *code.Body) {
	deps.UnlinkShortcuts(m)
	m.SwapTwins(twin)
	dependents := c.Dependents(func(d deps.Dependency) bool { return d.IsOnBodyOf(m) })
	c.mu.Lock()
	for _, b := range dependents {
		c.retire(b)
		if b.Method != m {
			c.invalidate(b)
		}
	}
	c.mu.Unlock()
	c.startOver(map[*class.Method]*code.Body{m: twin})
}

// startOver forgets what was learnt of the methods' old bodies, which says nothing of the new ones.
func (c *Compiler) startOver(bodies map[*class.Method]*code.Body) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queue = slices.DeleteFunc(c.queue, func(task *Task) bool {
		if bodies[task.Method] == nil {
			return false
		}
		task.unit.entryAt(task.loop).queued = false
		return true
	})
	for m := range bodies {
		if u := c.units[m]; u != nil {
			maps.DeleteFunc(u.loops, func(_ loopKey, e *entry) bool { return !e.queued })
			u.hoistFailures = nil
			u.failed = !c.mayCompile(m)
			u.retirements = 0
			u.coolDown()
		}
	}
}

// Progress counts the compilations that have begun, and those of them before the first that has not ended. One that
// began before a body was replaced may read that body until it ends.
func (c *Compiler) Progress() (begun, ended int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.active) > 0 {
		return c.begun, c.active[0].serial
	}
	return c.begun, c.begun
}

// VisitInvalid visits the dependencies of the invalid code that frames may still return to. The world is stopped.
func (c *Compiler) VisitInvalid(visit func(deps.Dependency)) {
	for _, b := range c.blobs {
		if b.invalid {
			for d := range b.Dependencies.All {
				visit(d)
			}
		}
	}
}
