package loader

import (
	"strings"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
)

// RequireClass is LoadClass for a class that must exist: it throws NoClassDefFoundError if it does not.
func RequireClass(t *env.Thread, l *class.Loader, name string) (c *class.Class) {
	c = l.Find(name)
	if c != nil {
		return c
	}
	exception := t.Try(func() { c = LoadClass(t, l, name) })
	switch {
	case t.IsInstance(exception, "java/lang/ClassNotFoundException"):
		t.ThrowWithCause(env.NoClassDefFound, classfile.Text(name), exception)
	case !exception.IsNull():
		t.Rethrow(exception)
	case c == nil:
		t.Throw(env.NoClassDefFound, classfile.Text(name))
	}
	return c
}

// LoadClass asks a loader for a class or an array class. If there is none, it returns nil or lets the loader's
// exception through.
func LoadClass(t *env.Thread, l *class.Loader, name string) *class.Class {
	if strings.HasPrefix(name, "[") {
		return loadArray(t, l, name)
	}
	if c := l.Find(name); c != nil {
		return c
	}
	defer t.Release(t.Scope())
	if l.IsBoot() {
		return loadBootClass(t, name)
	}
	var c *class.Class
	if l.IsReflection { // its parent may define a class anew each time that it is asked
		c = LoadClass(t, LoaderFor(t, loaderParent.Get(t, l.Object)), name)
	} else {
		c = askLoader(t, l, name)
	}
	if c == nil || c.Name != name || c.File == nil {
		return nil
	}
	if c.Loader != l && c.Record.Unloadable {
		keepWith(t, l, env.Mirror{Class: c})
	}
	c, err := l.Record(c)
	t.Check(err)
	return c
}

// askLoader calls loadClass, with the loader locked unless it is parallel capable. A handle keeps the result loaded.
func askLoader(t *env.Thread, l *class.Loader, name string) (c *class.Class) {
	loader := t.Handle(l.Object)
	ask := func() {
		c = l.Find(name)
		if c == nil {
			binaryName := t.NewStringOfContent(env.ContentOfSymbol(strings.ReplaceAll(name, "/", ".")))
			mirror := t.CallVirtual(loader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", binaryName).Ref()
			c = env.ClassFor(t.Handle(mirror).Ref())
		}
	}
	if loaderLockMap.Get(t, l.Object) == 0 {
		t.Synchronized(loader, ask)
	} else {
		ask()
	}
	return c
}

func loadArray(t *env.Thread, l *class.Loader, name string) (c *class.Class) {
	leaf := strings.TrimLeft(name, "[")
	dimensions := len(name) - len(leaf)
	switch {
	case dimensions > classfile.MaxDimensions:
	case len(leaf) == 1 && leaf != "V" && strings.IndexByte(class.Primitives, leaf[0]) >= 0:
		c = t.VM.Primitive(leaf[0])
	case len(leaf) > 2 && leaf[0] == 'L' && leaf[1] != '[' && leaf[len(leaf)-1] == ';':
		c = LoadClass(t, l, leaf[1:len(leaf)-1])
	}
	for ; c != nil && dimensions > 0; dimensions-- {
		c = t.ArrayOf(c)
	}
	return c
}

// TypeOf returns the class for a field descriptor, or for V.
func TypeOf(t *env.Thread, l *class.Loader, descriptor string) *class.Class {
	switch descriptor[0] {
	case 'L':
		return RequireClass(t, l, descriptor[1:len(descriptor)-1])
	case '[':
		return RequireClass(t, l, descriptor)
	}
	return t.VM.Primitive(descriptor[0])
}

func loadBootClass(t *env.Thread, name string) *class.Class {
	d := Definition{Loader: t.VM.Boot, Name: name}
	var err error
	if d.Bytes, d.Source, d.fromLibrary, err = findBootClass(t.VM, name); err != nil {
		t.Throwf(env.NoClassDefFound, "%s: %v", classfile.Text(name), err)
	}
	if d.Bytes == nil {
		return nil
	}
	d.shared = true
	return Define(t, d)
}

// findBootClass reads a class from its module, or else from the appended boot class path.
func findBootClass(vm *env.VM, name string) (data []byte, source string, inImage bool, err error) {
	module := vm.JavaBase
	if p := vm.Boot.FindPackage(class.PackageOf(name)); p != nil {
		module = p.Module.Load()
	} else if vm.ModulesUp.Load() {
		module = vm.Boot.Unnamed
	}
	path := classfile.Text(name) + ".class"
	if module.Name == "" {
		data, source, err = bootAppend.Find(path)
		return data, source, false, err
	}
	if patch := patches[module.Name]; patch != nil {
		if data, source, err = patch.Find(path); data != nil || err != nil {
			return data, source, false, err
		}
	}
	data, err = vm.Image.Find(module.Name, path)
	return data, "jrt:/" + module.Name, true, err
}
