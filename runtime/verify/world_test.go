package verify_test

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"govm/internal/must"
	"govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/runtime/classpath"
	"govm/runtime/verify"
)

// world is the JDK's classes and those on a path.
type world struct {
	image *classpath.Image
	path  *classpath.Path
	files map[string]*classfile.File
}

func newWorld(entries ...string) *world {
	return &world{classtest.Image(), classpath.NewPath(entries), map[string]*classfile.File{}}
}

func (w *world) load(name string) *classfile.File {
	if w.files[name] == nil {
		data := must.Get(w.image.Find(w.image.ModuleOf(path.Dir(name)), name+".class"))
		if data == nil {
			data, _, _ = w.path.Find(name + ".class")
		}
		if data == nil {
			panic(&classfile.Error{Class: classfile.NoClassDefFoundError, Message: name})
		}
		w.files[name] = must.Get(classfile.Parse(data, classfile.Options{Trusted: true}))
	}
	return w.files[name]
}

// loader is the Hierarchy of a loader that defines one class and leaves the rest to a world.
type loader struct {
	*world
	self   *classfile.File
	hidden bool
	loaded map[string]bool // nil not to record
}

func (l *loader) find(name string) *classfile.File {
	if name == l.self.Name && !l.hidden {
		return l.self
	}
	if l.loaded != nil {
		l.loaded[name] = true
	}
	return l.load(name)
}

// ancestor returns the first of a class and its superclasses that matches, or nil.
func (l *loader) ancestor(f *classfile.File, matches func(*classfile.File) bool) *classfile.File {
	for !matches(f) {
		if f.Super == "" {
			return nil
		}
		f = l.load(f.Super)
	}
	return f
}

func (l *loader) IsHidden() bool { return l.hidden }

func (l *loader) IsInterface(name string) bool { return l.find(name).Flags.Has(classfile.Interface) }

func (l *loader) IsSubclass(name, ancestor string) bool {
	wanted := l.find(ancestor)
	return l.ancestor(l.find(name), func(f *classfile.File) bool { return f.Name == wanted.Name }) != nil
}

func (l *loader) IsProtected(class, member, descriptor string) bool {
	from := l.ancestor(l.self, func(f *classfile.File) bool { return f != l.self && f.Name == class })
	if from == nil {
		return false
	}
	var flags classfile.Flags
	holder := l.ancestor(from, func(f *classfile.File) bool {
		members := f.Fields
		if descriptor[0] == '(' {
			members = f.Methods
		}
		return slices.ContainsFunc(members, func(m classfile.Member) bool {
			flags = m.Flags
			return m.Name == member && m.Descriptor == descriptor
		})
	})
	return holder != nil && flags.Has(classfile.Protected) && path.Dir(holder.Name) != path.Dir(l.self.Name)
}

// verdict is what came of defining and linking a class, as testdata/Oracle.java prints it.
type verdict struct{ class, message, loaded string }

func (w *world) judge(data []byte) verdict {
	l := &loader{world: w, loaded: map[string]bool{}}
	link := func() (err error) {
		defer classfile.Catch(&err)
		l.self, err = classfile.Parse(data, classfile.Options{MaxMajor: w.load(classfile.Object).Major})
		if err != nil {
			return err
		}
		for _, name := range append(slices.Clip(l.self.Interfaces), l.self.Super) {
			if name != "" {
				l.find(name)
			}
		}
		return verify.Class(l.self, l)
	}
	if fault, ok := errors.AsType[*classfile.Error](link()); ok {
		return verdict{class: fault.Class, message: strings.NewReplacer("\n", `\n`, "\t", " ").Replace(fault.Message)}
	}
	return verdict{loaded: loadedList(slices.Sorted(maps.Keys(l.loaded)))}
}

// loadedList leaves out the test classes' distant ancestors. They are loaded already, yet HotSpot may ask again.
func loadedList(names []string) string {
	isAncestor := func(name string) bool { return name == classfile.Object || name == "java/io/InputStream" }
	return strings.Join(slices.DeleteFunc(names, isAncestor), " ")
}
