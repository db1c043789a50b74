package front

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// The Vector API ends in static methods of VectorSupport, each of which takes an operation, classes and a number of
// lanes that are constant once the library is inlined, then the operands, and last a function that does the work in
// Java. This file has what their builders share: an operand is an Unbox and a result a Box, and escape analysis removes
// the objects between them. Where anything is not constant, or the processor cannot do it, the function runs.

// vectorClass describes a class of vectors, masks or shuffles.
type vectorClass struct {
	Class *class.Class
	// Shape is that of the register. A mask has lanes of integers there, and booleans in its array.
	simd.Shape
	isMask, isShuffle bool
}

const vectorSupport = "jdk/internal/vm/vector/VectorSupport$"

// payloadOf returns the field in which the objects of a class keep their lanes, and the name of their kind.
func payloadOf(c *class.Class) (_ *class.Field, kind string) {
	for ; c != nil && c.Super != nil && c.Loader.IsBoot(); c = c.Super {
		if c.Super.Name == vectorSupport+"VectorPayload" {
			return c.Super.FieldNamed("payload"), c.Name[len(vectorSupport):]
		}
	}
	return nil, ""
}

// arrayElement returns the element of the array that a method without arguments returns, or 0.
func arrayElement(c *class.Class, name string) simd.Element {
	for _, element := range "BSIJFD" {
		if c.Method(name, "()["+string(element)) != nil {
			return simd.Element(element)
		}
	}
	return 0
}

// vectorCall reads the arguments of a call from the first to the last, and makes its operations. Those wait in pending
// until all have turned out possible.
type vectorCall struct {
	*intrinsicCall
	simd.Builder
	rest        []*ssa.Value
	descriptors []string
	pending     []*ssa.Value
}

func (c *intrinsicCall) vectorOperation() *ssa.Value {
	v := &vectorCall{intrinsicCall: c, rest: c.args, descriptors: parameters(c.callee)}
	v.Builder = simd.Builder{Func: c.Graph.Func, Unit: c.Vectors, Place: func(value *ssa.Value) *ssa.Value {
		v.pending = append(v.pending, value)
		return value
	}}
	if c.callee.Name == "maybeRebox" {
		return c.args[0]
	}
	result := v.build()
	if result == nil || v.Failed || c.block == nil {
		return nil
	}
	for _, value := range v.pending {
		c.block.Add(value)
	}
	c.HasVectors = true
	return result
}

func (v *vectorCall) next() *ssa.Value {
	arg := v.rest[0]
	v.rest, v.descriptors = v.rest[1:], v.descriptors[1:]
	return arg
}

func (v *vectorCall) nextConstant() int64 {
	arg := v.next().Base()
	v.Failed = v.Failed || arg.Op != ssa.Const
	return arg.Aux
}

// nextClasses reads the classes and the number of lanes that follows them. One of the classes is the element. One
// that is null gives a vectorClass that has only the shape.
func (v *vectorCall) nextClasses() (classes []vectorClass) {
	var mirrors []*class.Class
	for v.descriptors[0] == "Ljava/lang/Class;" {
		mirrors = append(mirrors, class.ForMirror(constantOf(v.next())))
	}
	var lanes int64
	if v.descriptors[0] == "I" {
		lanes = v.nextConstant()
	} else { // the operand comes first
		lanes = v.rest[1].Base().Aux
		v.Failed = v.Failed || v.rest[1].Base().Op != ssa.Const
	}
	element := mirrors[len(mirrors)-1]
	for _, c := range mirrors {
		if c != nil && c.Primitive != 0 {
			element = c
		}
	}
	if element == nil || element.Primitive == 0 || lanes < 1 || lanes&(lanes-1) != 0 {
		v.Failed = true
		return nil
	}
	shape := simd.Shape{Element: simd.Element(element.Primitive), Lanes: int(lanes)}
	for _, c := range mirrors {
		if c != element {
			classes = append(classes, describeVectors(c, shape))
		}
	}
	v.Failed = v.Failed || classes[0].Class == nil || classes[0].Size() > v.Unit.Size
	return classes
}

func describeVectors(c *class.Class, shape simd.Shape) vectorClass {
	payload, kind := payloadOf(c)
	if payload == nil || !c.IsInitialized() || c.Flags.Has(classfile.Abstract) {
		return vectorClass{Shape: shape}
	}
	described := vectorClass{c, shape, kind == "VectorMask", kind == "VectorShuffle"}
	switch {
	case described.isMask:
		described.Shape = shape.Integral()
	case described.isShuffle && arrayElement(c, "indices") != 0:
		described.Element = arrayElement(c, "indices")
	case described.isShuffle:
		described.Element = simd.Byte
	}
	return described
}

func (c vectorClass) access() ssa.Access {
	return ssa.Access{Kind: byte(c.Element), Lanes: uint8(c.Lanes), IsMask: c.isMask}
}

// nextVector reads an operand.
func (v *vectorCall) nextVector(c vectorClass) simd.Vector {
	object := v.next()
	if c.Class == nil {
		v.Failed = true
		return v.Repeat(c.Shape, 0)
	}
	return simd.Vector{Value: v.unbox(v.ofClass(object, c.Class, abi.Expected), c.access()), Shape: c.Shape}
}

// nextMask reads the mask of an operation, if the release has one there and it is not null.
func (v *vectorCall) nextMask(classes []vectorClass) (mask simd.Vector, isMasked bool) {
	if v.descriptors[0] != "L"+vectorSupport+"VectorMask;" {
		return mask, false
	}
	if v.rest[0].Base().IsConst(0) {
		v.next()
		return mask, false
	}
	return v.nextVector(classes[len(classes)-1]), true
}

// ofClass leaves an object that is not exactly of a class to the interpreter.
func (b *builder) ofClass(object *ssa.Value, c *class.Class, reason abi.Reason) *ssa.Value {
	object = b.nonNull(object)
	test := b.test(ssa.Guard, b.op(ssa.ClassOf, ssa.Int, object), ssa.Eq, b.classRecord(c))
	return b.under(b.guard(test, reason), object, ssa.Known{Class: c, Exact: true})
}

func (b *builder) unbox(object *ssa.Value, how ssa.Access) *ssa.Value {
	vector := b.New(ssa.Unbox, simd.ShapeOf(how).Type(), object)
	if payload, _ := payloadOf(object.Class); payload != nil {
		vector.Aux = int64(payload.Offset)
	}
	vector.Access = how
	return b.add(vector)
}

// newBox returns a Box, not yet added, or nil if the class of its array is not loaded.
func (b *builder) newBox(c *class.Class, how ssa.Access, vector *ssa.Value) *ssa.Value {
	element := how.Kind
	if how.IsMask {
		element = 'Z'
	}
	payload, _ := payloadOf(c)
	box := b.New(ssa.Box, ssa.Ref, vector)
	box.Aux, box.Access = int64(payload.Offset), how
	box.Subject, box.Known = b.mention(c), ssa.Known{Class: c, Exact: true, NonNull: true}
	box.Payload, box.State = b.runtime.Primitive(element).Array.Load(), b.before()
	if box.Payload == nil {
		return nil
	}
	b.omitInitCheck(c)
	return box
}

// result boxes a vector.
func (v *vectorCall) result(c vectorClass, x simd.Vector) *ssa.Value {
	if c.Class == nil || v.Failed {
		return nil
	}
	box := v.newBox(c.Class, c.access(), v.Resize(x, c.Shape).Value)
	if box == nil {
		return nil
	}
	return v.Place(box)
}

// A vector that a loop carries is taken to keep its class, or the calls on it could not be inlined. It gets a new box
// before the loop, so that the phi has nothing but boxes. The API promises nothing about a vector's identity.

func (b *builder) isCarriedVector(v *ssa.Value) bool {
	if v.Type != ssa.Ref || !v.Exact || !v.NonNull || !b.Prune {
		return false
	}
	payload, _ := payloadOf(v.Class)
	return payload != nil
}

func (b *builder) reboxVectors(header *node) {
	for i, v := range slices.Clone(b.slots) {
		slot := code.SlotOf(i)
		if !header.assigned.has(slot) || !b.liveBefore(header.start).has(slot) || !b.isCarriedVector(v) {
			continue
		}
		how, isKnown := b.accessOf(v)
		if !isKnown {
			continue
		}
		b.state = nil
		if box := b.newBox(v.Class, how, b.unbox(v, how)); box != nil {
			b.slots[i] = b.add(box)
			b.HasVectors = true
		}
	}
}

// accessOf finds the shape of an object that is a Box or a constant.
func (b *builder) accessOf(object *ssa.Value) (how ssa.Access, isKnown bool) {
	if object.Base().Op == ssa.Box {
		return object.Base().Access, true
	}
	payload, kind := payloadOf(object.Class)
	if constantOf(object) == 0 || kind != "Vector" { // its class settles its shape
		return how, false
	}
	array := heap.Ref(b.runtime.Read(constantOf(object), payload.Offset, 'L'))
	how = ssa.Access{Kind: class.Of(array).Element.Primitive, Lanes: uint8(array.Length())}
	return how, array.Length()&(array.Length()-1) == 0 && simd.ShapeOf(how).Size() <= b.Vectors.Size
}

func (b *builder) newLoopPhi(first *ssa.Value) *ssa.Value {
	phi := b.New(ssa.Phi, first.Type, first)
	if b.isCarriedVector(first) {
		phi.Known = ssa.Known{Class: first.Class, Exact: true, NonNull: true}
	}
	return phi
}

// keepVectorClasses checks on a back edge what newLoopPhi has taken for granted.
func (b *builder) keepVectorClasses(header *node) {
	for i, phi := range header.header.Phis {
		if next := b.slots[header.phiSlots[i].Index()]; phi.Exact && b.block != nil {
			b.state = b.capture(b.PC(header.start), b.liveBefore(header.start))
			notNull := b.guard(b.test(ssa.Guard, b.as(next, ssa.Ref), ssa.Ne, b.null()), abi.Unreached)
			next = b.under(notNull, b.as(next, ssa.Ref), ssa.Known{NonNull: true})
			b.set(header.phiSlots[i], b.ofClass(next, phi.Class, abi.Unreached))
			b.state = nil
		}
	}
}
