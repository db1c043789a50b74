package saved

import (
	"encoding/binary"
	"unsafe"
)

// A record is numbers of variable length, and lists of plain values in the processor's own form.

type output struct{ bytes []byte }

func (o *output) put(numbers ...int) {
	for _, n := range numbers {
		o.bytes = binary.AppendUvarint(o.bytes, uint64(n))
	}
}

func (o *output) putBits(bits uint64) { o.bytes = binary.LittleEndian.AppendUint64(o.bytes, bits) }

func (o *output) putText(text string) {
	o.put(len(text))
	o.bytes = append(o.bytes, text...)
}

func bytesOf[T any](list []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), uintptr(len(list))*unsafe.Sizeof(list[0]))
}

// putList is for values without pointers or padding.
func putList[T any](o *output, list []T) {
	o.put(len(list))
	o.bytes = append(o.bytes, bytesOf(list)...)
}

type input struct {
	bytes []byte
	at    int
}

func (in *input) next() int {
	if first := in.bytes[in.at]; first < 0x80 {
		in.at++
		return int(first)
	}
	n, size := binary.Uvarint(in.bytes[in.at:])
	in.at += size
	return int(n)
}

func (in *input) nextBits() uint64 { return binary.LittleEndian.Uint64(in.take(8)) }

func (in *input) take(size int) []byte {
	in.at += size
	return in.bytes[in.at-size : in.at]
}

// nextText views the record.
func (in *input) nextText() string {
	text := in.take(in.next())
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func nextList[T any](in *input) []T {
	list := make([]T, in.next())
	copy(bytesOf(list), in.take(len(bytesOf(list))))
	return list
}

// viewList is nextList without the copy. Both processors read numbers at any address.
func viewList[T any](in *input) []T {
	length := in.next()
	var element T
	bytes := in.take(length * int(unsafe.Sizeof(element)))
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(bytes))), length)
}

// carveList is nextList into the start of a pool, so that a function's many short lists take one allocation.
func carveList[T any](in *input, pool *[]T) []T {
	length := in.next()
	list := (*pool)[:length:length]
	*pool = (*pool)[length:]
	copy(bytesOf(list), in.take(len(bytesOf(list))))
	return list
}
