package tracer

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf16"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
)

// Values are worded from their fields alone, and within these limits, since every call's arguments are.
const (
	mostChars    = 120
	mostElements = 8
	mostFields   = 8
	ellipsis     = "..."
)

var enumName = env.RefField{Class: "java/lang/Enum", Name: "name"}

// appendValue words a value, given the first letter of its descriptor. An object shows its fields or elements.
func appendValue(text []byte, t *env.Thread, kind byte, value env.Value) []byte {
	brief, isWhole := appendBriefly(text, t, kind, value)
	if isWhole {
		return brief
	}
	c := class.Of(value.Ref())
	if c.Element != nil {
		return appendElements(brief, t, c, value.Ref())
	}
	return appendFields(append(text, c.String()...), t, value.Ref())
}

// appendBriefly reports false for an object that stands for no simple value, and gives only its class's short name.
func appendBriefly(text []byte, t *env.Thread, kind byte, value env.Value) (_ []byte, isWhole bool) {
	if kind != 'L' && kind != '[' {
		return appendPrimitive(text, kind, value), true
	}
	object := value.Ref()
	if object == 0 {
		return append(text, "null"...), true
	}
	switch c := class.Of(object); {
	case c == t.VM.Known.String:
		return strconv.AppendQuote(text, startOf(t, object)), true
	case c.Element != nil:
		return appendArrayType(text, c, object.Length()), false
	case isBox(c):
		field := c.FieldNamed("value")
		return appendPrimitive(text, field.Descriptor[0], t.GetField(field, object)), true
	case c.Name == env.MirrorClass && class.ForMirror(object) != nil:
		return append(append(text, "class "...), class.ForMirror(object).String()...), true
	case extends(c, "java/lang/Enum"):
		return append(text, startOf(t, enumName.Get(t, object))...), true
	case extends(c, env.Throwable):
		return appendThrowable(text, t, object), true
	default:
		return append(text, withoutPackage(c.String())...), false
	}
}

func withoutPackage(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

func isBox(c *class.Class) bool {
	switch strings.TrimPrefix(c.Name, "java/lang/") {
	case "Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double":
		return c.Loader.IsBoot() && strings.HasPrefix(c.Name, "java/lang/")
	}
	return false
}

func extends(c *class.Class, name string) bool {
	for c != nil && c.Name != name {
		c = c.Super
	}
	return c != nil
}

func appendPrimitive(text []byte, kind byte, value env.Value) []byte {
	switch kind {
	case 'Z':
		return strconv.AppendBool(text, value&1 != 0)
	case 'C':
		return strconv.AppendQuoteRune(text, rune(uint16(value)))
	case 'B':
		return strconv.AppendInt(text, int64(int8(value)), 10)
	case 'S':
		return strconv.AppendInt(text, int64(int16(value)), 10)
	case 'I':
		return strconv.AppendInt(text, int64(value.Int()), 10)
	case 'J':
		return strconv.AppendInt(text, value.Long(), 10)
	case 'F':
		return appendFloat(text, float64(value.Float()), 32)
	default:
		return appendFloat(text, value.Double(), 64)
	}
}

func appendFloat(text []byte, value float64, size int) []byte {
	if value == math.Trunc(value) && math.Abs(value) < 1e15 {
		return strconv.AppendFloat(text, value, 'f', 1, size)
	}
	return strconv.AppendFloat(text, value, 'g', -1, size)
}

// startOf returns the start of a String. One that is under construction may have no content yet.
func startOf(t *env.Thread, s heap.Ref) string {
	if s == 0 || env.StringValue.Get(t, s) == 0 {
		return ""
	}
	content := t.Content(s)
	most, rest := mostChars, ""
	if content.Wide {
		most *= 2
	}
	if len(content.Bytes) > most {
		content.Bytes, rest = content.Bytes[:most], ellipsis
	}
	return string(utf16.Decode(content.Chars())) + rest
}

// appendThrowable gives the message that the exception was made with, whatever its getMessage would say.
func appendThrowable(text []byte, t *env.Thread, exception heap.Ref) []byte {
	text = append(text, class.Of(exception).String()...)
	if message := startOf(t, env.ThrowableMessage.Get(t, exception)); message != "" {
		text = append(append(text, ": "...), message...)
	}
	return text
}

// appendArrayType gives int[3][] for an int[][] of three elements.
func appendArrayType(text []byte, c *class.Class, length int) []byte {
	leaf, dimensions, _ := strings.Cut(classfile.JavaType(c.Name), "[")
	text = append(append(text, withoutPackage(leaf)...), '[')
	return append(strconv.AppendInt(text, int64(length), 10), dimensions...)
}

func appendElements(text []byte, t *env.Thread, c *class.Class, array heap.Ref) []byte {
	kind := c.Name[1]
	text = append(text, '{')
	for i := range min(array.Length(), mostElements) {
		if i > 0 {
			text = append(text, ", "...)
		}
		text, _ = appendBriefly(text, t, kind, t.Read(array, heap.ArrayBase+uintptr(i)<<c.Record.ElementShift, kind))
	}
	if array.Length() > mostElements {
		text = append(text, ", "+ellipsis...)
	}
	return append(text, '}')
}

// appendFields has those of the object's own class first.
func appendFields(text []byte, t *env.Thread, object heap.Ref) []byte {
	count, separator := 0, "{"
	for c := class.Of(object); c != nil; c = c.Super {
		for i := range c.Fields {
			field := &c.Fields[i]
			if !isShown(field) {
				continue
			}
			text, separator = append(text, separator...), ", "
			count++
			if count > mostFields {
				return append(text, ellipsis+"}"...)
			}
			text = append(append(text, classfile.Text(field.Name)...), '=')
			text, _ = appendBriefly(text, t, field.Descriptor[0], t.GetField(field, object))
		}
	}
	if count > 0 {
		text = append(text, '}')
	}
	return text
}

// isShown leaves out all of a collection but its size, and what a reference object refers to, which a look would keep
// alive.
func isShown(field *class.Field) bool {
	switch owner := field.Class.Name; {
	case field.IsStatic() || field.Injected || strings.HasPrefix(owner, "java/lang/ref/"):
		return false
	case strings.HasPrefix(owner, "java/util/") && isCollection(owner):
		return field.Name == "size"
	}
	return true
}

func isCollection(name string) bool {
	return strings.HasSuffix(name, "List") || strings.HasSuffix(name, "Map")
}
