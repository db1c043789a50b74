package jni

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"govm/runtime/class"
	"govm/runtime/classfile"
)

// No two names may share a symbol, or a native could be linked to another's function.
func FuzzMangle(f *testing.F) {
	f.Add("a/b_c", "a_b/c")
	f.Add("[La;", "a/2")
	f.Add("\xc3\xa9$", "\xc0\x80\xff")
	isSymbol := regexp.MustCompile(`^\w*$`)
	f.Fuzz(func(t *testing.T, name, other string) {
		symbol, isValid := mangle(name)
		if !isSymbol.MatchString(symbol) {
			t.Errorf("%q gives %q", name, symbol)
		}
		otherSymbol, otherIsValid := mangle(other)
		isASCII := plainPrefix([]byte(name+other)) == len(name+other)
		if isValid && otherIsValid && isASCII && name != other && symbol == otherSymbol {
			t.Errorf("%q and %q both give %q", name, other, symbol)
		}
	})
}

// RegisterNatives takes any text for a descriptor.
func FuzzDescribeMissing(f *testing.F) {
	f.Add("([[La/B;I)V")
	f.Add("(L;")
	c := &class.Class{Name: "Owner", Methods: []class.Method{{Member: &classfile.Member{Name: "run"}}}}
	f.Fuzz(func(t *testing.T, descriptor string) {
		if message := describeMissing(c, "run", descriptor); !strings.Contains(message, "Owner.run") {
			t.Errorf("%q gives %q", descriptor, message)
		}
	})
}

func FuzzCause(f *testing.F) {
	f.Add([]byte("\x7fELF\x01\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x03\x00\x03\x00"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if cause := causeIn(bytes.NewReader(file)); cause != "" && !bytes.HasPrefix(file, []byte("\x7fELF")) {
			t.Errorf("what is no library gives %q", cause)
		}
	})
}
