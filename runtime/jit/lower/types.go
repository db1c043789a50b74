package lower

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/ssa"
	"govm/runtime/meta"
)

// A subtype test is that of meta.Class.Is. A supertype of a depth below meta.DisplaySize has its key at that depth in
// the subtype's display. Any other has it in a list that lies before the subtype's record and ends with 0.

// outcomes are the two places that a type test can go to. One of them is next, and is reached by falling through.
type outcomes struct{ yes, no, next Label }

// decide goes to yes if the test holds, and else to no.
func (w *writer) decide(t Test, o outcomes) {
	if o.next == o.yes {
		w.JumpIf(t.Not(), o.no)
	} else {
		w.JumpIf(t, o.yes)
	}
}

// branchOnType jumps to target if a type test holds of the step's arguments.
func (f *function) branchOnType(s *regalloc.Step, c ssa.Cond, target Label) {
	next := f.NewLabel()
	o := outcomes{yes: target, no: next, next: next}
	if c.IsNegated() {
		o.yes, o.no = o.no, o.yes
	}
	object := s.In[c.TestedArg()].Reg
	switch isNull := IsZero(Int32, R(object)); {
	case s.NonNull, c.Positive() == ssa.Storable && s.Subject != nil:
	case c.Positive() == ssa.Instance:
		f.JumpIf(isNull, o.no)
	default:
		f.JumpIf(isNull, o.yes)
	}
	if c.Positive() == ssa.Storable {
		f.testStorable(s, o)
	} else {
		f.testClass(object, s.Subject, o)
	}
	f.Bind(next)
}

// testClass tests whether an object is an instance of a known class.
func (f *function) testClass(object Reg, subject *class.Class, o outcomes) {
	classOf := f.field(object, heap.ClassOffset)
	if ssa.IsLeaf(subject) {
		f.decide(holds(classOf, f.wordIn(f.Result, abi.ClassRecord, subject.Meta)), o)
		return
	}
	key, depth := f.keyIn(f.Result, subject), int(subject.Record.Depth)
	f.Move(Int32, R(f.Temp), classOf)
	if depth < meta.DisplaySize {
		f.decide(holds(f.record(f.Temp, abi.ClassDisplay+4*depth), key), o)
		return
	}
	f.JumpIf(holds(f.record(f.Temp, -4), key), o.yes) // many classes have but one interface
	f.Move(Int32, R(f.Result), key)
	f.searchSupertypes(f.Temp, f.Result, o.no)
	if o.next != o.yes {
		f.Jump(o.yes)
	}
}

// testStorable first looks whether the array is of the step's Subject, which is sure to take the object.
func (f *function) testStorable(s *regalloc.Step, o outcomes) {
	array, object := s.In[0].Reg, s.In[1].Reg
	if s.Subject == nil {
		f.testElement(array, object, o)
		return
	}
	other := f.OutOfLine(func() {
		fits := f.NewLabel()
		f.JumpIf(IsZero(Int32, R(object)), o.yes)
		f.testElement(array, object, outcomes{yes: fits, no: o.no, next: fits})
		f.Bind(fits)
		f.Jump(o.yes)
	})
	isDeclared := holds(f.field(array, heap.ClassOffset), f.wordIn(f.Result, abi.ClassRecord, s.Subject.Meta))
	f.JumpIf(isDeclared.Not(), other)
	if o.next != o.yes {
		f.Jump(o.yes)
	}
}

// testElement tests whether an object is an instance of an array's element class.
func (f *function) testElement(array, object Reg, o outcomes) {
	key, depth := f.Result, f.Temp
	f.Move(Int32, R(key), f.field(array, heap.ClassOffset))
	f.Move(Int32, R(key), f.record(key, abi.ClassElement))
	f.loadKey(key, depth, key)
	f.testSubtype(f.field(object, heap.ClassOffset), key, depth, o)
}

// loadKey reads from a supertype's record what a test against it needs. The key may take the record's register.
func (w *writer) loadKey(key, depth, supertype Reg) {
	w.Move(Int32, R(depth), w.record(supertype, abi.ClassDepth))
	w.Move(Int32, R(key), w.record(supertype, abi.ClassKey))
}

// testSubtype tests whether a class is a subtype of that with the key and depth. It uses Temp, which may be depth.
func (w *writer) testSubtype(class Operand, key, depth Reg, o outcomes) {
	w.JumpIf(Compare(Int32, R(depth), ssa.NotBelow, Const(meta.DisplaySize)), w.OutOfLine(func() {
		w.Move(Int32, R(w.Temp), class)
		w.searchSupertypes(w.Temp, key, o.no)
		w.Jump(o.yes)
	}))
	w.Op(ssa.Shl, Int32, w.Temp, depth, Const(2))
	w.Op(ssa.Add, Int32, w.Temp, w.Temp, class)
	w.decide(Compare(Int32, R(key), ssa.Eq, w.record(w.Temp, abi.ClassDisplay)), o)
}

// requireSubtype is testSubtype that falls through for yes.
func (w *writer) requireSubtype(class Operand, key, depth Reg, no Label) {
	yes := w.NewLabel()
	w.testSubtype(class, key, depth, outcomes{yes: yes, no: no, next: yes})
	w.Bind(yes)
}

// searchSupertypes falls through if the list before a class's record has the key. It changes the class's register.
func (w *writer) searchSupertypes(class, key Reg, missing Label) {
	next := w.here()
	w.Op(ssa.Sub, Int32, class, class, Const(4))
	w.JumpIf(IsZero(Int32, w.record(class, 0)), missing)
	w.JumpIf(Compare(Int32, R(key), ssa.Ne, w.record(class, 0)), next)
}

// findInterface probes as meta.Class.Interface does. An entry has the selector in its low half, and the method above.
func (f *function) findInterface(s *regalloc.Step) {
	class, selector := s.In[0].Reg, f.word(abi.Selector, heap.Meta(s.Aux))
	entry, hash := f.Result, f.Temp
	found := f.NewLabel()
	if selector.Kind == Constant {
		f.Move(Int32, R(hash), Const(selector.Value>>1))
	} else {
		f.Move(Int32, R(hash), selector)
		f.Op(ssa.Ushr, Int32, hash, hash, Const(1))
	}
	probe := f.here()
	// The mask is read before the table, which only grows. Two loads that overlap keep their order without a fence.
	if f.WeakOrder {
		f.Move(Int64, R(entry), f.record(class, abi.ClassInterfaceTable))
		f.Op(ssa.Ushr, Int64, entry, entry, Const(32))
		f.Op(ssa.And, Int32, entry, entry, R(hash))
	} else {
		f.Op(ssa.And, Int32, entry, hash, f.record(class, abi.ClassInterfaceMask))
	}
	f.Op(ssa.Add, Int32, entry, entry, f.record(class, abi.ClassInterfaceTable))
	f.Move(Int64, R(entry), f.record(entry, 0))
	f.JumpIf(Compare(Int32, R(entry), ssa.Ne, selector), f.OutOfLine(func() {
		f.JumpIf(IsZero(Int64, R(entry)), found)
		f.Op(ssa.Add, Int32, hash, hash, Const(8))
		f.Jump(probe)
	}))
	f.Bind(found)
	f.Op(ssa.Ushr, Int64, entry, entry, Const(32))
	f.copyTo(Int32, s.Reg, entry)
}
