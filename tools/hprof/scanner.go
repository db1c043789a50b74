package hprof

import (
	"encoding/binary"
	"fmt"
)

// The records of a file.
const (
	tagText      = 0x01
	tagLoadClass = 0x02
	tagFrame     = 0x04
	tagTrace     = 0x05
	tagHeap      = 0x0C
	tagLastOther = 0x0E
	tagSegment   = 0x1C
	tagEnd       = 0x2C
	recordHeader = 9
)

// The entries of a heap record, but for the roots.
const (
	entryClass          = 0x20
	entryInstance       = 0x21
	entryReferenceArray = 0x22
	entryPrimitiveArray = 0x23
)

// Type is that of a field or of an array's elements.
type Type byte

// The types. Those between Byte and Long are short and int.
const (
	Reference Type = 2
	Boolean   Type = 4
	Char      Type = 5
	Float     Type = 6
	Double    Type = 7
	Byte      Type = 8
	Long      Type = 11
)

// letters has the descriptor of each primitive type.
const letters = "    ZCFDBSIJ"

// size is 0 for a number that is no type.
func (t Type) size(reference int64) int64 {
	switch {
	case t == Reference:
		return reference
	case t >= 4 && t <= 11:
		return 1 << (t & 3)
	}
	return 0
}

// entry is a class, an instance or an array in the file.
type entry struct {
	id, classID uint64
	// data is where the fields or elements are, or what follows a class's id. They lie within the file.
	data, length int64
	tag          byte
	element      Type
}

// position is where a scan goes on.
type position struct {
	offset, recordEnd int64
	// last says that the current record is the whole heap, not a segment.
	last bool
}

// scanner yields the entries of a dump in order, and stops at the first thing that is not whole.
type scanner struct {
	*window
	position
	// record and root, if set, are told of what lies between the entries.
	record func(tag byte, offset, length int64)
	root   func(kind RootKind, offset int64)
	// flaw says why the scan ended early.
	flaw string
}

func (s *scanner) truncated() bool {
	s.flaw = fmt.Sprintf("it is cut off after %d bytes", s.dump.Size)
	return false
}

func (s *scanner) damaged() bool {
	s.flaw = fmt.Sprintf("it is damaged at byte %d of %d", s.offset, s.dump.Size)
	return false
}

func (s *scanner) next(e *entry) bool {
	for {
		for s.offset >= s.recordEnd {
			if s.last || !s.nextRecord() {
				return false
			}
		}
		id := s.idSize
		head := s.at(s.offset, 9+2*id)
		e.tag = head[0]
		e.id = s.decodeID(head[1:])
		e.data = s.offset + 1 + id
		rest, isObject := head[5+id:], true
		switch e.tag {
		case entryInstance:
			e.classID = s.decodeID(rest)
			e.data += 8 + id
			e.length = int64(binary.BigEndian.Uint32(rest[id:]))
		case entryReferenceArray:
			e.classID = s.decodeID(rest[4:])
			e.data += 8 + id
			e.length = int64(binary.BigEndian.Uint32(rest)) * id
		case entryPrimitiveArray:
			e.element, e.data = Type(rest[4]), e.data+9
			e.length = int64(binary.BigEndian.Uint32(rest)) * e.element.size(0)
			if e.element.size(0) == 0 {
				e.length = -1
			}
		case entryClass:
			e.length = s.class(e.data, nil) - e.data
		default:
			e.length, isObject = RootKind(e.tag).extra(id), false
		}
		switch {
		case e.data+max(e.length, 0) > s.dump.Size:
			return s.truncated()
		case e.length < 0:
			return s.damaged()
		case !isObject && s.root != nil:
			s.root(RootKind(e.tag), s.offset+1)
		}
		s.offset = e.data + e.length
		if isObject {
			return true
		}
	}
}

func (s *scanner) nextRecord() bool {
	tag := s.u1(s.offset)
	length := int64(s.u4(s.offset + 5))
	body := s.offset + recordHeader
	switch {
	case body > s.dump.Size:
		return s.truncated()
	case tag == tagEnd:
		return false
	case tag == tagHeap || tag == tagSegment:
		s.position = position{body, body + length, tag == tagHeap}
		if following := s.u1(body); length == 0 && following != tagSegment && following != tagEnd {
			s.recordEnd, s.last = s.dump.Size, false // HotSpot 8 fills in the length afterwards, unless it is killed
		}
	case tag == 0 || tag > tagLastOther:
		return s.damaged()
	case body+length > s.dump.Size:
		return s.truncated()
	default:
		if s.record != nil {
			s.record(tag, body, length)
		}
		s.offset = body + length
	}
	return true
}

// class returns the end of a class entry, or -1 if it is damaged. It fills in c, if there is one.
func (s *scanner) class(offset int64, c *Class) int64 {
	const unloaded = 4 + 4 // a trace's number and the size of an instance
	id := s.idSize
	if c != nil {
		for i, name := range [...]string{superField, loaderField, "<signers>", "<protection domain>"} {
			c.Statics = append(c.Statics, Field{Name: name, Type: Reference, Value: s.id(offset + 4 + int64(i)*id)})
		}
	}
	offset += unloaded + 6*id
	const constants, statics, fields = 0, 1, 2
	for table, nameSize := range [...]int64{constants: 2, statics: id, fields: id} {
		count := s.u2(offset)
		for offset += 2; count > 0; count-- {
			f := Field{nameID: s.id(offset), Type: Type(s.u1(offset + nameSize))}
			offset += nameSize + 1
			if offset > s.dump.Size {
				return offset
			} else if f.Type.size(id) == 0 {
				return -1
			}
			if table != fields {
				f.Value = s.value(offset, f.Type)
				offset += f.Type.size(id)
			}
			switch {
			case c == nil:
			case table == fields:
				c.fields = append(c.fields, f)
			case table == statics:
				c.Statics = append(c.Statics, f)
			default:
				c.Statics = append(c.Statics, Field{Name: "<constant>", Type: f.Type, Value: f.Value})
			}
		}
	}
	return offset
}
