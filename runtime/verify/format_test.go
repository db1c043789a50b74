package verify_test

import (
	"fmt"
	"testing"

	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
)

// attributeOwners put attributes in each place that can have some.
var attributeOwners = map[string]func(c *class, attributes ...[]byte){
	"class": func(c *class, attributes ...[]byte) { c.Attributes = attributes },
	"field": func(c *class, attributes ...[]byte) { c.Field(cf.Static, "f", "I", attributes...) },
	"method": func(c *class, attributes ...[]byte) {
		c.Methods = [][]byte{classtest.Bytes(cf.Native, c.Utf8("m"), c.Utf8("()V"), classtest.Table(attributes...))}
	},
	"record component": func(c *class, attributes ...[]byte) {
		c.Attributes = [][]byte{c.Attribute("Record", u2(1), c.Utf8("r"), c.Utf8("I"), classtest.Table(attributes...))}
	},
}

// goodAttributes returns a valid body for each attribute.
func goodAttributes(c *class) map[string][]byte {
	b := classtest.Bytes
	none, oneClass := b(u2(0)), b(u2(1), c.Class("U"))
	return map[string][]byte{
		"SourceFile": b(c.Utf8("T.java")), "SourceDebugExtension": b(1), "Signature": b(c.Utf8("I")),
		"Synthetic": nil, "Deprecated": nil, "ConstantValue": b(c.Entry(cf.TagInteger, int32(1))),
		"InnerClasses": none, "EnclosingMethod": b(c.Class("U"), none), "BootstrapMethods": none, "Record": none,
		"NestHost": b(c.Class("U")), "NestMembers": oneClass, "PermittedSubclasses": oneClass,
		"Exceptions": oneClass, "MethodParameters": b(0), "AnnotationDefault": none,
		"RuntimeVisibleAnnotations": none, "RuntimeInvisibleAnnotations": none,
		"RuntimeVisibleTypeAnnotations": none, "RuntimeInvisibleTypeAnnotations": none,
		"RuntimeVisibleParameterAnnotations": b(0), "RuntimeInvisibleParameterAnnotations": b(0),
	}
}

// compareAttributes damages each attribute in each place, in ways that changing a byte at random seldom does.
func compareAttributes(t *testing.T, w *world, dir string) {
	var classes [][]byte
	var names []string
	for place, attach := range attributeOwners {
		for name := range goodAttributes(classtest.NewClass(cf.Java17)) {
			for _, damage := range []string{"twice", "too long", "with a bad index"} {
				c := classtest.NewClass(cf.Java17)
				switch body := goodAttributes(c)[name]; damage {
				case "twice":
					attach(c, c.Attribute(name, body), c.Attribute(name, body))
				case "too long":
					attach(c, c.Attribute(name, body, 0))
				default:
					attach(c, c.Attribute(name, body[:max(len(body)-2, 0)], u2(999)))
				}
				classes = append(classes, c.Bytes())
				names = append(names, fmt.Sprintf("%s of a %s, %s", name, place, damage))
			}
		}
	}
	for i, want := range hotSpot(t, dir, classes) {
		if got := w.judge(classes[i]); got != want {
			t.Errorf("%s:\n got %v\nwant %v", names[i], got, want)
		}
	}
}
