package jfr

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// decoder reads the format's primitives. Past the end of its data it yields zeros and sets failed, so that a caller
// checks once, after a whole record.
type decoder struct {
	data   []byte
	at     int
	failed bool
}

func (d *decoder) fail() { d.at, d.failed = len(d.data), true }

func (d *decoder) rest() []byte { return d.data[d.at:] }

func (d *decoder) take(size int) []byte {
	if size > len(d.data)-d.at {
		d.fail()
		return nil
	}
	d.at += size
	return d.data[d.at-size : d.at]
}

func (d *decoder) byte() byte {
	if d.at == len(d.data) {
		d.fail()
		return 0
	}
	d.at++
	return d.data[d.at-1]
}

// long reads LEB128, except that a ninth byte is the last and gives all its eight bits.
func (d *decoder) long() int64 {
	var value uint64
	for i, b := range d.rest() {
		if b < 0x80 || i == 8 {
			d.at += i + 1
			return int64(value | uint64(b)<<(7*i&63))
		}
		value |= uint64(b&0x7f) << (7 * i & 63)
	}
	d.fail()
	return 0
}

// count reads a number of things that follow. Each takes a byte at least, which bounds what damage can ask for.
func (d *decoder) count() int {
	count := d.long()
	if count < 0 || count > int64(len(d.data)-d.at) {
		d.fail()
		return 0
	}
	return int(count)
}

// The first byte of a string.
const (
	nullString = iota
	emptyString
	pooledString
	utf8String
	charsString
	latin1String
)

// text reads a string that is not pooled.
func (d *decoder) text() string { return strings.ToValidUTF8(string(d.appendText(nil)), "\ufffd") }

// appendText leaves UTF-8 unchecked.
func (d *decoder) appendText(text []byte) []byte {
	switch d.byte() {
	case nullString, emptyString:
	case utf8String:
		return append(text, d.take(d.count())...)
	case charsString:
		chars := make([]uint16, d.count())
		for i := range chars {
			chars[i] = uint16(d.long())
		}
		return append(text, string(utf16.Decode(chars))...)
	case latin1String:
		for _, b := range d.take(d.count()) {
			text = utf8.AppendRune(text, rune(b))
		}
	default:
		d.fail()
	}
	return text
}

func (d *decoder) skipText() {
	switch d.byte() {
	case nullString, emptyString:
	case pooledString:
		d.long()
	case utf8String, latin1String:
		d.take(d.count())
	case charsString:
		for range d.count() {
			d.long()
		}
	default:
		d.fail()
	}
}

// maxDepth is far above the nesting of real types and metadata. It ends those that contain themselves.
const maxDepth = 16

// skip passes over a value. Each one takes a byte at least, so the time is bounded by the data.
func (d *decoder) skip(t *Type, depth int) {
	switch t.kind {
	case longKind, intKind, shortKind:
		d.long()
	case byteKind:
		d.byte()
	case floatKind:
		d.take(4)
	case doubleKind:
		d.take(8)
	case stringKind:
		d.skipText()
	default:
		if depth > maxDepth || depth > 0 && len(t.fields) == 0 {
			d.fail()
		}
		for i := 0; i < len(t.fields) && !d.failed; i++ {
			d.skipField(&t.fields[i], depth+1)
		}
	}
}

func (d *decoder) skipField(f *field, depth int) {
	count := 1
	if f.array {
		count = d.count()
	}
	if varints := f.varints(); varints > 0 {
		d.skipVarints(count * varints)
		return
	}
	for ; count > 0 && !d.failed; count-- {
		d.skip(f.typ, depth)
	}
}

// number reads an integer or a boolean, and skips any other value.
func (d *decoder) number(t *Type) int64 {
	switch t.kind {
	case longKind:
		return d.long()
	case intKind:
		return int64(int32(d.long()))
	case shortKind:
		return int64(int16(d.long()))
	case byteKind:
		return int64(int8(d.byte()))
	}
	d.skip(t, 1)
	return 0
}
