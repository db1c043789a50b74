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

// CopyRefs copies count references between arrays that may overlap. The caller has checked bounds and types.
func (m *Mutator) CopyRefs(to Ref, toIndex int, from Ref, fromIndex, count int) {
	if count == 0 {
		return
	}
	source, target := ElementOffset(fromIndex), ElementOffset(toIndex)
	m.beforeBulkWrite(to, target, count)
	m.beforeBulkRead(from, source, count)
	size := uintptr(count) * RefSize
	KeepOrder()
	CopyWhole(memory.Field(to, target), memory.Field(from, source), size, RefSize)
	DirtyCards(to.Addr()+Addr(target), size)
}

// StoreAll writes the first elements of a reference array.
func (m *Mutator) StoreAll(array Ref, values []Ref) {
	if !slotsArePlain() || len(values) == 0 {
		for i, value := range values {
			m.Store(array, ElementOffset(i), value)
		}
		return
	}
	KeepOrder()
	for i, elements := 0, Elements[Ref](array)[:len(values)]; i < len(values); i++ {
		elements[i] = values[i]
	}
	DirtyCards(array.Addr()+ArrayBase, uintptr(len(values))*RefSize)
}

// TakeAll reads the first elements of a reference array, and leaves null in their place.
func (m *Mutator) TakeAll(array Ref, values []Ref) {
	if !slotsArePlain() {
		for i := range values {
			values[i] = m.Load(array, ElementOffset(i))
			m.Store(array, ElementOffset(i), 0)
		}
		return
	}
	for i, elements := 0, Elements[Ref](array)[:len(values)]; i < len(values); i++ {
		values[i], elements[i] = elements[i], 0
	}
}
