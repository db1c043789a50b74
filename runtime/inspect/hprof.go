package inspect

import (
	"io"
	"strings"
	"time"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/gchost"
	"govm/runtime/loader"
	"govm/runtime/stack"
)

// dumper writes one heap dump. An object's id is its address, a class's id that of its mirror, and a class's
// serial number its id in the VM.
type dumper struct {
	*World
	output
	layouts perClass[layout]
	// declared holds the mirrors that are written as classes. Any other, such as a dead one, is an instance.
	declared map[heap.Ref]bool
	texts    map[string]uint64
	frames   map[stack.Location]uint64
	// lastID is the last id given to a text or a frame.
	lastID uint64
}

// WriteHPROF writes all objects, dead ones included, with the threads' stacks and the roots. It holds one buffer of
// the dump at a time, and ends at the first error. If the dump is for an OutOfMemoryError, failed is the thread
// that is about to throw it.
func (w *World) WriteHPROF(to io.Writer, failed *env.Thread) error {
	classes := w.classes()
	d := &dumper{
		World: w, output: output{to: to, buffer: make(record, 0, 2*bufferSize)},
		layouts: newPerClass[layout](classes), declared: make(map[heap.Ref]bool),
		texts: make(map[string]uint64), frames: make(map[stack.Location]uint64),
	}
	d.buffer = append(d.buffer, "JAVA PROFILE 1.0.2\x00"...).u4(idSize).u8(uint64(time.Now().UnixMilli()))
	for _, c := range classes {
		d.declare(c)
	}
	d.put(tagTrace, record{}.u4(emptyTrace).u4(0).u4(0))
	for i, t := range w.threads {
		d.trace(t, i+1, t == failed)
	}
	for _, c := range classes {
		d.class(c)
	}
	w.vm.Collector.Walk(d.object)
	for i, t := range w.threads {
		d.threadRoots(t, i+1, t == failed)
	}
	gchost.VisitGlobals(w.vm, notNull(d.globalRoot))
	loader.VisitUnpublished(d.globalRoot)
	d.immortalRoots(classes)
	d.put(tagEnd, nil)
	d.flush()
	return d.err
}

// text returns the id of a symbol, and writes it if it is new. Readers want all texts before the first segment.
func (d *dumper) text(symbol string) uint64 {
	if d.texts[symbol] == 0 {
		d.lastID++
		d.texts[symbol] = d.lastID
		d.put(tagText, append(record{}.u8(d.lastID), symbol...))
	}
	return d.texts[symbol]
}

// declare writes the names that a class needs, and prepares for its instances.
func (d *dumper) declare(c *class.Class) {
	if c.Primitive != 0 {
		return
	}
	// HotSpot separates a hidden class's name from its suffix with a plus sign.
	name := d.text(strings.ReplaceAll(c.Name, ".", "+"))
	d.put(tagLoadClass, record{}.u4(int(c.Record.ID)).ref(c.Mirror()).u4(emptyTrace).u8(name))
	for _, f := range c.Fields {
		d.text(f.Name)
	}
	for _, s := range d.statics(c) {
		d.text(s.name)
	}
	d.layouts[c.Record.ID], d.declared[c.Mirror()] = layoutOf(c), true
}

// trace writes a thread's stack, whose serial number follows from the thread's.
func (d *dumper) trace(t *env.Thread, serial int, failed bool) {
	var frames record
	if failed { // analysers know the thread by this frame
		m := d.vm.Boot.Find("java/lang/OutOfMemoryError").FindMethod("<init>", "()V")
		frames = frames.u8(d.frame(m, stack.EntrySource(m)))
	}
	for f := range t.Frames() {
		l := f.Location()
		if d.frames[l] == 0 {
			d.frames[l] = d.frame(l.Method(), l.Source())
		}
		frames = frames.u8(d.frames[l])
	}
	d.put(tagTrace, append(record{}.u4(emptyTrace+serial).u4(serial).u4(len(frames)/idSize), frames...))
}

func (d *dumper) frame(m *class.Method, at stack.Source) uint64 {
	const nativeLine = -3
	line, source := at.Line, at.File
	if m.Flags.Has(classfile.Native) {
		line = nativeLine
	}
	if source == "" {
		source = "Unknown Source"
	}
	body := record{}.u8(d.text(m.Name)).u8(d.text(m.Descriptor)).u8(d.text(source)).u4(int(m.Class.Record.ID)).u4(line)
	d.lastID++
	d.put(tagFrame, append(record{}.u8(d.lastID), body...))
	return d.lastID
}

func (d *dumper) threadRoots(t *env.Thread, serial int, failed bool) {
	const noFrame = -1
	d.buffer = d.entry().u1(rootThread).ref(t.Object).u4(serial).u4(emptyTrace + serial)
	depth := 0
	if failed {
		depth++
	}
	local := notNull(func(r heap.Ref) { d.buffer = d.entry().u1(rootFrame).ref(r).u4(serial).u4(depth) })
	for f := range t.Frames() {
		t.VisitFrame(f, local)
		if c := f.Method().Class; c.Record.Unloadable {
			local(&c.Record.Mirror)
		}
		depth++
	}
	t.VisitOwnRoots(notNull(func(r heap.Ref) {
		if r != t.Object {
			d.buffer = d.entry().u1(rootHandle).ref(r).u4(serial).u4(noFrame)
		}
	}))
	for _, lock := range t.Locks[:t.Held] {
		if !lock.IsReentry() {
			d.buffer = d.entry().u1(rootMonitor).ref(lock.Object)
		}
	}
}

func (d *dumper) globalRoot(r heap.Ref) { d.buffer = d.entry().u1(rootGlobal).ref(r).ref(r) }

// static is a field of a mirror.
type static struct {
	name string
	slot slot
}

// statics returns c's static fields. HPROF has no place for the mirror's own fields, so the references among them
// follow under names in angle brackets, to keep their objects reachable.
func (d *dumper) statics(c *class.Class) (statics []static) {
	for i := range c.Fields {
		if f := &c.Fields[i]; f.IsStatic() {
			statics = append(statics, static{f.Name, slotOf(f)})
		}
	}
	for f := range instanceFields(class.Of(c.Mirror())) {
		if s := slotOf(f); s.size == 0 && f.Name != "classLoader" && d.reader.Load(c.Mirror(), f.Offset) != 0 {
			statics = append(statics, static{"<" + strings.Trim(f.Name, "<>") + ">", s})
		}
	}
	return statics
}

func (d *dumper) class(c *class.Class) {
	mirror := c.Mirror()
	if c.Primitive != 0 { // its mirror is written as an instance
		d.globalRoot(mirror)
		return
	}
	var super heap.Ref
	if c.Super != nil {
		super = c.Super.Mirror()
	}
	statics := d.statics(c)
	statics = statics[:min(len(statics), 1<<16-1)]
	r := d.entry().u1(entryClass).ref(mirror).u4(emptyTrace).ref(super).ref(c.Loader.Object).
		ref(loader.MirrorSigners.Get(d.reader, mirror)).ref(loader.MirrorDomain.Get(d.reader, mirror)).u8(0).u8(0).
		u4(d.layouts[c.Record.ID].size).u2(0).u2(len(statics))
	for _, s := range statics {
		r = d.values(r.u8(d.texts[s.name]).u1(s.slot.code), mirror, []slot{s.slot})
	}
	var fields record
	for f := range instanceFields(c) {
		fields = fields.u8(d.texts[f.Name]).u1(typeCode(f.Descriptor[0]))
	}
	d.buffer = append(r.u2(len(fields)/(idSize+1)), fields...)
	// Other classes are reached through their loader's list, or an array class through its element.
	if !c.Record.Unloadable && (c.Loader.IsBoot() || c.Hidden) {
		d.buffer = d.entry().u1(rootClass).ref(mirror)
	}
}
