package opt

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// expandVectorBoxes turns each Box and Unbox of the Vector API that is left into accesses to an array of lanes.
func expandVectorBoxes(f *function) {
	if !f.HasVectors {
		return
	}
	for _, b := range f.Blocks {
		values := b.Values
		b.Values = nil
		vectors := &simd.Builder{Func: f.Func, Unit: f.options.Vectors, Place: b.Add}
		for _, v := range values {
			switch v.Op {
			case ssa.Unbox:
				v.ReplaceWith(f.expandUnbox(vectors, v))
			case ssa.Box:
				v.ReplaceWith(f.expandVectorBox(vectors, v))
			default:
				b.Add(v)
			}
		}
		if vectors.Failed {
			panic("the unit cannot box a vector that it has made")
		}
	}
	f.Clean()
}

// lanesOf returns the access to the array of a Box or an Unbox, and the shape that it has there.
func (f *function) lanesOf(op ssa.Op, array, box *ssa.Value) (*ssa.Value, simd.Shape) {
	shape := simd.ShapeOf(box.Access)
	if box.Access.IsMask {
		shape = shape.With(simd.Byte)
	}
	lanes := f.New(op, ssa.Void, array, f.Const(ssa.Long, 0))
	lanes.Aux, lanes.Access = heap.ArrayBase, ssa.Access{Scale: 1, Space: ssa.Raw, ArrayKind: byte(shape.Element)}
	return lanes, shape
}

func (f *function) accessPayload(op ssa.Op, t ssa.Type, box *ssa.Value, args ...*ssa.Value) *ssa.Value {
	access := f.New(op, t, slices.Insert(args, 1, f.Const(ssa.Int, 0))...)
	access.Aux, access.Access = box.Aux, ssa.Access{Kind: 'L', Scale: 1}
	return access
}

func (f *function) expandUnbox(vectors *simd.Builder, unbox *ssa.Value) *ssa.Value {
	array := vectors.Place(f.accessPayload(ssa.Load, ssa.Ref, unbox, unbox.Args[0]))
	vector := vectors.Access(f.lanesOf(ssa.Load, array, unbox))
	if unbox.Access.IsMask {
		vector = vectors.FromBooleans(simd.ShapeOf(unbox.Access), vector)
	}
	return vector.Value
}

func (f *function) expandVectorBox(vectors *simd.Builder, box *ssa.Value) *ssa.Value {
	allocation := func(op ssa.Op, args ...*ssa.Value) *ssa.Value {
		v := f.Clone(box)
		v.Op, v.Args = op, args
		v.Aux, v.Access = 0, ssa.Access{}
		v.Payload = nil
		return vectors.Place(v)
	}
	array := allocation(ssa.NewArray, f.Const(ssa.Int, int64(box.Access.Lanes)))
	array.Subject, array.Class = box.Payload, box.Payload
	vector := simd.Vector{Value: box.Args[0].Current(), Shape: simd.ShapeOf(box.Access)}
	if box.Access.IsMask {
		vector = vectors.Booleans(vector)
	}
	lanes, shape := f.lanesOf(ssa.Store, array, box)
	vectors.Access(lanes, shape, vector)
	object := allocation(ssa.New)
	vectors.Place(f.accessPayload(ssa.Store, ssa.Void, box, object, array))
	return object
}
