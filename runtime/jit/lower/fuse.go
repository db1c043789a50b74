package lower

import (
	"slices"

	"govm/gc/heap"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/ssa"
)

// Some steps need no code of their own, since the next one can do their work:
//
//   - A guard against null before an access to the object. The heap begins with pages that fault, and the fault leaves
//     from the guard's site.
//   - A load or a mask that only a comparison uses.
//
// No register may be reloaded between the two, as the first one's arguments and state are needed in the second.

// leaveToNext reports whether the first of a block's remaining steps is left to the second.
func (f *function) leaveToNext(steps []regalloc.Step) bool {
	if len(steps) < 2 || len(steps[1].Reloads) > 0 {
		return false
	}
	switch s, next := &steps[0], &steps[1]; {
	case isNullCheck(s.Value) && f.faultsOnNull(next, s.Args[0]) && !f.isAtSite():
		f.nullCheck = s
	case f.canFold(s, next):
		f.folded = s
	default:
		return false
	}
	return true
}

func isNullCheck(v *ssa.Value) bool {
	return v.Op == ssa.Guard && v.Cond == ssa.Ne && v.Args[0].Type == ssa.Ref && v.Args[1].IsConst(0)
}

// readsField reports whether v does nothing but read a constant place in an object.
func (f *function) readsField(v *ssa.Value) bool {
	return v.Op == ssa.Length || v.Op == ssa.ClassOf || v.Op == ssa.Load && f.isPlainField(v)
}

func (f *function) isPlainField(access *ssa.Value) bool {
	isPlain := access.Access.Kind != 'L' || f.beginsWithAccess(access)
	isField := access.Access.Space == ssa.Field || access.Access.Space == ssa.Volatile
	return isPlain && isField && access.Aux < int64(heap.ImmortalStart)
}

func (f *function) faultsOnNull(s *regalloc.Step, object *ssa.Value) bool {
	return (f.readsField(s.Value) || s.Op == ssa.Store && f.isPlainField(s.Value)) && s.Args[0] == object
}

// isAtSite reports whether the next instruction's offset is that of a site already.
func (f *function) isAtSite() bool {
	sites := f.code.Sites
	return len(sites) > 0 && int(sites[len(sites)-1].Offset) == f.Size()
}

// accessed follows an instruction that touches an object.
func (f *function) accessed() {
	if f.nullCheck != nil {
		f.addSite(f.nullCheck, f.LastAccess())
		f.nullCheck = nil
	}
}

// fieldOf returns the place that a step reads, if readsField holds of it.
func (f *function) fieldOf(s *regalloc.Step) Operand {
	switch s.Op {
	case ssa.Length:
		return f.field(s.In[0].Reg, heap.LengthOffset)
	case ssa.ClassOf:
		return f.field(s.In[0].Reg, heap.ClassOffset)
	default:
		return f.field(s.In[0].Reg, int(s.Aux))
	}
}

func (f *function) canFold(s, test *regalloc.Step) bool {
	isComparison := (test.Op == ssa.If || test.Op == ssa.Guard) && test.Cond.IsInteger()
	if !isComparison || !slices.Contains(test.Dying, s.Value) || test.Args[0] == test.Args[1] {
		return false
	}
	isKept := false
	test.EachKept(func(kept *ssa.Value) { isKept = isKept || kept == s.Value })
	if isKept || s.Type == ssa.Ref && test.Op == ssa.Guard { // whose site would list the register
		return false
	}
	withImmediate := test.Args[0] == s.Value && f.isNumber(test.Args[1]) && f.IsImmediate(test.Args[1].Aux)
	if s.Op == ssa.And {
		return withImmediate && test.Args[1].IsConst(0) && test.Cond.Kind() == ssa.Equality
	}
	isWhole := s.Op != ssa.Load || s.Type != ssa.Int || s.Access.Kind == 'I'
	return f.MemoryOperands && f.readsField(s.Value) && isWhole && !ssa.IsFloating(s.Type) &&
		(withImmediate || test.Args[1] == s.Value)
}

// unfold puts the work of the step that was left to a comparison into that.
func (f *function) unfold(t Test, comparison *regalloc.Step) Test {
	s := f.folded
	f.folded = nil
	switch {
	case s == nil:
	case s.Op == ssa.And:
		t.Kind = Bits
		t.X, t.Y = R(s.In[0].Reg), f.operand(s.In[1])
	case comparison.Args[0] == s.Value:
		t.X = f.fieldOf(s)
	default:
		t.Y = f.fieldOf(s)
	}
	return t
}
