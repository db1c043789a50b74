package classpath

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"

	"govm/runtime/classfile"
)

const (
	compressedMagic      = 0xCAFEFAFA
	compressedHeaderSize = 29
	maxCompressionLayers = 4 // jlink applies at most two

	// The tags that compact-cp puts in place of Utf8.
	tagSharedString     = 23
	tagSharedDescriptor = 25
)

// decompress undoes what jlink --compress did to a resource, layer by layer.
func (im *Image) decompress(data []byte) ([]byte, error) {
	for layer := 0; len(data) >= compressedHeaderSize && word(data, 0) == compressedMagic; layer++ {
		size, body := binary.NativeEndian.Uint64(data[12:]), data[compressedHeaderSize:]
		if layer == maxCompressionLayers {
			return nil, errDamaged
		} else if size > maxResource {
			return nil, errTooLarge
		}
		var err error
		switch method := im.text(uint64(word(data, 5))); method {
		case "zip":
			data, err = inflate(body, int64(size))
		case "compact-cp":
			data, err = im.expandPool(body)
		default:
			err = fmt.Errorf("unknown compression %q", method)
		}
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

func inflate(body []byte, size int64) ([]byte, error) {
	stream, err := zlib.NewReader(bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(stream, size+1))
	if err == nil && int64(len(data)) != size {
		err = errDamaged
	}
	return data, err
}

// cursor reads compact-cp's input. Past the end it gives zeros and remembers that.
type cursor struct {
	rest  []byte
	short bool
}

func (c *cursor) take(n int) (b []byte) {
	if n > len(c.rest) {
		c.rest, c.short = nil, true
		return make([]byte, min(n, 10))
	}
	b, c.rest = c.rest[:n], c.rest[n:]
	return b
}

// number reads an integer of four bytes or, if the top bit is set, as many as the next two bits say.
func (c *cursor) number() uint64 {
	lead := c.take(1)[0]
	value, size := uint64(lead), 4
	if lead&0x80 != 0 {
		value, size = uint64(lead&0x1f), max(int(lead>>5&3), 1)
	}
	for _, digit := range c.take(size - 1) {
		value = value<<8 | uint64(digit)
	}
	return value
}

// expandPool puts back the Utf8 constants that compact-cp moved to the image's string table.
func (im *Image) expandPool(body []byte) ([]byte, error) {
	in := cursor{rest: body}
	out := append(make([]byte, 0, 2*len(body)), in.take(10)...)
	for i, count := 1, int(classfile.U2(out, 8)); i < count && !in.short; i++ {
		switch tag := classfile.Tag(in.take(1)[0]); tag {
		case tagSharedString:
			out = appendUtf8(out, im.text(in.number()))
		case tagSharedDescriptor:
			out = appendUtf8(out, im.sharedDescriptor(&in))
		case classfile.TagUtf8:
			out = appendUtf8(out, string(in.take(int(classfile.U2(in.take(2), 0)))))
		default:
			out = append(append(out, byte(tag)), in.take(tag.Size())...)
			if tag.Wide() {
				i++
			}
		}
	}
	if in.short {
		return nil, errDamaged
	}
	return append(out, in.rest...), nil
}

func appendUtf8(out []byte, text string) []byte {
	out = append(out, byte(classfile.TagUtf8))
	return append(binary.BigEndian.AppendUint16(out, uint16(len(text))), text...)
}

// sharedDescriptor fills a skeleton such as "(L;I)L;" with a package and a class after each L.
func (im *Image) sharedDescriptor(in *cursor) string {
	skeleton := im.text(in.number())
	names := cursor{rest: in.take(int(in.number()))}
	var text []byte
	for _, c := range []byte(skeleton) {
		text = append(text, c)
		if c != 'L' {
			continue
		}
		if pkg := im.text(names.number()); pkg != "" {
			text = append(append(text, pkg...), '/')
		}
		text = append(text, im.text(names.number())...)
	}
	in.short = in.short || names.short
	return string(text)
}
