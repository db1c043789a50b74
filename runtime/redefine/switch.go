package redefine

import (
	"errors"
	"slices"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/deps"
	"govm/runtime/env"
	"govm/runtime/intrinsic"
	"govm/runtime/loader"
	"govm/runtime/stack"
)

// change is the switch of some classes to new pools.
type change struct {
	vm    *env.VM
	pools []*class.Pool
	// bodies has a new body for each method that needs one at once. The others are translated when first called.
	bodies map[*class.Method]*code.Body
	// rewritten lists the methods whose new code is not equivalent to the old.
	rewritten []*class.Method
}

// switchClasses makes the pools their classes' current ones, or else changes nothing.
func switchClasses(t *env.Thread, pools []*class.Pool) (refusal error) {
	hasCollected := collectIfBehind(t)
	attempt := func() (err error) {
		t.VM.StopTheWorld(t, func() {
			c := change{vm: t.VM, pools: pools, bodies: make(map[*class.Method]*code.Body)}
			err = c.plan()
			if err == nil {
				c.apply()
				freePools(t, sweep(t.VM, hasCollected))
			}
		})
		if _, isRefusal := errors.AsType[*Error](err); isRefusal {
			refusal, err = err, nil
		}
		return err
	}
	if thrown := t.Try(func() { loader.WithMetaspace(t, attempt) }); !thrown.IsNull() {
		return refuseFor(t, pools[0].Class, thrown, OutOfMemory)
	}
	return refusal
}

// plan does all that can fail, and changes nothing. It runs in the pause, since until then any method may get its
// first body. Its error is an *Error, or an arena's.
func (c *change) plan() error {
	for _, p := range c.pools {
		for i := range p.Class.Methods {
			m := &p.Class.Methods[i]
			err := c.planMethod(m, p, &p.File.Methods[i])
			if errors.Is(err, code.ErrFrameTooLarge) || errors.Is(err, code.ErrTooManyCopies) {
				return refuse(p.Class, Internal, "cannot run "+m.String()+": "+err.Error())
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *change) planMethod(m *class.Method, p *class.Pool, next *classfile.Member) (err error) {
	isRewritten := !classfile.SameCode(m.Class.File, m.Member, p.File, next)
	if isRewritten {
		c.rewritten = append(c.rewritten, m)
	}
	// Code can depend on a method that has never been called, if it does that method's work itself.
	isAssumed := deps.MayHaveShortcuts(m) || isRewritten && intrinsic.Of(m).With(intrinsic.Builder)
	switch {
	case m.IsObjectInit() && !m.Rewritten && !isRewritten: // every allocation has a shortcut to it, which stays right
	case m.Body.Load() == nil && !isAssumed:
	case next.Flags.Has(classfile.Native):
		// A body without instructions, which leads to the native and keeps the old bodies for their frames.
		c.bodies[m] = &code.Body{Start: c.vm.FirstEntries.Entry}
	default:
		c.bodies[m], err = code.Translate(p.File, next, m.Class.Meta, p.Arena())
	}
	return err
}

func (c *change) apply() {
	var rebound []*class.Method
	for _, m := range c.rewritten {
		for body := m.Body.Load(); body != nil; body = body.Previous {
			body.MarkObsolete()
		}
		if m.Flags.Has(classfile.Native) || m.IsObjectInit() && !m.Rewritten || intrinsic.Of(m).With(intrinsic.Body) {
			rebound = append(rebound, m)
		}
		m.Rewritten = true
	}
	compiler := c.vm.Compiler
	compiler.ReplaceBodies(c.bodies) // while the old files still tell which methods have shortcuts
	for _, p := range c.pools {
		if old := p.Class.Pool(); old.Later != nil {
			old.TasksBefore, _ = compiler.Progress()
		}
		loader.InstallPool(p)
		c.refresh(p.Class)
	}
	for _, m := range rebound { // what their entries lead to has changed
		c.vm.Unbind(m)
	}
	c.outdateReflection()
	for _, p := range c.pools {
		c.vm.Events.ClassRedefined.Publish(p.Class)
	}
}

// refresh updates what the VM has concluded from a class's file.
func (c *change) refresh(redefined *class.Class) {
	for i := range redefined.Methods {
		m := &redefined.Methods[i]
		m.Record().Traits = stack.TraitsOf(m)
	}
	if redefined.ReassignsStaticFinals() {
		compiler := c.vm.Compiler
		compiler.Invalidate(compiler.Dependents(func(d deps.Dependency) bool {
			return d.Class == redefined && !d.Holds()
		}))
	}
}

var redefinedCount = env.Field[int32]{Class: env.MirrorClass, Name: "classRedefinedCount"}

// outdateReflection makes the library drop the members and annotations that it has cached for the classes and their
// subclasses.
func (c *change) outdateReflection() {
	candidates := loader.Defined()
	redefined := make(map[*class.Class]bool)
	for _, p := range c.pools {
		redefined[p.Class] = true
	}
	if slices.ContainsFunc(c.pools, func(p *class.Pool) bool { return p.Class.Loader.IsBoot() }) {
		candidates = append(candidates, class.SavedClasses()...)
	}
	for _, candidate := range candidates {
		for super := candidate; super != nil && candidate.File != nil; super = super.Super {
			if super.History != nil && redefined[super] && candidate.Mirror() != 0 {
				*redefinedCount.At(candidate.Mirror())++
			}
		}
	}
}
