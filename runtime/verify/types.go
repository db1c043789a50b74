package verify

import (
	"slices"
	"strings"
	"sync"

	"govm/runtime/classfile"
)

// vtype is the type of one slot: a kind in the low byte, array dimensions in the next, and above them
// an index or bci that depends on the kind. For an array, the kind and index describe the innermost element.
type vtype uint64

const (
	top vtype = iota // unusable
	integer
	float
	double
	long
	null
	uninitThis
	class  // index in typeTable.names
	uninit // bci of the new instruction; the kinds so far have the numbers of their stack-map tags
	doubleHigh
	longHigh
	returnAddress // bci of the subroutine
	union         // index in typeTable.unions
	boolean       // this and the rest are array elements only
	byteKind
	char
	short

	dimension  vtype = 1 << 8
	indexShift       = 16
)

// The classes that have fixed places in typeTable.names. The first is for a hidden class.
const (
	hiddenSelf = class + iota<<indexShift
	object
	throwable
	cloneable
	serializable
)

// letterTypes maps the letters of descriptors and of classfile.Op.Stack.
var letterTypes = [256]vtype{
	'I': integer, 'F': float, 'J': long, 'j': longHigh, 'D': double, 'd': doubleHigh,
	'Z': boolean, 'B': byteKind, 'C': char, 'S': short,
}

func (t vtype) with(index int) vtype { return t | vtype(index)<<indexShift }
func (t vtype) index() int           { return int(t >> indexShift) }
func (t vtype) kind() vtype          { return t & 0xff }
func (t vtype) dimensions() int      { return int(t >> 8 & 0xff) }
func (t vtype) isArray() bool        { return t.dimensions() > 0 }
func (t vtype) isUninit() bool       { return t == uninitThis || t.kind() == uninit }
func (t vtype) isWide() bool         { return t == long || t == double }
func (t vtype) isHigh() bool         { return t == longHigh || t == doubleHigh }

// isObject reports whether t is null or an initialised reference.
func (t vtype) isObject() bool {
	return t.kind() == class || t == null || t.isArray() || t.kind() == union
}

// high is the type of the second slot of a long or double.
func (t vtype) high() vtype { return t - double + doubleHigh }

// widened is the type that an array element or a variable has on the stack.
func (t vtype) widened() vtype {
	if t >= boolean && t <= short {
		return integer
	}
	return t
}

func appendSlots(slots []vtype, t vtype) []vtype {
	if t.isWide() {
		return append(slots, t, t.high())
	}
	return append(slots, t)
}

// typeTable gives the class names of one class file their numbers, and caches the types of its pool entries.
type typeTable struct {
	self    vtype
	names   []string
	numbers map[string]vtype
	unions  [][]vtype
	entries []entry
	params  []vtype
}

// entry is the type of a Class, the type of a field, or the result and parameter slots of a method.
type entry struct {
	t          vtype
	start, end int32 // in typeTable.params
	known      bool
}

// idle keeps verifiers for their buffers: a program's start verifies thousands of classes in a row.
var idle sync.Pool

func newVerifier(file *classfile.File, env Hierarchy) *verifier {
	v, ok := idle.Get().(*verifier)
	if !ok {
		v = &verifier{typeTable: typeTable{numbers: map[string]vtype{}}}
	}
	v.file = file
	v.pool = &file.Pool
	v.env = env
	v.inferring, v.garbled = false, false
	v.names, v.params = append(v.names[:0], ""), v.params[:0]
	v.entries = zeroed(v.entries, file.Pool.Len())
	fixed := [...]string{classfile.Object, "java/lang/Throwable", "java/lang/Cloneable", "java/io/Serializable"}
	for _, name := range fixed {
		v.named(name)
	}
	v.self = hiddenSelf
	if !env.IsHidden() {
		v.self = v.named(file.Name)
	}
	v.entries[file.ThisIndex] = entry{t: v.self, known: true}
	return v
}

// release drops everything that points into the class, whose loader must stay collectable.
func (v *verifier) release() {
	clear(v.names)
	clear(v.numbers)
	v.file, v.pool = nil, nil
	v.method, v.code = nil, classfile.Code{}
	v.env = nil
	v.unions = nil
	idle.Put(v)
}

func (v *verifier) named(name string) vtype {
	t, ok := v.numbers[name]
	if !ok {
		t = class.with(len(v.names))
		v.names, v.numbers[name] = append(v.names, name), t
	}
	return t
}

// described returns the type of a value with the given field descriptor; top for void.
func (v *verifier) described(descriptor string) vtype {
	element := strings.TrimLeft(descriptor, "[")
	t := letterTypes[element[0]]
	if element[0] == 'L' {
		t = v.named(element[1 : len(element)-1])
	}
	return (t + vtype(len(descriptor)-len(element))*dimension).widened()
}

func (v *verifier) appendSignature(slots []vtype, descriptor string) (_ []vtype, result vtype) {
	length := len("()")
	for param := range classfile.Params(descriptor) {
		slots = appendSlots(slots, v.described(param))
		length += len(param)
	}
	return slots, v.described(descriptor[length:])
}

// classAt returns the type that a Class entry names.
func (v *verifier) classAt(index uint16) vtype {
	e := &v.entries[index]
	if !e.known {
		if name := v.pool.Text(index); name[0] == '[' {
			*e = entry{t: v.described(name), known: true}
		} else {
			*e = entry{t: v.named(name), known: true}
		}
	}
	return e.t
}

// signatureAt returns the parameter slots and result of a method reference, or the type of a field or constant.
func (v *verifier) signatureAt(index uint16) (params []vtype, result vtype) {
	e := &v.entries[index]
	if !e.known {
		e.start = int32(len(v.params))
		if descriptor := v.pool.Descriptor(index); descriptor[0] == '(' {
			v.params, e.t = v.appendSignature(v.params, descriptor)
		} else {
			e.t = v.described(descriptor)
		}
		e.end, e.known = int32(len(v.params)), true
	}
	return v.params[e.start:e.end], e.t
}

// assignable reports whether a value of type from may be used as a to, which is never a union.
func (v *verifier) assignable(from, to vtype) bool {
	return from == to || to == top || v.subtype(from, to)
}

func (v *verifier) subtype(from, to vtype) bool {
	switch {
	case !from.isObject() || !to.isObject() || to == null:
		return false
	case from == null || to == object:
		return true
	case to.isArray():
		return from.isArray() && v.assignable(from-dimension, to-dimension)
	case from.isArray():
		// HotSpot's old verifier takes an array of primitives for a plain Object.
		plainObject := v.inferring && !(from - dimension).isObject()
		return v.isInterface(to) && (to == cloneable || to == serializable || plainObject)
	}
	return v.isInterface(to) || v.isSubclass(from, to)
}

func (v *verifier) isInterface(t vtype) bool {
	if t == v.self {
		return v.file.Flags.Has(classfile.Interface)
	}
	return v.env.IsInterface(v.names[t.index()])
}

func (v *verifier) isSubclass(from, to vtype) bool {
	switch {
	case from == to:
		return true
	case from.kind() == union:
		return !slices.ContainsFunc(v.unions[from.index()], func(t vtype) bool { return !v.isSubclass(t, to) })
	case to == hiddenSelf:
		return false
	case from == v.self:
		return v.file.Super != "" && v.env.IsSubclass(v.file.Super, v.names[to.index()])
	}
	return v.env.IsSubclass(v.names[from.index()], v.names[to.index()])
}

// merge returns the type of a slot that holds old on some paths and added on another; old if that covers both.
func (v *verifier) merge(old, added vtype) vtype {
	switch {
	case old == added:
		return old
	case !old.isObject() || !added.isObject():
		return top
	case added == null:
		return old
	case old == null:
		return added
	case old.isArray() && added.isArray():
		if element := v.merge(old-dimension, added-dimension); element != top {
			return element + dimension
		}
		return object
	case old == object || added == object || old.isArray() || added.isArray():
		return object
	}
	return v.unite(old, added)
}

// unite returns a union in place of the common superclass of two classes, which their loader might not know by its
// name, or might know as another class. A union is assignable to just what that superclass would be.
func (v *verifier) unite(old, added vtype) vtype {
	members := v.members(old)
	count := len(members)
	for _, t := range v.members(added) {
		if !slices.Contains(members, t) {
			members = append(slices.Clip(members), t)
		}
	}
	if len(members) == count {
		return old
	}
	// This also loads the classes, as HotSpot does here.
	if v.isInterface(members[0]) || slices.ContainsFunc(members[count:], v.isInterface) {
		return object
	}
	v.spend(len(members))
	v.unions = append(v.unions, members)
	return union.with(len(v.unions) - 1)
}

func (v *verifier) members(t vtype) []vtype {
	if t.kind() == union {
		return v.unions[t.index()]
	}
	return []vtype{t}
}
