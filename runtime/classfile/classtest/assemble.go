package classtest

import (
	"encoding/binary"
	"fmt"

	"govm/runtime/classfile"
)

// Bytes joins parts in big-endian order. An int, an Op or a Tag is one byte; other numbers have their own size.
func Bytes(parts ...any) (out []byte) {
	for _, part := range parts {
		switch known := part.(type) {
		case int:
			part = byte(known)
		case classfile.Op: // spares the reflection
			part = byte(known)
		}
		var err error
		if out, err = binary.Append(out, binary.BigEndian, part); err != nil {
			panic(fmt.Errorf("assemble %v: %w", part, err))
		}
	}
	return out
}

// Class assembles a class file, valid or not.
type Class struct {
	Major                       uint16
	Flags                       classfile.Flags
	Name, Super                 string
	Interfaces                  []string
	Fields, Methods, Attributes [][]byte

	// The parts of the next method's Code.
	MaxStack, MaxLocals uint16
	Handlers            []classfile.Handler
	Frames              []byte // the body of a StackMapTable

	pool    []byte
	slots   uint16
	indexes map[string]uint16
}

// NewClass starts a public class T of the given version.
func NewClass(major uint16) *Class {
	return &Class{
		Major: major, Flags: classfile.Public | classfile.Super, Name: "T", Super: classfile.Object,
		MaxStack: 6, MaxLocals: 6, indexes: map[string]uint16{},
	}
}

// Entry returns the index of a pool entry, which it adds if need be.
func (c *Class) Entry(tag classfile.Tag, parts ...any) uint16 {
	entry := Bytes(tag, Bytes(parts...))
	if c.indexes[string(entry)] == 0 {
		c.pool = append(c.pool, entry...)
		c.indexes[string(entry)] = c.slots + 1
		c.slots++
		if tag.Wide() {
			c.slots++
		}
	}
	return c.indexes[string(entry)]
}

// Utf8 returns the index of a Utf8 entry.
func (c *Class) Utf8(text string) uint16 {
	return c.Entry(classfile.TagUtf8, uint16(len(text)), []byte(text))
}

// Class returns the index of a Class entry.
func (c *Class) Class(name string) uint16 { return c.Entry(classfile.TagClass, c.Utf8(name)) }

// Ref returns the index of a Fieldref or Methodref, as the descriptor suggests.
func (c *Class) Ref(owner, name, descriptor string) uint16 {
	tag := classfile.TagFieldref
	if descriptor[0] == '(' {
		tag = classfile.TagMethodref
	}
	return c.Entry(tag, c.Class(owner), c.Entry(classfile.TagNameAndType, c.Utf8(name), c.Utf8(descriptor)))
}

// Attribute encodes an attribute.
func (c *Class) Attribute(name string, parts ...any) []byte {
	body := Bytes(parts...)
	return Bytes(c.Utf8(name), uint32(len(body)), body)
}

// Table encodes a count and the rows.
func Table(rows ...[]byte) []byte {
	out := Bytes(uint16(len(rows)))
	for _, row := range rows {
		out = append(out, row...)
	}
	return out
}

// Field adds a field.
func (c *Class) Field(flags classfile.Flags, name, descriptor string, attributes ...[]byte) {
	c.Fields = append(c.Fields, Bytes(flags, c.Utf8(name), c.Utf8(descriptor), Table(attributes...)))
}

// Method adds a method, with a Code attribute if there is code.
func (c *Class) Method(flags classfile.Flags, name, descriptor string, code ...any) {
	var attributes, inner [][]byte
	if c.Frames != nil {
		inner = append(inner, c.Attribute("StackMapTable", c.Frames))
	}
	if body := Bytes(code...); len(body) > 0 {
		attributes = append(attributes, c.Attribute("Code", c.MaxStack, c.MaxLocals, uint32(len(body)), body,
			uint16(len(c.Handlers)), c.Handlers, Table(inner...)))
	}
	c.Methods = append(c.Methods, Bytes(flags, c.Utf8(name), c.Utf8(descriptor), Table(attributes...)))
	c.Handlers, c.Frames = nil, nil
}

// Bytes encodes the class file.
func (c *Class) Bytes() []byte {
	var interfaces [][]byte
	for _, name := range c.Interfaces {
		interfaces = append(interfaces, Bytes(c.Class(name)))
	}
	body := Bytes(c.Flags, c.Class(c.Name), c.Class(c.Super), Table(interfaces...),
		Table(c.Fields...), Table(c.Methods...), Table(c.Attributes...))
	return Bytes(uint32(0xCAFEBABE), uint16(0), c.Major, c.slots+1, c.pool, body)
}
