package ssa

import (
	"govm/runtime/class"
	"govm/runtime/classfile"
)

// Known is what is known of a reference.
type Known struct {
	// Class is a class that the object is an instance of, or nil.
	Class          *class.Class
	Exact, NonNull bool
	// Stable is how many dimensions of a constant array hold elements that never change once they are set.
	Stable uint8
}

// IsLeaf reports whether no class other than c can be a subtype of c.
func IsLeaf(c *class.Class) bool { return c.Leaf().Flags.Has(classfile.Final) }

// Declared returns what is known of a reference of the given declared class, which may be nil. The verifier lets
// any object pass for an interface, so those promise nothing.
func Declared(c *class.Class) Known {
	if c == nil || c.Leaf().IsInterface() {
		return Known{}
	}
	return Known{Class: c, Exact: IsLeaf(c)}
}

// Refine returns k together with what other adds to it.
func (k Known) Refine(other Known) Known {
	if other.Class != nil && !k.Exact && (k.Class == nil || other.Exact || !k.Class.Is(other.Class)) {
		k.Class, k.Exact = other.Class, other.Exact
	}
	k.NonNull = k.NonNull || other.NonNull
	return k
}

// Meet returns what is known of every one of the values.
func Meet(values []*Value) (k Known) {
	nonNull, first := true, true
	for _, v := range values {
		nonNull = nonNull && v.NonNull
		switch {
		case v.Op == Const: // null is of every class
			continue
		case first:
			k = Known{Class: v.Class, Exact: v.Exact}
		default:
			k.Exact = k.Exact && v.Exact && k.Class == v.Class
			for k.Class != nil && (v.Class == nil || !v.Class.Is(k.Class)) {
				k.Class = k.Class.Super
			}
		}
		first = false
	}
	k.NonNull = nonNull
	return k
}

// Shared returns the innermost value that the references all are, or are Pis of. It returns nil if there is none, or
// if they have a class in common that it lacks: an access checks no class, so it must stay behind the casts.
func Shared(refs ...*Value) *Value {
	shared := refs[0].Current()
	for _, v := range refs[1:] {
		for !v.isOrWraps(shared) {
			if shared.Op != Pi {
				return nil
			}
			shared = shared.Args[0].Current()
		}
	}
	if common := Meet(refs).Class; common != nil && (shared.Class == nil || !shared.Class.Is(common)) {
		return nil
	}
	return shared
}

// isOrWraps reports whether v is inner, or a chain of Pis around it.
func (v *Value) isOrWraps(inner *Value) bool {
	v = v.Current()
	for v != inner && v.Op == Pi {
		v = v.Args[0].Current()
	}
	return v == inner
}
