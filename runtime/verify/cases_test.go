package verify_test

import (
	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
)

type (
	u2    = uint16
	s2    = int16
	class = classtest.Class
)

// example is a hand-assembled class, and whether the inference verifier and the type checker accept it.
type example struct {
	name              string
	inferred, checked bool
	build             func(c *class)
}

func method(descriptor string, code ...any) func(*class) {
	return func(c *class) { c.Method(cf.Static, "m", descriptor, code...) }
}

func framed(frames []byte, descriptor string, code ...any) func(*class) {
	return func(c *class) { c.Frames = frames; method(descriptor, code...)(c) }
}

func constructor(c *class, owner string) []byte {
	return classtest.Bytes(cf.Invokespecial, c.Ref(owner, "<init>", "()V"))
}

func examples() []example {
	const object, text = "Ljava/lang/Object;", "Ljava/lang/String;"
	b := classtest.Bytes
	useProtected := func(parameter string) func(*class) {
		return func(c *class) {
			c.Super = "java/io/FilterInputStream"
			field := c.Ref(c.Super, "in", "Ljava/io/InputStream;")
			method("("+parameter+")V", cf.Aload0, cf.Getfield, field, cf.Return)(c)
		}
	}
	clone := func(parameter string) func(*class) {
		return func(c *class) {
			objectClone := c.Ref(cf.Object, "clone", "()"+object)
			method("("+parameter+")V", cf.Aload0, cf.Invokevirtual, objectClone, cf.Return)(c)
		}
	}
	earlyField := func(name string) func(*class) {
		return func(c *class) {
			c.Field(0, "own", "I")
			c.Method(0, "<init>", "()V", cf.Aload0, cf.Iconst0, cf.Putfield, c.Ref("T", name, "I"),
				cf.Aload0, constructor(c, cf.Object), cf.Return)
		}
	}
	join := func(a, b, result string) func(*class) {
		return method("(I"+a+b+")"+result, cf.Iload0, cf.Ifeq, s2(5), cf.Aload2, cf.Astore1, cf.Aload1, cf.Areturn)
	}
	return []example{
		{"identity", true, true, method("(I)I", cf.Iload0, cf.Ireturn)},
		{"underflow", false, false, method("()V", cf.Pop, cf.Return)},
		{"overflow", false, false, func(c *class) { c.MaxStack = 1; method("()V", cf.Lconst0, cf.Return)(c) }},
		{"falls off", false, false, method("()V", cf.Nop)},
		{"int as reference", false, false, method("()"+object, cf.Iconst0, cf.Areturn)},
		{"reference as int", false, false, method("("+object+")I", cf.Aload0, cf.Ireturn)},
		{"unset local", false, false, method("()I", cf.Iload1, cf.Ireturn)},
		{"half a long", false, false, method("()V", cf.Lconst0, cf.Pop, cf.Return)},
		{"dup into a long", false, false, method("()V", cf.Lconst0, cf.Iconst0, cf.DupX1, cf.Return)},
		{"dup2 across a long", false, false, method("()V", cf.Lconst0, cf.Iconst0, cf.Dup2, cf.Return)},
		{"every shuffle", true, true, method("()V",
			cf.Lconst0, cf.Dconst0, cf.Dup2X2, cf.Pop2, cf.Pop2, cf.Iconst0, cf.DupX2, cf.Pop, cf.Dup2X1,
			cf.Pop2, cf.Fconst0, cf.Swap, cf.Pop2, cf.Dup2, cf.Dadd, cf.D2i, cf.Dup, cf.DupX1, cf.Return)},
		{"overwritten long", false, false, method("(J)J", cf.Iconst0, cf.Istore1, cf.Lload0, cf.Lreturn)},
		{"local past the end", false, false, method("()V", cf.Lconst0, cf.Lstore, 5, cf.Return)},
		{"wide", true, true, method("(I)I", cf.Wide, cf.Iinc, u2(0), s2(-300), cf.Wide, cf.Iload, u2(0), cf.Ireturn)},
		{"jump into an operand", false, false, method("()V", cf.Bipush, cf.Return, cf.Goto, s2(-1))},
		{"undefined opcode", false, false, method("()V", 0xff, cf.Return)},
		{"throw a string", false, false, method("("+text+")V", cf.Aload0, cf.Athrow)},
		{"downcast", false, false, method("("+object+")"+text, cf.Aload0, cf.Areturn)},
		{"object as interface", true, true, method("("+object+")Ljava/lang/Runnable;", cf.Aload0, cf.Areturn)},
		{"array as interface", true, false, method("([I)Ljava/lang/Runnable;", cf.Aload0, cf.Areturn)},
		{"strings as interface", false, false, method("(["+text+")Ljava/lang/Runnable;", cf.Aload0, cf.Areturn)},
		{"arrays as interfaces", true, false, method("([[I)[Ljava/lang/Runnable;", cf.Aload0, cf.Areturn)},
		{"ints as interfaces", false, false, method("([I)[Ljava/lang/Runnable;", cf.Aload0, cf.Areturn)},
		{"array as Cloneable", true, true, method("([[I)[Ljava/lang/Cloneable;", cf.Aload0, cf.Areturn)},
		{"bytes as ints", false, false, method("([B)[I", cf.Aload0, cf.Areturn)},
		{"ints as objects", false, false, method("([I)V", cf.Aload0, cf.Iconst0, cf.Aaload, cf.Return)},
		{"no frame", true, false, method("(I)V", cf.Iload0, cf.Ifeq, s2(3), cf.Return)},
		{"frame", true, true, framed(b(u2(1), 4), "(I)V", cf.Iload0, cf.Ifeq, s2(3), cf.Return)},
		{"false frame", true, false, framed(b(u2(1), 64+4, 1), "(I)V", cf.Iload0, cf.Ifeq, s2(3), cf.Return)},
		{"stack grows in a loop", false, false, framed(b(u2(1), 0), "()V", cf.Iconst0, cf.Goto, s2(-1))},
		{"common superclass", true, false, join("Ljava/lang/Integer;", "Ljava/lang/Long;", "Ljava/lang/Number;")},
		{"no common superclass", false, false, join("Ljava/lang/Integer;", text, "Ljava/lang/Number;")},
		{"common array", true, false, join("[[I", "[[F", "["+object)},
		{"no common array", false, false, join("[I", "[F", "[I")},
		{"own protected field", true, true, useProtected("LT;")},
		{"another's protected field", false, false, useProtected("Ljava/io/DataInputStream;")},
		{"clone an array", true, true, clone("[I")},
		{"clone another's object", false, false, clone(text)},
		{"protected constructor", false, false, func(c *class) {
			c.Super = "java/lang/ClassLoader"
			method("()V", cf.New, c.Class(c.Super), constructor(c, c.Super), cf.Return)(c)
		}},
		{"uninitialised result", false, false, func(c *class) {
			method("()"+object, cf.New, c.Class("T"), cf.Areturn)(c)
		}},
		{"lock the uninitialised", false, true, func(c *class) {
			method("()V", cf.New, c.Class("T"), cf.Monitorenter, cf.Return)(c)
		}},
		{"wrong constructor", false, false, func(c *class) {
			method("()V", cf.New, c.Class("T"), constructor(c, cf.Object), cf.Return)(c)
		}},
		{"constructed twice", false, false, func(c *class) {
			method("()V", cf.New, c.Class("T"), cf.Dup, constructor(c, "T"), constructor(c, "T"), cf.Return)(c)
		}},
		{"loop in a constructor's arguments", true, true, func(c *class) {
			framed(b(u2(1), 64+3, 8, u2(0)), "(I)V",
				cf.New, c.Class("T"), cf.Iload0, cf.Ifne, s2(-1), constructor(c, "T"), cf.Return)(c)
		}},
		{"loop while a local is uninitialised", true, true, func(c *class) {
			framed(b(u2(1), 252, u2(4), 8, u2(0)), "(I)V",
				cf.New, c.Class("T"), cf.Astore1, cf.Iload0, cf.Ifne, s2(-1),
				cf.Aload1, constructor(c, "T"), cf.Return)(c)
		}},
		{"loop before super", true, true, func(c *class) {
			c.Frames = b(u2(1), 0)
			c.Method(0, "<init>", "(I)V", cf.Iload1, cf.Ifne, s2(-1), cf.Aload0, constructor(c, cf.Object), cf.Return)
		}},
		{"loop that forgets an uninitialised local", true, true, func(c *class) {
			framed(b(u2(1), 0), "()V", cf.New, c.Class("T"), cf.Astore0, cf.Goto, s2(-4))(c)
		}},
		{"loop that constructs twice", false, false, func(c *class) {
			framed(b(u2(1), 64+3, 8, u2(0)), "()V",
				cf.New, c.Class("T"), cf.Dup, constructor(c, "T"), cf.Goto, s2(-4))(c)
		}},
		{"loop that keeps the last round's object", false, false, func(c *class) {
			framed(b(u2(1), 252, u2(2), 8, u2(2)), "()V", cf.AconstNull, cf.Astore0,
				cf.New, c.Class("T"), cf.Aload0, cf.Swap, cf.Astore0, constructor(c, "T"), cf.Goto, s2(-9))(c)
		}},
		{"constructor skips super", false, false, func(c *class) { c.Method(0, "<init>", "()V", cf.Return) }},
		{"constructor swallows super's failure", false, false, func(c *class) {
			c.Handlers = []cf.Handler{{End: 4, Target: 5}}
			c.Frames = b(u2(1), 255, u2(5), u2(0), u2(1), 7, c.Class("java/lang/Throwable"))
			c.Method(0, "<init>", "()V", cf.Aload0, constructor(c, cf.Object), cf.Return, cf.Return)
		}},
		{"own field before super", true, true, earlyField("own")},
		{"other field before super", false, false, earlyField("inherited")},
		{"handler sees an overwritten local", false, false, func(c *class) {
			c.Handlers = []cf.Handler{{End: 3, Target: 3}}
			framed(b(u2(1), 64+3, 7, c.Class("java/lang/Throwable")), "("+text+")"+text,
				cf.Iconst0, cf.Istore0, cf.Nop, cf.Aload0, cf.Areturn)(c)
		}},
		{"handler at the start", false, false, func(c *class) {
			c.Handlers = []cf.Handler{{Start: 1, End: 2}}
			method("()V", cf.Return, cf.Return)(c)
		}},
		{"subroutine shared with its caller's caller", false, false, method("()V",
			cf.Jsr, s2(13), cf.Jsr, s2(4), cf.Return, cf.Astore0, cf.Jsr, s2(5), cf.Ret, 0, cf.Astore1, cf.Ret, 1)},
		{"subroutine keeps its callers' locals", true, false, method("()I",
			cf.AconstNull, cf.Astore0, cf.Jsr, s2(12), cf.Aload0, cf.Pop,
			cf.Iconst0, cf.Istore0, cf.Jsr, s2(5), cf.Iload0, cf.Ireturn,
			cf.Astore1, cf.Ret, 1)},
		{"subroutine spoils a local", false, false, method("("+text+")"+text,
			cf.Jsr, s2(5), cf.Aload0, cf.Areturn, cf.Astore1, cf.Iconst0, cf.Istore0, cf.Ret, 1)},
		{"inner subroutine spoils a local", false, false, method("("+text+")"+text,
			cf.Jsr, s2(5), cf.Aload0, cf.Areturn,
			cf.Astore1, cf.Jsr, s2(5), cf.Ret, 1,
			cf.Astore2, cf.Iconst0, cf.Istore0, cf.Ret, 2)},
		{"nested subroutines", true, false, method("(I)I",
			cf.Jsr, s2(5), cf.Iload0, cf.Ireturn, cf.Astore1, cf.Jsr, s2(8), cf.Iinc, 0, 3, cf.Ret, 1,
			cf.Astore2, cf.Iload0, cf.Iconst5, cf.Imul, cf.Istore0, cf.Ret, 2)},
		{"finally in a loop", true, false, func(c *class) {
			c.Handlers = []cf.Handler{{End: 7, Target: 13}}
			method("(I"+text+")"+text,
				cf.Aload1, cf.Astore2, cf.Iload0, cf.Ifeq, s2(16), cf.Nop, cf.Jsr, s2(17), cf.Goto, s2(-10), // 0: try
				cf.Astore3, cf.Jsr, s2(10), cf.Aload3, cf.Athrow, // 13: catch
				cf.Jsr, s2(5), cf.Aload2, cf.Areturn, // 19: return
				// 24: finally, which may continue the loop
				cf.Astore, 4, cf.Iinc, 0, 1, cf.Iload0, cf.Ifne, s2(-30), cf.Ret, 4)(c)
		}},
		{"recursive subroutine", false, false, method("()V",
			cf.Jsr, s2(4), cf.Return, cf.Astore0, cf.Jsr, s2(-1), cf.Ret, 0)},
		{"stale return address", false, false, method("()V", cf.Jsr, s2(5), cf.Ret, 0, cf.Astore0, cf.Ret, 0)},
		{"load a return address", false, false, method("()V", cf.Jsr, s2(3), cf.Astore0, cf.Aload0, cf.Return)},
		{"ret on an int", false, false, method("(I)V", cf.Ret, 0)},
	}
}

func (e example) bytes(major uint16) []byte {
	c := classtest.NewClass(major)
	e.build(c)
	return c.Bytes()
}
