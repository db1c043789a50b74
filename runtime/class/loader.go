package class

import (
	"maps"
	"slices"
	"sync"

	"govm/gc/heap"
	"govm/runtime/meta"
)

// Loader is the VM's side of a class loader.
type Loader struct {
	// ID is 0 for the boot loader.
	ID int32
	// Object is the ClassLoader. It is a weak root.
	Object heap.Ref
	// Label names the loader in messages, and ParentLabel its parent, unless it is built in.
	Label, ParentLabel string
	Arena              *meta.Arena
	Unnamed            *Module
	// Builtin loaders, the boot, platform and application ones, are never unloaded. The first two are privileged.
	Builtin, Privileged bool
	// IsReflection marks the loaders of the accessors that reflection generates.
	IsReflection bool

	classes  map[string]*Class
	packages map[string]*Package
}

// names guards every loader's tables, the modules' edges and the constraints. Its holder never reaches a safepoint.
var names struct {
	sync.RWMutex
	constraints map[string][]*constraint
}

// NewLoader returns a loader without classes.
func NewLoader(id int32, label string, arena *meta.Arena) *Loader {
	l := &Loader{
		ID: id, Label: label, Arena: arena,
		classes: make(map[string]*Class), packages: make(map[string]*Package),
	}
	l.Unnamed = &Module{Loader: l}
	return l
}

// IsBoot reports whether l is the boot loader.
func (l *Loader) IsBoot() bool { return l.ID == 0 }

func (l *Loader) String() string { return l.Label }

// Find returns the class that l has defined or initiated under the name, or nil.
func (l *Loader) Find(name string) *Class {
	names.RLock()
	defer names.RUnlock()
	return l.given(name)
}

// Initiated lists the classes that l has defined or initiated, apart from those that it has from the snapshot.
func (l *Loader) Initiated() []*Class {
	names.RLock()
	defer names.RUnlock()
	return slices.Collect(maps.Values(l.classes))
}

func (l *Loader) given(name string) *Class {
	c := l.classes[name]
	if c == nil && l.IsBoot() {
		return savedNamed(name)
	}
	return c
}

// Record notes that l gives c for its name, unless it gives one already, and returns the one that it gives.
func (l *Loader) Record(c *Class) (*Class, error) {
	names.Lock()
	defer names.Unlock()
	if known := l.given(c.Name); known != nil {
		return known, nil
	}
	if rule := constraintOn(c.Name, l); rule != nil {
		if rule.class != nil && rule.class != c {
			return nil, rule.violation(l, c)
		}
		rule.class = c
	}
	l.classes[c.Name] = c
	return c, nil
}

// DuplicateError returns the error for defining c in a loader that has a class of its name.
func (c *Class) DuplicateError() error {
	return errorf(linkage, "loader %s attempted duplicate %s definition for %s. (%s)",
		c.Loader, c.Kind(), c, c.lineage())
}

// IsDead reports whether a collection has found l unreachable.
func (l *Loader) IsDead() bool { return !l.IsBoot() && l.Object == 0 }

// ForgetDead drops what the constraints and the given live modules know of dead loaders.
func ForgetDead(modules []*Module) {
	names.Lock()
	defer names.Unlock()
	for name, rules := range names.constraints {
		rules = slices.DeleteFunc(rules, func(rule *constraint) bool {
			rule.loaders = slices.DeleteFunc(rule.loaders, (*Loader).IsDead)
			if rule.class != nil && rule.class.Loader.IsDead() {
				rule.class = nil
			}
			return len(rule.loaders) < 2
		})
		names.constraints[name] = rules
		if len(rules) == 0 {
			delete(names.constraints, name)
		}
	}
	for _, m := range modules {
		if m != nil {
			maps.DeleteFunc(m.edges, func(e edge, _ struct{}) bool { return e.to.Loader.IsDead() })
		}
	}
}
