// Package deps records what compiled and translated code assumes about classes and methods.
//
// The compiler collects a Set of dependencies while it builds a method, checks it when it installs the code, and keeps
// it with the code. The interpreter records nothing: its shortcuts are found in the linked instructions when someone
// asks (shortcut.go). To change a class or a method, stop the world, invalidate the code whose set names it
// (jit.Compiler.Dependents), and unlink the shortcuts to it.
//
// Nothing here reaches a safepoint.
package deps

import (
	"fmt"
	"slices"

	"govm/runtime/class"
)

// Kind says what a dependency assumes.
type Kind uint8

// The kinds.
const (
	// KindLoaded: Class, which can be unloaded, is still there.
	KindLoaded Kind = iota
	// KindOnlyTarget: a call of Method on any instance of Class runs Target.
	KindOnlyTarget
	// KindInitialized: Class needs no check for initialisation.
	KindInitialized
	// KindConstant: Field, which is final or stable, keeps the value that was folded into the code.
	KindConstant
	// KindBody: Method's current body is the one of this Version.
	KindBody
)

// Dependency is one assumption. Class is always set.
type Dependency struct {
	Kind           Kind
	Version        uint32
	Class          *class.Class
	Method, Target *class.Method
	Field          *class.Field
}

// Loaded assumes that c stays loaded.
func Loaded(c *class.Class) Dependency { return Dependency{Kind: KindLoaded, Class: c} }

// OnlyTarget assumes that a call of m on any instance of receiver runs target.
func OnlyTarget(receiver *class.Class, m, target *class.Method) Dependency {
	return Dependency{Kind: KindOnlyTarget, Class: receiver, Method: m, Target: target}
}

// Initialized assumes that c is initialised.
func Initialized(c *class.Class) Dependency { return Dependency{Kind: KindInitialized, Class: c} }

// Constant assumes that f keeps its value. The value itself is in the code alone.
func Constant(f *class.Field) Dependency {
	return Dependency{Kind: KindConstant, Class: f.Class, Field: f}
}

// Body assumes that calls of m run the given version of its body.
func Body(m *class.Method, version uint32) Dependency {
	return Dependency{Kind: KindBody, Class: m.Class, Method: m, Version: version}
}

// Holds reports whether the assumption is true now.
func (d Dependency) Holds() bool {
	switch d.Kind {
	case KindLoaded:
		return d.Class.Mirror() != 0
	case KindOnlyTarget:
		return d.Class.OnlyTarget(d.Method) == d.Target
	case KindInitialized:
		return d.Class.IsInitialized()
	case KindBody:
		return d.Method.Version() == d.Version && !d.Method.Diverted
	default: // only fields that do not change are folded, but a redefinition can bring an assignment
		return !d.Field.IsStatic() || !d.Class.ReassignsStaticFinals()
	}
}

// IsBrokenBy reports whether an instance of a new class would make the assumption false.
func (d Dependency) IsBrokenBy(subclass *class.Class) bool {
	return d.Kind == KindOnlyTarget && subclass.Is(d.Class) && !subclass.Runs(d.Method, d.Target)
}

// NamesClass reports whether the assumption is about c or one of its members.
func (d Dependency) NamesClass(c *class.Class) bool {
	return d.Class == c || d.Kind == KindOnlyTarget && (d.Method.Class == c || d.Target.Class == c)
}

// IsOnBodyOf reports whether the assumption is about what m's bytecode does.
func (d Dependency) IsOnBodyOf(m *class.Method) bool { return d.Kind == KindBody && d.Method == m }

// String gives the assumption by names alone, so it reads the same in every run.
func (d Dependency) String() string {
	switch d.Kind {
	case KindLoaded:
		return "loaded " + d.Class.Name
	case KindOnlyTarget:
		return fmt.Sprintf("only-target %s on %s is %s", nameOf(d.Method), d.Class.Name, nameOf(d.Target))
	case KindInitialized:
		return "initialized " + d.Class.Name
	case KindConstant:
		return fmt.Sprintf("constant %s.%s:%s", d.Class.Name, d.Field.Name, d.Field.Descriptor)
	default:
		return fmt.Sprintf("body %s version %d", nameOf(d.Method), d.Version)
	}
}

func nameOf(m *class.Method) string { return m.Class.Name + "." + m.Name + m.Descriptor }

// Set is all that one piece of code assumes. The zero value is empty.
//
// The kinds that ordinary runs consult, when they load a class, unload one or freeze a frame, are kept apart.
type Set struct {
	loaded          []*class.Class
	targets, others []Dependency
}

// Add adds a dependency, and reports whether it is new.
func (s *Set) Add(d Dependency) bool {
	switch d.Kind {
	case KindLoaded:
		return addOnce(&s.loaded, d.Class)
	case KindOnlyTarget:
		return addOnce(&s.targets, d)
	default:
		return addOnce(&s.others, d)
	}
}

// AddNew adds a dependency that the set is known to lack.
func (s *Set) AddNew(d Dependency) {
	switch d.Kind {
	case KindLoaded:
		s.loaded = append(s.loaded, d.Class)
	case KindOnlyTarget:
		s.targets = append(s.targets, d)
	default:
		s.others = append(s.others, d)
	}
}

func addOnce[T comparable](list *[]T, item T) bool {
	if slices.Contains(*list, item) {
		return false
	}
	*list = append(*list, item)
	return true
}

// Unloadable returns the classes of the KindLoaded dependencies.
func (s *Set) Unloadable() []*class.Class { return s.loaded }

// OnlyTargets returns the dependencies that a new class can break.
func (s *Set) OnlyTargets() []Dependency { return s.targets }

// All yields every dependency.
func (s *Set) All(yield func(Dependency) bool) {
	for _, c := range s.loaded {
		if !yield(Loaded(c)) {
			return
		}
	}
	for _, list := range [...][]Dependency{s.targets, s.others} {
		for _, d := range list {
			if !yield(d) {
				return
			}
		}
	}
}

// Has reports whether any dependency matches.
func (s *Set) Has(matches func(Dependency) bool) bool {
	for d := range s.All {
		if matches(d) {
			return true
		}
	}
	return false
}

// Holds reports whether every assumption is true now.
func (s *Set) Holds() bool { return !s.Has(func(d Dependency) bool { return !d.Holds() }) }

// String lists the dependencies, one to a line.
func (s *Set) String() string {
	var text []byte
	for d := range s.All {
		text = fmt.Appendln(text, d)
	}
	return string(text)
}
