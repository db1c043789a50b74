package classfile

const badIndex = "Invalid constant pool index %d"

// checkEntry checks what needs no other entry.
func (p *parser) checkEntry(i uint16) {
	since := uint16(Java1)
	tag := p.Pool.Tag(i)
	switch tag {
	case TagUtf8:
		if !validUTF8(p.Pool.Utf8(i), p.Major < Java4) {
			p.fail("Illegal UTF8 string in constant pool")
		}
	case TagLong, TagDouble:
		if int(i) == p.Pool.Len()-1 {
			p.fail("Invalid constant pool entry %d", i)
		}
	case TagMethodHandle, TagMethodType, TagInvokeDynamic:
		since = Java7
	case TagDynamic:
		since = Java11
	case TagModule, TagPackage:
		if p.moduleTag == 0 {
			p.moduleTag = tag
		}
	}
	if tag.Size() == 0 || tag == p.moduleTag && p.Major < Java9 {
		p.fail("Unknown constant tag %d", tag)
	}
	if p.Major < since {
		p.fail("Class file version does not support constant tag %d", tag)
	}
}

func (p *parser) checkPool() {
	count := uint16(p.Pool.Len())
	for i := range count {
		p.checkLinks(i)
	}
	for i := range count {
		p.checkMeaning(i)
	}
}

// checkLinks checks that an entry refers to entries of the right kinds.
func (p *parser) checkLinks(i uint16) {
	pool := &p.Pool
	switch pool.Tag(i) {
	case TagClass, TagString, TagMethodType:
		p.expect(pool.first(i), TagUtf8, badIndex)
	case TagFieldref, TagMethodref, TagInterfaceMethodref:
		p.expect(pool.first(i), TagClass, badIndex)
		p.expect(pool.second(i), TagNameAndType, badIndex)
	case TagNameAndType:
		p.expect(pool.first(i), TagUtf8, badIndex)
		p.expect(pool.second(i), TagUtf8, badIndex)
	case TagDynamic, TagInvokeDynamic:
		p.expect(pool.second(i), TagNameAndType, badIndex)
		p.bootstraps = max(p.bootstraps, int(pool.first(i))+1)
	case TagMethodHandle:
		p.checkHandleLink(i)
	}
}

func (p *parser) checkHandleLink(i uint16) {
	kind, member := p.Pool.MethodHandle(i)
	if member == 0 || int(member) >= p.Pool.Len() {
		p.fail(badIndex, member)
	}
	tag := p.Pool.Tag(member)
	fits, wanted := tag == TagMethodref, "a method"
	switch kind {
	case RefGetField, RefGetStatic, RefPutField, RefPutStatic:
		fits, wanted = tag == TagFieldref, "a field"
	case RefInvokeVirtual, RefNewInvokeSpecial:
	case RefInvokeStatic, RefInvokeSpecial:
		fits = fits || tag == TagInterfaceMethodref && p.Major >= Java8
	case RefInvokeInterface:
		fits, wanted = tag == TagInterfaceMethodref, "an interface method"
	default:
		p.fail("Bad method handle kind at constant pool index %d", i)
	}
	if !fits {
		throw(ClassFormatError, badIndex+" in class file %s (not %s)", member, p.Name, wanted)
	}
}

// checkMeaning checks the names and descriptors that an entry leads to.
func (p *parser) checkMeaning(i uint16) {
	pool := &p.Pool
	switch tag := pool.Tag(i); tag {
	case TagClass:
		p.checkClassName(pool.Text(i))
	case TagMethodType:
		p.checkMethodDescriptor("type", pool.Text(i))
	case TagNameAndType:
		p.checkNameAndType(i)
	case TagFieldref, TagDynamic:
		if _, name, descriptor := pool.Member(i); descriptor == "" || descriptor[0] == '(' {
			kind := "Field"
			if tag == TagDynamic {
				kind = "CONSTANT_Dynamic"
			}
			p.illegalDescriptor(kind, name, descriptor)
		}
	case TagMethodref, TagInterfaceMethodref, TagInvokeDynamic:
		_, name, descriptor := pool.Member(i)
		if descriptor == "" || descriptor[0] != '(' {
			p.illegalDescriptor("Method", name, descriptor)
		}
		if tag == TagMethodref && name != "" && name[0] == '<' && name != Constructor {
			p.fail("Bad method name at constant pool index %d", pool.first(pool.second(i)))
		}
	case TagMethodHandle:
		kind, member := pool.MethodHandle(i)
		name := pool.first(pool.second(member))
		switch constructor := pool.Utf8(name) == Constructor; {
		case kind == RefNewInvokeSpecial && !constructor:
			p.fail("Bad constructor name at constant pool index %d", name)
		case kind >= RefInvokeVirtual && kind <= RefInvokeSpecial && constructor:
			p.fail("Bad method name at constant pool index %d", name)
		}
	}
}

func (p *parser) checkNameAndType(i uint16) {
	for _, part := range [...]uint16{p.Pool.second(i), p.Pool.first(i)} {
		if p.Pool.Utf8(part) == "" {
			throw(ClassFormatError, "Illegal zero length constant pool entry at %d in class %s", part, p.Name)
		}
	}
	if name, descriptor := p.Pool.NameAndType(i); descriptor[0] == '(' {
		p.checkMethodName(name)
		p.checkMethodDescriptor(name, descriptor)
	} else {
		p.checkFieldName(name)
		p.checkFieldDescriptor(name, descriptor)
	}
}
