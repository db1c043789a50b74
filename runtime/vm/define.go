package vm

import (
	"slices"
	"strings"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// Definition is a request to define a class.
type Definition struct {
	Loader *class.Loader
	// Name is the class's internal name, or empty if any will do.
	Name string
	// Bytes become the class's own.
	Bytes        []byte
	Source       string
	Domain, Data Handle
	// A Hidden class is in no loader's table. A Strong one still lives as long as its loader.
	Hidden, Strong bool
	// Privileged classes have their VM annotations honoured.
	Privileged bool
	// NestHost is the nest that a hidden class joins, or nil.
	NestHost *class.Class

	// fromLibrary is set for a class that the boot loader read from the image.
	fromLibrary bool
	// shared is set if another thread's definition of the same name will do.
	shared bool
}

// definition is a class whose supertypes a thread is loading.
type definition struct {
	loader *class.Loader
	name   string
}

// Define parses, derives and publishes a class (JVMS 5.3.5).
func (t *Thread) Define(d Definition) *class.Class {
	vm, l := t.VM, d.Loader
	c := &class.Class{File: t.parse(&d), Loader: l, Source: d.Source, Hidden: d.Hidden, Privileged: l.Privileged || d.Privileged, Arena: l.Arena}
	if c.Name = c.File.Name; d.Hidden && d.Name != "" {
		c.Name = d.Name
	}
	t.loadSupertypes(c)
	module := l.Unnamed
	if l.IsBoot() && !vm.modulesUp.Load() {
		module = vm.JavaBase
	}
	c.Package = l.Package(class.PackageOf(c.Name), module)
	t.Check(c.Derive())
	if !d.Hidden && !d.shared && l.Find(c.Name) != nil {
		t.Check(c.DuplicateError())
	}

	ownBytes := uintptr(len(d.Bytes))
	if vm.InImage(d.Bytes) {
		ownBytes = 0
	}
	t.reserveMetaspace(c.GoSize() + ownBytes)
	mirror := t.newMirror(c)
	weak := d.Hidden && !d.Strong
	if weak {
		c.Arena = vm.metaspace.NewArena()
	}
	t.WithMetaspace(func() error {
		err := c.Install(vm.firstEntries, weak || !l.Builtin, ownBytes)
		if err != nil && weak {
			c.Arena.Free()
		}
		return err
	})
	if t.attachMirror(c, mirror); !mirror.IsNull() {
		MirrorDomain.Assign(t, mirror, d.Domain)
		mirrorData.Assign(t, mirror, d.Data)
	}
	if d.NestHost != nil {
		t.addConstant(c, Mirror{d.NestHost})
		c.NestHost.Store(d.NestHost)
	}
	t.admit(c)
	return t.enrol(c, &d)
}

func (t *Thread) parse(d *Definition) *classfile.File {
	vm := t.VM
	start := thread.Now()
	file, err := classfile.Parse(d.Bytes, classfile.Options{
		Name: d.Name, MaxMajor: vm.maxClassVersion(), Preview: vm.Preview,
		Trusted: (d.fromLibrary || d.Privileged && d.Loader.IsBoot()) && !vm.VerifyLocal,
	})
	vm.registry.loadNanos.Add(thread.Now() - start)
	t.Check(err)
	switch {
	case d.Name != "" && d.Name != file.Name && !d.Hidden:
		t.Throwf(noClassDefFound, "%s (wrong name: %s)", classfile.Text(d.Name), classfile.Text(file.Name))
	case strings.HasPrefix(file.Name, "java/") && !d.Loader.Privileged:
		t.Throwf("java/lang/SecurityException",
			"Class loader (instance of): %s tried to load prohibited package name: %s",
			d.Loader, class.Dotted(class.PackageOf(file.Name)))
	}
	return file
}

func (t *Thread) loadSupertypes(c *class.Class) {
	if !c.Hidden { // no class can name a hidden one
		t.defining = append(t.defining, definition{c.Loader, c.Name})
		defer func() { t.defining = t.defining[:len(t.defining)-1] }()
	}
	load := func(name string) *class.Class {
		if slices.Contains(t.defining, definition{c.Loader, name}) && c.Loader.Find(name) == nil {
			t.Throw("java/lang/ClassCircularityError", classfile.Text(name))
		}
		return t.RequireClass(c.Loader, name)
	}
	c.Interfaces = make([]*class.Class, len(c.File.Interfaces))
	for i, name := range c.File.Interfaces {
		c.Interfaces[i] = load(name)
		t.Check(c.CheckImplementable(c.Interfaces[i]))
	}
	if c.File.Super != "" {
		c.Super = load(c.File.Super)
	}
}

// enrol ties a new class to its loader, and returns the class that stands under its name.
func (t *Thread) enrol(c *class.Class, d *Definition) *class.Class {
	l := c.Loader
	switch {
	case d.Hidden && d.Strong && !l.Builtin:
		t.keepWith(l, Mirror{c})
	case d.Hidden:
	default:
		if !l.IsBoot() {
			t.Call(t.method(t.Class(loaderClass), "addClass", "(Ljava/lang/Class;)V"), Ref(l.Object), Mirror{c})
		}
		winner, err := l.Record(c)
		if t.Check(err); winner != c {
			if !d.shared {
				t.Check(c.DuplicateError())
			}
			return winner
		}
	}
	if c.Package.Source.Load() == nil {
		c.Package.Source.Store(new(c.Source))
	}
	t.VM.publish(c)
	t.DefinedClasses++
	return c
}

// ArrayOf returns the class of arrays of c.
func (t *Thread) ArrayOf(element *class.Class) *class.Class {
	if array := element.Array.Load(); array != nil {
		return array
	}
	defer t.Release(t.Scope())
	vm := t.VM
	array := class.NewArray(element, vm.known.object, vm.known.arrayInterfaces)
	mirror := t.newMirror(array)
	t.WithMetaspace(func() error {
		element.Mu.Lock()
		defer element.Mu.Unlock()
		if element.Array.Load() != nil {
			return nil
		}
		if err := array.Install(meta.Entries{}, element.Record.Unloadable, 0); err != nil {
			return err
		}
		t.attachMirror(array, mirror)
		mirrorComponent.Assign(t, mirror, Mirror{element})
		mirrorArray.Set(t, element.Mirror(), mirror.Ref())
		vm.publish(array)
		element.Array.Store(array)
		element.Record.Array = array.Meta
		return nil
	})
	return element.Array.Load()
}
