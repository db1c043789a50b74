package vm

import (
	"errors"
	"math"
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/interp"
)

func (t *Thread) operand(s code.Slot) Value { return Value(*t.FP.Slot(s)) }

// finish completes an instruction that has a result.
func (t *Thread) finish(instr *code.Instr, result Arg) {
	*t.FP.Slot(instr.A) = uint64(result.Value())
	t.PC += code.InstrSize
}

// bytecode returns the method in hand, and the bytecode that its instruction stands for.
func (t *Thread) bytecode() (m *class.Method, bytes []byte, bci int) {
	m = t.top().Method()
	body := m.Body.Load()
	return m, body.Bytecode.Bytes, body.BCI(t.PC)
}

// namedClass resolves the class that the bytecode in hand names.
func (t *Thread) namedClass() *class.Class {
	m, bytes, bci := t.bytecode()
	return t.ResolveClass(m.Class, classfile.ConstantIndex(bytes, bci))
}

// slowPath completes the instruction, or removes what kept the interpreter from it. Another thread may have linked
// the instruction since the interpreter gave up on it, so nothing that the interpreter checks can be assumed.
func (t *Thread) slowPath(instr *code.Instr) {
	switch instr.Operation() {
	case code.Resolve:
		t.link(instr)
	case code.Untranslated:
		t.prepare(t.top().Method())
	case code.Throw:
		if t.pending = t.operand(instr.B).Ref(); t.pending == 0 {
			t.pending = t.newFault(interp.NullPointer, instr).Ref()
		}
	case code.FRem:
		t.finish(instr, remainder(code.Float, t.operand(instr.B), t.operand(instr.C)))
	case code.DRem:
		t.finish(instr, remainder(code.Double, t.operand(instr.B), t.operand(instr.C)))
	case code.New:
		t.finish(instr, t.Allocate(class.At(heap.Meta(instr.Y))))
	case code.NewArray:
		t.finish(instr, t.NewArray(class.At(heap.Meta(instr.Y)), int(t.operand(instr.B).Int())))
	case code.MultiArray:
		var lengths [math.MaxUint8]int32
		for i := range instr.N {
			lengths[i] = t.operand(instr.B - code.Slot(i)).Int()
		}
		t.finish(instr, t.NewMultiArray(t.namedClass(), lengths[:instr.N]))
	case code.CheckCast:
		if object, c := t.operand(instr.B).Ref(), t.namedClass(); object != 0 && !isInstance(object, c) {
			from := class.Of(object)
			t.Throwf("java/lang/ClassCastException", "class %s cannot be cast to class %s (%s)", from, c, class.Whereabouts(from, c))
		}
	case code.LoadConstant:
		t.finish(instr, Ref(t.constant(class.At(heap.Meta(instr.Y)), int(instr.X))))
	case code.LoadColoured, code.StoreRef:
		t.accessElement(instr)
	case code.GetColoured, code.GetReferent, code.PutRef, code.GetStaticColoured, code.PutStaticRef:
		t.accessReference(instr)
	case code.Lock, code.Unlock, code.LockMethod, code.UnlockMethod, code.CheckLocks:
		t.lockSlowly(instr)
	case code.CallChecked, code.CallVirtual, code.CallInterface, code.CallLinked, code.CallObjectInit:
		t.callSlowly(instr)
	case code.InvokeBasic, code.LinkToDirect, code.LinkToVirtual:
		t.jumpThroughHandle(instr)
	default: // newly linked, and the interpreter can run it
	}
}

func (t *Thread) accessElement(instr *code.Instr) {
	array, offset := t.operand(instr.B).Ref(), heap.ElementOffset(int(t.operand(instr.C).Int()))
	if instr.Op == code.LoadColoured {
		t.finish(instr, Ref(t.Load(array, offset)))
		return
	}
	value := t.operand(instr.A).Ref()
	if value != 0 && !isInstance(value, class.Of(array).Element) {
		t.Throw("java/lang/ArrayStoreException", class.Of(value).String())
	}
	t.Store(array, offset, value)
	t.PC += code.InstrSize
}

// accessReference reads or writes a field through the collector's barriers.
func (t *Thread) accessReference(instr *code.Instr) {
	var object heap.Ref
	if instr.Op == code.GetStaticColoured || instr.Op == code.PutStaticRef {
		object = class.At(heap.Meta(instr.Y)).Mirror()
	} else {
		object = t.NonNull(t.operand(instr.B).Ref())
	}
	if instr.Op != code.PutRef && instr.Op != code.PutStaticRef {
		*t.FP.Slot(instr.A) = uint64(t.Read(object, uintptr(instr.X), 'L'))
	} else if t.Store(object, uintptr(instr.X), t.operand(instr.A).Ref()); instr.N&code.Volatile != 0 {
		t.Fence.Full()
	}
	t.PC += code.InstrSize
}

func (t *Thread) callSlowly(instr *code.Instr) {
	callee := heap.Meta(instr.X)
	switch instr.Op {
	case code.CallLinked:
		t.push(class.MethodAt(callee), Ref(t.constant(t.top().Method().Class, int(instr.Y))))
	case code.CallObjectInit:
		t.registerFinalizer(t.Handle(t.operand(instr.A).Ref()))
		t.PC += code.CallSize
	case code.CallChecked:
		t.Check(t.top().Method().Class.CheckSpecialReceiver(class.Of(t.NonNull(t.operand(instr.A).Ref()))))
	case code.CallVirtual:
		t.Dispatch(class.Of(t.NonNull(t.operand(instr.A).Ref())), class.MethodAt(callee))
	default:
		m, bytes, bci := t.bytecode()
		op, route := classfile.Op(bytes[bci]), class.ByInvokeinterface
		if op == classfile.Invokevirtual {
			route = class.ByInvokevirtual
		}
		entry := t.ResolveMethod(m.Class, classfile.ConstantIndex(bytes, bci), op)
		t.dispatchThrough(route, entry.Class, callee, class.Of(t.NonNull(t.operand(instr.A).Ref())), entry.Method)
	}
}

// prepare gives a method its code, on its first call.
func (t *Thread) prepare(m *class.Method) {
	record := m.Record()
	entry := t.entryOf(m)
	if hook := t.VM.Hooks.Calling; hook != nil && hook(t, m, Args{t.FP}) {
		t.PC = entry
		return
	}
	t.install(m, entry)
	if t.PC = record.Entry; t.VM.Compiler.Eager {
		t.sample(false)
	}
}

// entryOf binds or translates a method that has no entry of its own yet.
func (t *Thread) entryOf(m *class.Method) heap.Meta {
	record := m.Record()
	if entry := record.Entry; entry != t.VM.firstEntries.Entry {
		return entry
	}
	record.Traits, record.Args = traitsOf(m), uint8(m.Args())
	if entry := t.bindNative(m); entry != 0 {
		return entry
	}
	return t.translate(m).Start
}

func (t *Thread) install(m *class.Method, entry heap.Meta) {
	atomic.CompareAndSwapUint32((*uint32)(&m.Record().Entry), uint32(t.VM.firstEntries.Entry), uint32(entry))
}

func (t *Thread) translate(m *class.Method) *code.Body {
	if m.Body.Load() == nil {
		switch {
		case m.Flags.Has(classfile.Native):
			t.Throw("java/lang/UnsatisfiedLinkError", "'"+m.String()+"'")
		case m.Flags.Has(classfile.Abstract):
			t.Throw("java/lang/AbstractMethodError", "Method "+m.String()+" is abstract")
		}
		t.WithMetaspace(func() error {
			body, err := code.Translate(m.Class.File, m.Member, m.Class.Meta, m.Class.Arena)
			switch {
			case errors.Is(err, code.ErrFrameTooLarge) || errors.Is(err, code.ErrTooManyCopies):
				t.Throwf("java/lang/InternalError", "cannot run '%s': %v", m, err)
			case err == nil:
				m.Body.CompareAndSwap(nil, body)
			}
			return err
		})
	}
	return m.Body.Load()
}
