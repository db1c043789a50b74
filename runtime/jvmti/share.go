package jvmti

// These lend Go's memory to a callback. The address is good until the pinner lets go.

import (
	"runtime"
	"unsafe"

	"govm/runtime/cc"
)

// Share returns the address of a value.
func Share[T any](pinned *runtime.Pinner, value *T) uintptr {
	pinned.Pin(value)
	return uintptr(unsafe.Pointer(value))
}

// ShareList returns the address of a list, or NULL for an empty one.
func ShareList[T any](pinned *runtime.Pinner, list []T) uintptr {
	if len(list) == 0 {
		return 0
	}
	return Share(pinned, &list[0])
}

// ShareText returns a C string.
func ShareText(pinned *runtime.Pinner, text string) uintptr {
	return Share(pinned, (*byte)(cc.CString(text)))
}
