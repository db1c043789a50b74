package classfile

import "iter"

// Attributes is an attribute table as it stands in the file, without its count.
type Attributes []byte

// all yields each attribute's name index and body.
func (table Attributes) all(yield func(name uint16, body []byte) bool) {
	for len(table) > 0 {
		end := 6 + int(u4(table, 2))
		if !yield(U2(table, 0), table[6:end:end]) {
			return
		}
		table = table[end:]
	}
}

// recognises reports whether the attribute has a meaning in this version. In older files it may hold anything.
func (f *File) recognises(name string) bool {
	switch name {
	case "Signature", "EnclosingMethod", "LocalVariableTypeTable", "AnnotationDefault",
		"RuntimeVisibleAnnotations", "RuntimeVisibleParameterAnnotations", "RuntimeVisibleTypeAnnotations",
		"RuntimeInvisibleAnnotations", "RuntimeInvisibleParameterAnnotations", "RuntimeInvisibleTypeAnnotations":
		return f.Major >= Java5
	case "StackMapTable":
		return f.Major >= Java6
	case "BootstrapMethods":
		return f.Major >= Java7
	case "NestHost", "NestMembers":
		return f.Major >= Java11
	case "Record":
		return f.Major >= Java16
	case "PermittedSubclasses":
		return f.Major >= Java17
	}
	return true
}

// Attribute returns the body of the named attribute; nil if it is absent, or newer than the file's version.
func (f *File) Attribute(table Attributes, name string) []byte {
	for index, body := range table.all {
		if f.Pool.Utf8(index) == name && f.recognises(name) {
			return body
		}
	}
	return nil
}

// rows yields the fixed-size rows of every attribute with the given name.
func (f *File) rows(table Attributes, name string, size int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for index, body := range table.all {
			if f.Pool.Utf8(index) != name {
				continue
			}
			for body = body[2:]; len(body) >= size; body = body[size:] {
				if !yield(body) {
					return
				}
			}
		}
	}
}

// index reads an attribute that is one pool index; 0 if absent.
func (f *File) index(table Attributes, name string) uint16 {
	if body := f.Attribute(table, name); body != nil {
		return U2(body, 0)
	}
	return 0
}

func (f *File) text(table Attributes, name string) string {
	if i := f.index(table, name); i != 0 {
		return f.Pool.Utf8(i)
	}
	return ""
}

// indexList decodes a count and as many pool indexes.
func indexList(b []byte) []uint16 {
	list := make([]uint16, U2(b, 0))
	for i := range list {
		list[i] = U2(b, 2+2*i)
	}
	return list
}

// Code is a method's Code attribute.
type Code struct {
	MaxStack, MaxLocals int
	Bytes               []byte
	Handlers            []Handler
	Attributes          Attributes
}

// Handler is a row of an exception table. It covers [Start, End); CatchType 0 catches everything.
type Handler struct{ Start, End, Target, CatchType uint16 }

// Code decodes a method's code; false for an abstract or native method.
func (f *File) Code(m *Member) (Code, bool) {
	body := f.Attribute(m.Attributes, "Code")
	if body == nil {
		return Code{}, false
	}
	end := 8 + int(u4(body, 4))
	code := Code{MaxStack: int(U2(body, 0)), MaxLocals: int(U2(body, 2)), Bytes: body[8:end:end]}
	count, rest := U2(body, end), body[end+2:]
	if count > 0 {
		code.Handlers = make([]Handler, count)
	}
	for i := range code.Handlers {
		code.Handlers[i] = Handler{U2(rest, 0), U2(rest, 2), U2(rest, 4), U2(rest, 6)}
		rest = rest[8:]
	}
	code.Attributes = rest[2:]
	return code, true
}

// Line returns the source line of the instruction at bci, or -1 if it is unknown.
func (f *File) Line(c *Code, bci int) int {
	best, line := 0, -1
	for row := range f.rows(c.Attributes, "LineNumberTable", 4) {
		start := int(U2(row, 0))
		if start == bci {
			return int(U2(row, 2))
		}
		if start < bci && start >= best {
			best, line = start, int(U2(row, 2))
		}
	}
	return line
}

// LocalVariable is a row of a LocalVariableTable.
type LocalVariable struct {
	Start, Length, Slot int
	Name, Descriptor    string
}

// LineNumbers yields the rows of a method's LineNumberTable: where each line's code starts, and its number.
func (f *File) LineNumbers(c *Code) iter.Seq2[int, int] {
	return func(yield func(start, line int) bool) {
		for row := range f.rows(c.Attributes, "LineNumberTable", 4) {
			if !yield(int(U2(row, 0)), int(U2(row, 2))) {
				return
			}
		}
	}
}

// GenericType returns the signature that the LocalVariableTypeTable has for a variable, or "".
func (f *File) GenericType(c *Code, v LocalVariable) string {
	for row := range f.rows(c.Attributes, "LocalVariableTypeTable", 10) {
		if int(U2(row, 0)) == v.Start && int(U2(row, 2)) == v.Length && int(U2(row, 8)) == v.Slot {
			return f.Pool.Utf8(U2(row, 6))
		}
	}
	return ""
}

// LocalVariables yields the debug information on a method's variables.
func (f *File) LocalVariables(c *Code) iter.Seq[LocalVariable] {
	return func(yield func(LocalVariable) bool) {
		for row := range f.rows(c.Attributes, "LocalVariableTable", 10) {
			if !yield(LocalVariable{
				Start: int(U2(row, 0)), Length: int(U2(row, 2)), Slot: int(U2(row, 8)),
				Name: f.Pool.Utf8(U2(row, 4)), Descriptor: f.Pool.Utf8(U2(row, 6)),
			}) {
				return
			}
		}
	}
}

// ConstantValue returns the pool index of a static field's initial value; 0 if it has none.
func (f *File) ConstantValue(m *Member) uint16 {
	if !m.Flags.Has(Static) {
		return 0
	}
	return f.index(m.Attributes, "ConstantValue")
}

// SourceFile returns the name of the source file, or "".
func (f *File) SourceFile() string { return f.text(f.Attributes, "SourceFile") }

// Signature returns the generic signature in the table, or "".
func (f *File) Signature(table Attributes) string { return f.text(table, "Signature") }

// ClassList returns the Class indexes of Exceptions, NestMembers or PermittedSubclasses; nil if absent.
func (f *File) ClassList(table Attributes, name string) []uint16 {
	if body := f.Attribute(table, name); body != nil {
		return indexList(body)
	}
	return nil
}

// NestHost returns the Class index of the nest's host, or 0.
func (f *File) NestHost() uint16 { return f.index(f.Attributes, "NestHost") }

// InnerClass is a row of InnerClasses. Outer is 0 for local classes, and Name for anonymous ones.
type InnerClass struct {
	Inner, Outer, Name uint16
	Flags              Flags
}

// InnerClasses decodes the InnerClasses attribute.
func (f *File) InnerClasses() []InnerClass {
	body := f.Attribute(f.Attributes, "InnerClasses")
	count, rows := cutU2(body)
	list := make([]InnerClass, min(int(count), len(rows)/8)) // before Java 5 the count may overstate
	for i := range list {
		list[i] = f.innerClass(rows[8*i:])
	}
	return list
}

func (f *File) innerClass(row []byte) InnerClass {
	return InnerClass{U2(row, 0), U2(row, 2), U2(row, 4), f.classFlags(U2(row, 6), innerClassFlags)}
}

// EnclosingMethod returns the class around a local class and, if there is one, the method; else zeros.
func (f *File) EnclosingMethod() (class, nameAndType uint16) {
	if body := f.Attribute(f.Attributes, "EnclosingMethod"); body != nil {
		return U2(body, 0), U2(body, 2)
	}
	return 0, 0
}

// Bootstrap returns the bootstrap method that a Dynamic or InvokeDynamic names, and its static arguments.
func (f *File) Bootstrap(index int) (methodHandle uint16, args []uint16) {
	row := f.Attribute(f.Attributes, "BootstrapMethods")[2:]
	for range index {
		row = row[4+2*int(U2(row, 2)):]
	}
	return U2(row, 0), indexList(row[2:])
}

// RecordComponents decodes the Record attribute; false if there is none.
func (f *File) RecordComponents() ([]Member, bool) {
	body := f.Attribute(f.Attributes, "Record")
	if body == nil {
		return nil, false
	}
	r := reader{data: body}
	components := make([]Member, r.u2())
	for i := range components {
		components[i] = Member{Name: f.Pool.Utf8(r.u2()), Descriptor: f.Pool.Utf8(r.u2()), Attributes: r.attributes()}
	}
	return components, true
}

// Parameter is a row of MethodParameters. Name is 0 for none, and unchecked: reflection reports a bad one.
type Parameter struct {
	Name  uint16
	Flags Flags
}

// Parameters decodes a method's MethodParameters attribute; false if there is none.
func (f *File) Parameters(m *Member) ([]Parameter, bool) {
	body := f.Attribute(m.Attributes, "MethodParameters")
	if body == nil {
		return nil, false
	}
	list := make([]Parameter, body[0])
	for i := range list {
		list[i] = Parameter{U2(body, 1+4*i), Flags(U2(body, 3+4*i))}
	}
	return list, true
}
