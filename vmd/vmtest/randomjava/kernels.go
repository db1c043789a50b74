package randomjava

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

// KernelSupport is the source of a file Columns.java, which kernels need besides Env.java.
//
//go:embed Columns.java
var KernelSupport string

//go:embed kernels.txt
var kernelRules string

const kernel = `static class M%d {
%s
static long test(Columns e, int i0, long l0, float f0, double d0, int lo, int hi, int off, boolean rare) {
byte[] ba = e.ba, bb = e.bb; short[] sa = e.sa, sb = e.sb; char[] ca = e.ca, cb = e.cb; int[] ia = e.ia, ib = e.ib;
long[] la = e.la, lb = e.lb; float[] fa = e.fa, fb = e.fb; double[] da = e.da, db = e.db; boolean[] za = e.za;
java.nio.ByteBuffer direct = e.direct;
int i2 = i0, i3 = 1; long l1 = l0, l2 = 3; float f1 = f0; double d1 = d0;
%s
return Columns.mix(i2, i3, l1, l2, f1, d1);
}
}
`

// kernels writes a class whose methods are made of the static fields and the statements that body gives.
func kernels(header, name string, seed uint64, methods int, body func(*generator) (string, string)) string {
	var out, cases strings.Builder
	fmt.Fprintf(&out, "%spublic class %s {\n", header, name)
	for n := range methods {
		fields, statements := body(&generator{Rand: rand.New(rand.NewPCG(seed, uint64(n)))})
		fmt.Fprintf(&out, kernel, n, fields, statements)
		fmt.Fprintf(&cases, "case %d: return M%[1]d.test(e, e.i(), e.l(), (float) e.d(), e.d(), "+
			"e.lo, e.hi, e.off, e.rare);\n", n)
	}
	fmt.Fprintf(&out, "static long opaqueCall(int method, Columns e) {\nswitch (method) {\n"+
		"%sdefault: throw new AssertionError();\n}\n}\n"+
		"public static void main(String[] args) { Columns.run(args, %d, %s::opaqueCall); }\n}\n", &cases, methods, name)
	return out.String()
}

const kernelFlags = "// flags: -XX:CompileCommand=quiet -XX:CompileCommand=exclude,*::opaque*"

// Loops is like Program, but each method is one loop over long arrays, most often of a kind that can be vectorised.
func Loops(name string, seed uint64, methods int) string {
	return kernels(kernelFlags+"\n", name, seed, methods, func(g *generator) (string, string) {
		shape, index, _ := strings.Cut(g.oneOf(grammar()["columnLoop"]...), " @ ")
		g.depth = 2 * g.IntN(3)
		effect := g.expand("{effect}")
		at := func(text, index string) string { return wordX().ReplaceAllLiteralString(text, index) }
		twice := at(effect, index) + at(effect, "("+index+" + 1)")
		if strings.Contains(shape, "-= 4") {
			twice += at(effect, "("+index+" + 2)") + at(effect, "("+index+" + 3)")
		}
		return "", strings.NewReplacer("BODY", at(effect, index), "TWICE", twice).Replace(at(g.expand(shape), index))
	})
}

// VectorAPI is like Loops for kernels in jdk.incubator.vector, as the given release of the JDK has it.
func VectorAPI(name string, seed uint64, methods, release int) string {
	header := kernelFlags + " --add-modules=jdk.incubator.vector\n" +
		"import jdk.incubator.vector.*;\nimport static jdk.incubator.vector.VectorOperators.*;\n"
	return kernels(header, name, seed, methods, func(g *generator) (string, string) {
		// Each has the class of its vectors, its box, the first letter of its arrays and an element of its size.
		element := strings.Fields(g.oneOf(
			"byte Byte Byte b byte", "short Short Short s short", "int Int Integer i float",
			"long Long Long l double", "float Float Float f int", "double Double Double d long"))
		g.suffix = "Integral"
		if element[0] == "float" || element[0] == "double" {
			g.suffix = "Floating"
		}
		g.release, g.depth = release, 2
		words := strings.NewReplacer("$e", element[0], "$V", element[1]+"Vector", "$E", element[2],
			"$a", element[3]+"a", "$b", element[3]+"b", "$same", element[4])
		fields := g.expand("static final VectorSpecies<$E> S = $V.SPECIES_{bits};\n" +
			"static final VectorShuffle<$E> ORDER = VectorShuffle.fromOp(S, i -> (i * 5 + {small}) % S.length());")
		statements := g.expand("$V v = $V.zero(S), w = v; VectorMask<$E> m = S.maskAll(true);\n{apiLoop}\n" +
			"v.add(w, m).intoArray($a, 0);")
		return words.Replace(fields), words.Replace(statements)
	})
}
