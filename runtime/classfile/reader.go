package classfile

// reader is a cursor. It reports a fault by panicking with an *Error, which Parse recovers.
type reader struct {
	data []byte
	at   int
}

func (r *reader) need(n int) {
	if n > len(r.data)-r.at {
		truncated()
	}
}

func truncated() { panic(&Error{ClassFormatError, "Truncated class file"}) }

func (r *reader) bytes(n int) []byte {
	r.need(n)
	r.at += n
	return r.data[r.at-n : r.at]
}

func (r *reader) u2() uint16 { return U2(r.bytes(2), 0) }
func (r *reader) u4() int    { return int(u4(r.bytes(4), 0)) }

// attributes steps over an attribute table without looking inside.
func (r *reader) attributes() Attributes {
	count := r.u2()
	start := r.at
	for range count {
		r.bytes(int(u4(r.bytes(6), 2)))
	}
	return r.data[start:r.at]
}
