// Package loadtest defines classes for tests that boot no JDK.
package loadtest

import (
	"path"
	"testing"

	"govm/gc/heap"
	"govm/internal/must"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/runtime/code"
	"govm/runtime/meta"
)

// Loader is a boot loader with an Object of its own. A process can have one at a time.
type Loader struct {
	*class.Loader
	Object *class.Class
	t      *testing.T
}

// Fill adds members to a class file.
type Fill func(*classtest.Class)

// New returns a loader whose classes last until the test ends.
func New(t *testing.T) *Loader {
	if err := heap.Reserve(1 << 20); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = heap.Release() })
	l := &Loader{Loader: class.NewLoader(0, "'bootstrap'", new(meta.Space).NewArena()), t: t}
	l.Object = l.Define("Root", nil, func(c *classtest.Class) {
		c.Method(classfile.Public, "<init>", "()V", classfile.Return)
	})
	return l
}

// Parse returns a public class file with the members that fill, which may be nil, adds.
func Parse(name string, fill Fill) *classfile.File {
	source := classtest.NewClass(52)
	source.Name = name
	if fill != nil {
		fill(source)
	}
	return must.Get(classfile.Parse(source.Bytes(), classfile.Options{}))
}

// Define defines a class that is not yet in the hierarchy. Its mirror is not null, but is no object.
func (l *Loader) Define(name string, super *class.Class, fill Fill, also ...*class.Class) *class.Class {
	c := &class.Class{
		Name: name, File: Parse(name, fill), Super: super, Interfaces: also, Published: true,
		Loader: l.Loader, Arena: l.Arena, Package: l.Package(path.Dir(name), l.Unnamed),
	}
	if err := c.Derive(); err != nil {
		l.t.Fatal(err)
	}
	if err := c.Install(meta.Entries{}, true, 0); err != nil {
		l.t.Fatal(err)
	}
	c.Record.Mirror = 8
	l.t.Cleanup(c.Forget)
	return c
}

// Translate returns a body for m, made from the method of the same index in file.
func Translate(m *class.Method, file *classfile.File) *code.Body {
	return must.Get(code.Translate(file, &file.Methods[m.Record().Index], m.Class.Meta, m.Class.Arena))
}

// Prepare gives m its first body, as its first call would.
func Prepare(m *class.Method) *code.Body {
	body := Translate(m, m.Class.File)
	m.Body.Store(body)
	m.Record().Entry = body.Start
	return body
}

// WithRun returns a fill that declares an empty method run()V.
func WithRun(flags classfile.Flags) Fill {
	return func(c *classtest.Class) { c.Method(flags, "run", "()V", classfile.Return) }
}
