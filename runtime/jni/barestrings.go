package jni

import (
	"math"
	"slices"

	"govm/runtime/cc"
	"govm/runtime/env"
)

// The shortcuts for strings. Those for modified UTF-8 take only ASCII. All code here is bare.

func quickNewString(e *Env, a arguments, _ byte) (uint64, bool) {
	chars := view[uint16](a.Pointer(1), max(0, a.int(2)))
	if slices.ContainsFunc(chars, func(char uint16) bool { return char > 0xFF }) {
		s, bytes := e.Thread.TryNewString(2*len(chars), true)
		copy(bytes, view[byte](a.Pointer(1), len(bytes)))
		return e.quickNew(s)
	}
	s, bytes := e.Thread.TryNewString(len(chars), false)
	for i := range bytes {
		bytes[i] = byte(chars[i])
	}
	return e.quickNew(s)
}

func quickNewStringUTF(e *Env, a arguments, _ byte) (uint64, bool) {
	if a.Int[1] == 0 {
		return 0, true
	}
	text := view[byte](a.Pointer(1), math.MaxInt32) // which is read only up to its NUL
	length := plainPrefix(text)
	if length == len(text) || text[length] != 0 {
		return 0, false
	}
	s, bytes := e.Thread.TryNewString(length, false)
	copy(bytes, text)
	return e.quickNew(s)
}

func quickStringLength(_ *Env, a arguments, _ byte) (uint64, bool) {
	content, found := env.TryContent(a.object(1).strong())
	return uint64(lengthOf(content)), found
}

func quickStringChars(_ *Env, a arguments, _ byte) (uint64, bool) {
	if content, found := env.TryContent(a.object(1).strong()); found {
		return a.giveChars(cc.Malloc(sizeOfChars(content)), content), true
	}
	return 0, false
}

func quickText(a arguments) (text string, found bool) {
	if content, found := env.TryContent(a.object(1).strong()); found {
		return plainText(content)
	}
	return "", false
}

func quickStringUTFLength(_ *Env, a arguments, _ byte) (uint64, bool) {
	text, found := quickText(a)
	return uint64(len(text)), found
}

func quickStringUTFChars(_ *Env, a arguments, _ byte) (uint64, bool) {
	if text, found := quickText(a); found {
		return a.giveText(cc.Malloc(uintptr(len(text))+1), text), true
	}
	return 0, false
}

func quickReleaseString(in *cc.Incoming) bool {
	cc.Free(in.Pointer(2))
	return true
}

func quickSubstring(a arguments) (_ env.Content, found bool) {
	if content, found := env.TryContent(a.object(1).strong()); found && a.Int[4] != 0 {
		return a.regionOf(content)
	}
	return env.Content{}, false
}

func quickStringRegion(_ *Env, a arguments, _ byte) (uint64, bool) {
	region, found := quickSubstring(a)
	if found {
		putChars(a.Pointer(4), region)
	}
	return 0, found
}

func quickStringUTFRegion(_ *Env, a arguments, _ byte) (uint64, bool) {
	region, found := quickSubstring(a)
	text, isPlain := plainText(region)
	if found && isPlain {
		putText(a.Pointer(4), text)
	}
	return 0, found && isPlain
}
