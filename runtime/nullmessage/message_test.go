package nullmessage_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/runtime/nullmessage"
)

func TestAgainstHotSpot(t *testing.T) {
	for _, debug := range []string{"-g", "-g:none"} {
		t.Run(debug, func(t *testing.T) {
			dir := classtest.Compile(t, debug, "testdata/Nulls.java")
			file := classtest.Load(dir, "Nulls")
			out := classtest.Run(t, "java", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", dir, "Nulls")
			if count := strings.Count(out, "\n"); count != 48 {
				t.Errorf("%d exceptions, want 48", count)
			}
			for line := range strings.Lines(out) {
				parts := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
				i := slices.IndexFunc(file.Methods, func(m classfile.Member) bool { return m.Name == parts[0] })
				m := &file.Methods[i]
				if got := nullmessage.For(file, m, must.Get(strconv.Atoi(parts[1]))); got != parts[2] {
					t.Errorf("%s@%s:\n got %s\nwant %s", parts[0], parts[1], got, parts[2])
				}
			}
		})
	}
}

func TestEveryFieldAccessIsExplained(t *testing.T) {
	for _, data := range classtest.ImageClasses(classtest.Image(), 100) {
		file := must.Get(classfile.Parse(data, classfile.Options{Trusted: true}))
		for i := range file.Methods {
			code, _ := file.Code(&file.Methods[i])
			for bci := 0; bci < min(len(code.Bytes), 1000); bci += classfile.Length(code.Bytes, bci) {
				got := nullmessage.For(file, &file.Methods[i], bci)
				isRead := classfile.Op(code.Bytes[bci]) == classfile.Getfield
				if isRead != strings.HasPrefix(got, "Cannot read field") {
					t.Errorf("%s.%s@%d: %q", file.Name, file.Methods[i].Name, bci, got)
				}
			}
		}
	}
}
