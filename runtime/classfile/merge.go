package classfile

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// MergedPool is a constant pool that grows by the constants which the annotations of other files name. The indexes
// that it has given stay good, and so does a copy of its Pool. It is not safe for concurrent use.
type MergedPool struct {
	Pool Pool
	// added gives the index of each added entry by its bytes.
	added map[string]uint16
}

// ErrPoolFull says that a merged pool has no index left.
var ErrPoolFull = errors.New("too many constants in the annotations of a redefined class")

// NewMergedPool returns a pool that begins with the entries of first.
func NewMergedPool(first *Pool) *MergedPool {
	m := &MergedPool{Pool: *first, added: make(map[string]uint16)}
	m.Pool.data = slices.Clip(first.data)
	m.Pool.offsets = slices.Clip(first.offsets)
	return m
}

// Import returns a copy of the body of an attribute with annotations, whose indexes are those of m and not of from.
// Annotations are not format-checked, so what follows a malformed part stays as it is.
func (m *MergedPool) Import(from *Pool, attribute string, body []byte) ([]byte, error) {
	body = slices.Clone(body)
	r := renumbering{into: m, from: from, rest: body}
	switch attribute {
	case "AnnotationDefault":
		r.value(0)
	case "RuntimeVisibleParameterAnnotations":
		for range r.u1() {
			r.repeat(func() { r.annotation(0) })
		}
	case "RuntimeVisibleTypeAnnotations":
		r.repeat(r.typeAnnotation)
	default:
		r.repeat(func() { r.annotation(0) })
	}
	return body, r.err
}

// add returns m's index for an entry of another pool, or 0 for an entry that no annotation can name.
func (m *MergedPool) add(from *Pool, index uint16) (uint16, error) {
	tag := from.Tag(index)
	size := tag.Size()
	switch tag {
	case TagUtf8:
		size += len(from.Utf8(index))
	case TagInteger, TagFloat, TagLong, TagDouble:
	default:
		return 0, nil
	}
	entry := from.data[from.offsets[index]-1:][:1+size]
	if known, ok := m.added[string(entry)]; ok {
		return known, nil
	}
	if m.Pool.Len() >= math.MaxUint16 {
		return 0, ErrPoolFull
	}
	index = uint16(m.Pool.Len())
	m.added[string(entry)] = index
	m.Pool.offsets = append(m.Pool.offsets, uint32(len(m.Pool.data)+1))
	m.Pool.data = append(m.Pool.data, entry...)
	return index, nil
}

// renumbering walks annotations (JVMS 4.7.16 to 4.7.22), and rewrites their indexes in place.
type renumbering struct {
	into *MergedPool
	from *Pool
	rest []byte
	err  error
}

func (r *renumbering) u1() int {
	if len(r.rest) == 0 {
		return 0
	}
	value := r.rest[0]
	r.rest = r.rest[1:]
	return int(value)
}

func (r *renumbering) repeat(item func()) {
	var count uint16
	for count, r.rest = cutU2(r.rest); count > 0 && len(r.rest) > 0; count-- {
		item()
	}
}

func (r *renumbering) index() {
	if len(r.rest) >= 2 && r.err == nil {
		var index uint16
		index, r.err = r.into.add(r.from, U2(r.rest, 0))
		binary.BigEndian.PutUint16(r.rest, index)
	}
	r.rest = skip(r.rest, 2)
}

func (r *renumbering) annotation(depth int) {
	r.index()
	r.repeat(func() {
		r.index()
		r.value(depth)
	})
}

func (r *renumbering) value(depth int) {
	if depth > maxAnnotationDepth {
		r.rest = nil
	}
	switch r.u1() {
	case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z', 's', 'c':
		r.index()
	case 'e':
		r.index()
		r.index()
	case '@':
		r.annotation(depth + 1)
	case '[':
		r.repeat(func() { r.value(depth + 1) })
	default:
		r.rest = nil
	}
}

// typeAnnotation takes the targets that can stand outside a Code attribute.
func (r *renumbering) typeAnnotation() {
	switch r.u1() {
	case 0x13, 0x14, 0x15: // the type of a field, a result or a receiver
	case 0x00, 0x01, 0x16: // a type parameter or a formal parameter
		r.rest = skip(r.rest, 1)
	case 0x10, 0x11, 0x12, 0x17: // a supertype, a bound or a thrown type
		r.rest = skip(r.rest, 2)
	default:
		r.rest = nil
	}
	steps := r.u1()
	r.rest = skip(r.rest, 2*steps)
	r.annotation(0)
}
