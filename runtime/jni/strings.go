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

// modifiedUTF8 may return a view of the heap.
func modifiedUTF8(c env.Content) string {
	text := unsafe.String(unsafe.SliceData(c.Bytes), len(c.Bytes))
	isPlain := !c.Wide
	for i := 0; isPlain && i < len(text); i++ {
		isPlain = text[i] != 0 && text[i] < 0x80
	}
	if isPlain {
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
	size := 2 * uintptr(lengthOf(content))
	block := e.newCopy(size + 2)
	if block != 0 {
		putChars(block, content)
		*at[uint16](block + size) = 0
		a.setFlag(2, true)
	}
	return uint64(block)
}

func getStringUTFChars(e *Env, a arguments) uint64 {
	if a.object(1).peek() == 0 {
		return 0
	}
	text := modifiedUTF8(e.content(a))
	block := e.newCopy(uintptr(len(text)) + 1)
	if block != 0 {
		putText(block, text)
		a.setFlag(2, true)
	}
	return uint64(block)
}

func releaseString(e *Env, a arguments) uint64 {
	if a.Int[2] != 0 {
		e.freeCopy(a.Pointer(2))
	}
	return 0
}

// stringRegion returns the part of a string that the arguments name.
func (e *Env) stringRegion(a arguments) env.Content {
	c := e.content(a)
	start, length := a.int(2), a.int(3)
	if start < 0 || length < 0 || start+length > lengthOf(c) {
		e.Thread.Throw("java/lang/StringIndexOutOfBoundsException", "")
	}
	c.Bytes = c.Bytes[start*charSize(c):][:length*charSize(c)]
	return c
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
