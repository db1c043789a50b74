package service_test

import (
	"encoding/binary"
	"fmt"
	"strings"
)

// dump is an HPROF file as a test reads it.
type dump struct {
	texts, names map[uint64]string
	classes      map[uint64]*dumpedClass
	objects      map[uint64]*dumpedObject
	roots        []uint64
	// stacks holds each thread's method names, and locals the frame roots.
	stacks map[uint64][]string
	locals []local
}

type dumpedClass struct {
	super   uint64
	statics map[string]uint64
	fields  []field
	refs    []uint64
}

type field struct {
	name string
	kind uint64
}

type dumpedObject struct {
	class uint64
	// kind is an array's element type, and 0 for an instance.
	kind uint64
	data cursor
}

type local struct{ object, thread, depth uint64 }

const refKind = 2

func sizeOf(kind uint64) uint64 { return [...]uint64{2: 8, 4: 1, 2, 4, 8, 1, 2, 4, 8}[kind] }

type cursor []byte

func (c *cursor) take(size uint64) (taken cursor) {
	taken, *c = (*c)[:size], (*c)[size:]
	return taken
}

func (c *cursor) next(size uint64) uint64 {
	var word [8]byte
	copy(word[8-size:], c.take(size))
	return binary.BigEndian.Uint64(word[:])
}

func readDump(file cursor) *dump {
	d := &dump{
		texts: map[uint64]string{}, names: map[uint64]string{}, stacks: map[uint64][]string{},
		classes: map[uint64]*dumpedClass{}, objects: map[uint64]*dumpedObject{},
	}
	if string(file.take(19)) != "JAVA PROFILE 1.0.2\x00" || file.next(4) != 8 {
		panic("not HPROF with 8-byte ids")
	}
	frames := map[uint64]string{}
	for file.take(8); ; {
		tag := file.next(1)
		file.take(4) // the time
		body := file.take(file.next(4))
		switch tag {
		case 0x01:
			id := body.next(8)
			d.texts[id] = string(body)
		case 0x02:
			body.take(4) // the class's serial number
			id := body.next(8)
			body.take(4) // the stack trace's serial number
			name := body.next(8)
			d.names[id] = strings.NewReplacer("/", ".", "+", "/").Replace(d.texts[name])
		case 0x04:
			id, method := body.next(8), body.next(8)
			frames[id] = d.texts[method]
		case 0x05:
			body.take(4) // the trace's serial number
			thread, count := body.next(4), body.next(4)
			for range count {
				d.stacks[thread] = append(d.stacks[thread], frames[body.next(8)])
			}
		case 0x1C:
			for len(body) > 0 {
				d.readEntry(&body)
			}
		case 0x2C:
			return d
		}
	}
}

func (d *dump) readEntry(c *cursor) {
	tag, id := c.next(1), c.next(8)
	if tag >= 0x20 {
		c.take(4)
		if d.objects[id] != nil || d.classes[id] != nil {
			panic(fmt.Sprintf("%#x comes twice", id))
		}
	}
	switch tag {
	case 0x20:
		d.classes[id] = d.readClass(c)
	case 0x21:
		d.objects[id] = &dumpedObject{class: c.next(8), data: c.take(c.next(4))}
	case 0x22:
		length := c.next(4)
		d.objects[id] = &dumpedObject{class: c.next(8), kind: refKind, data: c.take(8 * length)}
	case 0x23:
		length, kind := c.next(4), c.next(1)
		d.objects[id] = &dumpedObject{kind: kind, data: c.take(length * sizeOf(kind))}
	case 0x03:
		d.roots, d.locals = append(d.roots, id), append(d.locals, local{id, c.next(4), c.next(4)})
	case 0x01, 0x02, 0x08:
		c.take(8)
		fallthrough
	case 0x05, 0x07:
		d.roots = append(d.roots, id)
	default:
		panic(fmt.Sprintf("unknown entry %#x", tag))
	}
}

func (d *dump) readClass(c *cursor) *dumpedClass {
	class := &dumpedClass{super: c.next(8), statics: map[string]uint64{}}
	class.refs = []uint64{class.super, c.next(8), c.next(8), c.next(8)}
	c.take(8 + 8 + 4 + 2)
	for range c.next(2) {
		name, kind := d.texts[c.next(8)], c.next(1)
		class.statics[name] = c.next(sizeOf(kind))
		if kind == refKind {
			class.refs = append(class.refs, class.statics[name])
		}
	}
	for range c.next(2) {
		class.fields = append(class.fields, field{d.texts[c.next(8)], c.next(1)})
	}
	return class
}

func (d *dump) className(id uint64) string {
	switch o := d.objects[id]; {
	case o == nil:
		return "java.lang.Class"
	case o.class == 0:
		return "[" + string("ZCFDBSIJ"[o.kind-4])
	default:
		return d.names[o.class]
	}
}

func (d *dump) class(name string) *dumpedClass {
	for id, class := range d.classes {
		if d.names[id] == name {
			return class
		}
	}
	panic("no class " + name)
}

func (d *dump) eachField(o *dumpedObject, visit func(f field, value uint64)) {
	data := o.data
	for class := d.classes[o.class]; class != nil; class = d.classes[class.super] {
		for _, f := range class.fields {
			visit(f, data.next(sizeOf(f.kind)))
		}
	}
	if len(data) != 0 {
		panic("an instance is longer than its fields")
	}
}

func (d *dump) fields(id uint64) map[string]uint64 {
	values := map[string]uint64{}
	d.eachField(d.objects[id], func(f field, value uint64) { values[f.name] = value })
	return values
}

// reachable follows every reference from the roots, and panics at one that names nothing.
func (d *dump) reachable() map[uint64]bool {
	seen := map[uint64]bool{0: true}
	for work := append([]uint64(nil), d.roots...); len(work) > 0; {
		id := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[id] {
			continue
		}
		seen[id] = true
		switch o := d.objects[id]; {
		case d.classes[id] != nil:
			work = append(work, d.classes[id].refs...)
		case o == nil:
			panic(fmt.Sprintf("%#x is not in the dump", id))
		case o.kind == 0:
			work = append(work, o.class)
			d.eachField(o, func(f field, value uint64) {
				if f.kind == refKind {
					work = append(work, value)
				}
			})
		case o.kind == refKind:
			work = append(work, o.class)
			for data := o.data; len(data) > 0; {
				work = append(work, data.next(8))
			}
		}
	}
	return seen
}

// counts returns the instances of each class, and with keep only those that it accepts.
func (d *dump) counts(keep func(id uint64) bool) map[string]int {
	counts := map[string]int{}
	add := func(id uint64) {
		if keep == nil || keep(id) {
			counts[d.className(id)]++
		}
	}
	for id := range d.objects {
		add(id)
	}
	for id := range d.classes {
		add(id)
	}
	return counts
}
