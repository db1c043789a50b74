// Package machine writes and reads the little machine code that package cc needs.
package machine

import "unsafe"

// ThunkSize is the room that PutThunk takes.
const ThunkSize = 32

// IsBrief reports whether the function at an address surely returns at once: no path through it has a call, a system
// call, a computed jump or a loop.
func IsBrief(function uintptr) bool {
	const longest = 400 // instructions on all paths together; a loop runs into it
	paths := []uintptr{function}
	for range longest {
		last := len(paths) - 1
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
