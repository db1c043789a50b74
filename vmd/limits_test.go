package vmd

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"govm/internal/must"
	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/vmd/vmtest"
)

// hierarchy returns the classes C0, C1 and so on, each a subclass of the one before, or interfaces that extend
// the two before.
func hierarchy(count int, interfaces bool) (classes []*classtest.Class) {
	for i := range count {
		c := classtest.NewClass(cf.Java5)
		c.Name = fmt.Sprint("C", i)
		if interfaces {
			c.Flags = cf.Public | cf.Interface | cf.Abstract
			for _, above := range classes[max(0, i-2):] {
				c.Interfaces = append(c.Interfaces, above.Name)
			}
		} else if i > 0 {
			c.Super = classes[i-1].Name
		}
		classes = append(classes, c)
	}
	return classes
}

// runner returns the class T, whose run returns 1 after the given code, and has more after that.
func runner(code func(c *classtest.Class) []byte, more ...any) *classtest.Class {
	c := classtest.NewClass(cf.Java5)
	c.MaxStack, c.MaxLocals = 65535, 65535
	c.Method(cf.Public|cf.Static, "run", "()I", code(c), cf.Iconst1, cf.Ireturn, classtest.Bytes(more...))
	return c
}

func fixed(code ...any) func(*classtest.Class) []byte {
	return func(*classtest.Class) []byte { return classtest.Bytes(code...) }
}

func repeated(count int, code ...any) []byte { return slices.Repeat(classtest.Bytes(code...), count) }

// TestLimits holds govmd to docs/limits.md: what is within a limit runs, and what is past it is soon refused.
func TestLimits(t *testing.T) {
	t.Parallel()
	type classes = []*classtest.Class
	var calls, nested []byte
	for i := range 3000 {
		calls = append(calls, classtest.Bytes(cf.Jsr, int16(3*(3000-i)+2))...)
	}
	for local := range 40 { // each calls the next twice
		nested = append(nested, classtest.Bytes(cf.Astore, local, cf.Jsr, int16(8), cf.Jsr, int16(5), cf.Ret, local)...)
	}
	missingField := func(c *classtest.Class) []byte {
		return classtest.Bytes(cf.Getstatic, c.Ref("C199", "missing", "I"))
	}
	w := vmtest.Open(t)
	program, want := must.Get(w.Load("testdata/limits"))[0], []string(nil)
	for i, test := range []struct {
		classes classes
		want    string
	}{
		{append(hierarchy(4096, false), runner(fixed())), "1"},
		{hierarchy(4097, false),
			"java.lang.LinkageError: class C4096 has more than 4096 superclasses and superinterfaces"},
		{append(hierarchy(200, true), runner(missingField)), "java.lang.NoSuchFieldError"},
		{classes{runner(fixed(repeated(31000, cf.Iconst0)))}, "1"},
		{classes{runner(fixed(repeated(33000, cf.Iconst0)))},
			"java.lang.InternalError: cannot run 'int T.run()': its locals and operand stack take more"},
		{classes{runner(fixed(repeated(50000, cf.Nop), calls), cf.Astore0, cf.Ret, 0)}, "1"},
		{classes{runner(fixed(cf.Jsr, int16(5)), nested, cf.Astore, 99, cf.Ret, 99)},
			"java.lang.InternalError: cannot run 'int T.run()': its subroutines expand"},
		{classes{runner(fixed(cf.Iconst0, cf.Wide, cf.Istore, uint16(65534), repeated(20000, cf.Goto, int16(3))))},
			"java.lang.VerifyError"},
	} {
		var archive bytes.Buffer
		jar := zip.NewWriter(&archive)
		for _, c := range test.classes {
			must.Get(must.Get(jar.CreateHeader(&zip.FileHeader{Name: c.Name + ".class"})).Write(c.Bytes()))
		}
		must.Succeed(jar.Close())
		program.Args, want = append(program.Args, filepath.Join(t.TempDir(), "a.jar")), append(want, test.want)
		must.Succeed(os.WriteFile(program.Args[i], archive.Bytes(), 0o600))
	}
	got := must.Get(w.Run(t.Context(), program, w.Command("govmd"), "-Xmx64m"))
	lines := strings.Split(strings.TrimSpace(got.Stdout), "\n")
	if !slices.EqualFunc(lines, want, strings.HasPrefix) || got.Memory > 1<<30 {
		t.Errorf("with %d MB, got\n%s%s\nwant\n%s", got.Memory>>20, got.Stdout, got.Stderr, strings.Join(want, "\n"))
	}
}
