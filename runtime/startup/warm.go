package startup

import (
	"slices"
	"strings"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/exec"
	"govm/runtime/loader"
)

// earlyClasses are the beginnings of the names of the classes whose initialisers may run before the program asks for
// them. The audit checks that they learn nothing of the process.
const earlyClasses = `
	java/lang/invoke/ sun/invoke/ jdk/internal/org/objectweb/asm/ java/lang/runtime/ java/lang/ClassValue
	java/util/stream/ java/util/regex/ java/util/function/ 
java/util/Spliterators java/util/Comparators java/util/Optional
	java/util/EnumMap java/util/EnumSet java/util/TreeMap java/util/TreeSet 
java/util/TimSort java/util/ComparableTimSort java/util/StringJoiner
	java/util/IdentityHashMap java/util/BitSet java/util/Formatter 
java/util/ArrayList java/util/Collections java/util/ImmutableCollections
	java/util/concurrent/atomic/ java/util/concurrent/TimeUnit java/util/concurrent/locks/
	java/lang/Long java/lang/Short java/lang/Byte java/lang/Void java/lang/CharacterData java/math/RoundingMode
	jdk/internal/math/ java/nio/file/Standard java/nio/file/LinkOption java/nio/file/FileVisit
	java/time/temporal/Chrono java/time/temporal/TemporalQueries java/time/temporal/IsoFields 
java/time/Duration java/time/Instant
	java/time/LocalDate java/time/LocalTime java/time/Month java/time/DayOfWeek 
java/time/Period java/time/Zone java/time/Offset
	java/time/chrono/AbstractChronology java/time/chrono/IsoChronology 
java/time/temporal/JulianFields java/time/zone/ZoneOffsetTransition
	java/time/format/DateTimeFormatterBuilder java/time/format/SignStyle 
java/time/format/ResolverStyle java/time/format/TextStyle
	java/lang/Shutdown java/lang/StringBuffer java/lang/Character$CharacterCache java/text/DigitList
	java/io/FileCleanable java/io/ByteArrayInputStream java/io/BufferedReader java/io/RandomAccessFile
	java/security/Permissions java/security/BasicPermissionCollection 
java/util/jar/Attributes java/util/zip/ZipCoder java/util/zip/ZipUtils
	java/nio/CharBuffer java/nio/HeapCharBuffer java/nio/IntBuffer java/nio/LongBuffer 
java/nio/charset/ java/nio/file/FileTree
	sun/nio/cs/UTF_8 sun/nio/cs/US_ASCII sun/nio/cs/ISO_8859_1 sun/nio/cs/StreamDecoder sun/nio/cs/Surrogate
	sun/util/locale/LanguageTag sun/util/locale/InternalLocaleBuilder
`

// mayInitialize reports whether no program could tell that c was initialised early.
func mayInitialize(c *class.Class) bool {
	if c == nil || c.IsInitialized() {
		return true
	}
	isPrefix := func(start string) bool { return strings.HasPrefix(c.Name, start) }
	early := slices.ContainsFunc(strings.Fields(earlyClasses), isPrefix)
	if c.StaticInitializer() != nil && !early {
		return false
	}
	mustWait := func(i *class.Class) bool { return !mayInitialize(i) }
	return mayInitialize(c.Super) && !slices.ContainsFunc(c.AllInterfaces(), mustWait)
}

// each visits the profile's classes that this JDK has.
func (p *profile) each(t *env.Thread, visit func(c *class.Class, ran map[methodKey][]int)) {
	for _, name := range p.order {
		if c := loader.LoadClass(t, t.VM.Boot, name); c != nil {
			visit(c, p.ran[name])
		}
	}
}

// eachMethod visits the methods that are likely to run: the profile's, and those that the library has generated.
func (p *profile) eachMethod(t *env.Thread, visit func(m *class.Method, linked []int)) {
	for _, c := range loader.Classes() {
		generated := c.File != nil && !strings.HasPrefix(c.Source, "jrt:/")
		for i := range c.Methods {
			m := &c.Methods[i]
			linked, ran := p.ran[c.Name][keyOf(m)]
			if generated {
				linked, ran = everyBytecode(m), true
			}
			if ran && !m.Flags.Has(classfile.Abstract) && (m.Name != classfile.ClassInitializer || !c.IsInitialized()) {
				visit(m, linked)
			}
		}
	}
}

func everyBytecode(m *class.Method) (bcis []int) {
	body, _ := m.Class.File.Code(m.Member)
	for bci := range body.Bytes {
		bcis = append(bcis, bci)
	}
	return bcis
}

// warm loads, initialises and links what the profile lists, as far as no program could tell.
func warm(t *env.Thread, p *profile) {
	p.each(t, func(c *class.Class, ran map[methodKey][]int) {
		loader.Link(t, c)
		initializer := c.StaticInitializer()
		if initializer != nil {
			if _, initialized := ran[keyOf(initializer)]; !initialized {
				return
			}
		}
		if mayInitialize(c) {
			t.Initialize(c)
		}
	})
	warmCallSites(t)
	// Linking loads, generates and initialises classes, which lets the next round link more.
	for range 3 {
		for _, c := range loader.Classes() {
			if c.File != nil && c.StaticInitializer() == nil && mayInitialize(c) {
				t.Initialize(c)
			}
		}
		p.eachMethod(t, func(m *class.Method, linked []int) {
			for _, bci := range linked {
				exec.LinkAhead(t, m, bci)
			}
		})
	}
}

// prepare runs no Java code, so it can follow the audit, which sees a method only while that has no code.
func prepare(t *env.Thread, p *profile) {
	p.eachMethod(t, func(m *class.Method, _ []int) { exec.Prepare(t, m) })
	exec.DispatchAhead(t)
}

// warmCallSites makes the method handles behind the most common string concatenations, which the library itself
// does not use, and behind the call sites of lambdas.
func warmCallSites(t *env.Thread) {
	const (
		text, methodType = "Ljava/lang/String;", "Ljava/lang/invoke/MethodType;"
		factory          = "(Ljava/lang/invoke/MethodHandles$Lookup;" + text + methodType + text +
			"[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;"
		fromDescriptor = "(" + text + "Ljava/lang/ClassLoader;)" + methodType
		callSiteForm   = "(" + methodType + "Z)Ljava/lang/invoke/LambdaForm;"
		shapes         = "L I J D C Z LL LI IL II LJ JL JJ IJ LD LC LZ LLL LLI LIL ILL LII IIL III LLJ LLLL"
	)
	lookup := static(t, "java/lang/invoke/MethodHandles$Lookup", "IMPL_LOOKUP")
	for shape := range strings.FieldsSeq(shapes) {
		descriptor := "(" + strings.ReplaceAll(shape, "L", text) + ")" + text
		siteType := t.Handle(t.CallStatic("java/lang/invoke/MethodType", "fromDescriptor", fromDescriptor,
			t.NewString(descriptor), env.Null).Ref())
		t.CallStatic("java/lang/invoke/Invokers", "callSiteForm", callSiteForm, siteType, env.Bool(true))
		const operand = "\x01"
		operands := strings.Repeat(operand+" ", len(shape))
		for _, recipe := range [...]string{
			" " + operands, operands, " " + operands[:len(operands)-1], strings.Repeat(operand, len(shape)),
		} {
			t.CallStatic("java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", factory,
				lookup, t.NewString("concat"), siteType, t.NewString(recipe),
				t.NewArray(t.ArrayOf(t.Class("java/lang/Object")), 0))
		}
	}
}
