package front

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/saved"
	"govm/runtime/jit/ssa"
)

// step builds one instruction.
func (b *builder) step(instr *code.Instr) {
	const load, store = false, true
	switch instr.Op {
	case code.Resolve:
		b.unlinked(instr)
	case code.Move:
		b.set(instr.A, b.slots[instr.B.Index()])
	case code.Move2:
		b.set(instr.A, b.slots[instr.B.Index()])
		b.set(instr.C, b.slots[code.Slot(instr.X).Index()])
	case code.Const:
		b.set(instr.A, b.Const(ssa.Long, int64(instr.Wide())))
	case code.Goto:
		b.jump(b.node.succ(b.Targets(b.index)[0]))
	case code.TableSwitch, code.LookupSwitch:
		b.multiway(instr)
	case code.ArrayLength:
		b.set(instr.A, b.length(b.object(instr.B)))
	case code.LoadI8, code.LoadU16, code.LoadI16, code.Load32, code.Load64, code.LoadHealed:
		b.element(instr, load)
	case code.Store8, code.Store16, code.Store32, code.Store64, code.StoreRef:
		b.element(instr, store)
	case code.GetI8, code.GetU16, code.GetI16, code.Get32, code.Get64,
		code.GetHealed, code.GetReferent, code.GetStaticI8, code.GetStaticU16, code.GetStaticI16,
		code.GetStatic32, code.GetStatic64, code.GetStaticHealed:
		b.field(instr, load)
	case code.Put8, code.Put16, code.Put32, code.Put64, code.PutRef,
		code.PutStatic8, code.PutStatic16, code.PutStatic32, code.PutStatic64, code.PutStaticRef:
		b.field(instr, store)
	case code.LoadMirror, code.LoadConstant, code.New, code.NewArray, code.MultiArray, code.InstanceOf, code.CheckCast:
		b.objectInstr(instr)
	case code.Probe:
		b.probe(instr)
	case code.Throw:
		b.checkpoint(b.slots[instr.B.Index()])
		b.raise(b.object(instr.B))
	case code.Lock, code.Unlock, code.LockMethod, code.UnlockMethod, code.CheckLocks:
		b.monitor(instr)
	case code.CallStatic, code.CallDirect, code.CallChecked, code.CallVirtual, code.CallInterface,
		code.CallLinked, code.CallEmpty, code.CallObjectInit, code.CallGet32:
		b.call(instr)
	case code.Return, code.ReturnK, code.ReturnVoid, code.ReturnNarrow, code.ReturnGet32:
		b.exit(instr)
	default:
		if instr.Op.IsConditional() {
			b.branch(instr)
		} else {
			b.set(instr.A, b.arithmetic(instr))
		}
	}
}

func (b *builder) unlinked(instr *code.Instr) {
	if !b.isTypeTest(b.index) {
		b.trap(abi.Unreached)
		return
	}
	b.guard(b.test(ssa.Guard, b.get(instr.B, ssa.Ref), ssa.Eq, b.null()), abi.Unreached)
	b.set(instr.A, b.null())
}

func (b *builder) objectInstr(instr *code.Instr) {
	var result *ssa.Value
	switch instr.Op {
	case code.LoadMirror:
		result = b.root(b.mention(class.At(heap.Meta(instr.Y))).Mirror())
	case code.LoadConstant:
		result = b.constant(instr)
	case code.New:
		result = b.allocate(ssa.New, class.At(heap.Meta(instr.Y)))
	case code.NewArray:
		length := b.get(instr.B, ssa.Int)
		b.check(b.test(ssa.Guard, length, ssa.Ge, b.int(0)), abi.NegativeSize, length)
		result = b.allocate(ssa.NewArray, class.At(heap.Meta(instr.Y)), length)
	case code.MultiArray:
		entry := b.entry()
		if entry == nil || entry.Class == nil {
			b.trap(abi.Unreached)
			return
		}
		var lengths []*ssa.Value
		for i := range code.Slot(instr.N) {
			lengths = append(lengths, b.get(instr.B-i, ssa.Int))
		}
		result = b.multiArray(entry.Class, lengths)
	case code.InstanceOf:
		result = b.add(b.typeTest(ssa.SetIf, b.get(instr.B, ssa.Ref), ssa.Instance, b.entry().Class))
	default: // CheckCast
		object, subject := b.get(instr.B, ssa.Ref), b.entry().Class
		proof := b.check(b.typeTest(ssa.Guard, object, ssa.Castable, subject), abi.BadCast, object)
		result = b.under(proof, object, ssa.Declared(subject))
	}
	b.set(instr.A, result)
}

// constant returns the one of the current class's constants that the instruction in hand names.
func (b *builder) constant(instr *code.Instr) *ssa.Value {
	v := b.root(b.runtime.Constant(b.method.Class, saved.ConstantOf(instr)))
	b.noteRead(saved.Read{Way: saved.Constant, Method: b.method, Offset: uintptr(b.index)}, nil, v)
	if b.IsPortable && b.loadedTag() == classfile.TagString {
		b.isPublic[b.rootIndex(v)] = true
	}
	return v
}

// cast leaves an object of another class to the interpreter.
func (b *builder) cast(x *ssa.Value, c *class.Class) *ssa.Value {
	return b.under(b.guard(b.typeTest(ssa.Guard, x, ssa.Castable, c), abi.Expected), x, ssa.Declared(c))
}

func (b *builder) allocate(op ssa.Op, c *class.Class, args ...*ssa.Value) *ssa.Value {
	v := b.New(op, ssa.Ref, args...)
	v.Subject, v.Known = b.mention(c), ssa.Known{Class: c, Exact: true, NonNull: true}
	v.Handled = b.handlesOutOfMemory()
	if op == ssa.New {
		b.omitInitCheck(c)
	}
	return b.addWithState(v)
}

func (b *builder) newArray(c *class.Class, length *ssa.Value) *ssa.Value {
	b.guard(b.test(ssa.Guard, length, ssa.Ge, b.int(0)), abi.Expected)
	return b.allocate(ssa.NewArray, c, length)
}

func (b *builder) monitor(instr *code.Instr) {
	top := len(b.locks) - 1
	switch {
	case instr.Op == code.LockMethod && instr.Y != 0:
		b.lock(b.root(b.method.Class.Mirror()))
	case instr.Op == code.Lock || instr.Op == code.LockMethod:
		b.lock(b.object(instr.B))
	case instr.Op == code.CheckLocks && top < 0:
	case instr.Op == code.CheckLocks || top < 0 || len(b.locks[top].Args) == 0:
		b.trap(abi.Expected)
	default:
		lock := b.locks[top]
		if instr.Op == code.Unlock {
			b.guard(b.test(ssa.Guard, b.get(instr.B, ssa.Ref), ssa.Eq, lock.Args[0]), abi.Expected)
		}
		b.unlock()
	}
}

func (b *builder) unlock() {
	top := len(b.locks) - 1
	unlock := b.op(ssa.Unlock, ssa.Void)
	unlock.Lock, unlock.Elided = b.locks[top], b.locks[top].Elided
	b.locks = b.locks[:top:top]
}

func (b *builder) lock(object *ssa.Value) {
	lock := b.addWithState(b.New(ssa.Lock, ssa.Void, object))
	isOnObject := func(held *ssa.Value) bool { return len(held.Args) > 0 && held.Args[0].Base() == object.Base() }
	for s := b.before(); s != nil; s = s.Caller { // entering a monitor again changes nothing
		lock.Elided = lock.Elided || slices.ContainsFunc(s.Locks, isOnObject)
	}
	b.locks = append(slices.Clip(b.locks), lock)
	if lock.Elided {
		lock.State = nil
	}
}

func (b *builder) probe(instr *code.Instr) {
	var values []*ssa.Value
	if instr.B != 0 {
		values = append(values, b.get(instr.B, code.KindOf(classfile.Result(b.method.Descriptor))))
	}
	b.addWithState(b.New(ssa.Probe, ssa.Void, append(values, b.slots[:instr.N]...)...))
}

func (b *builder) exit(instr *code.Instr) {
	descriptor := classfile.Result(b.method.Descriptor)
	t, result := code.KindOf(descriptor), b.int(0)
	switch instr.Op {
	case code.ReturnVoid:
	case code.ReturnK:
		result = b.Const(t, int64(instr.Wide()))
	case code.ReturnGet32:
		result = b.as(b.getField(b.entry().Field, b.object(instr.B)), t)
	default:
		result = b.narrow(b.get(instr.B, t), descriptor[0])
	}
	switch {
	case b.block == nil:
	case len(b.locks) > 0:
		b.err = ErrUnbalanced
	case b.parent == nil:
		b.checkpoint(result)
		b.end(ssa.Return, result)
	default:
		var state *ssa.State
		if b.Thorough {
			state = b.before()
		}
		b.returns = append(b.returns, b.leave([]*ssa.Value{result}, state))
	}
}
