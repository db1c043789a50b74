package classfile_test

import (
	"testing"

	"govm/internal/must"
	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
)

// caller returns a file whose one method loads a text and calls a method, after so many unused constants.
func caller(padding int, text, callee string, last cf.Op) *cf.File {
	c := classtest.NewClass(cf.Java8)
	for i := range padding {
		c.Entry(cf.TagInteger, int32(i))
	}
	c.Method(cf.Static, "run", "()V",
		cf.Ldc, int(c.Entry(cf.TagString, c.Utf8(text))), cf.Invokestatic, c.Ref("T", callee, "()V"), last)
	return must.Get(cf.Parse(c.Bytes(), cf.Options{}))
}

func TestSameCodeIgnoresOnlyThePlacesOfConstants(t *testing.T) {
	first := caller(0, "text", "callee", cf.Return)
	for name, test := range map[string]struct {
		file *cf.File
		same bool
	}{
		"moved constants":     {caller(5, "text", "callee", cf.Return), true},
		"another text":        {caller(0, "other", "callee", cf.Return), false},
		"another callee":      {caller(0, "text", "other", cf.Return), false},
		"another instruction": {caller(0, "text", "callee", cf.Athrow), false},
		"a cut instruction":   {caller(0, "text", "callee", cf.Getfield), false},
	} {
		there := cf.SameCode(first, &first.Methods[0], test.file, &test.file.Methods[0])
		back := cf.SameCode(test.file, &test.file.Methods[0], first, &first.Methods[0])
		if there != test.same || back != test.same {
			t.Errorf("%s: got %t and %t", name, there, back)
		}
	}
}

func TestLibraryMethodsAreTheSameAsThemselves(t *testing.T) {
	for _, data := range classtest.ImageClasses(classtest.Image(), 200) {
		file := must.Get(cf.Parse(data, cf.Options{}))
		for i := range file.Methods {
			if m := &file.Methods[i]; !cf.SameCode(file, m, file, m) {
				t.Errorf("%s.%s differs from itself", file.Name, m.Name)
			}
		}
	}
}
