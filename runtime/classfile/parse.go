package classfile

import (
	"cmp"
	"fmt"
)

const (
	magic        = 0xCAFEBABE
	previewMinor = 0xFFFF

	topClassFlags   = Public | Final | Super | Interface | Abstract | Synthetic | Annotation | Enum
	innerClassFlags = topClassFlags | Private | Protected | Static
	commonFlags     = Public | Private | Protected | Static | Final | Synthetic
	fieldFlags      = commonFlags | Volatile | Transient | Enum
	methodFlags     = commonFlags | Synchronized | Bridge | Varargs | Native | Abstract | Strict
)

// Names with a special meaning.
const (
	Object           = "java/lang/Object"
	Constructor      = "<init>"
	ClassInitializer = "<clinit>"
)

// Options say how strictly to parse.
type Options struct {
	Name     string // the expected class name, for messages only: the caller compares it with File.Name
	Trusted  bool   // skip the format checks, as for the boot image
	MaxMajor uint16 // the newest version to accept; 0 means Java25
	Preview  bool   // accept MaxMajor's preview features
}

// Parse reads a class file, which it keeps and does not copy. Any error is an *Error.
//
// Unless the file is trusted, Parse makes the format checks of JVMS 4.8, after which no accessor
// of File can fail. Bytecode, stack maps and annotations are left to those who read them.
func Parse(data []byte, opts Options) (file *File, err error) {
	defer Catch(&err)
	p := parser{reader: reader{data: data}, File: &File{Name: cmp.Or(opts.Name, "<Unknown>")}, checked: !opts.Trusted}
	p.version(opts)
	p.pool()
	p.header()
	p.Fields = p.members("field", (*parser).field)
	p.Methods = p.members("method", (*parser).method)
	if p.checked {
		p.checkClassAttributes()
	} else {
		p.Attributes = p.attributes()
	}
	return p.File, nil
}

// Catch, when deferred, turns a panic with an *Error into *err. Other panics go on.
func Catch(err *error) {
	switch fault := recover().(type) {
	case nil:
	case *Error:
		*err = fault
	default:
		panic(fault)
	}
}

// parser checks as it reads, so that a file with several faults is refused for the one that HotSpot names.
type parser struct {
	reader
	*File
	checked    bool
	moduleTag  Tag // a Module or Package entry, which is reported after the class's flags
	bootstraps int // how many bootstrap methods the pool needs
}

func throw(class, format string, args ...any) {
	panic(&Error{class, Text(fmt.Sprintf(format, args...))})
}

func (p *parser) fail(format string, args ...any) {
	throw(ClassFormatError, "%s in class file %s", fmt.Sprintf(format, args...), p.Name)
}

// expect returns index if that entry has the given tag. The complaint has a %d for the index.
func (p *parser) expect(index uint16, tag Tag, complaint string) uint16 {
	if p.Pool.Tag(index) != tag {
		p.fail(complaint, index)
	}
	return index
}

func (p *parser) utf8(complaint string) string {
	return p.Pool.Utf8(p.expect(p.u2(), TagUtf8, complaint))
}

func (p *parser) version(opts Options) {
	p.need(8)
	if found := p.u4(); found != magic {
		p.fail("Incompatible magic value %d", found)
	}
	p.Minor, p.Major = p.u2(), p.u2()
	newest := cmp.Or(opts.MaxMajor, Java25)
	refuse := func(format string, args ...any) {
		version := fmt.Sprintf("(class file version %d.%d)", p.Major, p.Minor)
		throw(UnsupportedClassVersionError, format, append([]any{p.Name, version}, args...)...)
	}
	switch {
	case p.Major < Java1:
		refuse("%s %s was compiled with an invalid major version")
	case p.Major > newest:
		refuse("%s has been compiled by a more recent version of the Java Runtime %s, "+
			"this version of the Java Runtime only recognizes class file versions up to %d.0", newest)
	case p.Major < Java12 || p.Minor == 0:
	case p.Minor != previewMinor:
		refuse("%s %s was compiled with an invalid non-zero minor version")
	case p.Major != newest:
		refuse("%s %s was compiled with preview features that are unsupported. This version of the Java Runtime "+
			"only recognizes preview features for class file version %d.%d", newest, previewMinor)
	case !opts.Preview && p.checked:
		refuse("Preview features are not enabled for %s %s. Try running with '--enable-preview'")
	}
}

func (p *parser) pool() {
	p.need(3)
	offsets := make([]uint32, p.u2())
	if len(offsets) == 0 {
		p.fail("Illegal constant pool size 0")
	}
	p.Pool = Pool{p.data, offsets}
	data, at := p.data, p.at
	for i := 1; i < len(offsets); i++ {
		tag := Tag(data[at])
		at++
		offsets[i] = uint32(at)
		size := tag.Size()
		if tag == TagUtf8 && at+2 <= len(data) {
			size += int(U2(data, at))
		}
		at += size
		if at >= len(data) { // a tag or the flags follow
			truncated()
		}
		if p.checked || size == 0 {
			p.checkEntry(uint16(i))
		}
		if tag.Wide() {
			i++
		}
	}
	p.at = at
	if p.checked && p.moduleTag == 0 {
		p.checkPool()
	}
}

func (p *parser) header() {
	p.need(8)
	p.Flags = p.classFlags(p.u2(), topClassFlags)
	if p.checked {
		p.checkClassFlags(p.Flags)
	}
	if p.moduleTag != 0 {
		p.fail("Unknown constant tag %d", p.moduleTag)
	}
	p.ThisIndex = p.u2()
	p.Name = p.className(p.ThisIndex, "Invalid this class index %d in constant pool", "class")
	if super := p.u2(); super != 0 || p.Name != Object {
		p.Super = p.className(super, "Invalid superclass index %d", "superclass")
	}
	p.Interfaces = make([]string, p.u2())
	for i := range p.Interfaces {
		p.Interfaces[i] = p.className(p.u2(), "Interface name has bad constant pool index %d", "interface")
	}
	if !p.checked {
		return
	}
	if name, found := duplicate(p.Interfaces, func(name string) string { return name }); found {
		p.fail(`Duplicate interface name "%s"`, name)
	}
}

func (p *parser) className(index uint16, complaint, role string) string {
	name := p.Pool.Text(p.expect(index, TagClass, complaint))
	if p.checked && name[0] == '[' {
		p.fail("Bad %s name", role)
	}
	return name
}

func (p *parser) members(kind string, read func(*parser) Member) []Member {
	members := make([]Member, p.u2())
	for i := range members {
		p.need(8)
		members[i] = read(p)
	}
	if !p.checked {
		return members
	}
	if key, found := duplicate(members, func(m Member) [2]string { return [2]string{m.Name, m.Descriptor} }); found {
		p.fail(`Duplicate %s name "%s" with signature "%s"`, kind, key[0], key[1])
	}
	return members
}

func (p *parser) field() Member {
	m := Member{Flags: Flags(p.u2()) & fieldFlags}
	if p.checked {
		p.checkFieldFlags(m.Flags)
	}
	m.Name = p.utf8("Invalid constant pool index %d for field name")
	m.Descriptor = p.utf8("Invalid constant pool index %d for field signature")
	if p.checked {
		p.checkField(&m)
	} else {
		m.Attributes = p.attributes()
	}
	return m
}

func (p *parser) method() Member {
	m := Member{Flags: Flags(p.u2())}
	m.Name = p.utf8("Illegal constant pool index %d for method name")
	m.Descriptor = p.utf8("Illegal constant pool index %d for method signature")
	if m.Name == ClassInitializer {
		m.Flags &= Static | Strict
		if p.Major < Java7 {
			m.Flags = Static
		}
	}
	if p.checked {
		p.checkMethod(&m)
	} else {
		m.Attributes = p.attributes()
	}
	m.Flags &= methodFlags
	return m
}

// classFlags keeps the known flags, and marks abstract the interfaces that old compilers did not.
func (f *File) classFlags(raw uint16, known Flags) Flags {
	if f.Major >= Java9 {
		known |= Module
	}
	flags := Flags(raw) & known
	if flags.Has(Interface) && f.Major < Java6 {
		flags |= Abstract
	}
	return flags
}

// duplicate finds a key that two items share.
func duplicate[T any, K comparable](items []T, key func(T) K) (K, bool) {
	if len(items) > 1 {
		seen := make(map[K]struct{}, len(items))
		for i, item := range items {
			seen[key(item)] = struct{}{}
			if len(seen) == i {
				return key(item), true
			}
		}
	}
	var none K
	return none, false
}
