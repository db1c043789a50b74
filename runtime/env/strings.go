package env

import (
	"slices"
	"unicode/utf16"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/classfile"
)

var (
	StringValue = RefField{Class: "java/lang/String", Name: "value"}
	stringCoder = Field[uint8]{Class: "java/lang/String", Name: "coder"}
)

// Content is a string as java.lang.String holds it: Latin-1 whenever it fits, else UTF-16 in the machine's order.
type Content struct {
	Bytes []byte
	Wide  bool
}

func contentOfChars(chars []uint16) Content {
	if len(chars) > 0 && slices.Max(chars) > 0xFF {
		return Content{unsafe.Slice((*byte)(unsafe.Pointer(&chars[0])), 2*len(chars)), true}
	}
	bytes := make([]byte, len(chars))
	for i, char := range chars {
		bytes[i] = byte(char)
	}
	return Content{Bytes: bytes}
}

func contentOfASCII(s string) Content {
	return Content{Bytes: unsafe.Slice(unsafe.StringData(s), len(s))}
}

// ContentOfSymbol decodes modified UTF-8.
func ContentOfSymbol(symbol string) Content {
	if classfile.IsASCII(symbol) {
		return contentOfASCII(symbol)
	}
	return contentOfChars(classfile.DecodeUTF16(symbol))
}

// Chars returns the UTF-16 code units, perhaps as a view of Bytes.
func (c Content) Chars() []uint16 {
	if c.Wide {
		return unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(c.Bytes))), len(c.Bytes)/2)
	}
	chars := make([]uint16, len(c.Bytes))
	for i, b := range c.Bytes {
		chars[i] = uint16(b)
	}
	return chars
}

func (c Content) isASCII() bool {
	return !c.Wide && classfile.IsASCII(unsafe.String(unsafe.SliceData(c.Bytes), len(c.Bytes)))
}

// Content views a String. The view goes stale with s.
func (t *Thread) Content(s heap.Ref) Content {
	return Content{heap.Elements[byte](StringValue.Get(t, s)), *stringCoder.At(s) != 0}
}

// String returns a String in UTF-8, and "" for null.
func (t *Thread) String(s heap.Ref) string {
	if s == 0 {
		return ""
	}
	content := t.Content(s)
	if content.isASCII() {
		return string(content.Bytes)
	}
	return string(utf16.Decode(content.Chars()))
}

// Symbol returns a String in the modified UTF-8 of class files, and "" for null.
func (t *Thread) Symbol(s heap.Ref) string {
	if s == 0 {
		return ""
	}
	content := t.Content(s)
	if content.isASCII() {
		return string(content.Bytes)
	}
	return classfile.EncodeUTF16(content.Chars())
}

// NewString makes a String from UTF-8.
func (t *Thread) NewString(s string) Handle {
	if classfile.IsASCII(s) {
		return t.NewStringOfContent(contentOfASCII(s))
	}
	return t.NewStringOfChars(utf16.Encode([]rune(s)))
}

// NewStringOfChars makes a String from UTF-16 code units, which must not be a view of the heap.
func (t *Thread) NewStringOfChars(chars []uint16) Handle {
	return t.NewStringOfContent(contentOfChars(chars))
}

// NewSymbol makes a String from modified UTF-8. An empty symbol stands for a missing one and gives null.
func (t *Thread) NewSymbol(symbol string) Handle {
	if symbol == "" {
		return Handle{}
	}
	return t.NewStringOfContent(ContentOfSymbol(symbol))
}

// NewStringOfContent makes a String. The content must not be a view of the heap.
func (t *Thread) NewStringOfContent(content Content) Handle {
	c := t.VM.Known.String
	bytes := t.NewBytes(content.Bytes)
	s := t.AllocateRaw(c, c.InstanceSize, 0)
	StringValue.Set(t, s, bytes.Ref())
	*stringCoder.At(s) = uint8(Bool(content.Wide))
	*bytes.Slot = s
	return bytes
}
