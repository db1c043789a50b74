package intrinsic

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/runtime/classpath"
)

func jdkRelease() int {
	text := must.Get(os.ReadFile(filepath.Join(classtest.JavaHome(), "release")))
	return must.Get(strconv.Atoi(string(regexp.MustCompile(`JAVA_VERSION="(\d+)`).FindSubmatch(text)[1])))
}

// declared returns the method that a row names in an image, or nil.
func declared(image *classpath.Image, className string, row *Row) *classfile.Member {
	method := row.Method
	if !strings.Contains(method, "(") {
		method += "([" + object + ")" + object
	}
	bytes, err := image.Find("java.base", className+".class")
	if err != nil || bytes == nil {
		return nil
	}
	methods := must.Get(classfile.Parse(bytes, classfile.Options{})).Methods
	at := slices.IndexFunc(methods, func(m classfile.Member) bool {
		return m.Name+m.Descriptor == method || m.Name+"(" == method
	})
	if at < 0 {
		return nil
	}
	return &methods[at]
}

// Programs would pass with a row that is never used, hence this test. CI runs it on each supported JDK.
func TestRowsNameTheMethodsOfTheirReleases(t *testing.T) {
	image, release := classtest.Image(), jdkRelease()
	for className, row := range All() {
		expected := release >= int(row.Since) && (row.Until == 0 || release <= int(row.Until))
		m := declared(image, className, row)
		switch {
		case expected != (m != nil):
			t.Errorf("%s.%s: the row expects it in JDK %d: %v", className, row.Method, release, expected)
		case m != nil && row.With(Body) && m.Flags.Has(classfile.Native|classfile.Synchronized):
			t.Errorf("%s.%s is native or synchronized, so a body could not decline", className, row.Method)
		}
	}
}

func TestEachRowIsFoundAndEachIDUsed(t *testing.T) {
	var used [Count]bool
	for className, row := range All() {
		used[row.ID] = true
		name, _, _ := strings.Cut(row.Method, "(")
		switch {
		case Find(className, name, row.Method[len(name):]) != row:
			t.Errorf("%s.%s is hidden by an earlier row", className, row.Method)
		case row.ID == None && row.Has != 0:
			t.Errorf("%s.%s has parts, but no ID to find them by", className, row.Method)
		case row.Short != Short{} && !row.With(Body):
			t.Errorf("%s.%s has short calls, but no body for the others", className, row.Method)
		}
	}
	if id := slices.Index(used[:], false); id >= 0 {
		t.Errorf("no row has ID %d", id)
	}
}

func TestOrdinaryMethodsHaveTheZeroRow(t *testing.T) {
	for _, m := range [][3]string{
		{"Math", "min", "(II)I"},
		{"java/lang/Math", "min", "(SS)S"},
		{"java/lang/Math", "mix", "(II)I"},
		{"java/lang/invoke/MethodHandle", "invokeBasic", "([" + object + ")" + object},
	} {
		if row := Find(m[0], m[1], m[2]); *row != (Row{}) {
			t.Errorf("%v has the row %+v", m, *row)
		}
	}
}
