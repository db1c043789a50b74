package jni

import (
	"math"
	"unsafe"

	"govm/runtime/cc"
	"govm/runtime/classfile"
	"govm/runtime/env"
)

func newString(e *Env, a arguments) uint64 {
	return e.local(e.Thread.NewStringOfChars(view[uint16](a.Pointer(1), max(0, a.int(2)))))
}

func newStringUTF(e *Env, a arguments) uint64 {
	if a.Int[1] == 0 {
		return 0
	}
	return e.local(e.stringAt(a.Pointer(1)))
}

// stringAt makes a String from modified UTF-8.
func (e *Env) stringAt(address uintptr) env.Handle {
	return e.Thread.NewStringOfContent(env.ContentOfSymbol(cc.GoString(address)))
}

func (e *Env) content(a arguments) env.Content { return e.Thread.Content(e.nonNull(a.object(1))) }

func charSize(c env.Content) int { return 1 + int(truth(c.Wide)) }

func lengthOf(c env.Content) int { return len(c.Bytes) / charSize(c) }

// plainText views a string that is the same in modified UTF-8.
func plainText(c env.Content) (text string, isPlain bool) {
	return unsafe.String(unsafe.SliceData(c.Bytes), len(c.Bytes)), !c.Wide && plainPrefix(c.Bytes) == len(c.Bytes)
}

// plainPrefix counts the bytes before the first that is NUL or not ASCII.
func plainPrefix(bytes []byte) int {
	for i, b := range bytes {
		if b == 0 || b >= 0x80 {
			return i
		}
	}
	return len(bytes)
}

// modifiedUTF8 may return a view of the heap.
func modifiedUTF8(c env.Content) string {
	if text, isPlain := plainText(c); isPlain {
		return text
	}
	return classfile.EncodeUTF16(c.Chars())
}

func putChars(to uintptr, c env.Content) {
	if c.Wide {
		copy(view[byte](to, len(c.Bytes)), c.Bytes)
		return
	}
	chars := view[uint16](to, len(c.Bytes))
	for i, b := range c.Bytes {
		chars[i] = uint16(b)
	}
}

func putText(to uintptr, text string) {
	bytes := view[byte](to, len(text)+1)
	copy(bytes, text)
	bytes[len(text)] = 0
}

func getStringLength(e *Env, a arguments) uint64 { return uint64(lengthOf(e.content(a))) }

func getStringUTFLength(e *Env, a arguments) uint64 {
	return min(getStringUTFLengthAsLong(e, a), math.MaxInt32-1)
}

func getStringUTFLengthAsLong(e *Env, a arguments) uint64 {
	return uint64(len(modifiedUTF8(e.content(a))))
}

// getStringChars serves critical sections too, as most strings are in Latin-1 and need a copy anyway.
func getStringChars(e *Env, a arguments) uint64 {
	content := e.content(a)
	return a.giveChars(e.newCopy(sizeOfChars(content)), content)
}

// sizeOfChars includes a NUL.
func sizeOfChars(c env.Content) uintptr { return 2 * uintptr(lengthOf(c)+1) }

// giveChars and giveText fill a block, unless that is 0, and return it.
func (a arguments) giveChars(block uintptr, c env.Content) uint64 {
	if block != 0 {
		putChars(block, c)
		*at[uint16](block + sizeOfChars(c) - 2) = 0
		a.setFlag(2, true)
	}
	return uint64(block)
}

func (a arguments) giveText(block uintptr, text string) uint64 {
	if block != 0 {
		putText(block, text)
		a.setFlag(2, true)
	}
	return uint64(block)
}

func getStringUTFChars(e *Env, a arguments) uint64 {
	if a.object(1).peek() == 0 {
		return 0
	}
	text := modifiedUTF8(e.content(a))
	return a.giveText(e.newCopy(uintptr(len(text))+1), text)
}

func releaseString(e *Env, a arguments) uint64 {
	if a.Int[2] != 0 {
		e.freeCopy(a.Pointer(2))
	}
	return 0
}

// regionOf returns the part of a string that the arguments name.
func (a arguments) regionOf(c env.Content) (_ env.Content, isInside bool) {
	start, length := a.int(2), a.int(3)
	if start < 0 || length < 0 || start+length > lengthOf(c) {
		return c, false
	}
	c.Bytes = c.Bytes[start*charSize(c):][:length*charSize(c)]
	return c, true
}

func (e *Env) stringRegion(a arguments) env.Content {
	region, isInside := a.regionOf(e.content(a))
	if !isInside {
		e.Thread.Throw("java/lang/StringIndexOutOfBoundsException", "")
	}
	return region
}

func getStringRegion(e *Env, a arguments) uint64 {
	putChars(a.Pointer(4), e.stringRegion(a))
	return 0
}

func getStringUTFRegion(e *Env, a arguments) uint64 {
	if region := e.stringRegion(a); a.Int[4] != 0 {
		putText(a.Pointer(4), modifiedUTF8(region))
	}
	return 0
}
