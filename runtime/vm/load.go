package vm

import (
	"strings"
	"unsafe"

	"govm/runtime/class"
	"govm/runtime/classfile"
)

const noClassDefFound = "java/lang/NoClassDefFoundError"

// Class returns a class of the boot loader, by its internal name, without initialising it.
func (t *Thread) Class(name string) *class.Class { return t.RequireClass(t.VM.Boot, name) }

// RequireClass is LoadClass for a class that must exist: it throws NoClassDefFoundError if it does not.
func (t *Thread) RequireClass(l *class.Loader, name string) (c *class.Class) {
	if c = l.Find(name); c != nil {
		return c
	}
	exception := t.Try(func() { c = t.LoadClass(l, name) })
	switch {
	case t.IsInstance(exception, "java/lang/ClassNotFoundException"):
		t.ThrowWithCause(noClassDefFound, classfile.Text(name), exception)
	case !exception.IsNull():
		t.Rethrow(exception)
	case c == nil:
		t.Throw(noClassDefFound, classfile.Text(name))
	}
	return c
}

// LoadClass asks a loader for a class or an array class. If there is none, it returns nil or lets the loader's
// exception through.
func (t *Thread) LoadClass(l *class.Loader, name string) *class.Class {
	if strings.HasPrefix(name, "[") {
		return t.loadArray(l, name)
	}
	if c := l.Find(name); c != nil {
		return c
	}
	defer t.Release(t.Scope())
	if l.IsBoot() {
		return t.loadBootClass(name)
	}
	var c *class.Class
	loader := t.Handle(l.Object)
	ask := func() {
		if c = l.Find(name); c == nil {
			binaryName := t.newString(contentOfSymbol(strings.ReplaceAll(name, "/", ".")))
			c = ClassFor(t.Handle(t.CallVirtual(loader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", binaryName).Ref()).Ref())
		}
	}
	if loaderLockMap.Get(t, l.Object) == 0 {
		t.Synchronized(loader, ask)
	} else {
		ask()
	}
	if c == nil || c.Name != name || c.File == nil {
		return nil
	}
	if c.Loader != l && c.Record.Unloadable {
		t.keepWith(l, Mirror{c})
	}
	c, err := l.Record(c)
	t.Check(err)
	return c
}

func (t *Thread) loadArray(l *class.Loader, name string) (c *class.Class) {
	leaf := strings.TrimLeft(name, "[")
	dimensions := len(name) - len(leaf)
	switch {
	case dimensions > classfile.MaxDimensions:
	case len(leaf) == 1 && leaf != "V" && strings.IndexByte(class.Primitives, leaf[0]) >= 0:
		c = t.VM.Primitive(leaf[0])
	case len(leaf) > 2 && leaf[0] == 'L' && leaf[1] != '[' && leaf[len(leaf)-1] == ';':
		c = t.LoadClass(l, leaf[1:len(leaf)-1])
	}
	for ; c != nil && dimensions > 0; dimensions-- {
		c = t.ArrayOf(c)
	}
	return c
}

// TypeOf returns the class for a field descriptor, or for V.
func (t *Thread) TypeOf(l *class.Loader, descriptor string) *class.Class {
	switch descriptor[0] {
	case 'L':
		return t.RequireClass(l, descriptor[1:len(descriptor)-1])
	case '[':
		return t.RequireClass(l, descriptor)
	}
	return t.VM.Primitive(descriptor[0])
}

func (t *Thread) loadBootClass(name string) *class.Class {
	d := Definition{Loader: t.VM.Boot, Name: name}
	var err error
	if d.Bytes, d.Source, d.fromLibrary, err = t.VM.findBootClass(name); err != nil {
		t.Throwf(noClassDefFound, "%s: %v", classfile.Text(name), err)
	}
	if d.Bytes == nil {
		return nil
	}
	d.shared = true
	return t.Define(d)
}

// InImage reports whether data is a view of the library's image, which stays mapped.
func (vm *VM) InImage(data []byte) bool {
	image := vm.Image.Bytes()
	return uintptr(unsafe.Pointer(unsafe.SliceData(data)))-uintptr(unsafe.Pointer(unsafe.SliceData(image))) < uintptr(len(image))
}

// findBootClass reads a class from its module, or else from the appended boot class path.
func (vm *VM) findBootClass(name string) (data []byte, source string, inImage bool, err error) {
	module := vm.JavaBase
	if p := vm.Boot.FindPackage(class.PackageOf(name)); p != nil {
		module = p.Module.Load()
	} else if vm.modulesUp.Load() {
		module = vm.Boot.Unnamed
	}
	path := classfile.Text(name) + ".class"
	if module.Name == "" {
		data, source, err = vm.bootAppend.Find(path)
		return data, source, false, err
	}
	if patch := vm.patches[module.Name]; patch != nil {
		if data, source, err = patch.Find(path); data != nil || err != nil {
			return data, source, false, err
		}
	}
	data, err = vm.Image.Find(module.Name, path)
	return data, "jrt:/" + module.Name, true, err
}
