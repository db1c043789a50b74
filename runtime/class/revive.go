package class

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/flat"
	"govm/runtime/meta"
)

// snapshot holds the classes of the start-up snapshot, if the process has one. Their records and mirrors are mapped,
// and enough for the interpreter and the collectors. A Class, a Body or an Entry is revived when Go first asks for it.
var snapshot struct {
	block    flat.Block
	image    []byte
	classes  []savedClass
	byName   flat.Index
	boot     *Loader
	packages []Package
	// reviving is held while classes are revived, which takes no other lock and reaches no safepoint.
	reviving sync.Mutex
}

// Restore takes over the saved classes, before any other is loaded. It returns the loaders and modules, for which
// it uses the given boot loader and java.base.
func (s *Saved) Restore(from flat.Block, image []byte, javaBase *Module, newArena func() *meta.Arena) World {
	snapshot.block = from
	snapshot.image = image
	snapshot.boot = javaBase.Loader
	snapshot.classes, snapshot.byName = s.classes.In(from), s.byName.In(from)
	table.last = uint32(len(snapshot.classes) - 1)
	for page := range table.last>>pageBits + 1 {
		table.pages[page] = new(tablePage)
	}

	w := World{Loaders: []*Loader{snapshot.boot}, Modules: make([]*Module, len(s.modules.In(from))), Image: image}
	for id, saved := range s.loaders.In(from) {
		if id > 0 {
			w.Loaders = append(w.Loaders, NewLoader(int32(id), saved.label.In(from), newArena()))
		}
		l := w.Loaders[id]
		l.Arena.Permanent = true
		l.Object = saved.object
		l.Builtin = true
		l.Privileged = saved.privileged
		l.packages = make(map[string]*Package, saved.packages)
		w.Modules[saved.unnamed] = l.Unnamed
	}
	modules := s.modules.In(from)
	for i := range modules {
		saved, m := &modules[i], w.Modules[i]
		if name := saved.name.In(from); name == javaBase.Name {
			m = javaBase
		} else if m == nil {
			m = &Module{Name: name, Loader: w.Loaders[saved.loader]}
		}
		m.Version = saved.version.In(from)
		m.Location = saved.location.In(from)
		m.Object = saved.object
		m.Hash = saved.hash
		m.Open = saved.open
		m.readsUnnamed = saved.readsUnnamed
		m.savedEdges = saved.edges.In(from)
		w.Modules[i] = m
		m.savedPlace = uint32(i) + 1
	}
	restorePackages(s.packages.In(from), w.Modules)
	return w
}

func restorePackages(packages []savedPackage, modules []*Module) {
	snapshot.packages = make([]Package, len(packages))
	for i := range packages {
		saved, p := &packages[i], &snapshot.packages[i]
		p.Name = saved.name.In(snapshot.block)
		p.toAll = saved.toAll
		p.toUnnamed = saved.toUnnamed
		p.savedPlace = uint32(i) + 1
		p.Module.Store(modules[saved.module])
		if saved.hasSource {
			p.Source.Store(new(saved.source.In(snapshot.block)))
		}
		modules[saved.module].Loader.packages[p.Name] = p
	}
}

// hasSavedEdge reports whether m had the edge in the snapshot.
func (m *Module) hasSavedEdge(e edge) bool {
	saved := savedEdge{to: e.to.savedPlace - 1}
	if e.exported != nil {
		saved.exported = e.exported.savedPlace
		if saved.exported == 0 {
			return false
		}
	}
	return slices.Contains(m.savedEdges, saved)
}

// SavedClasses returns the snapshot's classes, all revived.
func SavedClasses() (all []*Class) {
	for id := 1; id < len(snapshot.classes); id++ {
		all = append(all, withID(uint32(id)))
	}
	return all
}

// SavedMethods yields the record of each method in the snapshot.
func SavedMethods(yield func(*meta.Method) bool) {
	for i := range snapshot.classes {
		saved := &snapshot.classes[i]
		for index := range saved.methodCount {
			if !yield(meta.MethodAt(saved.method(index))) {
				return
			}
		}
		for _, intrinsic := range saved.intrinsics.In(snapshot.block) {
			if !yield(meta.MethodAt(intrinsic.record)) {
				return
			}
		}
	}
}

func (s *savedClass) method(index uint32) heap.Meta {
	return s.methods + heap.Meta(uintptr(index)*unsafe.Sizeof(meta.Method{}))
}

// savedNamed returns the snapshot's class of that name, or nil.
func savedNamed(name string) *Class {
	for id := range snapshot.byName.Candidates(unsafe.Slice(unsafe.StringData(name), len(name))) {
		if snapshot.classes[id].name.In(snapshot.block) == name {
			return withID(id)
		}
	}
	return nil
}

func revive(id uint32) *Class {
	if int(id) >= len(snapshot.classes) {
		return nil
	}
	snapshot.reviving.Lock()
	defer snapshot.reviving.Unlock()
	return reviveLocked(id)
}

func reviveLocked(id uint32) *Class {
	if c := tableSlot(id).Load(); c != nil || id == 0 {
		return c
	}
	saved, from := &snapshot.classes[id], snapshot.block
	var interfaces []*Class
	for _, i := range saved.interfaces.In(from) {
		interfaces = append(interfaces, reviveLocked(i))
	}
	var c *Class
	switch pkg := &snapshot.packages[saved.pkg]; {
	case saved.element != 0:
		c = NewArray(reviveLocked(saved.element), reviveLocked(saved.super), interfaces)
	case saved.primitive != 0:
		c = NewPrimitive(saved.primitive, &Class{Loader: snapshot.boot, Package: pkg, Arena: snapshot.boot.Arena})
	default:
		c = &Class{
			Name: saved.name.In(from), Source: saved.source.In(from),
			Super: reviveLocked(saved.super), Interfaces: interfaces,
			Loader: snapshot.boot, Package: pkg, Arena: snapshot.boot.Arena,
			Hidden: saved.hidden, Privileged: saved.privileged,
		}
		c.reviveMembers(saved)
		c.NestHost.Store(reviveLocked(saved.nestHost))
	}
	c.Meta = saved.record
	c.Record = meta.ClassAt(saved.record)
	c.Published = saved.published
	c.saved = saved
	c.Size = uintptr(saved.size)
	c.Constants = int(saved.constants)
	c.virtualEnd = saved.virtualEnd
	c.Array.saved = saved.array
	c.Linked.Store(saved.linked)
	c.listSupertypes(c.Record.Key)
	tableSlot(id).Store(c)
	return c
}

func (c *Class) reviveMembers(saved *savedClass) {
	from := snapshot.block
	data := saved.ownBytes.In(from)
	if data == nil {
		data = snapshot.image[saved.imageOffset:][:saved.imageLength]
	}
	var err error
	c.File, err = classfile.Parse(data, classfile.Options{Trusted: true})
	if err == nil {
		err = c.Derive()
	}
	if err != nil {
		panic("the JDK's lib/modules has been overwritten: " + err.Error())
	}
	for i := range c.Methods {
		c.Methods[i].Meta = saved.method(uint32(i))
	}
	bodies := saved.bodies.In(from)
	for i := range bodies {
		c.Methods[uintptr(bodies[i].method-saved.methods)/unsafe.Sizeof(meta.Method{})].Body.saved = &bodies[i]
	}
	for _, s := range saved.selectors.In(from) {
		c.addSelector(s.method, s.selector)
	}
	for _, s := range saved.intrinsics.In(from) {
		member := &classfile.Member{Flags: s.flags, Name: s.name.In(from), Descriptor: s.descriptor.In(from)}
		c.intrinsics = append(c.intrinsics, &Method{Member: member, Class: c, Meta: s.record})
	}
}

// reviveEntry fills an empty slot of c's constant pool, if the snapshot has its entry.
func (c *Class) reviveEntry(index uint16, slot *atomic.Pointer[Entry]) {
	entries := c.saved.entries.In(snapshot.block)
	i, found := slices.BinarySearchFunc(entries, index, func(e savedEntry, index uint16) int {
		return int(e.index) - int(index)
	})
	if !found {
		return
	}
	saved := entries[i]
	entry := &Entry{Class: withID(saved.class), Constant: int(saved.constant)}
	if saved.field != 0 {
		entry.Class, entry.Field = nil, &entry.Class.Fields[saved.field-1]
	}
	if saved.method != 0 {
		entry.Method = MethodAt(saved.method)
	}
	slot.CompareAndSwap(nil, entry)
}

// savedSubclasses returns the ids of c's direct subclasses in the snapshot.
func (c *Class) savedSubclasses() []uint32 {
	if c.saved == nil {
		return nil
	}
	return c.saved.subclasses.In(snapshot.block)
}

func (s *BodySlot) revive() *code.Body {
	m := MethodAt(s.saved.method)
	s.CompareAndSwap(nil, s.saved.Revive(snapshot.block, m.Class.File, m.Member))
	return s.Pointer.Load()
}

// ArraySlot holds the class of the arrays of a class.
type ArraySlot struct {
	atomic.Pointer[Class]
	saved uint32
}

// Load returns the array class, or nil if none has been made.
func (s *ArraySlot) Load() *Class {
	if s.saved != 0 {
		return withID(s.saved)
	}
	return s.Pointer.Load()
}
