package verify

import (
	"fmt"
	"slices"

	"govm/runtime/classfile"
)

// The first frame type of each form of stack map frame (JVMS 4.7.4).
const (
	oneItemFrame         = 64
	reservedFrame        = 128
	oneItemFrameExtended = 247
	sameFrameExtended    = 251 // those just below chop locals, those above append them
	fullFrame            = 255
)

// declaredFrame is a frame of the StackMapTable. Neighbours may share their locals.
type declaredFrame struct {
	bci int
	frame
}

// tableCursor walks a StackMapTable. Past the end it reads zeros, and notes that.
type tableCursor struct {
	rest    []byte
	overrun bool
}

// number reads a big-endian value of one or two bytes.
func (c *tableCursor) number(size int) (value int) {
	if len(c.rest) < size {
		c.overrun = true
		return 0
	}
	for _, b := range c.rest[:size] {
		value = value<<8 | int(b)
	}
	c.rest = c.rest[size:]
	return value
}

// frameStart reads a frame's type, and its distance from the frame before.
func (c *tableCursor) frameStart() (form, delta int) {
	form = c.number(1)
	if form < reservedFrame {
		return form, form % oneItemFrame
	}
	return form, c.number(2)
}

type stackMapReader struct {
	*verifier
	table tableCursor
}

func (v *verifier) stackMap() []byte { return v.file.Attribute(v.code.Attributes, "StackMapTable") }

func (v *verifier) malformed(format string, args ...any) {
	v.rejectFormat(fmt.Sprintf(format, args...), "")
}

const badStackMap = "StackMapTable format error: "

// undecodable refuses a table that is not even well formed.
func (r *stackMapReader) undecodable(problem string) {
	r.garbled = true
	r.abandon(classfile.ClassFormatError, badStackMap+problem)
}

func (r *stackMapReader) number(size int) int {
	value := r.table.number(size)
	r.checkOverrun()
	return value
}

func (r *stackMapReader) checkOverrun() {
	if r.table.overrun {
		r.undecodable("access beyond the end of attribute")
	}
}

// readStackMap fills v.declared. The current frame is the method's first.
func (v *verifier) readStackMap() {
	v.declared = v.declared[:0]
	r := stackMapReader{v, tableCursor{rest: v.stackMap()}}
	if len(r.table.rest) == 0 {
		return
	}
	last := declaredFrame{-1, frame{locals: v.keep(v.locals), thisUninit: v.thisUninit}}
	for range r.number(2) {
		r.advance(&last)
		if last.bci >= len(v.code.Bytes) || !v.starts[last.bci] {
			bad := last // so that last stays off Go's heap
			v.reject(badFrame(&bad), "StackMapTable error: bad offset", "")
		}
		v.declared = append(v.declared, last)
	}
	if len(r.table.rest) > 0 {
		r.undecodable("wrong attribute size")
	}
}

// advance turns a frame into the next one.
func (r *stackMapReader) advance(f *declaredFrame) {
	form, delta := r.table.frameStart()
	r.checkOverrun()
	if form >= reservedFrame && form < oneItemFrameExtended {
		r.undecodable("reserved frame type")
	}
	f.bci += delta + 1
	f.stack = nil
	switch {
	case form < oneItemFrame || form == sameFrameExtended:
	case form <= oneItemFrameExtended:
		f.stack = r.types(nil, 1, r.code.MaxStack)
	case form < sameFrameExtended:
		f.locals = r.chop(f.locals, sameFrameExtended-form)
		f.thisUninit = slices.Contains(f.locals, uninitThis)
	case form < fullFrame:
		kept := len(f.locals)
		f.locals = r.types(f.locals, form-sameFrameExtended, r.code.MaxLocals)
		f.thisUninit = f.thisUninit || slices.Contains(f.locals[kept:], uninitThis)
	default:
		f.locals = r.types(nil, r.number(2), r.code.MaxLocals)
		f.stack = r.types(nil, r.number(2), r.code.MaxStack)
		f.thisUninit = slices.Contains(f.locals, uninitThis)
	}
	f.thisUninit = f.thisUninit || slices.Contains(f.stack, uninitThis)
}

func (r *stackMapReader) chop(locals []vtype, count int) []vtype {
	for range count {
		if len(locals) == 0 {
			r.malformed(badStackMap + "bad type array size")
		}
		locals = locals[:len(locals)-1]
		if len(locals) > 0 && locals[len(locals)-1].isWide() {
			locals = locals[:len(locals)-1]
		}
	}
	return locals
}

// types reads count types to follow prefix.
func (r *stackMapReader) types(prefix []vtype, count, limit int) []vtype {
	slots := append(make([]vtype, 0, 64), prefix...)
	for range count {
		slots = appendSlots(slots, r.item())
	}
	if len(slots) > limit {
		r.malformed(badStackMap + "bad type array size")
	}
	return r.keep(slots)
}

func (r *stackMapReader) item() vtype {
	t := vtype(r.number(1))
	switch {
	case t == class:
		index := uint16(r.number(2))
		if r.pool.Tag(index) != classfile.TagClass {
			r.undecodable("bad class index")
		}
		return r.classAt(index)
	case t == uninit:
		bci := r.number(2)
		if bci >= len(r.code.Bytes) || !r.starts[bci] || classfile.Op(r.code.Bytes[bci]) != classfile.New {
			r.malformed(badStackMap + "bad offset for Uninitialized")
		}
		return uninit.with(bci)
	case t > uninit:
		r.undecodable("bad verification type")
	}
	return t
}
