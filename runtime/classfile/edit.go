package classfile

import (
	"encoding/binary"
	"math"
	"slices"
)

// Editor makes a changed copy of a class file. Constants keep their indexes, so code and attributes stay as they are.
type Editor struct {
	file *File
	// pool, and each field and method, are as they stand in a file. Header lies between the pool and the fields.
	pool, header    []byte
	constants       int
	fields, methods [][]byte
	attributes      []byte
}

const (
	poolStart = 10
	// memberHead is the size of a member's flags, name and descriptor.
	memberHead = 6
)

// Edit returns an editor that has changed nothing yet.
func (f *File) Edit() *Editor {
	data, end := f.Pool.data, poolStart
	for i, offset := range f.Pool.offsets {
		if tag := f.Pool.Tag(uint16(i)); tag != 0 {
			end = int(offset) + tag.Size()
			if tag == TagUtf8 {
				end += len(f.Pool.Utf8(uint16(i)))
			}
		}
	}
	e := &Editor{file: f, pool: slices.Clone(data[poolStart:end]), constants: f.Pool.Len()}
	e.header = data[end:][:8+2*len(f.Interfaces)]
	rest := data[end+len(e.header):]
	e.fields, rest = cutMembers(rest, f.Fields)
	e.methods, e.attributes = cutMembers(rest, f.Methods)
	return e
}

func cutMembers(data []byte, members []Member) (encoded [][]byte, rest []byte) {
	rest = data[2:]
	for _, m := range members {
		size := memberHead + 2 + len(m.Attributes)
		encoded, rest = append(encoded, slices.Clone(rest[:size])), rest[size:]
	}
	return encoded, rest
}

func appendU2(b []byte, values ...int) []byte {
	for _, v := range values {
		b = binary.BigEndian.AppendUint16(b, uint16(v))
	}
	return b
}

func (e *Editor) addText(text string) (index int) {
	e.pool = append(e.pool, byte(TagUtf8))
	e.pool = append(appendU2(e.pool, len(text)), text...)
	e.constants++
	return e.constants - 1
}

func (e *Editor) newMember(flags Flags, name, descriptor string) []byte {
	return appendU2(nil, int(flags), e.addText(name), e.addText(descriptor), 0)
}

func declares(members []Member, name, descriptor string) bool {
	return slices.ContainsFunc(members, func(m Member) bool { return m.Name == name && m.Descriptor == descriptor })
}

// AddField adds a field, unless the file has it.
func (e *Editor) AddField(flags Flags, name, descriptor string) {
	if !declares(e.file.Fields, name, descriptor) {
		e.fields = append(e.fields, e.newMember(flags, name, descriptor))
	}
}

// AddMethod adds a method, unless the file has it. The body is as for SetBody.
func (e *Editor) AddMethod(flags Flags, name, descriptor string, body ...Op) {
	if !declares(e.file.Methods, name, descriptor) {
		e.methods = append(e.methods, e.withBody(e.newMember(flags, name, descriptor), descriptor, body))
	}
}

// SetFlags changes the flags of the method at an index of File.Methods.
func (e *Editor) SetFlags(method int, flags Flags) {
	binary.BigEndian.PutUint16(e.methods[method], uint16(flags))
}

// SetBody replaces all of a method's attributes by instructions that have no operands and need at most two words of
// stack. A native has none.
func (e *Editor) SetBody(method int, body ...Op) {
	e.methods[method] = e.withBody(e.methods[method], e.file.Methods[method].Descriptor, body)
}

func (e *Editor) withBody(method []byte, descriptor string, body []Op) []byte {
	method = method[:memberHead]
	if len(body) == 0 {
		return appendU2(method, 0)
	}
	const maxStack = 2
	locals := 1
	for parameter := range Params(descriptor) {
		locals += Slots(parameter)
	}
	code := binary.BigEndian.AppendUint32(appendU2(nil, maxStack, locals), uint32(len(body)))
	for _, op := range body {
		code = append(code, byte(op))
	}
	code = appendU2(code, 0, 0) // neither handlers nor attributes
	method = binary.BigEndian.AppendUint32(appendU2(method, 1, e.addText("Code")), uint32(len(code)))
	return append(method, code...)
}

// Divert sends the calls of another class's static method to a native of this class, which it adds.
func (e *Editor) Divert(class, name, descriptor string) {
	pool := &e.file.Pool
	for i := range uint16(pool.Len()) {
		if pool.Tag(i) != TagMethodref {
			continue
		}
		if owner, n, d := pool.Member(i); n == name && d == descriptor && pool.Text(owner) == class {
			binary.BigEndian.PutUint16(e.pool[pool.offsets[i]-poolStart:], e.file.ThisIndex)
		}
	}
	e.AddMethod(Private|Static|Native|Synthetic, name, descriptor)
}

// Bytes returns the new file, or nil if that would have too many constants or members.
func (e *Editor) Bytes() []byte {
	if max(e.constants, len(e.fields), len(e.methods)) > math.MaxUint16 {
		return nil
	}
	return slices.Concat(
		e.file.Pool.data[:poolStart-2], appendU2(nil, e.constants), e.pool, e.header,
		appendU2(nil, len(e.fields)), slices.Concat(e.fields...),
		appendU2(nil, len(e.methods)), slices.Concat(e.methods...), e.attributes)
}
