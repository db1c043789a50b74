package classfile_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"govm/internal/must"
	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
)

// The verifier's tests compare the format checks with HotSpot's, on thousands of damaged classes.

func TestFormatErrors(t *testing.T) {
	type class = *classtest.Class
	for want, damage := range map[string]func(class){
		"T has been compiled by a more recent version":    func(c class) { c.Major = cf.Java25 + 1 },
		"was compiled with an invalid major version":      func(c class) { c.Major = 44 },
		"Unknown constant tag 2 in class file T":          func(c class) { c.Entry(2) },
		"Illegal UTF8 string in constant pool":            func(c class) { c.Utf8("eight or more\x00 bytes") },
		"Invalid constant pool index 999 in class file T": func(c class) { c.Entry(cf.TagClass, uint16(999)) },
		"more than 255 dimensions":                        func(c class) { c.Class(strings.Repeat("[", 256) + "I") },
		`Illegal class name "a//b"`:                       func(c class) { c.Class("a//b") },
		"Illegal class modifiers in class T: 0x431":       func(c class) { c.Flags |= cf.Abstract | cf.Final },
		"ACC_MODULE is set":                               func(c class) { c.Flags = cf.Module },
		`Duplicate field name "f" with signature "I"`:     func(c class) { c.Field(0, "f", "I"); c.Field(0, "f", "I") },
		`Field "f" in class T has illegal signature "V"`:  func(c class) { c.Field(0, "f", "V") },
		`Illegal field name "a-b"`:                        func(c class) { c.Major = cf.Java4; c.Field(0, "a-b", "I") },
		"Absent Code attribute":                           func(c class) { c.Method(0, "m", "()V") },
		"Code attribute in native or abstract methods":    func(c class) { c.Method(cf.Native, "m", "()V", cf.Return) },
		"Too many arguments": func(c class) {
			c.Method(cf.Native, "m", "("+strings.Repeat("I", 255)+")V")
		},
		"Arguments can't fit into locals": func(c class) { c.Method(0, "m", "(JJJ)V", cf.Return) },
		"Inconsistent constant value type": func(c class) {
			c.Field(cf.Static, "f", "J", c.Attribute("ConstantValue", c.Entry(cf.TagInteger, int32(1))))
		},
		"Missing BootstrapMethods attribute": func(c class) {
			c.Entry(cf.TagDynamic, uint16(0), c.Entry(cf.TagNameAndType, c.Utf8("x"), c.Utf8("I")))
		},
	} {
		c := classtest.NewClass(cf.Java17)
		damage(c)
		_, err := cf.Parse(c.Bytes(), cf.Options{Name: "T"})
		if fault, ok := errors.AsType[*cf.Error](err); !ok || !strings.Contains(fault.Message, want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPreview(t *testing.T) {
	data := classtest.NewClass(cf.Java17).Bytes()
	data[4], data[5] = 0xFF, 0xFF
	for opts, accepted := range map[cf.Options]bool{
		{MaxMajor: cf.Java17}:                false,
		{MaxMajor: cf.Java17, Preview: true}: true,
		{MaxMajor: cf.Java25, Preview: true}: false,
	} {
		if _, err := cf.Parse(data, opts); (err == nil) != accepted {
			t.Errorf("%+v: %v", opts, err)
		}
	}
}

func TestAttributesNewerThanTheFileAreIgnored(t *testing.T) {
	c := classtest.NewClass(cf.Java8)
	c.Attributes = [][]byte{c.Attribute("NestHost", 1), c.Attribute("Record")}
	file := must.Get(cf.Parse(c.Bytes(), cf.Options{}))
	if _, isRecord := file.RecordComponents(); isRecord || file.NestHost() != 0 {
		t.Error("read an attribute that Java 8 does not have")
	}
}

func TestAccessors(t *testing.T) {
	dir := classtest.Compile(t, "-g", "-parameters", "testdata/Sample.java")
	file, local := classtest.Load(dir, "Sample"), classtest.Load(dir, "Sample$1")
	pool := &file.Pool
	run := &file.Methods[slices.IndexFunc(file.Methods, func(m cf.Member) bool { return m.Name == "run" })]
	limit := &file.Fields[slices.IndexFunc(file.Fields, func(m cf.Member) bool { return m.Name == "LIMIT" })]
	code, _ := file.Code(run)
	components, _ := file.RecordComponents()
	parameters, _ := file.Parameters(run)
	handle, args := file.Bootstrap(0)
	kind, member := pool.MethodHandle(handle)
	_, bootstrap, _ := pool.Member(member)
	_, enclosing := local.EnclosingMethod()
	enclosingName, _ := local.Pool.NameAndType(enclosing)
	for _, pair := range [][2]any{
		{[]string{file.Name, file.Super, file.SourceFile()}, []string{"Sample", "java/lang/Record", "Sample.java"}},
		{file.Interfaces, []string{"java/lang/Cloneable"}},
		{pool.Bits(file.ConstantValue(limit)), uint64(1 << 40)},
		{file.Signature(components[0].Attributes), "TT;"},
		{pool.Text(file.ClassList(run.Attributes, "Exceptions")[0]), "java/io/IOException"},
		{[]int{file.Line(&code, 0), file.Line(&code, len(code.Bytes)-1)}, []int{8, 9}},
		{[]any{pool.Utf8(parameters[0].Name), parameters[0].Flags}, []any{"n", cf.Final}},
		{[]any{int(kind), bootstrap, pool.Text(args[1])}, []any{cf.RefInvokeStatic, "bootstrap", "value"}},
		{[]string{local.Pool.Text(local.NestHost()), enclosingName}, []string{"Sample", "run"}},
		{local.Pool.Text(local.InnerClasses()[0].Inner), "Sample$1"},
		{file.HasAnnotation(run.Attributes, "Ljava/lang/SafeVarargs;"), true},
		{file.HasAnnotation(run.Attributes, "LOther;"), false},
	} {
		if diff := cmp.Diff(pair[1], pair[0]); diff != "" {
			t.Error(diff)
		}
	}
}

func TestChecksChangeNothingInGoodClasses(t *testing.T) {
	for _, data := range classtest.ImageClasses(classtest.Image(), 11) {
		checked, err := cf.Parse(data, cf.Options{})
		if trusted := must.Get(cf.Parse(data, cf.Options{Trusted: true})); !reflect.DeepEqual(checked, trusted) {
			t.Errorf("%s differs when checked: %v", trusted.Name, err)
		}
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	data := must.Get(classtest.Image().Find("java.base", "java/lang/Enum.class"))
	for n := range data {
		for _, trusted := range []bool{false, true} {
			if _, err := cf.Parse(data[:n:n], cf.Options{Trusted: trusted}); err == nil {
				t.Fatalf("accepted the first %d bytes", n)
			}
		}
	}
}

// FuzzParse wants that no accessor panics on a file that passed the checks.
func FuzzParse(f *testing.F) {
	image := classtest.Image()
	for _, name := range []string{
		"java/lang/constant/ConstantDesc", "java/lang/Thread$1", "java/util/function/Function", "java/lang/Deprecated",
	} {
		f.Add(must.Get(image.Find("java.base", name+".class")))
	}
	f.Add(must.Get(image.Find("jdk.net", "jdk/net/UnixDomainPrincipal.class")))
	f.Fuzz(func(_ *testing.T, data []byte) {
		if file, err := cf.Parse(data, cf.Options{}); err == nil {
			readEverything(file)
		}
	})
}

func readEverything(file *cf.File) {
	components, _ := file.RecordComponents()
	for _, m := range slices.Concat(file.Fields, file.Methods, components, []cf.Member{{Attributes: file.Attributes}}) {
		file.Signature(m.Attributes)
		file.HasAnnotation(m.Attributes, "LNone;")
	}
	for _, m := range file.Fields {
		file.ConstantValue(&m)
		cf.JavaType(m.Descriptor)
	}
	for _, m := range file.Methods {
		code, _ := file.Code(&m)
		file.Line(&code, len(code.Bytes))
		file.LocalVariables(&code)(func(cf.LocalVariable) bool { return true })
		file.Parameters(&m)
		file.ClassList(m.Attributes, "Exceptions")
		cf.JavaParams(m.Descriptor)
	}
	for i := range uint16(file.Pool.Len()) {
		if tag := file.Pool.Tag(i); tag == cf.TagDynamic || tag == cf.TagInvokeDynamic {
			bootstrap, _, _ := file.Pool.Dynamic(i)
			file.Bootstrap(bootstrap)
		}
	}
	file.SourceFile()
	file.NestHost()
	file.InnerClasses()
	file.EnclosingMethod()
	file.ClassList(file.Attributes, "NestMembers")
	file.ClassList(file.Attributes, "PermittedSubclasses")
}

func BenchmarkParse(b *testing.B) {
	classes := classtest.ImageClasses(classtest.Image(), 20)
	for name, opts := range map[string]cf.Options{"trusted": {Trusted: true}, "checked": {}} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				must.Get(cf.Parse(classes[i%len(classes)], opts))
			}
		})
	}
}
