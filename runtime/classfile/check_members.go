package classfile

import (
	"math"
	"slices"
)

const maxParameterSlots = 255

// checkTable reads an attribute table. For each attribute that this version knows, check may read the body,
// and refuses it if that is not exactly length bytes; a body that it leaves unread is skipped.
func (p *parser) checkTable(badName string, check func(name string, length int)) Attributes {
	count := p.u2()
	start := p.at
	for range count {
		p.need(6)
		name, length := p.utf8(badName), p.u4()
		body := p.at
		if p.recognises(name) {
			check(name, length)
		}
		p.at = body
		p.bytes(length)
	}
	return p.data[start:p.at]
}

// once holds the attributes met so far among those that may not repeat.
type once struct {
	names [20]string // more than any one table can have
	count int
}

func (o *once) has(name string) bool { return slices.Contains(o.names[:o.count], name) }

// repeats notes the name, and reports whether it was met before.
func (o *once) repeats(name string) bool {
	if o.has(name) {
		return true
	}
	o.names[o.count] = name
	o.count++
	return false
}

// owner has the words with which messages name what an attribute belongs to.
type owner struct{ kind, suffix, badSignatureLength string }

var (
	classOwner     = owner{"classfile", "", "Wrong Signature attribute length %d"}
	fieldOwner     = owner{"field", " for field", "Wrong size %d for field's Signature attribute"}
	methodOwner    = owner{"method", " for method", "Invalid Signature attribute length %d"}
	componentOwner = owner{"", " for Record component", "Invalid Signature attribute length %d in Record component"}
)

func (p *parser) checkOnce(seen *once, name string, of *owner) {
	if seen.repeats(name) {
		p.fail("Multiple %s attributes%s", name, of.suffix)
	}
}

// checkCommon checks the attributes that classes, fields, methods and record components share.
func (p *parser) checkCommon(seen *once, name string, length int, of *owner) {
	switch name {
	case "Synthetic", "Deprecated":
		if length != 0 && of != &componentOwner {
			p.fail("Invalid %s %s attribute length %d", name, of.kind, length)
		}
	case "Signature":
		p.checkOnce(seen, name, of)
		if length != 2 {
			p.fail(of.badSignatureLength, length)
		}
		if of == &classOwner {
			p.utf8("Invalid constant pool index %d in Signature attribute")
		} else {
			p.utf8("Invalid Signature attribute at constant pool index %d")
		}
	case "RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations",
		"RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations":
		p.checkOnce(seen, name, of)
	}
}

func (p *parser) checkField(m *Member) {
	p.checkFieldName(m.Name)
	p.checkFieldDescriptor(m.Name, m.Descriptor)
	var seen once
	m.Attributes = p.checkTable("Invalid field attribute index %d", func(name string, length int) {
		switch {
		case name != "ConstantValue" || !m.Flags.Has(Static):
			p.checkCommon(&seen, name, length, &fieldOwner)
		case seen.repeats(name):
			p.fail("Duplicate ConstantValue attribute")
		case length != 2:
			p.fail("Invalid ConstantValue field attribute length %d", length)
		default:
			p.checkConstantValue(p.u2(), m.Descriptor)
		}
	})
}

func (p *parser) checkConstantValue(index uint16, descriptor string) {
	if index == 0 || int(index) >= p.Pool.Len() {
		p.fail("Bad initial value index %d in ConstantValue attribute", index)
	}
	wanted := TagInteger
	switch descriptor[0] {
	case 'J':
		wanted = TagLong
	case 'F':
		wanted = TagFloat
	case 'D':
		wanted = TagDouble
	case 'L':
		wanted = TagString
		if p.Pool.Tag(index) != wanted || descriptor != "Ljava/lang/String;" {
			p.fail("Bad string initial value")
		}
	case '[':
		p.fail("Unable to set initial value %d", index)
	}
	if p.Pool.Tag(index) != wanted {
		p.fail("Inconsistent constant value type")
	}
}

func (p *parser) checkMethod(m *Member) {
	p.checkMethodName(m.Name)
	p.checkMethodFlags(m)
	slots := p.checkMethodDescriptor(m.Name, m.Descriptor)
	if !m.Flags.Has(Static) {
		slots++
	}
	if slots > maxParameterSlots {
		p.fail("Too many arguments in method signature")
	}
	var seen once
	m.Attributes = p.checkTable("Invalid method attribute name index %d", func(name string, length int) {
		switch name {
		case "Code":
			if m.Flags.Has(Native | Abstract) {
				p.fail("Code attribute in native or abstract methods")
			}
			if seen.repeats(name) {
				p.fail("Multiple Code attributes")
			}
			p.checkCode(length, slots)
		case "Exceptions":
			p.checkOnce(&seen, name, &classOwner)
			if p.checkClassList("Exception name has bad type at constant pool %d") != length {
				p.fail("Exceptions attribute has wrong length")
			}
		case "MethodParameters":
			p.checkOnce(&seen, name, &classOwner)
			if length != 1+4*int(p.bytes(1)[0]) {
				throw(ClassFormatError, "Invalid MethodParameters method attribute length %d in class file", length)
			}
		case "RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations", "AnnotationDefault":
			p.checkOnce(&seen, name, &methodOwner)
		default:
			p.checkCommon(&seen, name, length, &methodOwner)
		}
	})
	if !m.Flags.Has(Native|Abstract) && !seen.has("Code") {
		p.fail("Absent Code attribute in method that is not native or abstract")
	}
}

// checkClassList reads a count and as many Class indexes, and returns their size in bytes.
func (p *parser) checkClassList(complaint string) int {
	count := int(p.u2())
	p.need(2 * count)
	for range count {
		p.expect(p.u2(), TagClass, complaint)
	}
	return 2 + 2*count
}

func (p *parser) checkCode(length, argumentSlots int) {
	start := p.at
	header := p.bytes(8)
	maxLocals, size := int(U2(header, 2)), int(u4(header, 4))
	if argumentSlots > maxLocals {
		p.fail("Arguments can't fit into locals")
	}
	if size == 0 || size > math.MaxUint16 {
		p.fail("Invalid method Code length %d", size)
	}
	p.bytes(size)
	for row := range slices.Chunk(p.bytes(8*int(p.u2())), 8) {
		from, to := U2(row, 0), U2(row, 2)
		catchType := U2(row, 6)
		switch {
		case from >= to || int(to) > size:
			p.fail("Illegal exception table range")
		case int(U2(row, 4)) >= size:
			p.fail("Illegal exception table handler")
		case catchType != 0 && p.Pool.Tag(catchType) != TagClass:
			p.fail("Catch type in exception table has bad constant type")
		}
	}
	var seen once
	table := p.checkTable("Invalid code attribute name index %d", func(name string, length int) {
		switch name {
		case "LineNumberTable":
			for row := range slices.Chunk(p.tableRows(length, 4, "LineNumberTable attribute"), 4) {
				if int(U2(row, 0)) >= size {
					p.fail("Invalid pc in LineNumberTable")
				}
			}
		case "LocalVariableTable", "LocalVariableTypeTable":
			for row := range slices.Chunk(p.tableRows(length, 10, name), 10) {
				p.checkVariable(row, name, size, maxLocals)
			}
		case "StackMapTable":
			p.checkOnce(&seen, name, &classOwner)
		}
	})
	if p.at-start != length {
		p.fail("Code segment has wrong length")
	}
	p.checkVariablesAgree(table)
}

// tableRows reads a count and as many rows, which must fill the attribute.
func (p *parser) tableRows(length, rowSize int, what string) []byte {
	if length != 2+rowSize*int(p.u2()) {
		p.fail("%s has wrong length", what)
	}
	return p.bytes(length - 2)
}

func (p *parser) checkVariable(row []byte, table string, codeSize, maxLocals int) {
	start, length := int(U2(row, 0)), int(U2(row, 2))
	name, descriptor := U2(row, 4), U2(row, 6)
	slot := int(U2(row, 8))
	switch {
	case start >= codeSize:
		p.fail("Invalid start_pc %d in %s", start, table)
	case start+length > codeSize:
		p.fail("Invalid length %d in %s", length, table)
	case p.Pool.Tag(name) != TagUtf8:
		p.fail("Name index %d in %s has bad constant type", name, table)
	case p.Pool.Tag(descriptor) != TagUtf8:
		p.fail("Signature index %d in %s has bad constant type", descriptor, table)
	}
	p.checkFieldName(p.Pool.Utf8(name))
	slots := 1
	if table == "LocalVariableTable" {
		p.checkFieldDescriptor(p.Pool.Utf8(name), p.Pool.Utf8(descriptor))
		slots = Slots(p.Pool.Utf8(descriptor))
	}
	if slot+slots > maxLocals {
		p.fail("Invalid index %d in %s", slot, table)
	}
}

// checkVariablesAgree checks that no variable is listed twice, and that each generic type belongs to a variable.
func (p *parser) checkVariablesAgree(table Attributes) {
	if p.Major < Java5 {
		return
	}
	// A variable is its range, name and slot.
	key := func(row []byte) uint64 { return uint64(u4(row, 0))<<32 | uint64(U2(row, 4))<<16 | uint64(U2(row, 8)) }
	typed := map[uint64]bool{}
	for row := range p.rows(table, "LocalVariableTable", 10) {
		if _, listed := typed[key(row)]; listed {
			p.fail("Duplicated LocalVariableTable attribute entry '%s'", p.Pool.Utf8(U2(row, 4)))
		}
		typed[key(row)] = false
	}
	if len(typed) == 0 {
		return
	}
	for row := range p.rows(table, "LocalVariableTypeTable", 10) {
		if already, listed := typed[key(row)]; !listed {
			throw(ClassFormatError, "LVTT entry for '%s' in class file %s does not match any LVT entry",
				p.Pool.Utf8(U2(row, 4)), p.Name)
		} else if already {
			p.fail("Duplicated LocalVariableTypeTable attribute entry '%s'", p.Pool.Utf8(U2(row, 4)))
		}
		typed[key(row)] = true
	}
}
