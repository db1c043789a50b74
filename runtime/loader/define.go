package loader

import (
	"slices"
	"strings"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

const classCircularity = "java/lang/ClassCircularityError"

// Definition is a request to define a class.
type Definition struct {
	Loader *class.Loader
	// Name is the class's internal name, or empty if any will do.
	Name string
	// Bytes become the class's own.
	Bytes        []byte
	Source       string
	Domain, Data env.Handle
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
	// transformed is set if an agent has replaced Bytes, and untransformed are those that it was given.
	transformed   bool
	untransformed []byte
	// since is when the definition began, if anybody wants to know.
	since int64
}

// Define parses, derives and publishes a class (JVMS 5.3.5).
func Define(t *env.Thread, d Definition) *class.Class {
	vm, l := t.VM, d.Loader
	if vm.Events.ClassDefined.HasSubscribers() {
		d.since = thread.Now()
	}
	var original []byte
	if transformers.list.Load() != nil && !d.Hidden {
		original = transformDefinition(t, &d)
	}
	c := &class.Class{File: parse(t, &d), Loader: l, Source: d.Source, Hidden: d.Hidden, Arena: l.Arena}
	c.Privileged = l.Privileged || d.Privileged
	c.Name = c.File.Name
	if d.Hidden && d.Name != "" {
		c.Name = d.Name
	}
	loadSupertypes(t, c)
	if adapted := adaptForRecorder(vm, c, c.File); adapted != nil {
		d.Bytes = adapted
		c.File = parse(t, &d)
	}
	module := l.Unnamed
	if l.IsBoot() && !vm.ModulesUp.Load() {
		module = vm.JavaBase
	}
	c.Package = l.Package(class.PackageOf(c.Name), module)
	t.Check(c.Derive())
	c.FirstPool.Original = original
	if d.transformed && l.IsBoot() {
		noteRewritten(c, d.untransformed)
	}
	if !d.Hidden && !d.shared && l.Find(c.Name) != nil {
		t.Check(c.DuplicateError())
	}

	ownBytes := uintptr(len(d.Bytes))
	if vm.InImage(d.Bytes) {
		ownBytes = 0
	}
	if original != nil && !vm.InImage(original) {
		ownBytes += uintptr(len(original))
	}
	reserveMetaspace(t, c.GoSize()+ownBytes)
	mirror := newMirror(t, c)
	weak := d.Hidden && !d.Strong
	if weak {
		c.Arena = metaspace.NewArena()
	}
	WithMetaspace(t, func() error {
		err := c.Install(vm.FirstEntries, weak || !l.Builtin, ownBytes)
		if err != nil && weak {
			c.Arena.Free()
		}
		return err
	})
	attachMirror(t, c, mirror)
	if !mirror.IsNull() {
		MirrorDomain.Assign(t, mirror, d.Domain)
		mirrorData.Assign(t, mirror, d.Data)
	}
	if d.NestHost != nil {
		AddConstant(t, &c.FirstPool, env.Mirror{Class: d.NestHost})
		c.NestHost.Store(d.NestHost)
	}
	if d.transformed {
		ReadUnnamedModules(t, c.Module())
	}
	joinHierarchy(t, c)
	return register(t, c, &d)
}

func parse(t *env.Thread, d *Definition) *classfile.File {
	vm := t.VM
	start := thread.Now()
	file, err := classfile.Parse(d.Bytes, classfile.Options{
		Name: d.Name, MaxMajor: vm.MaxClassVersion(), Preview: vm.Preview,
		Trusted: (d.fromLibrary || d.Privileged && d.Loader.IsBoot()) && !vm.VerifyLocal && !d.transformed,
	})
	registry.loadNanos.Add(thread.Now() - start)
	t.Check(err)
	switch {
	case d.Name != "" && d.Name != file.Name && !d.Hidden:
		t.Throwf(env.NoClassDefFound, "%s (wrong name: %s)", classfile.Text(d.Name), classfile.Text(file.Name))
	case strings.HasPrefix(file.Name, "java/") && !d.Loader.Privileged:
		t.Throwf("java/lang/SecurityException",
			"Class loader (instance of): %s tried to load prohibited package name: %s",
			d.Loader, class.Dotted(class.PackageOf(file.Name)))
	}
	return file
}

func loadSupertypes(t *env.Thread, c *class.Class) {
	if !c.Hidden { // no class can name a hidden one
		t.Defining = append(t.Defining, env.PendingClass{Loader: c.Loader, Name: c.Name})
		defer func() { t.Defining = t.Defining[:len(t.Defining)-1] }()
	}
	load := func(name string) *class.Class {
		if slices.Contains(t.Defining, env.PendingClass{Loader: c.Loader, Name: name}) && c.Loader.Find(name) == nil {
			t.Throw(classCircularity, classfile.Text(name))
		}
		return RequireClass(t, c.Loader, name)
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

// register ties a new class to its loader, and returns the class that stands under its name.
func register(t *env.Thread, c *class.Class, d *Definition) *class.Class {
	l := c.Loader
	switch {
	case d.Hidden && d.Strong && !l.Builtin:
		keepWith(t, l, env.Mirror{Class: c})
	case d.Hidden:
	default:
		if !l.IsBoot() {
			addClass := t.MethodOf(t.Class(LoaderClass), "addClass", "(Ljava/lang/Class;)V")
			t.Call(addClass, env.Ref(l.Object), env.Mirror{Class: c})
		}
		winner, err := l.Record(c)
		t.Check(err)
		if winner != c {
			if !d.shared {
				t.Check(c.DuplicateError())
			}
			return winner
		}
	}
	if c.Package.Source.Load() == nil {
		c.Package.Source.Store(new(c.Source))
	}
	publish(t.VM, c)
	t.DefinedClasses++
	t.VM.Events.ClassDefined.Publish(event.ThreadClass{Thread: &t.Thread, Class: c, Since: d.since})
	return c
}

// ArrayOf returns the class of arrays of c.
func (Service) ArrayOf(t *env.Thread, element *class.Class) *class.Class {
	if array := element.Array.Load(); array != nil {
		return array
	}
	defer t.Release(t.Scope())
	vm := t.VM
	array := class.NewArray(element, vm.Known.Object, vm.Known.ArrayInterfaces)
	mirror := newMirror(t, array)
	WithMetaspace(t, func() error {
		element.Mu.Lock()
		defer element.Mu.Unlock()
		if element.Array.Load() != nil {
			return nil
		}
		if err := array.Install(meta.Entries{}, element.Record.Unloadable, 0); err != nil {
			return err
		}
		attachMirror(t, array, mirror)
		mirrorComponent.Assign(t, mirror, env.Mirror{Class: element})
		mirrorArray.Set(t, element.Mirror(), mirror.Ref())
		publish(vm, array)
		element.Array.Store(array)
		element.Record.Array = array.Meta
		return nil
	})
	return element.Array.Load()
}

// joinHierarchy makes a new class known to the compiler, before it can have an instance.
func joinHierarchy(t *env.Thread, c *class.Class) {
	if wrong := t.VM.Compiler.Admit(c); len(wrong) > 0 {
		t.VM.StopTheWorld(t, func() { t.VM.Compiler.Invalidate(wrong) })
	}
}
