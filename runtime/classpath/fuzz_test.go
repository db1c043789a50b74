package classpath

import (
	"encoding/binary"
	"slices"
	"testing"
)

// FuzzImage wants an error, never a panic, from a damaged index or resource.
func FuzzImage(f *testing.F) {
	words := func(values ...uint32) []byte {
		b, _ := binary.Append(nil, binary.NativeEndian, values)
		return b
	}
	const names = "\x00m\x00A\x00compact-cp\x00(L;)V\x00"
	body := []byte{0, 0, 0, 0, 0, 0, 0, 0, 0, 3, tagSharedString, 0xa3, tagSharedDescriptor, 0xb0, 0xa2, 0xa1, 0xa3}
	resource := slices.Concat(words(compressedMagic, 0, 0, 0, 0, 5, 0), []byte{1}, body)
	entry := []byte{attrModule << 3, 1, attrBase << 3, 3, attrStoredSize << 3, byte(len(resource)), 0}
	header := words(imageMagic, imageVersion, 0, 1, 1, uint32(len(entry)), uint32(len(names)), ^uint32(0), 0)
	seed := slices.Concat(header, entry, []byte(names), resource)
	image, _ := readImage(seed)
	if data, err := image.Find("m", "A"); err != nil || string(data[10:]) != "\x01\x00\x01A\x01\x00\x08(Lm/A;)V" {
		f.Fatalf("the seed reads as %q, %v", data, err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		image, err := readImage(data)
		if err != nil {
			return
		}
		for module, path := range image.Resources() {
			image.ModuleOf(path)
			if data, err := image.Find(module, path); data != nil && err != nil {
				t.Errorf("both data and %v", err)
			}
		}
	})
}
