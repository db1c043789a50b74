package mutants

import (
	"math/rand/v2"
	"slices"
	"strings"

	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
)

// generator writes one method, and follows the types as a verifier would. The locals are: those that keep their
// types, a loop counter, a monitor, loose ones that take any type, a fresh object, return addresses, and the fuel.
type generator struct {
	*rand.Rand
	*method
	frame
	class      *classtest.Class
	operations []operation
	// steady are the locals as every label has them.
	steady         string
	counter, loose int
	// depth is the stack's usual limit.
	depth int
	// irreducible allows a jump to any block, and with it loops that have several ways in.
	irreducible bool
	// nested has each subroutine call the next, where otherwise the blocks call them all.
	nested bool
	// tidy keeps a subroutine's stores away from the loose locals.
	tidy        bool
	locks       bool
	block       int
	subroutines []*subroutine
}

type subroutine struct {
	entry  *label
	result string
}

const looseLocals, maxSubroutines = 5, 3

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func generate(c *classtest.Class, random *rand.Rand, name string, operations []operation) *method {
	g := &generator{
		Rand: random, method: &method{name: name}, class: c, operations: operations,
		depth: pick(random, 4, 6, 8, 22), irreducible: random.IntN(3) == 0,
	}
	g.nested = g.oneIn(2)
	g.enter()
	for range 1 + g.IntN(7) {
		g.blocks = append(g.blocks, g.newBlock())
	}
	if c.Major <= cf.Java6 {
		for range g.IntN(maxSubroutines + 1) {
			stack := g.someTypes(2)
			entry := &label{frame: frame{g.steady, stack}}
			g.subroutines = append(g.subroutines, &subroutine{entry, pick(g.Rand, stack, g.someTypes(2))})
		}
	}
	g.conform(g.blocks[0].frame)
	for g.block = range g.blocks {
		g.writeBlock()
	}
	covered := len(g.code)
	for all := g.subroutines; len(g.subroutines) > 0; {
		g.writeSubroutine(all, len(all)-len(g.subroutines))
	}
	g.addHandlers(pick(g.Rand, covered, len(g.code)))
	code := g.code
	g.code = nil
	g.place(&label{frame: frame{g.steady, "X"}})
	g.leave()
	g.code, g.epilogue = code, g.code
	return g.method
}

// enter picks the signature and writes the prologue.
func (g *generator) enter() {
	g.flags = cf.Public
	g.descriptor = "(IJLjava/lang/Object;)J"
	g.locals = "M"
	if g.name != "run" {
		g.flags, g.locals = cf.Static, ""
		parameters := pick(g.Rand, descriptors()...) + pick(g.Rand, descriptors()...)
		g.descriptor = "(" + parameters + ")" + pick(g.Rand, descriptors()...)
	}
	if g.oneIn(5) {
		g.flags |= cf.Synchronized
	}
	for parameter := range cf.Params(g.descriptor) {
		g.locals += typeOf(parameter)
	}
	steady := g.locals + "IIJjMi" + g.someTypes(5) + "IO"
	g.counter, g.loose = len(steady)-2, len(steady)
	g.steady = steady + strings.Repeat(string(unusable), looseLocals+1+maxSubroutines) + "I"
	g.fuel = len(g.steady) - 1
	for local := len(g.locals); local < g.loose; local++ {
		if t := steady[local]; !isHalf(t) {
			g.create(t)
			g.store(local)
		}
	}
	g.emit(0, "", cf.Invokestatic, g.class.Ref(super, "fuel", "()I"), cf.Istore, g.fuel)
	g.locals = g.steady
	g.prologue = g.code
	g.code = nil
}

func (g *generator) someTypes(most int) (types string) {
	for range g.IntN(most + 1) {
		types += slots(pick(g.Rand, []byte("IIIJJFDOOMMizbclo")...))
	}
	return types
}

func (g *generator) newBlock() *label {
	if len(g.blocks) > 0 && g.oneIn(3) {
		return &label{frame: frame{g.steady, "X"}} // for handlers
	}
	loose := g.someTypes(2)
	return &label{frame: frame{g.steady[:g.loose] + loose + g.steady[g.loose+len(loose):], g.someTypes(g.depth / 2)}}
}

func (g *generator) place(l *label) {
	g.code, g.frame = append(g.code, instruction{label: l, fixed: true}), l.frame
}

func (g *generator) jump(pops int, op cf.Op, targets ...*label) {
	g.emit(pops, "", op)
	g.code[len(g.code)-1].targets = targets
}

func (g *generator) fixLast(count int) {
	for i := range count {
		g.code[len(g.code)-1-i].fixed = true
	}
}

// target picks a block. Unless the method is irreducible, a jump goes forwards, to its own block or to the first.
func (g *generator) target() *label {
	if g.irreducible {
		return pick(g.Rand, g.blocks...)
	}
	return pick(g.Rand, append(slices.Clip(g.blocks[g.block:]), g.blocks[0])...)
}

func (g *generator) writeBlock() {
	g.place(g.blocks[g.block])
	g.statements(3)
	switch kind := g.IntN(12); {
	case kind == 0:
		g.provide("X")
		g.emit(1, "", cf.Athrow)
	case kind < 3:
		to := g.target()
		g.conform(to.frame)
		g.jump(0, pick(g.Rand, cf.Goto, cf.Goto, cf.GotoW), to)
	case kind == 3 || g.block == len(g.blocks)-1:
		g.leave()
	default:
		g.conform(g.blocks[g.block+1].frame)
	}
}

// leave shows most of the locals and returns, whatever is left on the stack.
func (g *generator) leave() {
	for local, t := range []byte(g.locals) {
		if t != unusable && !isHalf(t) && !g.oneIn(3) {
			g.load(local)
			g.observe()
		}
	}
	result := valueFor(cf.Result(g.descriptor))
	g.provide(result)
	g.emit(len(result), "", cf.Ireturn+family(result[0]))
}

func (g *generator) statements(most int) {
	for range g.IntN(most + 1) {
		g.compute()
		pick(g.Rand, g.branch, g.branch, g.skip, g.try, g.choose, g.loop, g.synchronize,
			g.construct, g.callSubroutine, g.callSubroutine)()
	}
	g.compute()
}

func (g *generator) branch() { g.branchTo(g.target()) }

func (g *generator) branchTo(to *label) {
	g.conform(to.frame)
	op := pick(g.Rand, cf.Ifeq+cf.Op(g.IntN(14)), cf.Ifeq+cf.Op(g.IntN(14)), cf.Ifnull+cf.Op(g.IntN(2)))
	pops, _ := op.Stack()
	switch comparison := cf.Lcmp + cf.Op(g.IntN(10)); {
	case pops == "I" && comparison <= cf.Dcmpg:
		operands, _ := comparison.Stack()
		g.pushAll(operands)
		g.emit(len(operands), "I", comparison)
	case pops == "I" && g.oneIn(2):
		g.emit(0, "I", cf.Invokestatic, g.class.Ref(super, "toss", "()B"))
	default:
		g.pushAll(strings.ReplaceAll(pops, "A", "O"))
	}
	g.jump(len(pops), op, to)
}

// here returns a label for the present state, which admits any object where there is null.
func (g *generator) here() *label {
	return &label{frame: frame{strings.ReplaceAll(g.locals, "N", "O"), strings.ReplaceAll(g.stack, "N", "O")}}
}

func (g *generator) skip() {
	after := g.here()
	g.branchTo(after)
	g.compute()
	g.conform(after.frame)
	g.place(after)
	g.emit(0, "", cf.Nop)
}

func (g *generator) try() {
	if g.flags.Has(cf.Synchronized) {
		return // see addHandlers
	}
	after := &label{frame: frame{g.steady, g.here().stack}}
	h := handler{&label{}, &label{}, &label{frame: frame{g.steady, "X"}}, 0}
	g.code = append(g.code, instruction{label: h.start, fixed: true})
	g.compute()
	g.provide("I")
	g.emit(1, "I", cf.Invokestatic, g.class.Ref(super, "mayThrow", "(I)I"))
	g.callSubroutine()
	g.code, g.handlers = append(g.code, instruction{label: h.end, fixed: true}), append(g.handlers, h)
	g.conform(after.frame)
	g.jump(0, cf.Goto, after)
	g.place(h.target)
	g.compute()
	g.conform(after.frame)
	g.place(after)
	g.emit(0, "", cf.Nop)
}

// escape may leave a subroutine for good.
func (g *generator) escape() {
	if to := pick(g.Rand, g.blocks...); to.locals == g.steady {
		g.branchTo(to)
	}
}

func (g *generator) choose() {
	far, next := g.target(), new(label)
	g.conform(far.frame)
	next.frame = far.frame
	targets := []*label{next, far}
	for range g.IntN(4) {
		targets = append(targets, pick(g.Rand, next, far))
	}
	g.push('I')
	g.jump(1, pick(g.Rand, cf.Tableswitch, cf.Lookupswitch), targets...)
	g.place(next)
	g.emit(0, "", cf.Nop)
}

// loop writes a counted loop, which needs no fuel.
func (g *generator) loop() {
	head, after := g.here(), g.here()
	start := len(g.code)
	g.emit(0, "", cf.Iconst0, cf.Istore, g.counter)
	g.place(head)
	g.load(g.counter)
	if array := strings.IndexByte(g.steady, 'i'); g.oneIn(2) {
		g.emit(0, "I", cf.Aload, array, cf.Arraylength)
	} else {
		g.emit(0, "I", cf.Bipush, g.IntN(20))
	}
	g.jump(2, cf.IfIcmpge, after)
	g.fixLast(len(g.code) - start)
	g.compute()
	if g.oneIn(3) {
		g.skip()
	}
	g.conform(head.frame)
	g.emit(0, "", cf.Iinc, g.counter, 1)
	g.jump(0, cf.Goto, head)
	g.fixLast(2)
	g.place(after)
	g.emit(0, "", cf.Nop)
}

// synchronize most often unlocks what it locked, but has no handler for that.
func (g *generator) synchronize() {
	g.locks = true
	if !g.oneIn(8) {
		g.provide("O")
		g.emit(1, "", cf.Dup, cf.Astore, g.counter+1, cf.Monitorenter)
	}
	g.statements(g.IntN(2))
	if !g.oneIn(8) {
		g.emit(0, "", cf.Aload, g.counter+1, cf.Monitorexit)
	}
}

// construct works on the stack while it holds an object whose constructor has yet to run.
func (g *generator) construct() {
	local := g.loose + looseLocals
	g.emit(0, string(fresh), cf.New, g.class.Class(super), cf.Dup, cf.Astore, local)
	g.compute()
	g.emit(0, "", cf.Aload, local, cf.Invokespecial, g.class.Ref(super, "<init>", "()V"))
	g.stack = strings.ReplaceAll(g.stack, string(fresh), "M")
}

func (g *generator) callSubroutine() {
	if len(g.subroutines) > 0 && (g.nested || !g.tidy) {
		s := g.subroutines[0]
		if !g.nested {
			s = pick(g.Rand, g.subroutines...)
		}
		g.conform(s.entry.frame)
		g.jump(0, pick(g.Rand, cf.Jsr, cf.Jsr, cf.JsrW), s.entry)
		g.stack = s.result
	}
}

// writeSubroutine takes the first subroutine off the list, so that none calls itself.
func (g *generator) writeSubroutine(all []*subroutine, number int) {
	s, address := g.subroutines[0], g.loose+looseLocals+1+number
	g.subroutines, g.tidy = g.subroutines[1:], true
	g.place(s.entry)
	padding := pick(g.Rand, nil, nil, classtest.Bytes(cf.Nop), classtest.Bytes(cf.Dup, cf.Pop))
	g.code = append(g.code, instruction{bytes: padding, fixed: true})
	g.emit(0, "", cf.Astore, address)
	for range g.IntN(3) {
		g.compute()
		pick(g.Rand, g.skip, g.try, g.loop, g.escape, g.callSubroutine, g.callSubroutine)()
	}
	if g.nested && number > 0 && g.oneIn(3) { // it returns for its caller as well
		s, address = all[number-1], address-1
	}
	g.conform(frame{stack: s.result})
	g.emit(0, "", cf.Ret, address)
}

// addHandlers covers ranges that begin and end anywhere, the handler's own code not excepted.
func (g *generator) addHandlers(limit int) {
	if g.flags.Has(cf.Synchronized) && g.locks {
		return // a handler could see which monitor a failed return gives up first, which is left to each VM
	}
	for _, block := range g.blocks {
		for i := g.IntN(3); i >= 0 && block.frame == (frame{g.steady, "X"}); i-- {
			caught := pick(g.Rand, 0, 0, g.class.Class(pick(g.Rand, exceptions()...)))
			h := handler{new(label), new(label), block, caught}
			end := limit - g.IntN(limit)*g.IntN(2)
			g.code = slices.Insert(g.code, end, instruction{label: h.end, fixed: true})
			g.code = slices.Insert(g.code, g.IntN(end)*g.IntN(2), instruction{label: h.start, fixed: true})
			g.handlers = append(g.handlers, h)
		}
	}
}
