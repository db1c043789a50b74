package loader

import (
	"strings"
	"sync/atomic"

	"govm/runtime/class"
	"govm/runtime/classfile"
)

var nativePrefixes atomic.Pointer[[]string]

// SetNativePrefixes gives the prefixes with which agents rename the native methods that they wrap: those of all
// environments, in the order in which they are applied.
func SetNativePrefixes(prefixes []string) { nativePrefixes.Store(&prefixes) }

// NativeWrapper returns the method under whose name a native method is looked up if its own name finds nothing: the
// one that has its name without the agents' prefixes, and is not native. It is nil if there is none.
func NativeWrapper(m *class.Method) *class.Method {
	prefixes := nativePrefixes.Load()
	if prefixes == nil {
		return nil
	}
	name := m.Name
	for i := len(*prefixes) - 1; i >= 0; i-- {
		name = strings.TrimPrefix(name, (*prefixes)[i])
	}
	wrapper := m.Class.FindMethod(name, m.Descriptor)
	if wrapper == nil || wrapper.Flags.Has(classfile.Native) {
		return nil
	}
	return wrapper
}

// WrappedNative returns m if it is native, and else the native method that agents have made it a wrapper of, or nil.
func WrappedNative(m *class.Method) *class.Method {
	var prefixes []string
	if current := nativePrefixes.Load(); current != nil {
		prefixes = *current
	}
	for _, prefix := range prefixes {
		inner := m.Class.FindMethod(prefix+m.Name, m.Descriptor)
		if inner != nil && !m.Flags.Has(classfile.Native) {
			m = inner
		}
	}
	if !m.Flags.Has(classfile.Native) {
		return nil
	}
	return m
}
