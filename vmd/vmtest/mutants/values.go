package mutants

import (
	"math"
	"strings"

	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
)

// emit adds code that pops so many slots and pushes the given types.
func (g *generator) emit(pops int, pushes string, code ...any) {
	g.code = append(g.code, instruction{bytes: classtest.Bytes(code...)})
	g.stack = g.stack[:len(g.stack)-pops] + pushes
}

// top returns the first slot of the value on top of the stack.
func (g *generator) top() byte {
	if last := g.stack[len(g.stack)-1]; !isHalf(last) {
		return last
	}
	return g.stack[len(g.stack)-2]
}

// family is the distance of t's load, store or return from the one for ints.
func family(t byte) cf.Op { return cf.Op((strings.IndexByte("IJFD", t) + 5) % 5) }

func (g *generator) load(local int) {
	g.emit(0, slots(g.locals[local]), cf.Iload+family(g.locals[local]), local)
}

func (g *generator) store(local int) {
	t := slots(g.top())
	if g.oneIn(8) {
		g.emit(len(t), "", cf.Wide, cf.Istore+family(t[0]), uint16(local))
	} else {
		g.emit(len(t), "", cf.Istore+family(t[0]), local)
	}
	if local < g.loose {
		return
	}
	locals := []byte(g.locals)
	if isHalf(locals[local]) {
		locals[local-1] = unusable
	}
	copy(locals[local:], t)
	if isHalf(locals[local+len(t)]) {
		locals[local+len(t)] = unusable
	}
	g.locals = string(locals)
}

// find returns a local below limit whose type suits, or -1.
func (g *generator) find(limit int, suits func(t byte) bool) int {
	for _, local := range g.Perm(limit) {
		if suits(g.locals[local]) {
			return local
		}
	}
	return -1
}

// push pushes a value of the type from a local, or a new one.
func (g *generator) push(want byte) {
	if local := g.find(len(g.locals), func(t byte) bool { return assignable(t, want) }); local >= 0 && !g.oneIn(4) {
		g.load(local)
	} else {
		g.create(want)
	}
}

func (g *generator) create(t byte) {
	number := pick[int32](g.Rand, 0, 1, 2, 3, -1, 128, 256, -129, 1<<16, math.MinInt32, math.MaxInt32,
		g.Int32(), g.Int32N(20))
	real := pick(g.Rand, float32(number), float32(number)/8, float32(math.NaN()), float32(math.Inf(-1)), 1.5)
	switch {
	case t == 'I':
		g.emit(0, "I", cf.LdcW, g.class.Entry(cf.TagInteger, number))
	case t == 'F':
		g.emit(0, "F", cf.LdcW, g.class.Entry(cf.TagFloat, real))
	case t == 'J':
		g.emit(0, "Jj", cf.Ldc2W, g.class.Entry(cf.TagLong, int64(number)<<pick(g.Rand, 0, 0, 32)+int64(g.IntN(2))))
	case t == 'D':
		g.emit(0, "Dd", cf.Ldc2W, g.class.Entry(cf.TagDouble, float64(real)))
	case t == null || g.oneIn(60):
		g.emit(0, string(null), cf.AconstNull)
	case t == 'O':
		g.create(pick(g.Rand, []byte("MMXio")...))
	case t == 'M' || t == 'X':
		name := map[byte]string{'M': pick(g.Rand, super, super, "T"), 'X': pick(g.Rand, exceptions()...)}[t]
		g.emit(0, string(t), cf.New, g.class.Class(name), cf.Dup, cf.Invokespecial, g.class.Ref(name, "<init>", "()V"))
	case t == 'o':
		g.emit(0, "o", cf.Iconst5, cf.Anewarray, g.class.Class(cf.Object))
	default:
		g.emit(0, string(t), cf.Bipush, 4+g.IntN(20), cf.Newarray, strings.IndexByte("....zc..b.il", t))
	}
}

// consume takes the top value away, most often to where it will show.
func (g *generator) consume() {
	t := g.top()
	switch local := g.find(g.counter, func(want byte) bool { return assignable(t, want) }); {
	case t == fresh || g.oneIn(10):
		g.emit(len(slots(t)), "", cf.Pop+cf.Op(len(slots(t))-1))
	case !g.tidy && g.oneIn(4):
		g.store(g.loose + g.IntN(looseLocals-1))
	case local >= 0 && g.oneIn(2):
		g.store(local)
	default:
		g.observe()
	}
}

func (g *generator) observe() {
	parameter := string(g.top())
	if isReference(g.top()) {
		parameter = "Ljava/lang/Object;"
	}
	g.emit(len(slots(g.top())), "", cf.Invokestatic, g.class.Ref(super, "see", "("+parameter+")V"))
}

// provide makes the stack end in the given types, with as many as it has there already.
func (g *generator) provide(types string) {
	have := min(len(types), len(g.stack))
	for !fits(g.stack[len(g.stack)-have:], types[:have]) {
		have--
	}
	g.pushAll(types[have:])
}

func (g *generator) pushAll(types string) {
	for _, t := range []byte(types) {
		if !isHalf(t) {
			g.push(t)
		}
	}
}

func fits(have, want string) bool {
	for i := range len(have) {
		if i >= len(want) || !assignable(have[i], want[i]) {
			return false
		}
	}
	return true
}

// conform brings the stack and the locals into the shape that a label expects.
func (g *generator) conform(to frame) {
	for !fits(g.stack, to.stack) {
		g.consume()
	}
	g.pushAll(to.stack[len(g.stack):])
	for local, t := range []byte(to.locals) {
		if t != unusable && !isHalf(t) && !assignable(g.locals[local], t) {
			g.push(t)
			g.store(local)
		}
	}
}

// shuffle emits a dup or a swap, if it splits no long or double.
func (g *generator) shuffle() {
	op := cf.Dup + cf.Op(g.IntN(7))
	pops, order := op.Stack()
	base := len(g.stack) - len(pops)
	if base < 0 || isHalf(g.stack[base]) {
		return
	}
	pushes := strings.Map(func(digit rune) rune { return rune(g.stack[base+int(digit-'0')]) }, order)
	if !strings.ContainsAny(strings.NewReplacer("Jj", "", "Dd", "").Replace(pushes), "JjDd") {
		g.emit(len(pops), pushes, op)
	}
}

// compute emits some straight code.
func (g *generator) compute() {
	for range g.IntN(8) {
		switch kind := g.IntN(16); {
		case len(g.stack) > g.depth || kind < 3 && g.stack != "":
			g.consume()
		case kind < 5:
			g.push(pick(g.Rand, []byte("IIIJFDOM")...))
		case kind < 9:
			g.shuffle()
		case kind == 9:
			g.emit(0, "", cf.Iinc, g.find(g.counter, func(t byte) bool { return t == 'I' }), g.IntN(7)-3)
		default:
			o := pick(g.Rand, g.operations...)
			g.provide(o.pops)
			g.emit(len(o.pops), o.pushes, o.code)
		}
	}
}
