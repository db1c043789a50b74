package loader

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
)

// This file has the loader's share of a redefinition, which package redefine leads.

// ParseVersion reads a new class file for c, and loads the supertypes that it names, as a definition would.
func ParseVersion(t *env.Thread, c *class.Class, bytes []byte) *classfile.File {
	file := parse(t, &Definition{Loader: c.Loader, Name: c.Name, Bytes: bytes})
	if adapted := adaptForRecorder(t.VM, c, file); adapted != nil {
		file = parse(t, &Definition{Loader: c.Loader, Name: c.Name, Bytes: adapted})
	}
	for _, name := range append(slices.Clone(file.Interfaces), file.Super) {
		if name == c.Name {
			t.Throw(classCircularity, classfile.Text(name))
		}
		if name != "" {
			RequireClass(t, c.Loader, name)
		}
	}
	return file
}

// VerifyVersion verifies a new class file for c. From JDK 25 on, no class is exempt.
func VerifyVersion(t *env.Thread, c *class.Class, file *classfile.File) {
	if needsVerifying(t.VM, c) || t.VM.Feature >= 25 && !c.Unchecked {
		verifyFile(t, c, file)
	}
}

// NewPool returns a later pool for c. The caller either installs it or frees it.
func NewPool(t *env.Thread, c *class.Class, file *classfile.File, original []byte) *class.Pool {
	size := c.GoSize() + uintptr(len(file.Pool.File())+len(original))
	reserveMetaspace(t, size)
	arena := metaspace.NewArena()
	arena.Charge(size, 0)
	return &class.Pool{Class: c, File: file, Original: original, Later: &class.Later{OwnArena: arena}}
}

// InstallPool makes a later pool its class's current one. The world is stopped.
func InstallPool(p *class.Pool) {
	if p.Class.History == nil {
		registry.redefined = append(registry.redefined, p.Class)
	}
	p.MakeCurrent()
}

// Redefined lists the classes that have a History, in a pause.
func Redefined() []*class.Class { return registry.redefined }

// FreePool frees the bodies and the constants of a later pool that its class does not list. The caller keeps the class
// loaded. It reaches no safepoint.
func FreePool(t *env.Thread, p *class.Pool) {
	p.OwnArena.Free()
	c := p.Class
	c.Mu.Lock()
	defer c.Mu.Unlock()
	for _, index := range p.Constants {
		t.Store(mirrorConstants.Get(t, c.Mirror()), heap.ElementOffset(index), 0)
		c.History.FreeConstants = append(c.History.FreeConstants, index)
	}
	p.Constants = nil
}

// forgetDeadPools has the later pools of dead classes freed with them. The caller holds the registry's lock.
func (r *classRegistry) forgetDeadPools() {
	r.redefined = slices.DeleteFunc(r.redefined, func(c *class.Class) bool {
		if c.Mirror() != 0 {
			return false
		}
		for _, p := range c.History.Pools {
			r.deadArenas = append(r.deadArenas, p.OwnArena)
		}
		return true
	})
}
