package exec

import (
	"govm/gc/heap"
	"govm/runtime/class"
	cf "govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/loader"
	"govm/runtime/meta"
)

// linkInstruction resolves what the instruction names and rewrites it. An instruction that needs a class which this
// thread is still initialising is run here instead, since other threads must go on stopping at it.
func linkInstruction(t *env.Thread, instr *code.Instr) env.Outcome {
	b := bytecodeInHand(t)
	if hook := t.VM.Hooks.Linking; hook != nil {
		hook(b.Method, b.BCI)
	}
	if t.Debug.Tracing&env.TraceSteps != 0 && b.op() >= cf.Getstatic && b.op() <= cf.Invokedynamic {
		defer hideSteps(t)()
	}
	return linkBytecode(t, instr, b)
}

func linkBytecode(t *env.Thread, instr *code.Instr, b bytecode) env.Outcome {
	op, pool := b.op(), b.pool
	if op == cf.Newarray {
		const firstType = 4
		rewriteNewArray(instr, t.ArrayOf(t.VM.Primitive("ZCFDBSIJ"[b.bytes[b.BCI+1]-firstType])))
		return env.Stayed
	}
	switch index := b.constantIndex(); op {
	case cf.Ldc, cf.LdcW, cf.Ldc2W:
		linkConstant(t, instr, pool, index)
	case cf.Getstatic, cf.Putstatic, cf.Getfield, cf.Putfield:
		f := loader.ResolveField(t, pool, index)
		t.Check(loader.Reference(t, pool, index).CheckFieldUse(op, b.Method, f))
		linkField(t, instr, op, f)
	case cf.Invokedynamic:
		linkToInvoker(t, instr, loader.ResolveCallSite(t, pool, b.Site, index))
	case cf.New:
		c := loader.ResolveClass(t, pool, index)
		t.CheckInstantiable(c, "java/lang/InstantiationError")
		t.Initialize(c)
		if c.IsInitialized() {
			instr.Rewrite(code.New, 0, uint32(c.InstanceSize), uint32(c.Meta))
		} else {
			mark := t.Unreported.Mark()
			finish(t, instr, reportOwn(t, mark, t.Allocate(c)))
		}
	case cf.Anewarray:
		rewriteNewArray(instr, t.ArrayOf(loader.ResolveClass(t, pool, index)))
	case cf.Checkcast, cf.Instanceof:
		known := pool.Resolved(index).Load()
		if (known == nil || known.Class == nil) && t.Operand(instr.B).Ref() == 0 {
			finish(t, instr, env.Null) // null passes without loading the class
			return env.Stayed
		}
		c := loader.ResolveClass(t, pool, index).Record
		instr.Rewrite(code.CheckCast-code.Op(op-cf.Checkcast), uint8(c.Depth), uint32(c.Key), 0)
	default:
		return linkCall(t, instr, b)
	}
	return env.Stayed
}

func rewriteNewArray(instr *code.Instr, c *class.Class) {
	instr.Rewrite(code.NewArray, c.Record.ElementShift, 0, uint32(c.Meta))
}

func linkConstant(t *env.Thread, instr *code.Instr, pool *class.Pool, index uint16) {
	switch entry := loader.ResolveConstant(t, pool, index); {
	case entry.Class != nil:
		instr.Rewrite(code.LoadMirror, 0, 0, uint32(entry.Class.Meta))
	case entry.Constant != 0:
		instr.Rewrite(code.LoadConstant, 0, uint32(entry.Constant-1), uint32(pool.Class.Meta))
	default:
		instr.Rewrite(code.Const, 0, uint32(entry.Bits), uint32(entry.Bits>>32))
	}
}

// fieldOps returns the operations that read and write an instance field.
func fieldOps(f *class.Field) (get, put code.Op) {
	switch f.Descriptor[0] {
	case 'Z', 'B':
		return code.GetI8, code.Put8
	case 'C':
		return code.GetU16, code.Put16
	case 'S':
		return code.GetI16, code.Put16
	case 'I', 'F':
		return code.Get32, code.Put32
	case 'J', 'D':
		return code.Get64, code.Put64
	}
	switch {
	case heap.Phase.ChecksReferents() && f.Name == "referent" && f.Class.Name == "java/lang/ref/Reference":
		return code.GetReferent, code.PutRef
	case heap.Phase.ChecksLoads():
		return code.GetHealed, code.PutRef
	}
	return code.Get32, code.PutRef
}

// isBareLoad reports whether an access is one 32-bit load with no barrier or fence, which others can fold in.
func isBareLoad(f *class.Field, op code.Op) bool {
	return op == code.Get32 && (!heap.WeakOrder || !f.Flags.Has(cf.Volatile))
}

func linkField(t *env.Thread, instr *code.Instr, op cf.Op, f *class.Field) {
	isStatic, isPut := op == cf.Getstatic || op == cf.Putstatic, op == cf.Putstatic || op == cf.Putfield
	quick, put := fieldOps(f)
	var traits uint8
	if f.Flags.Has(cf.Volatile) {
		traits = code.Volatile
	}
	if isPut {
		quick = put
		if f.Descriptor == "Z" {
			traits |= code.Boolean
		}
	}
	if next := instr.Add(code.InstrSize); isStatic {
		t.Initialize(f.Class)
		quick += code.GetStaticI8 - code.GetI8
	} else if isBareLoad(f, quick) && next.Op == code.Return && next.B == instr.A {
		quick = code.ReturnGet32
	}
	switch {
	case !isStatic || f.Class.IsInitialized():
		instr.Rewrite(quick, traits, uint32(f.Offset), uint32(f.Class.Meta))
	case isPut:
		t.SetField(f, 0, t.Operand(instr.A))
		t.PC += code.InstrSize
	default:
		finish(t, instr, t.GetField(f, 0))
	}
}

func linkCall(t *env.Thread, instr *code.Instr, b bytecode) env.Outcome {
	op, index := b.op(), b.constantIndex()
	pool, caller := b.pool, b.pool.Class
	entry := loader.ResolveMethod(t, pool, index, op)
	r, m := loader.Reference(t, pool, index), entry.Method
	if entry.Class == nil {
		if op == cf.Invokestatic { // the methods that the library links have a receiver
			t.Check(r.MissingMethod())
		}
		linkToInvoker(t, instr, entry)
		return env.Stayed
	}
	t.Check(r.CheckCall(op, m))
	switch dispatch := m.Record().Dispatch; {
	case op == cf.Invokestatic:
		t.Initialize(m.Class)
		if m.Class.IsInitialized() {
			instr.Rewrite(code.CallStatic, instr.N, uint32(m.Meta), 0)
		} else {
			return push(t, m, nil)
		}
	case op == cf.Invokespecial && caller.IsInterface() && !m.IsConstructor():
		instr.Rewrite(code.CallChecked, instr.N, uint32(loader.SelectSpecial(t, r, m).Meta), uint32(caller.Record.Key))
	case m.IsObjectInit() && !m.Rewritten && (b.isPlain || m.Diverted): // stays unlinked, as no instruction does both
		t.RegisterFinalizer(t.Handle(t.Operand(instr.A).Ref()))
		return push(t, m, nil)
	case op == cf.Invokespecial:
		rewriteDirectCall(instr, loader.SelectSpecial(t, r, m), b)
	case op == cf.Invokeinterface || dispatch == meta.ByInterface:
		instr.Rewrite(code.CallInterface, instr.N, uint32(selector(t, entry.Class, m)), 0)
	case dispatch == meta.Direct:
		rewriteDirectCall(instr, m, b)
	default:
		instr.Rewrite(code.CallVirtual, instr.N, uint32(m.Meta), dispatch)
	}
	return env.Stayed
}

func selector(t *env.Thread, named *class.Class, m *class.Method) (selector heap.Meta) {
	loader.WithMetaspace(t, func() (err error) {
		selector, err = named.Selector(m)
		return err
	})
	return selector
}

func rewriteDirectCall(instr *code.Instr, m *class.Method, b bytecode) {
	op, offset := code.CallDirect, uintptr(0)
	if instr.N == 1 && !b.isPlain && !m.Flags.Has(cf.Native) {
		switch f := m.Getter(); {
		case m.IsObjectInit() && !m.Rewritten:
			op = code.CallObjectInit
		case m.IsEmpty():
			op = code.CallEmpty
		case f != nil:
			if get, _ := fieldOps(f); isBareLoad(f, get) {
				op, offset = code.CallGet32, f.Offset
			}
		}
	}
	instr.Rewrite(op, instr.N, uint32(m.Meta), uint32(offset))
}

// linkToInvoker links a call site for which the library has chosen a method and, usually, an appendix.
func linkToInvoker(t *env.Thread, instr *code.Instr, entry *class.Entry) {
	t.Initialize(entry.Method.Class)
	op := code.CallLinked
	if entry.Constant == 0 {
		op = code.CallStatic
	}
	instr.Rewrite(op, uint8(entry.Method.Args()), uint32(entry.Method.Meta), uint32(entry.Constant-1))
}
