package front

import (
	"strings"

	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// The methods of VectorSupport, and the operations that they name by its constants.

func (v *vectorCall) build() *ssa.Value {
	var operation string
	if v.descriptors[0] == "I" {
		operation = v.operationNamed(v.nextConstant())
	}
	classes := v.nextClasses()
	if v.Failed {
		return nil
	}
	switch c := classes[0]; v.callee.Name {
	case "broadcastCoerced", "fromBitsCoerced":
		return v.result(c, v.fromBits(c))
	case "unaryOp", "binaryOp", "ternaryOp", "broadcastInt", "rearrangeOp", "selectFromOp":
		x := v.nextVector(c)
		result := v.lanewise(operation, classes, x)
		if mask, isMasked := v.nextMask(classes); isMasked {
			if operation == "" { // a rearrangement
				x = v.Repeat(c.Shape, 0)
			}
			result = v.Blend(mask, result, x)
		}
		return v.result(c, result)
	case "load", "loadMasked", "store", "storeMasked":
		return v.transfer(classes)
	case "compare":
		return v.result(classes[1], v.compare(operation, classes))
	case "blend":
		x, y := v.nextVector(c), v.nextVector(c)
		return v.result(c, v.Blend(v.nextVector(classes[1]), y, x))
	case "convert":
		return v.convert(operation, c)
	case "reductionCoerced":
		return v.reduce(operation, classes)
	case "test", "maskReductionCoerced":
		return v.askMask(operation, c)
	default:
		return v.moveLanes(operation, classes)
	}
}

// operationNamed returns the name of the constant of VectorSupport that has a value, without its prefix. The values
// differ between releases.
func (v *vectorCall) operationNamed(value int64) string {
	prefix := "VECTOR_OP_"
	if v.callee.Name == "compare" || v.callee.Name == "test" {
		prefix = "BT_"
	}
	holder := v.callee.Class
	for i := range holder.Fields {
		field := &holder.Fields[i]
		name, isOfKind := strings.CutPrefix(field.Name, prefix)
		if isOfKind && int32(v.runtime.Read(holder.Mirror(), field.Offset, 'I')) == int32(value) {
			return name
		}
	}
	v.Failed = true
	return ""
}

func (v *vectorCall) fail(x simd.Vector) simd.Vector {
	v.Failed = true
	return x
}

// broadcastBits puts the low bits of a Long in every lane.
func (v *vectorCall) broadcastBits(s simd.Shape, bits *ssa.Value) simd.Vector {
	if s.Element.Size() < 8 {
		bits = v.Scalar(ssa.Convert, ssa.Int, bits)
	}
	return v.Broadcast(s.Integral(), bits).As(s.Element)
}

// toBits is the reverse, for one lane.
func (v *vectorCall) toBits(scalar *ssa.Value) *ssa.Value {
	switch scalar.Type {
	case ssa.Double:
		return v.Scalar(ssa.Reinterpret, ssa.Long, scalar)
	case ssa.Float:
		return v.toBits(v.Scalar(ssa.Reinterpret, ssa.Int, scalar))
	case ssa.Int:
		return v.Scalar(ssa.Convert, ssa.Long, scalar)
	default:
		return scalar
	}
}

func (v *vectorCall) fromBits(c vectorClass) simd.Vector {
	bits := v.next()
	if hasModes := v.descriptors[0] == "I"; hasModes && v.nextConstant() != 0 {
		return v.Mask(c.Shape, bits)
	}
	return v.broadcastBits(c.Shape, bits)
}

func binaryVectorOp(name string) (_ simd.Op, isKnown bool) {
	op, isKnown := map[string]simd.Op{
		"ADD": simd.Add, "SUB": simd.Sub, "MUL": simd.Mul, "DIV": simd.Div, "MIN": simd.Min, "MAX": simd.Max,
		"AND": simd.And, "OR": simd.Or, "XOR": simd.Xor, "UMIN": simd.MinUnsigned, "UMAX": simd.MaxUnsigned,
		"SADD": simd.AddSaturating, "SSUB": simd.SubSaturating,
		"SUADD": simd.AddSaturatingUnsigned, "SUSUB": simd.SubSaturatingUnsigned,
		"LSHIFT": simd.Shl, "RSHIFT": simd.Shr, "URSHIFT": simd.Ushr, "LROTATE": simd.Rotate, "RROTATE": simd.Rotate,
	}[name]
	return op, isKnown
}

// lanewise reads the operands after the first.
func (v *vectorCall) lanewise(operation string, classes []vectorClass, x simd.Vector) simd.Vector {
	c := classes[0]
	op, isBinary := binaryVectorOp(operation)
	switch v.callee.Name {
	case "unaryOp":
		return v.unary(operation, x)
	case "ternaryOp":
		return v.Native(simd.MulAdd, x, v.nextVector(c), v.nextVector(c))
	case "rearrangeOp":
		return v.permute(x, v.nextVector(classes[1]))
	case "selectFromOp":
		return v.permute(v.nextVector(c), x)
	case "broadcastInt":
		count := v.next()
		if operation == "RROTATE" {
			count = v.Scalar(ssa.Neg, ssa.Int, count)
		}
		v.Failed = v.Failed || op < simd.Shl
		count = v.Scalar(ssa.And, ssa.Int, count, v.intrinsicCall.int(c.Element.Bits()-1))
		return v.Shift(max(op, simd.Shl)-simd.Shl+simd.ShlAll, x, count)
	}
	y := v.nextVector(c)
	if !isBinary {
		return v.fail(x)
	}
	if operation == "RROTATE" {
		y = v.Neg(y)
	}
	if op >= simd.Shl {
		y = v.Binary(simd.And, y, v.Repeat(c.Shape, c.Element.Bits()-1))
	}
	return v.Binary(op, x, y)
}

func (v *vectorCall) unary(operation string, x simd.Vector) simd.Vector {
	switch operation {
	case "ABS":
		return v.Abs(x)
	case "NEG":
		return v.Neg(x)
	case "SQRT":
		return v.Native(simd.Sqrt, x)
	case "BIT_COUNT":
		return v.BitCount(x)
	case "TZ_COUNT":
		return v.TrailingZeros(x)
	case "LZ_COUNT":
		return v.LeadingZeros(x)
	case "REVERSE":
		return v.Reverse(x, 1)
	case "REVERSE_BYTES":
		return v.Reverse(x, 8)
	}
	return v.fail(x)
}

// permute wraps the indexes, which the library has either checked or wants wrapped.
func (v *vectorCall) permute(x, indexes simd.Vector) simd.Vector {
	indexes = v.Convert(indexes, x.Integral().Element)
	return v.Native(simd.Permute, x, v.Binary(simd.And, indexes, v.Repeat(indexes.Shape, int64(x.Lanes-1))))
}

func (v *vectorCall) compare(operation string, classes []vectorClass) simd.Vector {
	x, y := v.nextVector(classes[0]), v.nextVector(classes[0])
	cond, isKnown := map[string]ssa.Cond{
		"eq": ssa.Eq, "ne": ssa.Ne, "lt": ssa.Lt, "le": ssa.Le, "gt": ssa.Gt, "ge": ssa.Ge,
		"ult": ssa.Below, "ule": ssa.BelowEq, "ugt": ssa.Above, "uge": ssa.NotBelow,
	}[operation]
	if x.Element.IsFloating() {
		if cond == ssa.Gt || cond == ssa.Ge {
			x, y = y, x
			cond = cond.Mirrored()
		}
		cond, isKnown = map[ssa.Cond]ssa.Cond{
			ssa.Eq: ssa.FloatEq, ssa.Ne: ssa.NotFloatEq, ssa.Lt: ssa.FloatLt, ssa.Le: ssa.FloatLe,
		}[cond]
	}
	if !isKnown {
		return v.fail(x)
	}
	result := v.Compare(cond, x, y)
	if mask, isMasked := v.nextMask(classes); isMasked {
		return v.Binary(simd.And, result, mask)
	}
	return result
}

func (v *vectorCall) reduce(operation string, classes []vectorClass) *ssa.Value {
	x := v.nextVector(classes[0])
	op, isKnown := binaryVectorOp(operation)
	if !isKnown || op > simd.MaxUnsigned {
		return nil
	}
	if mask, isMasked := v.nextMask(classes); isMasked {
		x = v.Blend(mask, x, v.Identity(op, x.Shape))
	}
	return v.toBits(v.Reduce(op, x))
}

func (v *vectorCall) askMask(operation string, c vectorClass) *ssa.Value {
	bits := v.Bits(v.nextVector(c))
	long := func(k int64) *ssa.Value { return v.Const(ssa.Long, k) }
	var answer *ssa.Value
	switch operation {
	case "ne": // any
		answer = v.Place(v.test(ssa.SetIf, bits, ssa.Ne, long(0)))
	case "overflow": // all
		answer = v.Place(v.test(ssa.SetIf, bits, ssa.Eq, long(1<<c.Lanes-1)))
	case "MASK_TRUECOUNT":
		answer = v.Scalar(ssa.BitCount, ssa.Int, bits)
	case "MASK_FIRSTTRUE":
		answer = v.Scalar(ssa.TrailingZeros, ssa.Int, v.Scalar(ssa.Or, ssa.Long, bits, long(1<<c.Lanes)))
	case "MASK_LASTTRUE":
		answer = v.Scalar(ssa.Sub, ssa.Int, v.intrinsicCall.int(63), v.Scalar(ssa.LeadingZeros, ssa.Int, bits))
	case "MASK_TOLONG":
		return bits
	default:
		return nil
	}
	if v.resultType() == ssa.Long {
		return v.toBits(answer)
	}
	return answer
}

func (v *vectorCall) convert(operation string, from vectorClass) *ssa.Value {
	classes := v.nextClasses()
	if v.Failed {
		return nil
	}
	to, x := classes[0], v.nextVector(from)
	switch {
	case from.isMask != to.isMask || from.isShuffle || to.isShuffle:
		return nil
	case operation == "REINTERPRET":
		return v.result(to, x)
	case operation == "UCAST":
		return v.result(to, v.ConvertUnsigned(x.Low(min(x.Lanes, to.Lanes)), to.Element))
	}
	return v.result(to, v.Convert(x.Low(min(x.Lanes, to.Lanes)), to.Element))
}

// transfer builds a load or a store. The library has checked the bounds of the lanes that are set.
func (v *vectorCall) transfer(classes []vectorClass) *ssa.Value {
	c := classes[0]
	base, offset := v.next(), v.next()
	if v.descriptors[0] == "Z" { // whether it is a segment
		v.next()
	}
	shape := c.Shape
	if c.isMask {
		shape = shape.With(simd.Byte)
	}
	place := v.access(ssa.Access{Kind: 'B', Scale: 1, Space: ssa.Raw, ArrayKind: arrayKindOf(base)}, base, offset, 0)
	foldOffset(place)
	if !base.NonNull {
		place.State = v.before()
	}
	var operands []simd.Vector
	if strings.HasPrefix(v.callee.Name, "store") {
		place.Op, place.Type = ssa.Store, ssa.Void
		x := v.nextVector(c)
		if c.isMask {
			x = v.Booleans(x)
		}
		operands = append(operands, x)
	}
	if mask, isMasked := v.nextMask(classes); isMasked {
		operands = append(operands, mask)
	}
	loaded := v.Access(place, shape, operands...)
	switch {
	case c.isShuffle:
		return nil
	case place.Op == ssa.Store:
		return place
	case c.isMask:
		loaded = v.FromBooleans(c.Shape, loaded)
	}
	return v.result(c, loaded)
}

// foldOffset leaves to the addressing mode the last steps by which the offset of an element is computed.
func foldOffset(place *ssa.Value) {
	const largest = 1 << 16
	if sum := place.Args[1]; sum.Op == ssa.Add && sum.Args[1].Op == ssa.Const && uint64(sum.Args[1].Aux) < largest {
		place.Args[1], place.Aux = sum.Args[0], sum.Args[1].Aux
	}
	if shift := place.Args[1]; shift.Op == ssa.Shl && shift.Args[1].Op == ssa.Const && uint64(shift.Args[1].Aux) <= 3 {
		place.Args[1], place.Access.Scale = shift.Args[0], 1<<shift.Args[1].Aux
	}
}

func (v *vectorCall) moveLanes(operation string, classes []vectorClass) *ssa.Value {
	c := classes[0]
	switch v.callee.Name {
	case "extract":
		x, lane := v.nextVector(c), v.nextConstant()
		if v.Failed || c.isMask || c.isShuffle || uint64(lane) >= uint64(c.Lanes) {
			return nil
		}
		return v.toBits(v.Extract(x, int(lane)))
	case "insert":
		x, lane := v.nextVector(c), v.toBits(v.next())
		isLane := v.Compare(ssa.Eq, v.Iota(c.Integral()), v.broadcastBits(c.Integral(), lane))
		return v.result(c, v.Blend(isLane, v.broadcastBits(c.Shape, v.next()), x))
	case "indexVector":
		x, scale := v.nextVector(c), v.toBits(v.next())
		v.Failed = v.Failed || c.Element.IsFloating()
		return v.result(c, v.Binary(simd.Add, x, v.Binary(simd.Mul, v.Iota(c.Shape), v.broadcastBits(c.Shape, scale))))
	case "indexPartiallyInUpperRange":
		offset, limit := v.next(), v.next()
		count := v.broadcastBits(c.Shape, v.Scalar(ssa.Sub, ssa.Long, limit, offset))
		return v.result(c, v.Compare(ssa.Lt, v.Iota(c.Shape), count))
	case "shuffleToVector":
		return v.result(c, v.Convert(v.nextVector(classes[1]), c.Element))
	}
	if operation != "COMPRESS" && operation != "EXPAND" {
		return nil
	}
	op := simd.Compress
	if operation == "EXPAND" {
		op = simd.Expand
	}
	return v.result(c, v.Native(op, v.nextVector(c), v.nextVector(classes[1])))
}
