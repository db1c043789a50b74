package class

import (
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/flat"
)

// Saved is this package's part of the start-up snapshot: what the records in the metadata area and the class files
// do not tell. Classes are named by their ids, methods by their records, and the rest by their places in these lists.
type Saved struct {
	classes  flat.Slice[savedClass]
	byName   flat.SavedIndex
	loaders  flat.Slice[savedLoader]
	modules  flat.Slice[savedModule]
	packages flat.Slice[savedPackage]
}

type savedClass struct {
	name, source flat.Text
	// The class file is ownBytes, or else lies in the library's image.
	ownBytes                        flat.Slice[byte]
	imageOffset, imageLength        uint32
	record, methods                 heap.Meta
	methodCount                     uint32
	super, element, array, nestHost uint32
	interfaces, subclasses          flat.Slice[uint32]
	pkg, size, constants            uint32
	virtualEnd                      uint32
	entries                         flat.Slice[savedEntry]
	bodies                          flat.Slice[savedBody]
	selectors                       flat.Slice[savedSelector]
	intrinsics                      flat.Slice[savedIntrinsic]
	primitive                       byte
	hidden, published               bool
	privileged, linked              bool
}

type savedEntry struct {
	index uint16
	// field is one more than the place of a field in class.
	field    uint16
	class    uint32
	method   heap.Meta
	constant uint32
}

type savedBody struct {
	method heap.Meta
	code.SavedBody
}

type savedSelector struct{ method, selector heap.Meta }

type savedIntrinsic struct {
	name, descriptor flat.Text
	flags            classfile.Flags
	record           heap.Meta
}

type savedLoader struct {
	label      flat.Text
	object     heap.Ref
	unnamed    uint32
	packages   uint32
	privileged bool
}

type savedModule struct {
	name, version, location flat.Text
	loader, hash            int32
	object                  heap.Ref
	edges                   flat.Slice[savedEdge]
	open, readsUnnamed      bool
}

// savedEdge has one more than its package's place, or 0.
type savedEdge struct{ exported, to uint32 }

type savedPackage struct {
	name, source                flat.Text
	module                      uint32
	hasSource, toAll, toUnnamed bool
}

// World is all that has been loaded.
type World struct {
	Loaders []*Loader
	Modules []*Module
	// Image is the library's image.
	Image []byte
}

type saver struct {
	World
	to       *flat.Block
	texts    map[string]flat.Text
	packages map[*Package]uint32
}

// Save writes every class, and the loaders and modules, whose objects lie where moved says. No other thread runs.
func (w World) Save(to *flat.Block, moved func(heap.Ref) heap.Ref) (saved Saved, err error) {
	s := saver{w, to, make(map[string]flat.Text), make(map[*Package]uint32)}
	var loaders []savedLoader
	var packages []savedPackage
	for _, l := range w.Loaders {
		if !l.Builtin || !slices.Contains(w.Modules, l.Unnamed) || !l.IsBoot() && len(l.classes) > 0 {
			return saved, fmt.Errorf("the loader %s is in use", l)
		}
		loaders = append(loaders, savedLoader{
			s.text(l.Label), moved(l.Object), s.module(l.Unnamed), uint32(len(l.packages)), l.Privileged,
		})
		for _, name := range slices.Sorted(maps.Keys(l.packages)) {
			s.packages[l.packages[name]] = uint32(len(packages))
			packages = append(packages, s.pkg(l.packages[name]))
		}
	}
	modules := make([]savedModule, len(w.Modules))
	for i, m := range w.Modules {
		modules[i] = savedModule{
			s.text(m.Name), s.text(m.Version), s.text(m.Location), m.Loader.ID, m.Hash, moved(m.Object),
			s.edges(m), m.Open, m.readsUnnamed,
		}
	}
	classes, byName := make([]savedClass, table.last+1), flat.NewIndex(int(table.last))
	for id := uint32(1); id <= table.last; id++ {
		c := tableSlot(id).Load()
		if c == nil || !c.Loader.IsBoot() || !c.Published || c.Failure.Load() != nil {
			return saved, fmt.Errorf("the class %v cannot be saved", c)
		}
		classes[id] = s.class(c)
		if c.Loader.classes[c.Name] == c {
			byName.Add([]byte(c.Name), id)
		}
		if c.File != nil {
			c.JoinHierarchy()
		}
	}
	for id := uint32(1); id <= table.last; id++ {
		classes[id].subclasses = s.ids(tableSlot(id).Load().subclasses)
	}
	return Saved{
		flat.Put(to, classes), flat.Put(to, byName), flat.Put(to, loaders),
		flat.Put(to, modules), flat.Put(to, packages),
	}, nil
}

func (s *saver) text(text string) flat.Text {
	if _, known := s.texts[text]; !known {
		s.texts[text] = flat.PutText(s.to, text)
	}
	return s.texts[text]
}

func (s *saver) module(m *Module) uint32 { return uint32(slices.Index(s.Modules, m)) }

func (s *saver) pkg(p *Package) savedPackage {
	saved := savedPackage{
		name: s.text(p.Name), module: s.module(p.Module.Load()), toAll: p.toAll, toUnnamed: p.toUnnamed,
	}
	if source := p.Source.Load(); source != nil {
		saved.source, saved.hasSource = s.text(*source), true
	}
	return saved
}

func (s *saver) edges(m *Module) flat.Slice[savedEdge] {
	var edges []savedEdge
	for e := range m.edges {
		saved := savedEdge{to: s.module(e.to)}
		if e.exported != nil {
			saved.exported = s.packages[e.exported] + 1
		}
		edges = append(edges, saved)
	}
	return flat.Put(s.to, edges)
}

func idOf(c *Class) uint32 {
	if c == nil {
		return 0
	}
	return c.Record.ID
}

func (s *saver) ids(classes []*Class) flat.Slice[uint32] {
	ids := make([]uint32, len(classes))
	for i, c := range classes {
		ids[i] = c.Record.ID
	}
	return flat.Put(s.to, ids)
}

func (s *saver) class(c *Class) savedClass {
	saved := savedClass{
		name: s.text(c.Name), source: s.text(c.Source), record: c.Meta, methodCount: uint32(len(c.Methods)),
		super: idOf(c.Super), element: idOf(c.Element), array: idOf(c.Array.Load()), interfaces: s.ids(c.Interfaces),
		pkg: s.packages[c.Package], size: uint32(c.Size), constants: uint32(c.Constants), virtualEnd: c.virtualEnd,
		primitive: c.Primitive, hidden: c.Hidden, published: c.Published, privileged: c.Privileged,
		linked: c.Linked.Load(),
	}
	if c.File == nil {
		return saved
	}
	if host := c.NestHost.Load(); c.Hidden && host != c { // any other class can find its host again
		saved.nestHost = idOf(host)
	}
	data := c.File.Pool.File()
	offset := uintptr(unsafe.Pointer(&data[0])) - uintptr(unsafe.Pointer(&s.Image[0]))
	if offset < uintptr(len(s.Image)) {
		saved.imageOffset, saved.imageLength = uint32(offset), uint32(len(data))
	} else {
		saved.ownBytes = flat.Put(s.to, data)
	}
	var bodies []savedBody
	for i := range c.Methods {
		if body := c.Methods[i].Body.Load(); body != nil {
			bodies = append(bodies, savedBody{c.Methods[i].Meta, body.Save(s.to)})
		}
		saved.methods = c.Methods[0].Meta
	}
	var selectors []savedSelector
	for method, selector := range c.selectors {
		selectors = append(selectors, savedSelector{method, selector})
	}
	var intrinsics []savedIntrinsic
	for _, m := range c.intrinsics {
		intrinsics = append(intrinsics, savedIntrinsic{s.text(m.Name), s.text(m.Descriptor), m.Flags, m.Meta})
	}
	saved.bodies = flat.Put(s.to, bodies)
	saved.selectors = flat.Put(s.to, selectors)
	saved.intrinsics = flat.Put(s.to, intrinsics)
	saved.entries = flat.Put(s.to, savedEntries(c))
	return saved
}

// savedEntries leaves out failures and primitive dynamic constants, which resolve again to the same end.
func savedEntries(c *Class) (entries []savedEntry) {
	for index := range uint16(c.File.Pool.Len()) {
		e := c.FirstPool.Resolved(index).Load()
		if e == nil || e.Failure != nil || e.Bits != 0 {
			continue
		}
		saved := savedEntry{index: index, class: idOf(e.Class), constant: uint32(e.Constant)}
		if f := e.Field; f != nil {
			for saved.class, saved.field = idOf(f.Class), 1; &f.Class.Fields[saved.field-1] != f; {
				saved.field++
			}
		}
		if e.Method != nil {
			saved.method = e.Method.Meta
		}
		entries = append(entries, saved)
	}
	return entries
}
