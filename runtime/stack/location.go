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

func (l Location) body() *code.Body { return l.Method().BodyAt(l.pc) }

// BCI returns the location's bytecode index.
func (l Location) BCI() int {
	if body := l.body(); body != nil {
		return body.BCI(l.pc)
	}
	return 0
}

// Line returns the location's source line, or -1. It allocates nothing.
func (l Location) Line() int {
	if body := l.body(); body != nil {
		return body.File().Line(&body.Bytecode, body.BCI(l.pc))
	}
	return -1
}

// Line returns the source line of a bytecode index: -2 in a native method, and -1 if it is unknown.
func Line(m *class.Method, bci int) int {
	if m.Flags.Has(classfile.Native) {
		return -2
	}
	bytecode, _ := m.Class.File.Code(m.Member)
	return m.Class.File.Line(&bytecode, bci)
}

// LocationAt returns the place of an interpreter frame.
func LocationAt(fp thread.Frame, pc heap.Meta) Location { return Location{fp.Header().Method, pc} }

// Hash is for tables of locations.
func (l Location) Hash() uint32 { return uint32(l.method^l.pc) * 0x9E3779B1 }

// ClassRecord returns the record of the method's class.
func (l Location) ClassRecord() *meta.Class { return meta.ClassAt(meta.MethodAt(l.method).Class) }
