package lower

import (
	"govm/runtime/class"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/ssa"
)

// access writes a Load, a Store, a Swap or a FetchAdd.
func (f *function) access(s *regalloc.Step) {
	switch {
	case s.Access.Lanes > 0:
		f.accessVector(s)
	case s.Access.Kind == 'L':
		f.accessReference(s)
	default:
		f.plainAccess(s, s.Reg, f.address(s))
	}
}

// address returns the place of an access. It may use Temp.
func (f *function) address(s *regalloc.Step) Operand {
	object, index := s.In[0].Reg, s.In[1].Reg
	offset, scale := int(s.Aux), int(s.Access.Scale)
	if index == None {
		offset += int(s.In[1].Aux) * scale
	}
	if s.Args[0].Type == ssa.Long {
		return Indexed(object, index, scale, offset)
	}
	if s.Args[0].IsConst(0) && s.Access.Space.IsUnsafe() && index != None && scale == 1 {
		return At(index, offset)
	}
	mayBeNull := s.State != nil || s.Op == ssa.Address && s.Access.Space == ssa.Raw
	if index == None && !mayBeNull {
		return f.field(object, offset)
	}
	f.Address(Int64, f.Temp, f.field(object, 0))
	if mayBeNull { // then the index is a machine address
		f.MoveIf(IsZero(Int32, R(object)), Int64, f.Temp, R(object))
	}
	return Indexed(f.Temp, index, scale, offset)
}

// plainAccess does an access with no barrier, and leaves any result in out.
func (f *function) plainAccess(s *regalloc.Step, out Reg, place Operand) {
	kind := s.Access.Kind
	size := Size(class.SizeOf(string(kind)))
	switch {
	case s.Op == ssa.Load && (kind == 'B' || kind == 'S'):
		f.LoadSigned(size, out, place)
	case s.Op == ssa.Load:
		f.Move(size, R(out), place)
	case s.Op == ssa.Store:
		f.Move(size, place, f.operand(s.In[2]))
	case s.Op == ssa.FetchAdd:
		f.load(f.Result, s.In[2])
		f.FetchAdd(size, place)
	default:
		f.load(f.Result, s.In[2])
		f.CompareAndSwap(size, place, s.In[3].Reg)
	}
	f.accessed()
	if s.State != nil { // it may fault
		f.addSite(s, f.LastAccess())
	}
	switch s.Op {
	case ssa.FetchAdd:
		f.copyTo(size, out, f.Result)
	case ssa.Swap:
		f.SetIf(Succeeded(), out)
	}
}
