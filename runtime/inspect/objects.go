package inspect

import (
	"iter"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
)

// layout says how a class's objects go into a dump.
type layout struct {
	// mirror is 0 for a dead class, whose objects are left out.
	mirror heap.Ref
	kind   heap.Kind
	// slots are an instance's fields, its own first, and size is what they take in the dump.
	slots []slot
	size  int
	// element describes an array's.
	element slot
}

// slot is a field or an element.
type slot struct {
	offset uint32
	// size is 0 for a reference.
	size, code byte
	isReferent bool
}

func newSlot(descriptor string, offset uintptr) slot {
	s := slot{offset: uint32(offset), code: typeCode(descriptor[0])}
	if !code.IsReference(descriptor) {
		s.size = byte(class.SizeOf(descriptor))
	}
	return s
}

func slotOf(f *class.Field) slot {
	s := newSlot(f.Descriptor, f.Offset)
	s.isReferent = f.Name == "referent" && f.Class.Name == "java/lang/ref/Reference"
	return s
}

// dumpedSize returns the size of the slot's value in a dump.
func (s slot) dumpedSize() int {
	if s.size == 0 {
		return idSize
	}
	return int(s.size)
}

// instanceFields yields the fields that c itself declares. Of the VM's own, only the references matter in a dump.
func instanceFields(c *class.Class) iter.Seq[*class.Field] {
	return func(yield func(*class.Field) bool) {
		for i := range c.Fields {
			if f := &c.Fields[i]; !f.IsStatic() && (!f.Injected || code.IsReference(f.Descriptor)) && !yield(f) {
				return
			}
		}
	}
}

func layoutOf(c *class.Class) layout {
	l := layout{mirror: c.Mirror(), kind: c.Record.Kind}
	if c.Element != nil {
		l.element = newSlot(c.Name[1:], heap.ArrayBase)
	}
	for ; c != nil; c = c.Super {
		for f := range instanceFields(c) {
			s := slotOf(f)
			l.slots, l.size = append(l.slots, s), l.size+s.dumpedSize()
		}
	}
	return l
}

func (d *dumper) object(object heap.Ref) {
	switch l := d.layouts.of(object); {
	case l.mirror == 0 || d.err != nil:
	case l.kind == heap.PrimitiveArray || l.kind == heap.RefArray:
		d.array(object, l)
	case l.kind == heap.Mirror && d.declared[object]:
	default:
		head := d.entry().u1(entryInstance).ref(object).u4(emptyTrace).ref(l.mirror).u4(l.size)
		d.buffer = d.values(head, object, l.slots)
	}
}

func (d *dumper) values(r record, object heap.Ref, slots []slot) record {
	for _, s := range slots {
		switch offset := uintptr(s.offset); {
		case s.size == 4:
			r = r.u4(int(*heap.At[uint32](object, offset)))
		case s.size == 8:
			r = r.u8(*heap.At[uint64](object, offset))
		case s.size == 1:
			r = r.u1(*heap.At[uint8](object, offset))
		case s.size == 2:
			r = r.u2(int(*heap.At[uint16](object, offset)))
		case s.isReferent:
			r = r.ref(d.reader.LoadReferent(object, false))
		default:
			r = r.ref(d.reader.Load(object, offset))
		}
	}
	return r
}

// array cuts an array that is past what a record can hold, as HotSpot does.
func (d *dumper) array(array heap.Ref, l *layout) {
	tag, headSize := byte(entryPrimitive), 1+idSize+4+4+1
	size := l.element.dumpedSize()
	if l.kind == heap.RefArray {
		tag, headSize = entryRefArray, 1+idSize+4+4+idSize
	}
	length := array.Length()
	var r record
	if length*size <= bufferSize/2 {
		r = d.entry()
	} else {
		length = min(length, (maxRecord-headSize)/size)
		r = d.ownSegment(headSize + length*size)
	}
	r = r.u1(tag).ref(array).u4(emptyTrace).u4(length)
	if l.kind == heap.RefArray {
		r = r.ref(l.mirror)
	} else {
		r = r.u1(l.element.code)
	}
	from := 0
	for ; (length-from)*size > bufferSize && d.err == nil; from += bufferSize / size {
		d.buffer = d.elements(r, array, l.element.size, from, from+bufferSize/size)
		d.flush()
		r = d.buffer
	}
	if d.err == nil {
		d.buffer = d.elements(r, array, l.element.size, from, length)
	}
}

func (d *dumper) elements(r record, array heap.Ref, size byte, from, to int) record {
	switch size {
	case 1:
		return append(r, heap.Elements[byte](array)[from:to]...)
	case 2:
		for _, v := range heap.Elements[uint16](array)[from:to] {
			r = r.u2(int(v))
		}
	case 4:
		for _, v := range heap.Elements[uint32](array)[from:to] {
			r = r.u4(int(v))
		}
	case 8:
		for _, v := range heap.Elements[uint64](array)[from:to] {
			r = r.u8(v)
		}
	default:
		for i := from; i < to; i++ {
			r = r.ref(d.reader.Element(array, i))
		}
	}
	return r
}
