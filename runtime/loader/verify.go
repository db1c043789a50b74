package loader

import (
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/store"
	"govm/runtime/thread"
	"govm/runtime/verify"
)

// Link verifies c and its supertypes. Threads that race each do so, to the same end.
func Link(t *env.Thread, c *class.Class) {
	if c.Linked.Load() {
		return
	}
	if c.Super != nil {
		Link(t, c.Super)
	}
	for _, i := range c.Interfaces {
		Link(t, i)
	}
	if needsVerifying(t.VM, c) {
		verifyFile(t, c, c.File)
	}
	t.Check(c.ConstrainOverrides())
	markLinked(t, c)
}

func needsVerifying(vm *env.VM, c *class.Class) bool {
	return !c.Unchecked && (c.Loader.IsBoot() && vm.VerifyLocal || !c.Loader.IsBoot() && vm.VerifyRemote)
}

func verifyFile(t *env.Thread, c *class.Class, file *classfile.File) {
	start := thread.Now()
	t.Check(verifyOnce(t.VM.Compilation.Store, file, hierarchy{t, c}))
	registry.verifyNanos.Add(thread.Now() - start)
}

// verifyOnce goes by an earlier run's verdict, if the classes that it rested on relate to each other as they did then.
func verifyOnce(earlier *store.Store, file *classfile.File, env hierarchy) error {
	const leastWorthNoting = 1000
	content := file.Pool.File()
	if len(content) < leastWorthNoting {
		return verify.Class(file, env)
	}
	notes, areKept := earlier.NotesOn(content)
	if !areKept {
		return verify.Class(file, env)
	}
	if notes.Any(func(trail []byte) bool { return verify.Trail(trail).Holds(env) }) {
		return nil
	}
	trail, err := verify.Record(file, env)
	if trail != nil {
		notes.Offer(trail)
	}
	return err
}

// hierarchy answers the verifier's questions as the class being verified sees them.
type hierarchy struct {
	t *env.Thread
	c *class.Class
}

func (h hierarchy) load(name string) *class.Class {
	if name == h.c.File.Name && !h.c.Hidden {
		return h.c
	}
	return RequireClass(h.t, h.c.Loader, name)
}

func (h hierarchy) IsHidden() bool { return h.c.Hidden }

func (h hierarchy) IsInterface(name string) bool { return h.load(name).IsInterface() }

func (h hierarchy) IsSubclass(name, ancestor string) bool {
	super := h.load(ancestor)
	return !super.IsInterface() && h.load(name).Is(super)
}

func (h hierarchy) IsProtected(className, member, descriptor string) bool {
	for s := h.c.Super; s != nil; s = s.Super {
		if s.Name != className {
			continue
		}
		if descriptor[0] == '(' {
			m := s.FindMethod(member, descriptor)
			return m != nil && m.Flags.Has(classfile.Protected) && m.Class.Package != h.c.Package
		}
		f := s.FindField(member, descriptor)
		return f != nil && f.Flags.Has(classfile.Protected) && f.Class.Package != h.c.Package
	}
	return false
}
