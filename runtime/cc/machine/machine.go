// Package machine writes and reads the little machine code that package cc needs.
package machine

import "unsafe"

// ThunkSize is the room that PutThunk takes.
const ThunkSize = 32

// IsBrief reports whether the function at an address surely returns at once: no path through it has a call, a system
// call, a computed jump or a loop.
func IsBrief(function uintptr) bool {
	return isBrief(function, func(uintptr) bool { return true })
}

// BriefCode returns the code of a brief function that stays near to its start and in one page, and otherwise nil.
func BriefCode(function uintptr) []byte {
	const longest, longestInstruction = 512, 15
	code := codeAt(function)
	reach := uintptr(min(len(code), longest))
	var last uintptr
	isNear := func(pc uintptr) bool {
		last = max(last, pc-function)
		return last < reach
	}
	if !isBrief(function, isNear) {
		return nil
	}
	return code[:min(len(code), int(last)+longestInstruction)]
}

// isBrief asks accept about each instruction's address, before it reads the instruction.
func isBrief(function uintptr, accept func(pc uintptr) bool) bool {
	const longest = 400 // instructions on all paths together; a loop runs into it
	paths := []uintptr{function}
	for range longest {
		last := len(paths) - 1
		if !accept(paths[last]) {
			return false
		}
		successors, ok := follow(paths[last])
		if !ok {
			return false
		}
		paths = append(paths[:last], successors...)
		if len(paths) == 0 {
			return true
		}
	}
	return false
}

// codeAt returns the bytes up to the end of the smallest page, as the next may not be mapped.
func codeAt(pc uintptr) []byte {
	const page = 4096
	return unsafe.Slice((*byte)(unsafe.Pointer(pc)), page-pc%page)
}
