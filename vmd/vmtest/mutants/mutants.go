// Package mutants writes seeded classes that no compiler would make, and damages them as far as the verifier allows.
//
// A method is a tangle of blocks with values on the operand stack between them, handlers over any range, subroutines
// and loose monitors. Every backward edge burns fuel, so whatever is done to it, it ends.
package mutants

import (
	"bytes"
	_ "embed"
	"math/rand/v2"
	"slices"

	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/runtime/verify"
)

// Driver is the source of the class Mutant: the superclass of each mutant, and the program that runs a file of them.
//
//go:embed Mutant.java
var Driver string

const super = "Mutant"

// Class returns the class file for a seed.
func Class(seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	for {
		if data := attempt(random); data != nil {
			return data
		}
	}
}

// attempt returns nil if it has broken one of the verifier's rarer rules.
func attempt(random *rand.Rand) []byte {
	c := classtest.NewClass(pick(random, cf.Java1, cf.Java5, cf.Java5, cf.Java6, cf.Java7, uint16(cf.Java17)))
	c.Super = super
	c.Method(cf.Public, "<init>", "()V", cf.Aload0, cf.Invokespecial, c.Ref(super, "<init>", "()V"), cf.Return)
	operations := slices.Concat(plainOperations(), objectOperations(c), fieldOperations(c, random))
	var methods []*method
	for _, name := range []string{"leaf", "middle", "run"} {
		m := generate(c, random, name, operations)
		methods = append(methods, m)
		if m.flags.Has(cf.Static) {
			call := invoke(c, cf.Invokestatic, "T", name, m.descriptor)
			operations = append(operations, slices.Repeat([]operation{call}, 20)...)
		}
	}
	encode := func() []byte {
		c.Methods = c.Methods[:1]
		for _, m := range methods {
			m.assemble(c)
		}
		return c.Bytes()
	}
	data := encode()
	if !verifies(data) {
		return nil
	}
	for range random.IntN(40) {
		m := pick(random, methods...)
		before := *m
		m.mutate(random, operations)
		if mutated := encode(); verifies(mutated) {
			data = mutated
		} else {
			*m = before
		}
	}
	for range random.IntN(3) * random.IntN(8) {
		if damaged := damage(random, data); verifies(damaged) {
			data = damaged
		}
	}
	return data
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// mutate changes an instruction or a handler. The slices that m had stay as they were.
func (m *method) mutate(random *rand.Rand, operations []operation) {
	m.code, m.handlers = slices.Clone(m.code), slices.Clone(m.handlers)
	at, other := random.IntN(len(m.code)), pick(random, m.code...)
	switch kind := random.IntN(7); {
	case m.code[at].fixed || other.fixed:
	case kind == 0:
		m.code = slices.Delete(m.code, at, at+1)
	case kind == 1:
		m.code = slices.Insert(m.code, at, other)
	case kind == 2:
		m.code[at] = other
	case kind == 3:
		m.code[at] = instruction{bytes: pick(random, operations...).code}
	case kind == 4:
		m.code = slices.Insert(m.code, at, instruction{bytes: classtest.Bytes(cf.Pop + cf.Op(random.IntN(9)))})
	case kind == 5 && len(m.handlers) > 0:
		h := &m.handlers[random.IntN(len(m.handlers))]
		*pick(random, &h.start, &h.end, &h.target) = pick(random, m.blocks...)
	case m.code[at].targets != nil:
		m.code[at].targets = slices.Clone(m.code[at].targets)
		m.code[at].targets[random.IntN(len(m.code[at].targets))] = pick(random, m.blocks...)
	}
}

// damage changes a byte of the constant pool, the flags, the frame sizes or the stack maps.
func damage(random *rand.Rand, original []byte) []byte {
	data := slices.Clone(original)
	file, err := cf.Parse(data, cf.Options{})
	if err != nil {
		return original
	}
	offset := func(part []byte) int { return bytes.Index(data, part) }
	code, _ := file.Code(&file.Methods[random.IntN(len(file.Methods))])
	first, _ := file.Code(&file.Methods[0])
	const header, frameSizes, version = 22, 8, 10 // bytes before a method's code, and before the pool
	at := offset(code.Bytes)
	region := pick(random, data[version:offset(first.Bytes)], data[at-header:][:2], data[at-frameSizes:][:4],
		file.Attribute(code.Attributes, "StackMapTable"))
	if len(region) == 0 {
		return original
	}
	if b := &region[random.IntN(len(region))]; random.IntN(2) == 0 {
		*b ^= 1 << random.IntN(8)
	} else {
		*b += byte(random.IntN(7) - 3)
	}
	return data
}

func verifies(data []byte) bool {
	file, err := cf.Parse(data, cf.Options{})
	return err == nil && verify.Class(file, lenient{}) == nil
}

// lenient is a hierarchy that lets through what only the VM can judge.
type lenient struct{}

func (lenient) IsHidden() bool                  { return false }
func (lenient) IsInterface(name string) bool    { return name == "java/lang/Runnable" }
func (lenient) IsProtected(_, _, _ string) bool { return false }
func (lenient) IsSubclass(name, ancestor string) bool {
	return ancestor == super && name == "T" || ancestor == throwable && slices.Contains(exceptions(), name)
}
