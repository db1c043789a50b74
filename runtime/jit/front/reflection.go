package front

import (
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/intrinsic"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
	"govm/runtime/meta"
)

// The small natives of Class, Array and Object that only read a class's record.

// recordOf returns the record of a mirror's class.
func (c *intrinsicCall) recordOf(mirror *ssa.Value) *ssa.Value {
	if subject := class.ForMirror(constantOf(mirror)); subject != nil {
		return c.classRecord(subject)
	}
	how := ssa.Access{Kind: 'I', Scale: 1, Owner: c.callee.Class}
	return c.add(c.access(how, c.nonNull(mirror), c.int(0), class.MirrorRecordOffset))
}

// inRecord reads the bits of a mask from a record. They never change.
func (c *intrinsicCall) inRecord(record *ssa.Value, offset int, mask int64) *ssa.Value {
	if record.Op == ssa.Const {
		return c.int(int64(*(*uint32)(unsafe.Add(heap.Meta(record.Aux).Pointer(), offset))) & mask)
	}
	return c.op(ssa.And, ssa.Int, c.withAux(ssa.LoadMeta, ssa.Int, int64(offset), record), c.int(mask))
}

func (c *intrinsicCall) classHasBit() *ssa.Value {
	offset, bit := abi.ClassSort, int64(meta.IsArray)
	switch c.row.ID {
	case intrinsic.IsInterface:
		offset, bit = abi.ClassFlags, int64(classfile.Interface)
	case intrinsic.IsPrimitive:
		bit = meta.IsPrimitive
	case intrinsic.IsHidden:
		bit = meta.IsHidden
	default:
	}
	return c.add(c.test(ssa.SetIf, c.inRecord(c.recordOf(c.args[0]), offset, bit), ssa.Ne, c.int(0)))
}

func (c *intrinsicCall) superclass() *ssa.Value {
	super := c.inRecord(c.recordOf(c.args[0]), abi.ClassSuper, -1)
	switch {
	case c.block == nil:
		return nil
	case super.IsConst(0):
		return c.null()
	case super.Op == ssa.Const:
		return c.root(class.At(heap.Meta(super.Aux)).Mirror())
	}
	mirror := func() *ssa.Value { return c.mirrorOf(c.under(c.op(ssa.Anchor, ssa.Void), super, ssa.Known{})) }
	return c.either(c.test(ssa.If, super, ssa.Ne, c.int(0)), 0.8, mirror, c.null)
}

// arrayLength builds Array.getLength. It leaves what is no array to the interpreter.
func (c *intrinsicCall) arrayLength() *ssa.Value {
	array := c.nonNull(c.args[0])
	isArray := c.inRecord(c.op(ssa.ClassOf, ssa.Int, array), abi.ClassSort, meta.IsArray)
	proof := c.guard(c.test(ssa.Guard, isArray, ssa.Ne, c.int(0)), abi.Expected)
	return c.length(c.under(proof, array, ssa.Known{}))
}

// clone copies a small object field by field, so that it need not escape, if it is of the class that it is known by.
func (c *intrinsicCall) clone() *ssa.Value {
	const largest = 96
	original := c.args[0]
	subject := original.Class
	if subject == nil || subject.Record.Sort&meta.ClonesPlainly == 0 || subject.InstanceSize > largest ||
		subject.Flags.Has(classfile.Abstract) || !subject.IsInitialized() {
		return nil
	}
	isExact := c.test(ssa.If, c.op(ssa.ClassOf, ssa.Int, original), ssa.Eq, c.classRecord(subject))
	return c.either(isExact, 0.9, func() *ssa.Value { return c.cloneFields(original, subject) }, c.callAnyway)
}

func (c *intrinsicCall) cloneFields(original *ssa.Value, subject *class.Class) *ssa.Value {
	var fields []*class.Field
	var values []*ssa.Value
	for holder := subject; holder != nil; holder = holder.Super {
		declared := holder.DeclaredFields()
		for i := range declared {
			if field := &declared[i]; !field.IsStatic() {
				fields, values = append(fields, field), append(values, c.getField(field, original))
			}
		}
	}
	clone := c.allocate(ssa.New, subject)
	for i, field := range fields {
		c.add(c.access(accessTo(field), clone, c.int(0), field.Offset, values[i]))
	}
	return clone
}
