package env

import (
	"math"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/thread"
)

// Value is a Java value as a frame slot holds it. A reference in it is raw.
type Value uint64

// Void is what a native without a result returns, and Null the null reference.
const Void, Null Value = 0, 0

// Int makes a Value of an int or any narrower integer.
func Int[T ~int8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int](v T) Value {
	return Value(uint32(int32(v)))
}

// Long makes a Value of a long.
func Long[T ~int64 | ~uint64 | ~int | ~uintptr](v T) Value { return Value(v) }

// Float makes a Value of a float.
func Float(v float32) Value { return Value(math.Float32bits(v)) }

// Double makes a Value of a double.
func Double(v float64) Value { return Value(math.Float64bits(v)) }

// Ref makes a Value of a raw reference.
func Ref(r heap.Ref) Value { return Value(r) }

// Bool makes a Value of a boolean.
func Bool(v bool) Value {
	if v {
		return 1
	}
	return 0
}

// Int returns v as an int.
func (v Value) Int() int32 { return int32(v) }

// Long returns v as a long.
func (v Value) Long() int64 { return int64(v) }

// Float returns v as a float.
func (v Value) Float() float32 { return math.Float32frombits(uint32(v)) }

// Double returns v as a double.
func (v Value) Double() float64 { return math.Float64frombits(uint64(v)) }

// Bool returns v as a boolean.
func (v Value) Bool() bool { return uint8(v) != 0 }

// Ref returns v as a raw reference.
func (v Value) Ref() heap.Ref { return heap.Ref(v) }

// Arg is an argument of an upcall: a Value for a primitive, a Handle or a Mirror for a reference.
type Arg interface{ Value() Value }

// Value makes a Value an Arg.
func (v Value) Value() Value { return v }

// Mirror is the Arg for a class's java.lang.Class. The class may be nil.
type Mirror struct{ *class.Class }

// Value returns the mirror as it is now.
func (m Mirror) Value() Value {
	if m.Class == nil {
		return Null
	}
	return Ref(m.Mirror())
}

// Args are a native's arguments, counted from 0 with the receiver first. A long or a double counts as one.
type Args struct{ frame thread.Frame }

// Value returns an argument.
func (a Args) Value(i int) Value { return Value(*a.frame.Slot(code.SlotOf(i))) }

// Int returns an argument that is an int or a narrower integer.
func (a Args) Int(i int) int32 { return a.Value(i).Int() }

// Long returns a long argument.
func (a Args) Long(i int) int64 { return a.Value(i).Long() }

// Bool returns a boolean argument.
func (a Args) Bool(i int) bool { return a.Value(i).Bool() }

// Double returns a double argument.
func (a Args) Double(i int) float64 { return a.Value(i).Double() }

// Ref returns a reference argument as it is now: ask again after a safepoint.
func (a Args) Ref(i int) heap.Ref { return a.Value(i).Ref() }

// Handle returns a handle to a reference argument. It costs nothing.
func (a Args) Handle(i int) Handle { return Handle{a.frame.Ref(code.SlotOf(i))} }

// Class returns the class for an argument that is a java.lang.Class, or nil for null.
func (a Args) Class(i int) *class.Class { return ClassFor(a.Ref(i)) }

// ClassFor returns the class that a java.lang.Class stands for, or nil for null.
func ClassFor(mirror heap.Ref) *class.Class { return class.ForMirror(mirror) }

// Operand returns a slot of the top frame.
func (t *Thread) Operand(s code.Slot) Value { return Value(*t.FP.Slot(s)) }

// ArgsOf returns the parameters of a frame whose method is never compiled.
func ArgsOf(frame thread.Frame) Args { return Args{frame} }
