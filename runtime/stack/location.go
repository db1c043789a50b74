package stack

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// Location returns where the frame stands.
func (f Frame) Location() Location { return f.locationInPlace() }

// Location is a place in a method. It is good for as long as the method's class is loaded.
type Location struct{ method, pc heap.Meta }

// Method returns the location's method.
func (l Location) Method() *class.Method { return class.MethodAt(l.method) }

// Body returns the code that has the location, or nil if that is in a stub or has been freed.
func (l Location) Body() *code.Body { return l.Method().BodyAt(l.pc) }

// BCI returns the location's bytecode index.
func (l Location) BCI() int {
	if body := l.Body(); body != nil {
		return body.BCI(l.pc)
	}
	return 0
}

// Line returns the location's source line, or -1. It allocates nothing.
func (l Location) Line() int {
	if body := l.Body(); body != nil {
		return body.File().Line(&body.Bytecode, body.BCI(l.pc))
	}
	return -1
}

// LocationAt returns the place of an interpreter frame.
func LocationAt(fp thread.Frame, pc heap.Meta) Location { return Location{fp.Header().Method, pc} }

// Hash is for tables of locations.
func (l Location) Hash() uint32 { return uint32(l.method^l.pc) * 0x9E3779B1 }

// ClassRecord returns the record of the method's class.
func (l Location) ClassRecord() *meta.Class { return meta.ClassAt(meta.MethodAt(l.method).Class) }

// IsObsolete reports whether the location is in code that does something else than its method now does.
func (l Location) IsObsolete() bool {
	body := l.Body()
	return body != nil && body.Obsolete
}

// LaterPool returns what frees the location's code, if that came with a redefinition, and else nil.
func (l Location) LaterPool() *class.Later {
	c := l.Method().Class
	if c.History == nil || l.Body() == nil {
		return nil
	}
	return c.PoolOf(l.Body().File()).Later
}

// freed is the address of an instruction whose body is gone.
const freed heap.Meta = 1

// Since returns a location that was noted in an earlier code.Epoch as it is to be read now.
func (l Location) Since(epoch uint32) Location {
	m := l.Method()
	if m.Class.History == nil || m.Flags.Has(classfile.Native) {
		return l
	}
	if body := l.Body(); body == nil || body.Epoch > epoch {
		l.pc = freed
	}
	return l
}

// Source is a place in a source file, as a stack trace gives it.
type Source struct {
	// File is empty if it is unknown.
	File string
	// Line is -2 in a native method, and -1 if it is unknown.
	Line int
}

// UnknownSource is that of code which has been freed.
func UnknownSource() Source { return Source{Line: -1} }

// Source returns the location's place in the source of the code that ran there.
func (l Location) Source() Source {
	if l.pc == freed {
		return UnknownSource()
	}
	if body := l.Body(); body != nil {
		return SourceIn(body, body.BCI(l.pc))
	}
	return EntrySource(l.Method())
}

// EntrySource returns the place at which m's current code begins.
func EntrySource(m *class.Method) Source { return Source{m.Class.File.SourceFile(), Line(m, 0)} }

// SourceIn returns the place of a bytecode of a body.
func SourceIn(body *code.Body, bci int) Source {
	return Source{body.File().SourceFile(), body.File().Line(&body.Bytecode, bci)}
}

// Line returns the source line of a bytecode index in m's current code, as Source has it.
func Line(m *class.Method, bci int) int {
	if m.Flags.Has(classfile.Native) {
		return -2
	}
	bytecode, _ := m.Class.File.Code(m.Member)
	return m.Class.File.Line(&bytecode, bci)
}
