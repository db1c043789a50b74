package class

import (
	"fmt"
	"strings"
	"sync/atomic"

	"govm/gc/heap"
)

// Module is the VM's side of a module, which it needs for access checks.
type Module struct {
	// Name is empty for an unnamed module.
	Name, Version, Location string
	Loader                  *Loader
	Open                    bool
	// Object is the java.lang.Module. It is a weak root; the loader keeps it alive.
	Object heap.Ref
	// Hash is an unnamed module's identity hash, for messages.
	Hash int32
	// Transformed is set once an agent has changed one of the module's classes. From then on it reads the unnamed
	// modules of the boot and application loaders.
	Transformed atomic.Bool

	readsUnnamed bool
	edges        map[edge]struct{}
	// savedPlace is one more than the module's place in the start-up snapshot, or 0.
	savedPlace uint32
	savedEdges []savedEdge
}

// edge says that a module exports a package to another, or reads the other if there is no package.
type edge struct {
	exported *Package
	to       *Module
}

// Package is a run-time package.
type Package struct {
	Name   string
	Module atomic.Pointer[Module]
	// Source is where the package's first class came from, and nil until it has one.
	Source           atomic.Pointer[string]
	toAll, toUnnamed bool
	savedPlace       uint32
}

func (m *Module) String() string {
	if m.Name == "" {
		return "unnamed module"
	}
	return "module " + m.Name
}

// Label names the module as Module.toString does.
func (m *Module) Label() string {
	if m.Name == "" {
		return fmt.Sprintf("unnamed module @0x%x", m.Hash)
	}
	return m.String()
}

// FindPackage returns l's package of that name, or nil.
func (l *Loader) FindPackage(name string) *Package {
	names.RLock()
	defer names.RUnlock()
	return l.packages[name]
}

// Package returns l's package of that name. If it has none yet, it gets one in the given module.
func (l *Loader) Package(name string, module *Module) *Package {
	names.Lock()
	defer names.Unlock()
	p := l.packages[name]
	if p == nil {
		p = &Package{Name: strings.Clone(name)} // a view would keep a whole class file alive
		p.Module.Store(module)
		l.packages[p.Name] = p
	}
	return p
}

// Packages lists l's packages.
func (l *Loader) Packages() (all []*Package) {
	names.RLock()
	defer names.RUnlock()
	for _, p := range l.packages {
		all = append(all, p)
	}
	return all
}

func (m *Module) hasEdge(e edge) bool {
	_, added := m.edges[e]
	return added || m.hasSavedEdge(e)
}

func (m *Module) addEdge(e edge) {
	if m.edges == nil {
		m.edges = make(map[edge]struct{})
	}
	m.edges[e] = struct{}{}
}

// AddReads lets m read another module, or every unnamed one if that is nil.
func (m *Module) AddReads(other *Module) {
	names.Lock()
	defer names.Unlock()
	if other == nil {
		m.readsUnnamed = true
	} else {
		m.addEdge(edge{nil, other})
	}
}

// ExportTo exports p to one module.
func (p *Package) ExportTo(other *Module) {
	names.Lock()
	defer names.Unlock()
	p.Module.Load().addEdge(edge{p, other})
}

// ExportToAll exports p to every module, or only to every unnamed one.
func (p *Package) ExportToAll(onlyUnnamed bool) {
	names.Lock()
	defer names.Unlock()
	p.toAll, p.toUnnamed = p.toAll || !onlyUnnamed, true
}

// Reads reports whether m reads other.
func (m *Module) Reads(other *Module) bool {
	if m == other || m.Name == "" || other.Name == "java.base" {
		return true
	}
	isForAgents := other.Name == "" && (other.Loader.IsBoot() || other.Loader.Builtin && !other.Loader.Privileged)
	if isForAgents && m.Transformed.Load() {
		return true
	}
	names.RLock()
	defer names.RUnlock()
	return m.readsUnnamed && other.Name == "" || m.hasEdge(edge{nil, other})
}

// IsExportedTo reports whether classes in other may use p's public ones.
func (p *Package) IsExportedTo(other *Module) bool {
	m := p.Module.Load()
	if m == other || m.Name == "" || m.Open {
		return true
	}
	names.RLock()
	defer names.RUnlock()
	return p.toAll || p.toUnnamed && other.Name == "" || m.hasEdge(edge{p, other})
}
