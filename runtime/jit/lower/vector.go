package lower

import (
	"govm/gc/heap"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// The vectors of a vectorised loop are gone before it reaches a site. Those of the Vector API may be live anywhere.
// Since abi.StubSlow keeps only the low bytes of a register, a function that has them saves them itself.

// accessVector writes a Load or a Store of a vector.
func (f *function) accessVector(s *regalloc.Step) {
	shape, place := simd.ShapeOf(s.Access), f.address(s)
	maskAt := func(index int) Reg {
		if index < len(s.In) {
			return s.In[index].Reg
		}
		return None
	}
	if s.Op == ssa.Load {
		f.LoadVector(shape, s.Reg, place, maskAt(2))
	} else {
		f.StoreVector(shape, place, s.In[2].Reg, maskAt(3))
	}
	if s.State != nil { // it may fault
		f.addSite(s, f.LastAccess())
	}
}

// leaveVectors comes before other code gets control.
func (f *function) leaveVectors() {
	if f.hasVectors {
		f.EndVectors()
	}
}

// eachVector visits the registers that hold vectors at a step, each with its place below the frame.
func (f *function) eachVector(s *regalloc.Step, visit func(size Size, register, saved Operand)) {
	if !f.hasVectors {
		return
	}
	for r, v := range s.Before {
		if v != nil && ssa.IsVector(v.Type) {
			const returnAddress = 8
			visit(SizeOf(v.Type), R(Reg(r)), At(f.Stack, 8*f.savedVector(Reg(r))-returnAddress))
		}
	}
}

func (f *function) savedVector(r Reg) int { return abi.SavedVector(f.Floating.Below(r)) }

func (f *function) saveVectors(s *regalloc.Step) {
	f.eachVector(s, func(size Size, register, saved Operand) { f.Move(size, saved, register) })
	f.leaveVectors()
}

func (f *function) restoreVectors(s *regalloc.Step) {
	f.eachVector(s, func(size Size, register, saved Operand) { f.Move(size, register, saved) })
}

// moveBetweenSlots copies a value of any size through Temp.
func (f *function) moveBetweenSlots(to, from *ssa.Value) {
	target, source := f.spillSlot(to), f.spillSlot(from)
	for range ssa.SlotsOf(to.Type) {
		f.Move(Int64, R(f.Temp), source)
		f.Move(Int64, target, R(f.Temp))
		target.Value += 8
		source.Value += 8
	}
}

// describeLanes returns the array that a vector's removed Box would have.
func (f *function) describeLanes(s *regalloc.Step, box *ssa.Value, vector *ssa.Value) abi.Object {
	shape, placed := simd.ShapeOf(box.Access), s.Before.Place(vector.Base())
	start := f.locationOf(placed).Index()
	if placed.Reg != None {
		start = f.savedVector(placed.Reg)
	}
	array := abi.Object{Class: box.Payload, Length: shape.Lanes}
	// A boolean is the lowest bit of its lane. Other lanes are copied eight bytes at a time.
	kind := byte('J')
	size, stride := 8, 8
	if box.Access.IsMask {
		kind = 'Z'
		size, stride = 1, shape.Element.Size()
	}
	for i := range shape.Size() / stride {
		array.Fields = append(array.Fields, abi.Field{
			Offset: uintptr(heap.ArrayBase + i*size), Kind: kind,
			Value: abi.Locate(abi.InFrame, start+i*stride/8), Shift: uint8(8 * (i * stride % 8)),
		})
	}
	return array
}
