package classfile

import "slices"

// checkClassAttributes reads the class's attributes, and checks what needs the whole file.
func (p *parser) checkClassAttributes() {
	var seen once
	p.Attributes = p.checkTable("Attribute name has bad constant pool index %d", func(name string, length int) {
		switch name {
		case "SourceFile", "SourceDebugExtension", "InnerClasses", "EnclosingMethod", "BootstrapMethods",
			"NestHost", "NestMembers", "Record", "PermittedSubclasses":
			p.checkOnce(&seen, name, &classOwner)
			p.checkClassAttribute(name, length)
		default:
			p.checkCommon(&seen, name, length, &classOwner)
		}
		if seen.has("NestHost") && seen.has("NestMembers") {
			first := "NestHost"
			if name == first {
				first = "NestMembers"
			}
			p.fail("Conflicting %s and %s attributes", first, name)
		}
	})
	switch {
	case p.bootstraps > 0 && !seen.has("BootstrapMethods"):
		p.fail("Missing BootstrapMethods attribute")
	case p.at != len(p.data):
		throw(ClassFormatError, "Extra bytes at the end of class file %s", p.Name)
	case p.Name == Object && len(p.Interfaces) > 0:
		p.fail("java.lang.Object cannot implement an interface")
	case p.Flags.Has(Interface) && p.Super != Object:
		p.fail("Interfaces must have java.lang.Object as superclass")
	}
}

func (p *parser) checkClassAttribute(name string, length int) {
	checkLength := func(wanted int) {
		if length != wanted {
			p.fail("Wrong %s attribute length", name)
		}
	}
	switch name {
	case "SourceFile":
		checkLength(2)
		p.utf8("Invalid SourceFile attribute at constant pool index %d")
	case "InnerClasses":
		p.need(length)
		if size := p.checkInnerClasses(); p.Major >= Java5 {
			checkLength(size)
		}
	case "EnclosingMethod":
		if length != 4 {
			p.fail("Wrong EnclosingMethod attribute length %d", length)
		}
		p.checkEnclosingMethod()
	case "BootstrapMethods":
		p.checkBootstraps(length)
	case "NestHost":
		checkLength(2)
		p.expect(p.u2(), TagClass, "Nest-host class_info_index %d has bad constant type")
	case "NestMembers":
		p.need(length)
		checkLength(p.checkClassList("Nest member class_info_index %d has bad constant type"))
	case "PermittedSubclasses":
		if p.Flags.Has(Final) {
			p.fail("PermittedSubclasses attribute in final class")
		}
		p.need(length)
		checkLength(p.checkClassList("Permitted subclass class_info_index %d has bad constant type"))
	case "Record":
		p.checkRecord(length)
	}
}

// checkInnerClasses returns the size of what it read.
func (p *parser) checkInnerClasses() int {
	table := p.bytes(8 * int(p.u2()))
	rows := make([]InnerClass, 0, len(table)/8)
	for b := range slices.Chunk(table, 8) {
		row := p.innerClass(b)
		p.expect(row.Inner, TagClass, "inner_class_info_index %d has bad constant type")
		if row.Outer != 0 {
			p.expect(row.Outer, TagClass, "outer_class_info_index %d has bad constant type")
			if p.Pool.Text(row.Outer)[0] == '[' {
				p.fail("Outer class is an array class in InnerClasses attribute")
			}
		}
		if row.Name != 0 {
			p.expect(row.Name, TagUtf8, "inner_name_index %d has bad constant type")
		}
		if row.Inner == row.Outer {
			p.fail("Class is both outer and inner class")
		}
		p.checkClassFlags(row.Flags)
		rows = append(rows, row)
	}
	if _, found := duplicate(rows, func(row InnerClass) InnerClass { return row }); found && p.Major >= Java5 {
		p.fail("Duplicate entry in InnerClasses attribute")
	}
	return 2 + len(table)
}

func (p *parser) checkEnclosingMethod() {
	switch class, method := p.u2(), p.u2(); {
	case class == 0:
		p.fail("Invalid class index in EnclosingMethod attribute")
	case p.Pool.Tag(class) != TagClass:
		p.fail("Invalid or out-of-bounds class index in EnclosingMethod attribute")
	case method != 0 && p.Pool.Tag(method) != TagNameAndType:
		p.fail("Invalid or out-of-bounds method index in EnclosingMethod attribute")
	}
}

func (p *parser) checkBootstraps(length int) {
	end := p.at + length
	if length < 2 {
		p.fail("Invalid BootstrapMethods attribute length %d", length)
	}
	p.need(length)
	count := int(p.u2())
	if count < p.bootstraps {
		p.fail("Short length on BootstrapMethods")
	}
	for range count {
		method, args := p.u2(), int(p.u2())
		p.expect(method, TagMethodHandle, "bootstrap_method_index %d has bad constant type")
		if p.at+2*args > end {
			p.fail("Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value")
		}
		for range args {
			if arg := p.u2(); !p.Pool.Tag(arg).Loadable() {
				p.fail("argument_index %d has bad constant type", arg)
			}
		}
	}
	if p.at != end {
		p.fail("Bad length on BootstrapMethods")
	}
}

func (p *parser) checkRecord(length int) {
	end := p.at + length
	for range p.u2() {
		p.need(6)
		component := p.utf8("Invalid constant pool index %d for name in Record attribute")
		p.checkFieldName(component)
		p.checkFieldDescriptor(component, p.utf8("Invalid constant pool index %d for descriptor in Record attribute"))
		var seen once
		p.checkTable("Invalid Record attribute name index %d", func(name string, length int) {
			p.checkCommon(&seen, name, length, &componentOwner)
		})
	}
	if p.at != end {
		p.fail("Record attribute has wrong length")
	}
}
