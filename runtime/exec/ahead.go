package exec

import (
	"iter"

	"govm/gc/heap"
	"govm/runtime/class"
	cf "govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/loader"
)

// Prepare gives a method its code ahead of its first call.
func Prepare(t *env.Thread, m *class.Method) {
	t.Try(func() { install(t, m, entryOf(t, m)) }) // a missing native fails when it is called
}

// LinkAhead links the instruction for a bytecode before it first runs, unless that would initialise a class.
func LinkAhead(t *env.Thread, m *class.Method, bci int) {
	defer t.Release(t.Scope())
	body := translate(t, m)
	b := bytecodeAt(m, body, bci)
	for at, instr := range body.Instrs {
		if at == bci && instr.Op == code.Resolve && resolveAhead(t, b) {
			linkBytecode(t, instr, b)
		}
	}
}

// resolveAhead resolves what a bytecode names, and reports whether linking it would initialise nothing.
func resolveAhead(t *env.Thread, b bytecode) bool {
	c, pool := b.pool.Class, b.pool
	switch op := b.op(); op {
	case cf.Newarray, cf.Anewarray, cf.Ldc, cf.LdcW, cf.Ldc2W, cf.Getfield, cf.Putfield:
		return true
	case cf.Invokevirtual, cf.Invokespecial, cf.Invokeinterface:
		owner, name, _ := pool.File.Pool.Member(b.constantIndex())
		return c.IsInitialized() || loader.ResolveClass(t, pool, owner).Polymorphic(name) == nil
	case cf.Invokedynamic:
		return c.IsInitialized()
	case cf.Getstatic, cf.Putstatic:
		return loader.ResolveField(t, pool, b.constantIndex()).Class.IsInitialized()
	case cf.Invokestatic:
		return loader.ResolveMethod(t, pool, b.constantIndex(), op).Method.Class.IsInitialized()
	case cf.New, cf.Checkcast, cf.Instanceof:
		return loader.ResolveClass(t, pool, b.constantIndex()).IsInitialized() || op != cf.New
	default:
		return false
	}
}

// DispatchAhead lets each class choose its method for the calls that are linked, where that method has its code.
func DispatchAhead(t *env.Thread) {
	type call struct {
		named  *class.Class
		method *class.Method
		// selector is 0 for a call through the virtual table.
		selector heap.Meta
	}
	var calls []call
	known, classes := make(map[call]bool), loader.Classes()
	for m, body := range bodiesOf(classes) {
		for bci, instr := range body.Instrs {
			op := cf.Op(body.Bytecode.Bytes[bci])
			isVirtual := op == cf.Invokevirtual || op == cf.Invokeinterface
			if !isVirtual || instr.Op != code.CallVirtual && instr.Op != code.CallInterface {
				continue
			}
			entry := loader.ResolveMethod(t, m.Class.Pool(), cf.ConstantIndex(body.Bytecode.Bytes, bci), op)
			c := call{entry.Class, entry.Method, 0}
			if instr.Op == code.CallInterface {
				c.selector = heap.Meta(instr.X)
			}
			if !known[c] {
				known[c], calls = true, append(calls, c)
			}
		}
	}
	for _, receiver := range classes {
		for _, c := range calls {
			if receiver.Flags.Has(cf.Abstract) || !receiver.Is(c.named) {
				continue
			}
			switch selected := receiver.Target(c.method); {
			case selected == nil || selected.Record().Entry == t.VM.FirstEntries.Entry:
			case c.selector != 0:
				loader.DispatchThrough(t, class.ByInvokeinterface, c.named, c.selector, receiver, c.method)
			default:
				loader.Dispatch(t, receiver, c.method)
			}
		}
	}
}

func bodiesOf(classes []*class.Class) iter.Seq2[*class.Method, *code.Body] {
	return func(yield func(*class.Method, *code.Body) bool) {
		for _, c := range classes {
			for i := range c.Methods {
				if body := c.Methods[i].Body.Load(); body != nil && !yield(&c.Methods[i], body) {
					return
				}
			}
		}
	}
}

// Uninitialize makes the next call from caller to a static method of c run c's initialiser again. Other code that is
// linked to c does not wait for that.
func Uninitialize(c *class.Class, caller *class.Method) {
	c.Record.Initializer.Store(0)
	body := caller.Body.Load()
	for bci, instr := range body.Instrs {
		bytes := body.Bytecode.Bytes
		isStaticCall := cf.Op(bytes[bci]) == cf.Invokestatic && instr.Op == code.CallStatic
		if isStaticCall && caller.Class.Pool().Resolved(cf.ConstantIndex(bytes, bci)).Load().Class == c {
			instr.Rewrite(code.Resolve, instr.N, 0, 0)
		}
	}
}
