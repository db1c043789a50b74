package exec

import (
	"math"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/jit/abi"
	"govm/runtime/loader"
)

// finish completes an instruction that has a result.
func finish(t *env.Thread, instr *code.Instr, result env.Arg) {
	*t.FP.Slot(instr.A) = uint64(result.Value())
	t.PC += code.InstrSize
}

// bytecode is an instruction of a class file, with the constant pool that it goes with.
type bytecode struct {
	class.Site
	pool  *class.Pool
	bytes []byte
	// isPlain is set in a plain body, whose calls all get frames.
	isPlain bool
}

func bytecodeAt(m *class.Method, body *code.Body, bci int) bytecode {
	return bytecode{class.Site{Method: m, BCI: bci}, m.Class.PoolOf(body.File()), body.Bytecode.Bytes, body.IsPlain()}
}

// bytecodeInHand returns the bytecode that the top frame's instruction stands for.
func bytecodeInHand(t *env.Thread) bytecode {
	m := t.TopFrame().Method()
	body := m.BodyAt(t.PC)
	return bytecodeAt(m, body, body.BCI(t.PC))
}

func (b bytecode) op() classfile.Op { return classfile.Op(b.bytes[b.BCI]) }

func (b bytecode) constantIndex() uint16 { return classfile.ConstantIndex(b.bytes, b.BCI) }

// namedClass resolves the class that the bytecode in hand names.
func namedClass(t *env.Thread) *class.Class {
	b := bytecodeInHand(t)
	return loader.ResolveClass(t, b.pool, b.constantIndex())
}

// slowPath completes the instruction, or removes what kept the interpreter from it. Another thread may have linked
// the instruction since the interpreter gave up on it, so nothing that the interpreter checks can be assumed.
func slowPath(t *env.Thread, instr *code.Instr) env.Outcome {
	switch mark := t.Unreported.Mark(); instr.Operation() {
	case code.Resolve:
		return linkInstruction(t, instr)
	case code.Untranslated:
		return prepareFirstCall(t, t.TopFrame().Method())
	case code.Throw:
		exception := t.Operand(instr.B).Ref()
		if exception == 0 {
			return raiseFault(t, abi.NullPointer, nil)
		}
		return raise(t, exception)
	case code.Probe:
		passProbe(t, instr)
	case code.FRem:
		finish(t, instr, remainder(code.Float, t.Operand(instr.B), t.Operand(instr.C)))
	case code.DRem:
		finish(t, instr, remainder(code.Double, t.Operand(instr.B), t.Operand(instr.C)))
	case code.New:
		finish(t, instr, reportOwn(t, mark, t.Allocate(class.At(heap.Meta(instr.Y)))))
	case code.NewArray:
		if t.Operand(instr.B).Int() < 0 {
			return raiseFault(t, abi.NegativeSize, nil, t.Operand(instr.B))
		}
		array := t.NewArray(class.At(heap.Meta(instr.Y)), int(t.Operand(instr.B).Int()))
		finish(t, instr, reportOwn(t, mark, array))
	case code.MultiArray:
		var lengths [math.MaxUint8]int32
		for i := range instr.N {
			lengths[i] = t.Operand(instr.B - code.Slot(i)).Int()
		}
		finish(t, instr, reportOwn(t, mark, t.NewMultiArray(namedClass(t), lengths[:instr.N])))
	case code.CheckCast:
		if object, c := t.Operand(instr.B).Ref(), namedClass(t); object != 0 && !env.InstanceOf(object, c) {
			return raiseFault(t, abi.BadCast, c, env.Ref(object))
		}
	case code.LoadConstant:
		finish(t, instr, env.Ref(loader.Constant(t, class.At(heap.Meta(instr.Y)), int(instr.X))))
	case code.LoadHealed, code.StoreRef:
		return accessElement(t, instr)
	case code.GetHealed, code.GetReferent, code.PutRef, code.GetStaticHealed, code.PutStaticRef:
		accessReference(t, instr)
	case code.Lock, code.Unlock, code.LockMethod, code.UnlockMethod, code.CheckLocks:
		return lockSlowly(t, instr)
	case code.CallChecked, code.CallVirtual, code.CallInterface, code.CallLinked, code.CallObjectInit:
		return callSlowly(t, instr)
	case code.InvokeBasic, code.LinkToDirect, code.LinkToVirtual:
		jumpThroughHandle(t, instr)
		return env.Pushed
	case code.Gate:
		return serveGate(t, instr)
	case code.Diverted:
		makeTopPlain(t)
		return env.Jumped
	default: // newly linked, and the interpreter can run it
	}
	return env.Stayed
}

func accessElement(t *env.Thread, instr *code.Instr) env.Outcome {
	array, offset := t.Operand(instr.B).Ref(), heap.ElementOffset(int(t.Operand(instr.C).Int()))
	if instr.Op == code.LoadHealed {
		finish(t, instr, env.Ref(t.Load(array, offset)))
		return env.Stayed
	}
	value := t.Operand(instr.A).Ref()
	if value != 0 && !env.InstanceOf(value, class.Of(array).Element) {
		return raiseFault(t, abi.BadElement, nil, env.Ref(value))
	}
	t.Store(array, offset, value)
	t.PC += code.InstrSize
	return env.Stayed
}

// accessReference reads or writes a field through the collector's barriers.
func accessReference(t *env.Thread, instr *code.Instr) {
	var object heap.Ref
	if instr.Op == code.GetStaticHealed || instr.Op == code.PutStaticRef {
		object = class.At(heap.Meta(instr.Y)).Mirror()
	} else {
		object = t.NonNull(t.Operand(instr.B).Ref())
	}
	if instr.Op != code.PutRef && instr.Op != code.PutStaticRef {
		*t.FP.Slot(instr.A) = uint64(t.Read(object, uintptr(instr.X), 'L'))
	} else {
		t.Store(object, uintptr(instr.X), t.Operand(instr.A).Ref())
		if instr.N&code.Volatile != 0 {
			t.Fence.Full()
		}
	}
	t.PC += code.InstrSize
}

// callSlowly makes a call, or fills in the table that the interpreter missed, so that it can try again.
func callSlowly(t *env.Thread, instr *code.Instr) env.Outcome {
	callee := heap.Meta(instr.X)
	switch instr.Op {
	case code.CallLinked:
		appendix := loader.Constant(t, t.TopFrame().Method().Class, int(instr.Y))
		return push(t, class.MethodAt(callee), env.Ref(appendix))
	case code.CallObjectInit:
		t.RegisterFinalizer(t.Handle(t.Operand(instr.A).Ref()))
		t.PC += code.CallSize
	case code.CallChecked:
		t.Check(t.TopFrame().Method().Class.CheckSpecialReceiver(class.Of(t.NonNull(t.Operand(instr.A).Ref()))))
	case code.CallVirtual:
		loader.Dispatch(t, class.Of(t.NonNull(t.Operand(instr.A).Ref())), class.MethodAt(callee))
	default:
		b := bytecodeInHand(t)
		op, route := b.op(), class.ByInvokeinterface
		if op == classfile.Invokevirtual {
			route = class.ByInvokevirtual
		}
		entry := loader.ResolveMethod(t, b.pool, b.constantIndex(), op)
		receiver := class.Of(t.NonNull(t.Operand(instr.A).Ref()))
		loader.DispatchThrough(t, route, entry.Class, callee, receiver, entry.Method)
	}
	return env.Stayed
}
