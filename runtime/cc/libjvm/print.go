package libjvm

import (
	"unsafe"

	"govm/runtime/cc"
)

// printers returns the jio_ functions, which are C's printf family.
func printers() map[string]cc.Handler {
	vsnprintf := cc.Default.Lookup("vsnprintf")
	vfprintf := cc.Default.Lookup("vfprintf")
	vprintf := cc.Default.Lookup("vprintf")
	// Unlike C's, it fails if the text does not fit.
	toBuffer := func(in *cc.Incoming, list cc.VaList) {
		length := int32(-1)
		if size := int64(in.Int[1]); size > 0 {
			to, format := in.Pointer(0), in.Pointer(2)
			length = int32(cc.Call(vsnprintf, to, uintptr(size), format, uintptr(unsafe.Pointer(&list))))
			if int64(length) >= size {
				length = -1
			}
		}
		in.Return(uint64(length))
	}
	toStream := func(in *cc.Incoming, list cc.VaList) {
		in.Return(uint64(cc.Call(vfprintf, in.Pointer(0), in.Pointer(1), uintptr(unsafe.Pointer(&list)))))
	}
	return map[string]cc.Handler{
		"jio_vsnprintf": func(in *cc.Incoming) { toBuffer(in, in.VaList(3)) },
		"jio_snprintf":  func(in *cc.Incoming) { toBuffer(in, in.Variadic(3)) },
		"jio_vfprintf":  func(in *cc.Incoming) { toStream(in, in.VaList(2)) },
		"jio_fprintf":   func(in *cc.Incoming) { toStream(in, in.Variadic(2)) },
		"jio_printf": func(in *cc.Incoming) {
			list := in.Variadic(1)
			in.Return(uint64(cc.Call(vprintf, in.Pointer(0), uintptr(unsafe.Pointer(&list)))))
		},
	}
}
