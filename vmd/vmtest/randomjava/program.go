// Package randomjava writes seeded random Java programs that find faults in the compiler.
//
// A program calls each of its methods with tame inputs until it is hot, then with wild ones that prove the compiler's
// guesses wrong, and so on by turns. It prints a line for each method: a hash of the results, the exceptions and the
// heap. Every program ends, and prints the same on any correct VM.
package randomjava

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"
)

// Support is the source of the classes that all programs share, for a file Env.java beside them.
//
//go:embed Env.java
var Support string

// Program returns the source of a class with so many methods under test. Its arguments, if any, choose among them.
func Program(name string, seed uint64, methods int) string {
	var out, cases strings.Builder
	fmt.Fprintf(&out, "// flags: -XX:-OmitStackTraceInFastThrow -XX:CompileCommand=quiet "+
		"-XX:CompileCommand=exclude,*::opaque*\n"+
		"public class %s {\n", name)
	for n := range methods {
		g := generator{Rand: rand.New(rand.NewPCG(seed, uint64(n))), method: n}
		out.WriteString(g.unit())
		fmt.Fprintf(&cases, "case %d: return M%[1]d.test(e, e.i(), e.i(), e.l(), e.f(), e.d(), "+
			"e.lo, e.hi, e.off, e.rare);\n", n)
	}
	fmt.Fprintf(&out, "static long opaqueCall(int method, Env e) {\nswitch (method) {\n"+
		"%sdefault: throw new AssertionError();\n}\n}\n"+
		"public static void main(String[] args) { Env.run(args, %d, %s::opaqueCall); }\n}\n", &cases, methods, name)
	return out.String()
}

// generator writes one method under test, in a class with its helpers.
type generator struct {
	*rand.Rand
	method int
	// depth is how deep the expansion is, and loops how many loops are around it.
	depth, loops int
	names        int
	counters     []string
	inHelper     bool
	// favourite is the kind of statement that this method has most of.
	favourite string
	// suffix completes the symbols that depend on a kernel's elements, and release is the JDK's that it is for.
	suffix  string
	release int
}

func (g *generator) unit() string {
	g.favourite, g.inHelper = g.oneOf("assign", "assign", "loop", "kernel", "object", "control", "call"), true
	helper := g.expand(locals + "{stmt}{stmt}return {int};\n")
	g.inHelper = false
	body := g.expand(locals + strings.Repeat("{stmt}", 2+g.IntN(7)) + "return {result};\n")
	return fmt.Sprintf(unit, g.method, helper, body)
}

const unit = `static class M%d {
static class Base { int v = 3; int get(int x) { return x + v; } }
static class Late extends Base { int get(int x) { return x * 7 - v; } }
static Base base = new Base();
static int helper(Env e, int i0, int i1, long l0, float f0, double d0, int lo, int hi, int off, boolean rare) {
%s}
static long test(Env e, int i0, int i1, long l0, float f0, double d0, int lo, int hi, int off, boolean rare) {
%s}
}
`

const locals = `int i2 = {intK}, i3 = i0 ^ i1, i4 = lo; long l1 = {longK}, l2 = i1;
float f1 = {floatK}; double d1 = {doubleK}, d2 = i0;
byte b0 = (byte) i0; short s0 = (short) i1; char c0 = (char) l0; boolean z0 = i0 < i1;
int[] ia = e.ia, ib = e.ib; long[] la = e.la; float[] fa = e.fa; double[] da = e.da;
byte[] ba = e.ba; short[] sa = e.sa; char[] ca = e.ca;
Env.Box p = {box0}, q = {box0}; Env.Shape shape = e.shape; Object o = e.object;
`

//go:embed grammar.txt
var rules string

// grammar has each symbol's productions.
var grammar = sync.OnceValue(func() map[string][]string {
	productions, name := make(map[string][]string), ""
	for line := range strings.Lines(rules + kernelRules) {
		switch text := strings.TrimSpace(line); {
		case text == "" || strings.HasPrefix(text, "//"):
		case line[0] != '\t':
			name = text
		default:
			productions[name] = append(productions[name], strings.Split(text, " ¦ ")...)
		}
	}
	return productions
})

func (g *generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

// expand replaces each {symbol} by one of its productions, and each # by a number that is the same throughout text.
func (g *generator) expand(text string) string {
	g.names++
	text = strings.ReplaceAll(text, "#", fmt.Sprint(g.names))
	return symbol().ReplaceAllStringFunc(text, func(match string) string {
		g.depth++
		defer func() { g.depth-- }()
		return g.produce(match[1 : len(match)-1])
	})
}

var symbol = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\w+\}`) })

var wordX = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bX\b`) })

func (g *generator) produce(name string) string {
	switch name {
	case "stmt":
		return g.statement() + "\n"
	case "loop", "kernel":
		return g.loop(name == "kernel")
	case "j":
		if len(g.counters) == 0 {
			return "lo"
		}
		return g.counters[len(g.counters)-1-g.IntN(2)*g.IntN(len(g.counters))]
	case "k":
		return g.counters[len(g.counters)-1]
	case "jump":
		if g.loops == 0 {
			return "i4++;"
		}
		return g.oneOf("break;", "continue;")
	case "small":
		return fmt.Sprint(g.IntN(33))
	case "any":
		return fmt.Sprint(int32(g.Uint32()) >> g.IntN(32))
	case "later":
		name = "vec0"
		if g.release >= 21 {
			name = "since21"
		}
	case "helper":
		if g.inHelper || g.loops > 1 {
			return "i3"
		}
		name = "helperCall"
	}
	if grammar()[name] == nil {
		name += g.suffix
	}
	if leaves, has := grammar()[name+"0"]; has && g.IntN(9) < g.depth {
		return g.expand(g.oneOf(leaves...))
	}
	return g.expand(g.oneOf(grammar()[name]...))
}

func (g *generator) statement() string {
	kind := g.oneOf("assign", "assign", "loop", "kernel", "object", "control", "call",
		g.favourite, g.favourite, g.favourite)
	isLoop := kind == "loop" || kind == "kernel"
	if isLoop && (g.loops > 1 || g.inHelper && g.loops > 0) || g.depth > 6 {
		kind = "assign"
	}
	if kind == "assign" { // a statement deep inside others still has depth left for its expressions
		defer func(depth int) { g.depth = depth }(g.depth)
		g.depth = min(g.depth, 2)
	}
	return g.produce(kind)
}

// loop writes a counted loop. One whose bounds may be wild reads an array first, and so ends with an exception.
func (g *generator) loop(isKernel bool) string {
	shapes := grammar()["wideLoop"]
	if g.loops > 0 || g.inHelper {
		shapes = grammar()["shortLoop"]
	}
	g.names++
	counter := fmt.Sprint("j", g.names)
	shape, index, _ := strings.Cut(strings.ReplaceAll(g.oneOf(shapes...), "J", counter), " @ ")
	g.loops, g.counters = g.loops+1, append(g.counters, index)
	defer func() { g.loops, g.counters = g.loops-1, g.counters[:len(g.counters)-1] }()
	rest := strings.Repeat("{stmt}", g.IntN(4))
	if isKernel {
		rest = g.oneOf("", "", "", "{lane}\n", "{vector}\n", "{typed}\n")
	}
	first := strings.ReplaceAll(g.oneOf(grammar()[g.oneOf("lane", "vector")]...), "{j}", index)
	return g.expand(strings.Replace(shape, "BODY", first+"\n"+rest, 1))
}
