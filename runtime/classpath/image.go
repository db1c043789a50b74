// Package classpath finds class files: in the JDK's run-time image, in jars and in folders.
package classpath

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"
	"syscall"
	"unsafe"
)

const (
	imageMagic   = 0xCAFEDADA
	imageVersion = 0x00010000
	headerSize   = 28
	hashPrime    = 0x01000193
)

// The attributes of a location. The first four are offsets in the string table.
const (
	attrModule = iota + 1
	attrParent
	attrBase
	attrExtension
	attrOffset
	attrStoredSize // 0 if the resource is not compressed
	attrSize
	attrCount
)

type location [attrCount]uint64

var errDamaged = errors.New("damaged run-time image")

// Image is a mapped jimage file, a JDK's lib/modules. It stays mapped for the life of the process,
// since parsed classes point into it, and is safe for concurrent use.
type Image struct {
	// OnRead, if set, is told where each resource that is read lies.
	OnRead func(Extent)

	mapping                                       []byte
	redirects, offsets, locations, strings, files []byte
}

// Extent is a range of an image's file.
type Extent struct{ Start, End int }

// OpenImage maps the image at path.
func OpenImage(path string) (*Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() < headerSize {
		return nil, fmt.Errorf("%s: %w", path, errDamaged)
	}
	mapping, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	image, err := readImage(mapping)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), syscall.Munmap(mapping))
	}
	return image, nil
}

// word reads the i-th 32-bit word. An image is in the platform's byte order.
func word(b []byte, i int) uint32 { return binary.NativeEndian.Uint32(b[4*i:]) }

func readImage(data []byte) (*Image, error) {
	if len(data) < headerSize || word(data, 0) != imageMagic || word(data, 1) != imageVersion {
		return nil, errors.New("not a Java run-time image of version 1.0")
	}
	table := 4 * int(word(data, 4))
	locations := int(word(data, 5))
	names := int(word(data, 6))
	rest := data[headerSize:]
	if table == 0 || 2*table+locations+names > len(rest) {
		return nil, errDamaged
	}
	take := func(n int) (section []byte) {
		section, rest = rest[:n], rest[n:]
		return section
	}
	return &Image{nil, data, take(table), take(table), take(locations), take(names), take(len(rest))}, nil
}

// Bytes returns the whole read-only mapping.
func (im *Image) Bytes() []byte { return im.mapping }

// Index returns the range that has the names, places and sizes of all resources.
func (im *Image) Index() Extent { return Extent{0, len(im.mapping) - len(im.files)} }

// Find returns a resource such as "java/lang/Object.class" of "java.base"; nil, nil if there is none.
// Unless the image is compressed, the result is a read-only view of the mapping.
func (im *Image) Find(module, path string) ([]byte, error) {
	var buffer [192]byte
	name := append(append(append(append(buffer[:0], '/'), module...), '/'), path...)
	count := uint32(len(im.redirects) / 4)
	redirect := int32(word(im.redirects, int(hash(name, hashPrime)%count)))
	if redirect == 0 {
		return nil, nil
	}
	index := uint32(-1 - redirect)
	if redirect > 0 {
		index = hash(name, uint32(redirect)) % count
	}
	if index >= count {
		return nil, errDamaged
	}
	loc := im.location(int(index))
	// The hash is perfect only for the names that exist: any other lands on some entry too.
	if im.text(loc[attrModule]) != module || string(im.appendPath(buffer[:0], &loc)) != path {
		return nil, nil
	}
	data, err := im.content(&loc)
	if err != nil {
		return nil, fmt.Errorf("read /%s/%s: %w", module, path, err)
	}
	return data, nil
}

// ModuleOf names the module that holds a package such as "java/lang"; "" if none does.
func (im *Image) ModuleOf(pkg string) string {
	// A damaged entry names no module.
	pairs, _ := im.Find("packages", strings.ReplaceAll(pkg, "/", "."))
	for ; len(pairs) >= 8; pairs = pairs[8:] {
		if isEmpty := word(pairs, 0) != 0; !isEmpty {
			return im.text(uint64(word(pairs, 1)))
		}
	}
	return ""
}

// Resources yields the module and path of every resource, in no particular order.
func (im *Image) Resources() iter.Seq2[string, string] {
	return func(yield func(module, path string) bool) {
		for i := range len(im.offsets) / 4 {
			loc := im.location(i)
			module := im.text(loc[attrModule])
			isDirectory := module == "" || module == "modules" || module == "packages"
			if !isDirectory && !yield(module, string(im.appendPath(nil, &loc))) {
				return
			}
		}
	}
}

func hash(name []byte, seed uint32) uint32 {
	for _, b := range name {
		seed = seed*hashPrime ^ uint32(b)
	}
	return seed & 0x7FFFFFFF
}

// from returns b[offset:], or nothing for an offset that a damaged index puts outside b.
func from(b []byte, offset uint64) []byte { return b[min(offset, uint64(len(b))):] }

func (im *Image) location(index int) (loc location) {
	b := from(im.locations, uint64(word(im.offsets, index)))
	for len(b) > 0 {
		kind, end := b[0]>>3, int(b[0]&7)+2
		if kind == 0 || kind >= attrCount || end > len(b) {
			break
		}
		for _, digit := range b[1:end] {
			loc[kind] = loc[kind]<<8 | uint64(digit)
		}
		b = b[end:]
	}
	return loc
}

func (im *Image) text(offset uint64) string {
	b := from(im.strings, offset)
	return unsafe.String(unsafe.SliceData(b), max(bytes.IndexByte(b, 0), 0))
}

func (im *Image) appendPath(b []byte, loc *location) []byte {
	if parent := im.text(loc[attrParent]); parent != "" {
		b = append(append(b, parent...), '/')
	}
	b = append(b, im.text(loc[attrBase])...)
	if extension := im.text(loc[attrExtension]); extension != "" {
		b = append(append(b, '.'), extension...)
	}
	return b
}

func (im *Image) content(loc *location) ([]byte, error) {
	size, compressed := loc[attrSize], loc[attrStoredSize] != 0
	if compressed {
		size = loc[attrStoredSize]
	}
	data := from(im.files, loc[attrOffset])
	if size > uint64(len(data)) {
		return nil, errDamaged
	}
	if im.OnRead != nil {
		start := len(im.mapping) - len(data)
		im.OnRead(Extent{start, start + int(size)})
	}
	if compressed {
		return im.decompress(data[:size])
	}
	return data[:size:size], nil
}
