package classfile

import "fmt"

const (
	magic = 0xCAFEBABE

	topClassFlags   = Public | Final | Super | Interface | Abstract | Synthetic | Annotation | Enum
	innerClassFlags = topClassFlags | Private | Protected | Static
	commonFlags     = Public | Private | Protected | Static | Final | Synthetic
	fieldFlags      = commonFlags | Volatile | Transient | Enum
	methodFlags     = commonFlags | Synchronized | Bridge | Varargs | Native | Abstract | Strict
)

// Options say how strictly to parse.
type Options struct {
	Name     string // the expected class name, for messages only
	Trusted  bool   // skip the format checks, as for the boot image
	MaxMajor uint16 // the newest version to accept; 0 means Java25
	Preview  bool   // accept MaxMajor's preview features
}

// Parse reads a class file, which it keeps and does not copy. Any error is an *Error.
func Parse(data []byte, opts Options) (file *File, err error) {
	defer Catch(&err)
	p := parser{reader: reader{data: data}, File: new(File)}
	if p.u4() != magic {
		return nil, &Error{ClassFormatError, "Incompatible magic value"}
	}
	p.Minor, p.Major = p.u2(), p.u2()
	p.pool()
	p.Flags = p.classFlags(p.u2(), topClassFlags)
	p.ThisIndex = p.u2()
	p.Name = p.Pool.Text(p.ThisIndex)
	if super := p.u2(); super != 0 {
		p.Super = p.Pool.Text(super)
	}
	p.Interfaces = make([]string, p.u2())
	for i := range p.Interfaces {
		p.Interfaces[i] = p.Pool.Text(p.u2())
	}
	p.Fields = p.members(fieldFlags)
	p.Methods = p.members(methodFlags)
	p.Attributes = p.attributes()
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

type parser struct {
	reader
	*File
}

func (p *parser) pool() {
	offsets := make([]uint32, p.u2())
	for i := 1; i < len(offsets); i++ {
		tag := Tag(p.bytes(1)[0])
		offsets[i] = uint32(p.at)
		entry := p.bytes(tag.Size())
		switch {
		case tag == TagUtf8:
			p.bytes(int(U2(entry, 0)))
		case tag.Wide():
			i++
		case tag.Size() == 0:
			panic(&Error{ClassFormatError, fmt.Sprintf("Unknown constant tag %d", tag)})
		}
	}
	p.Pool = Pool{p.data, offsets}
}

func (p *parser) members(known Flags) []Member {
	members := make([]Member, p.u2())
	for i := range members {
		members[i] = Member{Flags(p.u2()) & known, p.Pool.Utf8(p.u2()), p.Pool.Utf8(p.u2()), p.attributes()}
	}
	return members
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
