package ssa

import (
	"math"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
)

// Type is a value's type: one of the kinds of slot, a vector, or Void. The upper half of an Int's register is zero.
type Type = code.Kind

// The types.
const (
	Void   Type = 0
	Int         = code.Int
	Long        = code.Long
	Float       = code.Float
	Double      = code.Double
	Ref         = code.Reference
	// The vectors go by the size of their registers in bytes.
	Vector16 Type = 'X'
	Vector32 Type = 'Y'
	Vector64 Type = 'Z'
)

// IsFloating reports whether a value of the type is a float or a double.
func IsFloating(t Type) bool { return t == Float || t == Double }

// IsVector reports whether a value of the type is a vector.
func IsVector(t Type) bool { return t >= Vector16 }

// SizeOf returns how many bytes a value of the type has.
func SizeOf(t Type) int {
	switch {
	case t == Long || t == Double:
		return 8
	case IsVector(t):
		return 16 << (t - Vector16)
	}
	return 4
}

// SlotsOf returns how many slots of a frame a value of the type takes.
func SlotsOf(t Type) int { return max(1, SizeOf(t)/8) }

// Value is an operation and its result.
type Value struct {
	ID   int
	Op   Op
	Type Type
	Cond Cond
	// Word says what a Const is the record of.
	Word abi.WordKind
	// Origin is zero for most values that a pass has made.
	Origin abi.Origin
	Args   []*Value
	// Aux is a constant's bits (an Int's sign-extended), an offset, or a method record.
	Aux    int64
	Access Access
	// Subject is the class that the value tests for or allocates.
	Subject *class.Class
	// Root is where a Root constant's reference is kept during compilation.
	Root *heap.Ref
	Known
	// State is where the interpreter takes over from this value, and Objects are those in it that do not exist yet.
	State   *State
	Objects []*Object
	Reason  abi.Reason
	Block   *Block
	// Lock is the Lock that an Unlock undoes. Both are Elided if no other thread can tell.
	Lock   *Value
	Elided bool
	// Catches is set in a Call that a Caught follows.
	Catches bool
	// Handled is set in an allocation whose OutOfMemoryError has a handler.
	Handled bool
	// Settled is set in an allocation that escape analysis has put where its object escapes.
	Settled bool
	// Initializes is set in a Store that needs no barrier since its object is new, and in that object's allocation.
	Initializes bool
	// Payload is set in a Box of the Vector API, whose one argument is a vector: the class of the array for its lanes.
	Payload *class.Class

	replacement *Value
}

// Access describes a Load or a Store, whose place is Args[0] + Args[1]*Scale + Aux.
type Access struct {
	// Kind is the first letter of the descriptor, L for any reference.
	Kind  byte
	Scale uint8
	Space Space
	// Referent marks the referent of a Reference. A Peek only compares that, and does not keep it alive.
	Referent, Peek bool
	// ArrayKind is, for a Raw access whose base is null or an array of primitives, the Kind of the elements.
	ArrayKind byte
	// Lanes is, for a vector, how many elements it has. Its Args[0] may be an Address. The array of a Box that IsMask
	// has a boolean for each.
	Lanes  uint8
	IsMask bool
	// Owner is the class that declares a field, or nil if that is not known.
	Owner *class.Class
}

// Space says which other accesses an access may overlap.
type Space uint8

// The spaces.
const (
	// Field accesses overlap those of the same field, and Element accesses those of the same kind.
	Field Space = iota
	Element
	// Volatile is a field that orders the accesses around it.
	Volatile
	// Raw is a plain access through Unsafe. With a State, its base may be null and it may fault. Nothing ties it to
	// the checks that make it safe, so it stays where it is.
	Raw
	// Anywhere is like Raw, and orders the accesses around it.
	Anywhere
)

// IsUnsafe reports whether the accesses in the space have any offset for an index.
func (s Space) IsUnsafe() bool { return s == Raw || s == Anywhere }

// State is an interpreter frame, within those that it was inlined into.
type State struct {
	Caller *State
	Method *class.Method
	// PC is the instruction to run next, or the last word of a call in progress.
	PC heap.Meta
	// Values are those of the Slots that are live.
	Slots  []code.Slot
	Values []*Value
	// Locks are the Lock values of the monitors that the frame holds.
	Locks []*Value
}

// Object is an allocation that escape analysis removed, with its fields at one point. The Allocation is Elided and in
// no block.
type Object struct {
	Allocation *Value
	Fields     []*Value // Stores
}

// Base returns the value behind any Pis.
func (v *Value) Base() *Value {
	v = v.Current()
	for v.Op == Pi {
		v = v.Args[0].Current()
	}
	return v
}

// ReplaceWith makes the uses of v uses of other. Until the next Clean, they find it through Current.
func (v *Value) ReplaceWith(other *Value) { v.replacement = other }

// Current returns what has replaced v, or v.
func (v *Value) Current() *Value {
	for v.replacement != nil {
		v = v.replacement
	}
	return v
}

// IsConst reports whether v is the given constant.
func (v *Value) IsConst(bits int64) bool { return v.Op == Const && v.Aux == bits }

// IsAllocation reports whether v is a New or a NewArray.
func (v *Value) IsAllocation() bool { return v.Op == New || v.Op == NewArray }

// IsOrdered reports whether v is a Load or a Store that no other access may pass.
func (v *Value) IsOrdered() bool {
	return (v.Op == Load || v.Op == Store) && (v.Access.Space == Volatile || v.Access.Space == Anywhere)
}

// HasEffect reports whether v is needed whether or not it is used.
func (v *Value) HasEffect() bool { return v.Op.Has(Effect) || v.IsOrdered() || v.Access.Space == Raw }

// Clobbers reports whether any place in the heap may have changed after v.
func (v *Value) Clobbers() bool { return v.Op.Has(Clobbers) && !v.Elided || v.IsOrdered() }

// Offset returns where in its object a Load or a Store with a constant index is.
func (v *Value) Offset() uintptr { return uintptr(v.Aux + v.Args[1].Base().Aux*int64(v.Access.Scale)) }

// FirstCached returns the least value for which a Box gives a cached object.
func (v *Value) FirstCached() int64 {
	if v.Access.Kind == 'C' {
		return 0
	}
	return math.MinInt8
}

// EachKept calls visit for each value that the interpreter would need at v, other than the removed allocations.
func (v *Value) EachKept(visit func(*Value)) {
	keep := func(kept *Value) {
		if !kept.Elided {
			visit(kept)
		}
	}
	for s := v.State; s != nil; s = s.Caller {
		for _, kept := range s.Values {
			keep(kept)
		}
		for _, lock := range s.Locks {
			if lock.Elided {
				keep(lock.Args[0].Base())
			}
		}
	}
	for _, object := range v.Objects {
		for _, field := range object.Fields {
			keep(field.Args[2])
		}
	}
}
