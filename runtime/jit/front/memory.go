package front

import (
	"strings"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/deps"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/saved"
	"govm/runtime/jit/ssa"
)

// accessKind returns the ssa.Access kind for a descriptor. Booleans are bytes once they are stored.
func accessKind(descriptor string) byte {
	switch descriptor[0] {
	case '[':
		return 'L'
	case 'Z':
		return 'B'
	}
	return descriptor[0]
}

func typeOf(kind byte) ssa.Type { return code.KindOf(string(kind)) }

// access returns a Load, or with a value a Store, not yet added.
func (b *builder) access(how ssa.Access, base, index *ssa.Value, offset uintptr, value ...*ssa.Value) *ssa.Value {
	v := b.New(ssa.Load, typeOf(how.Kind), append([]*ssa.Value{base, index}, value...)...)
	v.Access, v.Aux = how, int64(offset)
	if len(value) > 0 {
		v.Args[2] = b.as(value[0], v.Type)
		v.Op, v.Type = ssa.Store, ssa.Void
	}
	return v
}

func (b *builder) length(array *ssa.Value) *ssa.Value {
	if constant := constantOf(array); constant != 0 && class.Of(constant).Element != nil && b.mayFold(array, nil) {
		b.noteRead(saved.Read{Way: saved.Length, Bits: uint64(constant.Length())}, array, nil)
		return b.int(int64(constant.Length()))
	}
	return b.op(ssa.Length, ssa.Int, array)
}

func (b *builder) inBounds(index, length *ssa.Value) *ssa.Value {
	proof := b.check(b.test(ssa.Guard, index, ssa.Below, length), abi.OutOfBounds, index, length)
	return b.under(proof, index, ssa.Known{})
}

// elementKind returns the ssa.Access kind of an array load or store.
func elementKind(op classfile.Op) byte {
	switch op {
	case classfile.Iaload, classfile.Iastore:
		return 'I'
	case classfile.Laload, classfile.Lastore:
		return 'J'
	case classfile.Faload, classfile.Fastore:
		return 'F'
	case classfile.Daload, classfile.Dastore:
		return 'D'
	case classfile.Aaload, classfile.Aastore:
		return 'L'
	case classfile.Baload, classfile.Bastore:
		return 'B'
	case classfile.Caload, classfile.Castore:
		return 'C'
	default:
		return 'S'
	}
}

// element builds an array load or store.
func (b *builder) element(instr *code.Instr, isStore bool) {
	array := b.object(instr.B)
	length := b.length(array)
	bytes, bci := b.bytecode(b.index)
	kind := elementKind(classfile.Op(bytes[bci]))
	how := ssa.Access{Kind: kind, Scale: uint8(class.SizeOf(string(kind))), Space: ssa.Element}
	index := b.inBounds(b.get(instr.C, ssa.Int), length)
	if b.block == nil {
		return
	}
	if !isStore {
		b.set(instr.A, b.loadElement(how, array, index))
		return
	}
	value := b.get(instr.A, typeOf(kind))
	switch {
	case kind == 'L':
		b.checkpoint(value)
		b.checkStorable(array, value)
	case kind == 'B' && !value.IsConst(0) && !value.IsConst(1): // boolean[] keeps one bit
		value = b.op(ssa.And, ssa.Int, value, b.elementMask(array))
	}
	b.add(b.access(how, array, index, heap.ArrayBase, value))
}

// checkStorable gives its test the array's declared class if that would do. The array most often has just that one.
func (b *builder) checkStorable(array, value *ssa.Value) {
	test := b.test(ssa.Guard, array, ssa.Storable, value)
	if declared := array.Class; declared != nil && declared.Element != nil {
		if fits, known := ssa.Decide(b.typeTest(ssa.Guard, value, ssa.Castable, declared.Element)); known && fits {
			test.Subject = declared
		}
	}
	b.check(test, abi.BadElement, value)
}

func (b *builder) elementMask(array *ssa.Value) *ssa.Value {
	if array.Exact {
		return b.int(int64(int8(array.Class.Record.ElementMask)))
	}
	return b.withAux(ssa.LoadMeta, ssa.Int, int64(elementMaskOffset), b.op(ssa.ClassOf, ssa.Int, array))
}

func (b *builder) loadElement(how ssa.Access, array, index *ssa.Value) *ssa.Value {
	if stable := array.Base().Stable; stable > 0 && index.Op == ssa.Const && b.mayFold(array, nil) {
		offset := heap.ArrayBase + uintptr(index.Aux)*uintptr(how.Scale)
		if v := b.fold(array, constantPlace{offset: offset, kind: how.Kind, dimensions: stable - 1}); v != nil {
			return v
		}
	}
	v := b.access(how, array, index, heap.ArrayBase)
	if array.Class != nil && how.Kind == 'L' {
		v.Known = ssa.Declared(array.Class.Element)
	}
	return b.add(v)
}

// constantPlace is a field or an element that never changes once it is not zero, or if it isFinal, at all.
type constantPlace struct {
	field   *class.Field
	offset  uintptr
	kind    byte
	isFinal bool
	// dimensions is the ssa.Known's Stable for an array that is there.
	dimensions uint8
}

// fold returns the constant for a place in a constant object, or nil.
func (b *builder) fold(object *ssa.Value, place constantPlace) *ssa.Value {
	bits := b.runtime.Read(constantOf(object), place.offset, place.kind)
	read := saved.Read{Way: saved.Field, Offset: place.offset, Kind: place.kind}
	switch {
	case bits == 0 && !place.isFinal, place.kind != 'L' && !b.mayFold(object, place.field):
		return nil
	case place.kind != 'L' || bits == 0:
		read.Bits = bits
		b.noteRead(read, object, nil)
		return b.Const(typeOf(place.kind), int64(bits))
	}
	v := b.root(heap.Ref(bits))
	v.Stable = max(v.Stable, place.dimensions)
	b.noteRead(read, object, v)
	b.passOnPublicity(object, v, place.field)
	return v
}

// field builds a load or store of an instance or static field.
func (b *builder) field(instr *code.Instr, isStore bool) {
	field := b.entry().Field
	var object *ssa.Value
	if field.IsStatic() {
		b.omitInitCheck(field.Class)
		object = b.root(b.mention(field.Class).Mirror())
	} else {
		object = b.object(instr.B)
	}
	if !isStore {
		b.set(instr.A, b.getField(field, object))
		return
	}
	value := b.get(instr.A, code.KindOf(field.Descriptor))
	if field.Descriptor == "Z" {
		value = b.narrow(value, 'Z')
	}
	b.checkpoint(value)
	b.add(b.access(accessTo(field), object, b.int(0), field.Offset, value))
	if field.Flags.Has(classfile.Volatile) {
		b.op(ssa.Fence, ssa.Void)
	}
}

func accessTo(field *class.Field) ssa.Access {
	how := ssa.Access{Kind: accessKind(field.Descriptor), Scale: 1, Owner: field.Class}
	// A referent changes at any safepoint, and a concurrent collector must see it read.
	isReferent := field.Name == "referent" && field.Class.Name == "java/lang/ref/Reference"
	if isReferent || field.Flags.Has(classfile.Volatile) {
		how.Space, how.Referent = ssa.Volatile, isReferent
	}
	return how
}

func (b *builder) getField(field *class.Field, object *ssa.Value) *ssa.Value {
	how := accessTo(field)
	if constantOf(object) != 0 && b.block != nil {
		isStable := field.Class.Privileged &&
			field.Class.File.HasAnnotation(field.Attributes, "Ljdk/internal/vm/annotation/Stable;")
		var dimensions uint8
		if isStable {
			dimensions = uint8(len(field.Descriptor) - len(strings.TrimLeft(field.Descriptor, "[")))
		}
		if isFinal := neverChanges(field); isFinal || isStable {
			if v := b.fold(object, constantPlace{field, field.Offset, how.Kind, isFinal, dimensions}); v != nil {
				b.Dependencies.Add(deps.Constant(field))
				return v
			}
		}
	}
	v := b.access(how, object, b.int(0), field.Offset)
	v.Known = b.declared(field.Class, field.Descriptor)
	return b.add(v)
}

// neverChanges reports whether a field is final in a way that neither reflection nor the library undoes.
func neverChanges(field *class.Field) bool {
	c := field.Class
	switch {
	case !field.Flags.Has(classfile.Final):
		return false
	case c.Name == "java/lang/System", c.Name == "java/lang/invoke/CallSite", field.Name == "form":
		return false
	case field.IsTrustedFinal():
		return !field.IsStatic() || !c.ReassignsStaticFinals()
	case !c.Loader.IsBoot():
		return false
	case c.Name == "java/lang/String":
		return true
	case strings.HasPrefix(c.Name, "java/lang/invoke/"), strings.HasPrefix(c.Name, "sun/invoke/"):
		return true
	case strings.HasPrefix(c.Name, "jdk/incubator/vector/"), strings.HasPrefix(c.Name, "jdk/internal/foreign/"):
		return true
	case strings.HasPrefix(c.Name, "java/util/concurrent/atomic/") && strings.Contains(c.Name, "FieldUpdater"):
		return true
	}
	return c.Super != nil && c.Super.Name == "java/lang/Number" && field.Name == "value"
}
