package mutants

import (
	"math/rand/v2"
	"strings"

	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
)

// A type is a letter for each slot: I, F, Jj and Dd as in classfile.Op.Stack, and these.
const (
	references = "OMXizbclo" // in the order of className
	null       = 'N'
	fresh      = 'U' // not yet constructed
	unusable   = '-'
	throwable  = "java/lang/Throwable"
)

func className(reference byte) string {
	names := [...]string{cf.Object, super, throwable, "[I", "[Z", "[B", "[C", "[J", "[Ljava/lang/Object;"}
	return names[strings.IndexByte(references, reference)]
}

func isReference(t byte) bool { return t == null || strings.IndexByte(references, t) >= 0 }

func assignable(have, want byte) bool {
	return have == want || want == 'O' && isReference(have) || have == null && isReference(want)
}

// slots returns the type whose first slot is t.
func slots(t byte) string {
	if t == 'J' || t == 'D' {
		return string([]byte{t, t + 'a' - 'A'})
	}
	return string(t)
}

func isHalf(t byte) bool { return t == 'j' || t == 'd' }

// valueFor returns the type of the values to pass for a descriptor. The verifier takes any class for an interface.
func valueFor(descriptor string) string {
	if descriptor == "Ljava/lang/Runnable;" {
		return "X"
	}
	return typeOf(descriptor)
}

func typeOf(descriptor string) string {
	for _, reference := range []byte(references) {
		if name := className(reference); descriptor == name || descriptor == "L"+name+";" {
			return string(reference)
		}
	}
	switch descriptor[0] {
	case 'V':
		return ""
	case 'L':
		return "O"
	case '[':
		return "o"
	case 'F', 'J', 'D':
		return slots(descriptor[0])
	}
	return "I"
}

func descriptors() []string {
	return strings.Fields("Z B C S I J F D Ljava/lang/Object; LMutant; Ljava/lang/Runnable; " +
		"[Ljava/lang/Runnable; [I [Z")
}

func exceptions() []string {
	return strings.Fields("java/lang/RuntimeException java/lang/NullPointerException " +
		"java/lang/IllegalMonitorStateException " +
		"java/lang/ArithmeticException java/lang/IndexOutOfBoundsException java/lang/Error")
}

// operation is straight code that is never taken apart.
type operation struct {
	pops, pushes string
	code         []byte
}

func op(pops, pushes string, code ...any) operation {
	return operation{pops, pushes, classtest.Bytes(code...)}
}

func invoke(c *classtest.Class, how cf.Op, owner, name, descriptor string) operation {
	pops := ""
	if how != cf.Invokestatic {
		pops = "M"
	}
	for parameter := range cf.Params(descriptor) {
		pops += valueFor(parameter)
	}
	return op(pops, typeOf(cf.Result(descriptor)), how, c.Ref(owner, name, descriptor))
}

func plainOperations() (all []operation) {
	for code := cf.Iadd; code <= cf.Dcmpg; code++ {
		if pops, pushes := code.Stack(); code != cf.Iinc {
			all = append(all, op(pops, pushes, code))
		}
	}
	for _, e := range []struct {
		array, element string
		load           cf.Op
		kind           int
	}{
		{"i", "I", cf.Iaload, 10}, {"z", "I", cf.Baload, 4}, {"b", "I", cf.Baload, 8},
		{"c", "I", cf.Caload, 5}, {"l", "Jj", cf.Laload, 11}, {"o", "O", cf.Aaload, 0},
	} {
		store := e.load + cf.Iastore - cf.Iaload
		all = append(all, op(e.array, "I", cf.Arraylength), op(e.array+"I", e.element, cf.Bipush, 7, cf.Irem, e.load),
			op(e.array+"I", e.element, cf.Iconst3, cf.Iand, e.load), op(e.array+"I"+e.element, "", store))
		if len(e.element) == 1 {
			all = append(all, op(e.array+e.element+"I", "", cf.Iconst3, cf.Iand, cf.Swap, store))
		}
		if e.kind != 0 {
			all = append(all, op("I", e.array, cf.Bipush, 24, cf.Irem, cf.Newarray, e.kind))
		}
	}
	return all
}

func objectOperations(c *classtest.Class) []operation {
	signature := c.Entry(cf.TagNameAndType, c.Utf8("run"), c.Utf8("()V"))
	run := c.Entry(cf.TagInterfaceMethodref, c.Class("java/lang/Runnable"), signature)
	all := []operation{
		op("M", "", cf.Invokeinterface, run, 1, 0),
		op("O", "", cf.Checkcast, c.Class(cf.Object), cf.Invokeinterface, run, 1, 0),
		op("O", "I", cf.Instanceof, c.Class("java/lang/Runnable")),
		op("O", "I", cf.Instanceof, c.Class("[Ljava/lang/Runnable;")),
		op("O", "O", cf.Checkcast, c.Class("java/lang/Runnable")),
		op("I", "o", cf.Iconst5, cf.Irem, cf.Anewarray, c.Class(super)),
		op("I", "o", cf.Iconst3, cf.Iand, cf.Dup, cf.Multianewarray, c.Class("[[I"), 2),
		op("", "O", cf.LdcW, c.Entry(cf.TagString, c.Utf8("text"))),
		op("i", "O", cf.Invokevirtual, c.Ref("[I", "clone", "()Ljava/lang/Object;")),
		invoke(c, cf.Invokevirtual, super, "step", "(I)I"),
		invoke(c, cf.Invokestatic, super, "mayThrow", "(I)I"),
		invoke(c, cf.Invokestatic, "java/lang/Math", "max", "(JJ)J"),
		invoke(c, cf.Invokestatic, "java/lang/Character", "reverseBytes", "(C)C"),
		invoke(c, cf.Invokestatic, "java/lang/Short", "reverseBytes", "(S)S"),
		invoke(c, cf.Invokestatic, "java/lang/Boolean", "compare", "(ZZ)I"),
		invoke(c, cf.Invokestatic, "java/lang/Thread", "holdsLock", "(Ljava/lang/Object;)Z"),
		invoke(c, cf.Invokestatic, "java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V"),
	}
	for _, t := range []byte("Mio") {
		all = append(all,
			op("O", "I", cf.Instanceof, c.Class(className(t))),
			op(string(t), string(t), cf.Checkcast, c.Class(className(t))))
	}
	all = append(all, op("O", "M", cf.Checkcast, c.Class(super)))
	for range 6 {
		all = append(all, invoke(c, cf.Invokestatic, super, "allocate", "()I"))
	}
	return all
}

// fieldOperations gives the class a static field of each type, and uses those and the superclass's instance fields.
func fieldOperations(c *classtest.Class, random *rand.Rand) (all []operation) {
	for i, descriptor := range descriptors() {
		name := string(rune('a' + i))
		in := valueFor(descriptor)
		out := typeOf(descriptor)
		flags := pick(random, 0, 0, cf.Volatile, cf.Final)
		if c.Major >= cf.Java9 { // before, any method of the class could set a final field
			flags &^= cf.Final
		}
		c.Field(cf.Static|flags, "own", descriptor)
		own, inherited := c.Ref("T", "own", descriptor), c.Ref(super, name, descriptor)
		all = append(all,
			op("M", out, cf.Getfield, inherited),
			op("M"+in, "", cf.Putfield, inherited),
			op(in, "", cf.Putstatic, own),
			op("M"+in, out, cf.Dup+cf.Op(3*len(in)-2), cf.Putfield, inherited),
			op(in, out, cf.Putstatic, own, cf.Getstatic, own),
			op("", out, cf.Getstatic, own))
	}
	return all
}
