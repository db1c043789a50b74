package front

import (
	"slices"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/deps"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/saved"
	"govm/runtime/jit/ssa"
	"govm/runtime/meta"
)

// The places in a class record that the graph reads. LoadMeta reads four bytes, and the users mask them.
const (
	elementMaskOffset = unsafe.Offsetof(meta.Class{}.ElementMask)
	finalizableOffset = unsafe.Offsetof(meta.Class{}.Finalizable)
	mirrorOffset      = unsafe.Offsetof(meta.Class{}.Mirror)
)

func (b *builder) call(instr *code.Instr) {
	args := make([]*ssa.Value, instr.N)
	for n := range args {
		if instr.Op == code.CallLinked && n == len(args)-1 {
			args[n] = b.constant(instr)
		} else {
			args[n] = b.slots[instr.Arg(n).Index()]
		}
	}
	if instr.Op != code.CallStatic && instr.Op != code.CallLinked {
		args[0] = b.checkNotNull(args[0])
		if b.block == nil {
			return
		}
	}
	var result *ssa.Value
	switch callee := heap.Meta(instr.X); instr.Op {
	case code.CallEmpty, code.CallObjectInit, code.CallGet32:
		result = b.shortcut(instr.Op, class.MethodAt(callee), args)
	case code.CallStatic:
		m := class.MethodAt(callee)
		b.omitInitCheck(m.Class)
		result = b.invoke(m, args)
	case code.CallChecked:
		args[0] = b.cast(args[0], b.method.Class)
		if b.block != nil {
			result = b.invoke(class.MethodAt(callee), args)
		}
	case code.CallVirtual, code.CallInterface:
		entry := b.entry()
		result = b.dispatch(entry.Class, entry.Method, callee, *instr.Receivers(), args)
	default:
		result = b.invoke(class.MethodAt(callee), args)
	}
	if b.block != nil && b.Result(b.index) != ssa.Void {
		b.set(instr.Link().Result, result)
	}
}

func (b *builder) requireNoFinalizer(object *ssa.Value) {
	finalizable := b.int(0)
	if !object.Exact {
		word := b.withAux(ssa.LoadMeta, ssa.Int, int64(finalizableOffset), b.op(ssa.ClassOf, ssa.Int, object))
		finalizable = b.op(ssa.And, ssa.Int, word, b.int(1))
	} else if object.Class.Record.Finalizable {
		finalizable = b.int(1)
	}
	b.guard(b.test(ssa.Guard, finalizable, ssa.Eq, b.int(0)), abi.Expected)
}

// dispatch makes a virtual or interface call of m through the class named, as directly as what is known allows.
func (b *builder) dispatch(
	named *class.Class, m *class.Method, selector heap.Meta, seen code.Receivers, args []*ssa.Value,
) *ssa.Value {
	receiver := args[0]
	targetFor := func(c *class.Class) *class.Method {
		if c == nil || !c.Is(named) || receiver.Class != nil && !c.Is(receiver.Class) {
			return nil
		}
		return c.Target(m)
	}
	if receiver.Exact && targetFor(receiver.Class) != nil {
		return b.invoke(targetFor(receiver.Class), args)
	}
	bound := named
	if receiver.Class != nil && receiver.Class.Is(named) {
		bound = receiver.Class
	}
	if target := bound.OnlyTarget(m); target != nil {
		b.Dependencies.Add(deps.OnlyTarget(b.mention(bound), m, target))
		// Every instance is of the target's class, which may be below the bound.
		args[0] = b.under(b.op(ssa.Anchor, ssa.Void), receiver, ssa.Declared(target.Class))
		return b.invoke(target, args)
	}
	var classes []*class.Class
	for _, key := range seen {
		if c := class.ByKey(key); targetFor(c) != nil {
			classes = append(classes, b.mention(c))
		} else if key != 0 && (c == nil || receiver.Class == nil) {
			classes = nil
			break
		}
	}
	if len(classes) > 0 {
		return b.speculate(classes, targetFor, args)
	}
	lookUp := func() *ssa.Value { return b.lookUp(named, m, selector, args) }
	// Of many classes, the one that came first is the likeliest to be common.
	first := class.ByKey(seen[0])
	if !b.Thorough || targetFor(first) == nil || !b.isWorthATest(targetFor(first)) {
		return lookUp()
	}
	isFirst := b.test(ssa.If, b.op(ssa.ClassOf, ssa.Int, receiver), ssa.Eq, b.classRecord(first))
	return b.either(isFirst, 0.4, func() *ssa.Value {
		exact := b.under(b.op(ssa.Anchor, ssa.Void), receiver, ssa.Known{Class: first, Exact: true})
		return b.invoke(targetFor(first), append([]*ssa.Value{exact}, args[1:]...))
	}, lookUp)
}

// isWorthATest reports whether a method is so small that to inline it saves most of its cost.
func (b *builder) isWorthATest(m *class.Method) bool {
	_, isInlined := b.shouldInline(m, nil)
	return isInlined && b.block.Frequency >= hotFrequency && b.analysis(m).reached <= b.limits().smallSize
}

// lookUp makes a call through the table of the receiver's class.
func (b *builder) lookUp(named *class.Class, m *class.Method, selector heap.Meta, args []*ssa.Value) *ssa.Value {
	receiver := args[0]
	lookUp, aux := ssa.FindInterface, int64(selector)
	if dispatch := m.Record().Dispatch; !named.IsInterface() && dispatch != meta.ByInterface {
		lookUp, aux = ssa.LoadVirtual, int64(dispatch)
	}
	if b.IsPortable && lookUp == ssa.FindInterface {
		b.Evidence.Selectors[selector] = saved.Selector{Named: named, Method: m}
	}
	b.mention(named)
	target := b.withAux(lookUp, ssa.Int, aux, b.op(ssa.ClassOf, ssa.Int, receiver))
	b.guard(b.test(ssa.Guard, target, ssa.Ne, b.int(0)), abi.Expected) // the interpreter fills the table
	return b.callOut(target, m, args)
}

// speculate makes a call on the one or two classes that it has seen.
func (b *builder) speculate(
	classes []*class.Class, targetFor func(*class.Class) *class.Method, args []*ssa.Value,
) *ssa.Value {
	isExactly := func(op ssa.Op, c *class.Class) *ssa.Value {
		return b.test(op, b.op(ssa.ClassOf, ssa.Int, args[0]), ssa.Eq, b.classRecord(c))
	}
	on := func(c *class.Class, proof *ssa.Value) *ssa.Value {
		receiver := b.under(proof, args[0], ssa.Known{Class: c, Exact: true})
		return b.invoke(targetFor(c), append([]*ssa.Value{receiver}, args[1:]...))
	}
	last := classes[len(classes)-1]
	if len(classes) == 1 {
		return on(last, b.guard(isExactly(ssa.Guard, last), abi.Unreached))
	}
	return b.either(isExactly(ssa.If, classes[0]), 0.5,
		func() *ssa.Value { return on(classes[0], b.op(ssa.Anchor, ssa.Void)) },
		func() *ssa.Value { return on(last, b.guard(isExactly(ssa.Guard, last), abi.Unreached)) })
}

// either makes the call in hand in one of two ways.
func (b *builder) either(test *ssa.Value, likelihood float64, ifSo, ifNot func() *ssa.Value) *ssa.Value {
	switch holds, known := ssa.Decide(b.Simplify(test)); {
	case known && holds:
		return ifSo()
	case known:
		return ifNot()
	}
	b.before()
	slots := b.slots
	yes, no := b.fork(test, likelihood)
	var arrivals []arrival
	for n, way := range [...]func() *ssa.Value{ifSo, ifNot} {
		b.block, b.slots = [...]*ssa.Block{yes, no}[n], slices.Clone(slots)
		if result := way(); b.block != nil {
			arrivals = append(arrivals, b.leave([]*ssa.Value{result}, b.stateAfterCall(result)))
		}
	}
	b.slots = slots
	return b.mergeResults(arrivals)
}

// usually makes the call in hand in the usual way, unless one of the tests that this requires fails.
func (b *builder) usually(usual func(require func(test *ssa.Value)) *ssa.Value, rare func() *ssa.Value) *ssa.Value {
	const likelihood = 0.999
	b.before()
	slots := b.slots
	b.slots = slices.Clone(slots)
	var failures, arrivals []arrival
	arrive := func(result *ssa.Value) {
		if b.block != nil {
			arrivals = append(arrivals, b.leave([]*ssa.Value{result}, b.stateAfterCall(result)))
		}
	}
	arrive(usual(func(test *ssa.Value) {
		if holds, known := ssa.Decide(b.Simplify(test)); b.block != nil && !(known && holds) {
			var passed *ssa.Block
			passed, b.block = b.fork(test, likelihood)
			failures = append(failures, b.leave(nil, b.stateAt(b.index)))
			b.block = passed
		}
	}))
	if len(failures) > 0 {
		b.merge(failures, nil)
		b.slots = slices.Clone(slots)
		arrive(rare())
	}
	b.slots = slots
	return b.mergeResults(arrivals)
}

func (b *builder) mergeResults(arrivals []arrival) *ssa.Value {
	if len(arrivals) == 0 {
		return nil
	}
	locks := b.locks
	defer func() { b.locks = locks }()
	return b.merge(arrivals, func(int) ssa.Type { return b.Result(b.index) })[0]
}

// shortcut does the work of a trivial method in place, as the interpreter does.
func (b *builder) shortcut(op code.Op, m *class.Method, args []*ssa.Value) *ssa.Value {
	if m.Version() != 0 || m.Diverted { // changed since the caller's instructions were copied
		if op == code.CallObjectInit && !m.Rewritten {
			b.requireNoFinalizer(args[0])
		}
		return b.invoke(m, args)
	}
	b.Dependencies.Add(deps.Body(m, 0))
	if op == code.CallGet32 {
		return b.getField(m.Getter(), args[0])
	}
	if op == code.CallObjectInit {
		b.requireNoFinalizer(args[0])
	}
	return nil
}

// invoke calls exactly m.
func (b *builder) invoke(m *class.Method, args []*ssa.Value) *ssa.Value {
	if b.block == nil {
		return nil
	}
	b.mention(m.Class)
	if result, ok := buildIntrinsic(b, m, args); ok {
		return result
	}
	depth, ok := b.shouldInline(m, args)
	if !ok {
		return b.callOut(b.Record(abi.MethodRecord, m.Meta), m, args)
	}
	if short, inGo := b.runtime.RunsInGo(m); inGo {
		return b.inlineIfShort(m, short, depth, args)
	}
	return b.inline(m, depth, args)
}

func (b *builder) inline(m *class.Method, depth int, args []*ssa.Value) *ssa.Value {
	b.runtime.Poll()
	s := &scope{analysis: b.analysis(m), parent: b.scope, caller: b.duringCall(), depth: depth}
	s.slots = b.emptyFrame(s.Slots)
	copy(s.slots, args[:m.Args()])
	b.run(s, 0)
	return b.mergeResults(s.returns)
}

// callOut makes a real call to the method whose record is target. It has the result type of like.
func (b *builder) callOut(target *ssa.Value, like *class.Method, args []*ssa.Value) *ssa.Value {
	b.checkpoint(args...)
	call := b.New(ssa.Call, b.Result(b.index), append([]*ssa.Value{target}, args...)...)
	call.State = b.duringCall()
	if call.Type == ssa.Ref {
		call.Known = b.declared(like.Class, classfile.Result(like.Descriptor))
	}
	b.add(call)
	if b.block != nil && b.catches() {
		call.Catches = true
		b.checkRaised()
	}
	return call
}
