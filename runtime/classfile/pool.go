package classfile

import (
	"encoding/binary"
	"unsafe"
)

// Tag is the kind of a constant pool entry.
type Tag uint8

// The constant pool tags.
const (
	TagUtf8               Tag = 1
	TagInteger            Tag = 3
	TagFloat              Tag = 4
	TagLong               Tag = 5
	TagDouble             Tag = 6
	TagClass              Tag = 7
	TagString             Tag = 8
	TagFieldref           Tag = 9
	TagMethodref          Tag = 10
	TagInterfaceMethodref Tag = 11
	TagNameAndType        Tag = 12
	TagMethodHandle       Tag = 15
	TagMethodType         Tag = 16
	TagDynamic            Tag = 17
	TagInvokeDynamic      Tag = 18
	TagModule             Tag = 19
	TagPackage            Tag = 20
)

// The kinds of method handle (JVMS 5.4.3.5).
const (
	RefGetField = iota + 1
	RefGetStatic
	RefPutField
	RefPutStatic
	RefInvokeVirtual
	RefInvokeStatic
	RefInvokeSpecial
	RefNewInvokeSpecial
	RefInvokeInterface
)

var entrySizes = [256]uint8{
	TagUtf8: 2, TagInteger: 4, TagFloat: 4, TagLong: 8, TagDouble: 8, TagClass: 2, TagString: 2,
	TagFieldref: 4, TagMethodref: 4, TagInterfaceMethodref: 4, TagNameAndType: 4, TagMethodHandle: 3,
	TagMethodType: 2, TagDynamic: 4, TagInvokeDynamic: 4, TagModule: 2, TagPackage: 2,
}

// Size is the number of bytes that follow the tag, not counting a Utf8's text; 0 for an unknown tag.
func (t Tag) Size() int { return int(entrySizes[t]) }

// Wide reports whether an entry with this tag takes two pool indexes.
func (t Tag) Wide() bool { return t == TagLong || t == TagDouble }

// Loadable reports whether an entry with this tag is a constant that ldc or a bootstrap method can take.
func (t Tag) Loadable() bool {
	return t >= TagInteger && t <= TagString || t >= TagMethodHandle && t <= TagDynamic
}

// Pool is a constant pool. Only Tag accepts any index; the other accessors need an entry of their kind.
type Pool struct {
	data    []byte
	offsets []uint32 // of the byte after each tag; 0 where there is no entry
}

// File returns the whole class file.
func (p *Pool) File() []byte { return p.data }

// Entries returns the pool as it stands in the file, without its count.
func (p *Pool) Entries() []byte {
	const start = 10
	last := uint16(p.Len() - 1)
	if p.Tag(last) == 0 { // the second half of a long or a double
		last--
	}
	end := int(p.offsets[last]) + p.Tag(last).Size()
	if p.Tag(last) == TagUtf8 {
		end += len(p.Utf8(last))
	}
	return p.data[start:end]
}

// Len is one more than the highest index.
func (p *Pool) Len() int { return len(p.offsets) }

// Tag returns the kind of entry i, or 0 if there is none.
func (p *Pool) Tag(i uint16) Tag {
	if int(i) >= len(p.offsets) || p.offsets[i] == 0 {
		return 0
	}
	return Tag(p.data[p.offsets[i]-1])
}

func (p *Pool) first(i uint16) uint16  { return U2(p.data, int(p.offsets[i])) }
func (p *Pool) second(i uint16) uint16 { return U2(p.data, int(p.offsets[i])+2) }

// Utf8 returns the text of a Utf8 entry, in modified UTF-8.
func (p *Pool) Utf8(i uint16) string {
	entry := p.data[p.offsets[i]:]
	text := entry[2:][:U2(entry, 0)]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// Text returns the Utf8 behind a Class, String or MethodType.
func (p *Pool) Text(i uint16) string { return p.Utf8(p.first(i)) }

// Bits returns a Long or Double, or an Integer or Float zero-extended.
func (p *Pool) Bits(i uint16) uint64 {
	if p.Tag(i).Wide() {
		return binary.BigEndian.Uint64(p.data[p.offsets[i]:])
	}
	return uint64(u4(p.data, int(p.offsets[i])))
}

// NameAndType returns the two halves of a NameAndType.
func (p *Pool) NameAndType(i uint16) (name, descriptor string) {
	return p.Utf8(p.first(i)), p.Utf8(p.second(i))
}

// Member returns the parts of a Fieldref, Methodref or InterfaceMethodref.
func (p *Pool) Member(i uint16) (class uint16, name, descriptor string) {
	name, descriptor = p.NameAndType(p.second(i))
	return p.first(i), name, descriptor
}

// Descriptor returns the type of a member reference, a Dynamic or an InvokeDynamic.
func (p *Pool) Descriptor(i uint16) string { return p.Utf8(p.second(p.second(i))) }

// MethodHandle returns a MethodHandle's kind and the index of its member reference.
func (p *Pool) MethodHandle(i uint16) (kind uint8, member uint16) {
	at := int(p.offsets[i])
	return p.data[at], U2(p.data, at+1)
}

// Dynamic returns the parts of a Dynamic or InvokeDynamic.
func (p *Pool) Dynamic(i uint16) (bootstrap int, name, descriptor string) {
	index, name, descriptor := p.Member(i)
	return int(index), name, descriptor
}

// NameAndTypeIndex returns the NameAndType entry of a member reference, a Dynamic or an InvokeDynamic.
func (p *Pool) NameAndTypeIndex(i uint16) uint16 { return p.second(i) }
