package stack

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// Frame is a method's activation. One compiled frame may stand for several.
type Frame struct {
	FP thread.Frame
	PC heap.Meta
	// Scope and Compiled are set for a method in a compiled frame.
	Scope    *abi.Scope
	Compiled jit.Frame
}

// locationInPlace spares a stack trace the copy of each frame that Location would make.
func (f *Frame) locationInPlace() Location {
	if f.Scope != nil {
		return Location{f.Scope.Method.Meta, f.PC}
	}
	return Location{f.FP.Header().Method, f.PC}
}

// MethodMeta returns the record of the frame's method, or 0 for an upcall's entry.
func (f Frame) MethodMeta() heap.Meta { return f.locationInPlace().method }

// Method returns the frame's method.
func (f Frame) Method() *class.Method { return class.MethodAt(f.MethodMeta()) }

// Is reports whether the frame's method has any of the traits.
func (f Frame) Is(traits meta.Traits) bool { return meta.MethodAt(f.MethodMeta()).Traits&traits != 0 }

// IsPlumbing reports whether the frame belongs to reflection or method handles.
func (f Frame) IsPlumbing() bool { return f.Is(meta.Plumbing) }

// HasElidedMonitors reports whether the frame has entered monitors that its thread's lock stack lacks.
func (f Frame) HasElidedMonitors() bool {
	return f.Scope != nil && slices.Contains(f.Scope.Elided, true)
}

// Body returns the code that the frame is running, or nil if the frame holds only arguments.
func (f Frame) Body() *code.Body { return f.Location().Body() }

// Slots returns the size of an interpreter frame.
func (f Frame) Slots() int {
	record := meta.MethodAt(f.MethodMeta())
	if f.PC == record.Entry && code.InstrAt(f.PC).Op == code.Native { // the quick answer for C's calls of Java
		return int(record.Args)
	}
	if body := f.Body(); body != nil {
		return body.Slots
	}
	return f.Method().Args()
}
