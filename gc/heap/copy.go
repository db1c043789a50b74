package heap

import "unsafe"

// wholeCopyLimit is the size up to which Go's memmove uses only loads and stores of whole, aligned elements.
// Above it, it may use a byte-wise string instruction, which another thread could see half done.
const wholeCopyLimit = 1024

// CopyWhole copies size bytes between ranges that may overlap, so that no other thread sees part of an element.
func CopyWhole(to, from unsafe.Pointer, size, elementSize uintptr) {
	target, source := unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(from), size)
	switch {
	case size <= wholeCopyLimit || elementSize == 1:
		copy(target, source)
	case uintptr(to)-uintptr(from) >= size:
		for at := uintptr(0); at < size; at += wholeCopyLimit {
			copy(target[at:min(at+wholeCopyLimit, size)], source[at:])
		}
	default:
		for end := size; end > 0; end -= min(end, wholeCopyLimit) {
			at := end - min(end, wholeCopyLimit)
			copy(target[at:end], source[at:])
		}
	}
}
