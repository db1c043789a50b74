package jfr

import (
	"bytes"
	"slices"
	"strconv"
)

// kind is how a type's values are stored.
type kind uint8

const (
	structKind kind = iota
	longKind
	intKind
	shortKind
	byteKind
	floatKind
	doubleKind
	stringKind
)

const stringType = "java.lang.String"

func kindOf(name string) kind {
	switch name {
	case "long", "char":
		return longKind
	case "int":
		return intKind
	case "short":
		return shortKind
	case "byte", "boolean":
		return byteKind
	case "float":
		return floatKind
	case "double":
		return doubleKind
	case stringType:
		return stringKind
	}
	return structKind
}

// Type describes events or other values. It belongs to the chunk that is being read.
type Type struct {
	ID     int64
	Name   string
	kind   kind
	fields []field
	// varints is the number of varints that make up a value, or 0 if it has anything else.
	varints int
	// pool has the place in the chunk of each constant, by its key.
	pool   Table[uint32]
	handle func(Value)
}

type field struct {
	name string
	typ  *Type
	// pooled says that the field holds the key of a constant.
	pooled, array bool
}

// varints is Type.varints for the field's value, or for one of its elements.
func (f *field) varints() int {
	if f.pooled {
		return 1
	}
	return f.typ.varints
}

// element is a node of the metadata, which is a tree as XML is.
type element struct {
	name       string
	attributes map[string]string
	children   []element
}

// catalogue has the types of the last sound metadata. Most chunks repeat that of the one before.
type catalogue struct {
	types       map[int64]*Type
	description []byte
}

// load takes the types of a record of metadata, unless that is damaged.
func (c *catalogue) load(body []byte) (sound bool) {
	d := &decoder{data: body}
	d.long() // the time
	d.long() // the duration
	d.long() // the metadata's id
	description := d.rest()
	if c.types != nil && bytes.Equal(description, c.description) {
		return true
	}
	types := readTypes(d)
	if types != nil {
		c.types, c.description = types, bytes.Clone(description)
	}
	return types != nil
}

// readTypes returns them by their ids, or nil.
func readTypes(d *decoder) map[int64]*Type {
	var texts []string
	for count := d.count(); count > 0 && !d.failed; count-- {
		texts = append(texts, d.text())
	}
	root := readElement(d, texts, 0)
	if d.failed {
		return nil
	}
	for _, child := range root.children {
		if child.name == "metadata" {
			return typesOf(child.children)
		}
	}
	return nil
}

func readElement(d *decoder, texts []string, depth int) element {
	text := func() string {
		index := d.long()
		if index < 0 || index >= int64(len(texts)) || depth > maxDepth {
			d.fail()
			return ""
		}
		return texts[index]
	}
	e := element{name: text(), attributes: map[string]string{}}
	for count := d.count(); count > 0 && !d.failed; count-- {
		name := text()
		e.attributes[name] = text()
	}
	for count := d.count(); count > 0 && !d.failed; count-- {
		e.children = append(e.children, readElement(d, texts, depth+1))
	}
	return e
}

func (e element) number(attribute string) int64 {
	number, _ := strconv.ParseInt(e.attributes[attribute], 10, 64) // 0 if it is absent
	return number
}

func typesOf(classes []element) map[int64]*Type {
	types := map[int64]*Type{}
	for _, class := range classes {
		id, name := class.number("id"), class.attributes["name"]
		t := &Type{ID: id, Name: name, kind: kindOf(name)}
		if t.kind == longKind || t.kind == intKind || t.kind == shortKind {
			t.varints = 1
		}
		types[id] = t
	}
	for _, class := range classes {
		t := types[class.number("id")]
		for _, child := range class.children {
			if child.name != "field" {
				continue
			}
			fieldType := types[child.number("class")]
			if fieldType == nil {
				return nil
			}
			t.fields = append(t.fields, field{
				name: child.attributes["name"], typ: fieldType,
				pooled: child.attributes["constantPool"] == "true", array: child.number("dimension") > 0,
			})
		}
	}
	for _, t := range types {
		if t.kind == structKind && !slices.ContainsFunc(t.fields, isNoVarint) {
			t.varints = len(t.fields)
		}
	}
	return types
}

func isNoVarint(f field) bool {
	return f.array || !f.pooled && (f.typ.kind == structKind || f.typ.varints == 0)
}
