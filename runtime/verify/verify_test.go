package verify_test

import (
	"archive/zip"
	"flag"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"govm/internal/must"
	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/runtime/verify"
)

var (
	sample = flag.Int("sample", 7, "verify every n-th class of the JDK")
	jars   = flag.String("jars", "", "a pattern of jars to verify in full")
)

// verifyBothWays checks a good class with its stack maps and, if an old compiler could have made it, without.
func verifyBothWays(t *testing.T, w *world, data []byte) {
	file, err := cf.Parse(data, cf.Options{})
	if err != nil {
		t.Error(err)
		return
	}
	check := func() (err error) {
		defer cf.Catch(&err)
		l := &loader{world: w, self: file}
		trail, err := verify.Record(file, l)
		if trail != nil && !trail.Holds(l) {
			t.Errorf("%s: its own trail does not hold", file.Name)
		}
		return err
	}
	missing := func(err error) bool { return *jars != "" && strings.HasPrefix(err.Error(), cf.NoClassDefFoundError) }
	if err := check(); err != nil && !missing(err) {
		t.Errorf("%s: %v", file.Name, err)
	}
	file.Major = cf.Java5
	if !needsJava8(file) {
		if err := check(); err != nil && !missing(err) {
			t.Errorf("%s by inference: %v", file.Name, err)
		}
	}
}

func needsJava8(file *cf.File) bool {
	for i := range file.Methods {
		code, _ := file.Code(&file.Methods[i])
		for bci := 0; bci < len(code.Bytes); bci += cf.Length(code.Bytes, bci) {
			op := cf.Op(code.Bytes[bci])
			if op == cf.Invokedynamic || (op == cf.Invokestatic || op == cf.Invokespecial) &&
				file.Pool.Tag(cf.U2(code.Bytes, bci+1)) == cf.TagInterfaceMethodref {
				return true
			}
		}
	}
	return false
}

func TestGoodClassesVerify(t *testing.T) {
	w := newWorld()
	classes := classtest.ImageClasses(w.image, *sample)
	if len(classes) < 20000 / *sample {
		t.Errorf("only %d classes", len(classes))
	}
	for _, data := range classes {
		verifyBothWays(t, w, data)
	}
	paths := must.Get(filepath.Glob(*jars))
	for _, path := range paths {
		w := newWorld(append([]string{path}, paths...)...)
		jar := must.Get(zip.OpenReader(path))
		defer jar.Close()
		for _, entry := range jar.File {
			if classtest.IsClass(entry.Name) {
				verifyBothWays(t, w, must.Get(io.ReadAll(must.Get(entry.Open()))))
			}
		}
	}
}

func parse(c *class) *cf.File { return must.Get(cf.Parse(c.Bytes(), cf.Options{})) }

func TestHiddenClassIsNotItsNamesake(t *testing.T) {
	c := classtest.NewClass(cf.Java17)
	method("(LT;)I", cf.Aload0, cf.Getfield, c.Ref("T", "f", "I"), cf.Ireturn)(c)
	for _, hidden := range []bool{false, true} {
		l := &loader{world: newWorld(), self: parse(c), hidden: hidden}
		if err := verify.Class(l.self, l); (err != nil) != hidden {
			t.Errorf("hidden = %v: %v", hidden, err)
		}
	}
}

// witness lists the questions that may load classes, each once, and gives the wrong answer to one of them.
type witness struct {
	*loader
	asked *[]string
	wrong int
}

func (w witness) answer(question string, truth bool) bool {
	if !slices.Contains(*w.asked, question) {
		*w.asked = append(*w.asked, question)
	}
	return truth != (slices.Index(*w.asked, question) == w.wrong)
}

func (w witness) IsInterface(name string) bool { return w.answer(name, w.loader.IsInterface(name)) }

func (w witness) IsSubclass(name, ancestor string) bool {
	return w.answer(name+" "+ancestor, w.loader.IsSubclass(name, ancestor))
}

func TestATrailAsksWhatVerifyingDoesAndFailsOnAnotherAnswer(t *testing.T) {
	w := newWorld()
	for _, data := range classtest.ImageClasses(w.image, 200) {
		file := must.Get(cf.Parse(data, cf.Options{}))
		l := &loader{world: w, self: file}
		var verifying, replaying []string
		trail := must.Get(verify.Record(file, witness{l, &verifying, -1}))
		if !trail.Holds(witness{l, &replaying, -1}) || !slices.Equal(verifying, replaying) {
			t.Fatalf("%s: asked %q, and then %q", file.Name, verifying, replaying)
		}
		for wrong := range verifying {
			if trail.Holds(witness{l, new([]string), wrong}) {
				t.Fatalf("%s: the trail holds in spite of %s", file.Name, verifying[wrong])
			}
		}
	}
}

type throwingLoader struct{ *loader }

func (throwingLoader) IsInterface(name string) bool { panic(name) }

func TestLoaderPanicPasses(t *testing.T) {
	c := classtest.NewClass(cf.Java6)
	method("(LA;)LB;", cf.Aload0, cf.Areturn)(c)
	defer func() {
		if got := recover(); got != "B" {
			t.Errorf("recovered %v, want B", got)
		}
	}()
	t.Error(verify.Class(parse(c), throwingLoader{&loader{}}))
}

func TestHugeFramesAreRefused(t *testing.T) {
	c := classtest.NewClass(cf.Java5)
	c.MaxLocals = 65535
	jumps := slices.Repeat(classtest.Bytes(cf.Goto, s2(3)), 20000)
	method("()V", cf.Iconst0, cf.Wide, cf.Istore, u2(65534), jumps, cf.Return)(c)
	got := newWorld().judge(c.Bytes())
	if got.class != cf.VerifyError || !strings.Contains(got.message, "too complex") {
		t.Errorf("got %v", got)
	}
}

// FuzzClass wants no panic, and of accepted code that the VM's own decoding of it holds.
func FuzzClass(f *testing.F) {
	for _, e := range examples() {
		f.Add(e.bytes(cf.Java5))
		f.Add(e.bytes(cf.Java17))
	}
	w := newWorld()
	f.Fuzz(func(t *testing.T, data []byte) {
		if w.judge(data).class != "" {
			return
		}
		file := must.Get(cf.Parse(data, cf.Options{}))
		for i := range file.Methods {
			code, _ := file.Code(&file.Methods[i])
			for bci := 0; bci < len(code.Bytes); bci += cf.Length(code.Bytes, bci) {
				cf.StackEffect(&file.Pool, code.Bytes, bci)
				for target := range cf.Targets(code.Bytes, bci) {
					if target < 0 || target >= len(code.Bytes) {
						t.Fatalf("accepted a jump to %d", target)
					}
				}
			}
		}
	})
}

func BenchmarkClass(b *testing.B) {
	w := newWorld()
	var loaders []*loader
	size := 0
	for _, data := range classtest.ImageClasses(w.image, 20) {
		loaders = append(loaders, &loader{world: w, self: must.Get(cf.Parse(data, cf.Options{}))})
		size += len(data)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, l := range loaders {
			if err := verify.Class(l.self, l); err != nil {
				b.Fatal(err)
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(loaders)), "ns/class")
}
