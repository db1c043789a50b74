package class

import (
	"govm/runtime/classfile"
	"govm/runtime/code"
)

// IsConstructor reports whether m is an instance initialiser.
func (m *Method) IsConstructor() bool { return m.Name == "<init>" }

// IsObjectInit reports whether m is Object's constructor, whose calls also register finalizers.
func (m *Method) IsObjectInit() bool { return m.Class.Super == nil && m.IsConstructor() }

// IsCallerSensitive reports whether m asks who called it.
func (m *Method) IsCallerSensitive() bool {
	return m.Class.Privileged && m.Class.File.HasAnnotation(m.Attributes, "Ljdk/internal/reflect/CallerSensitive;")
}

// ChangesThread reports whether m mounts or unmounts a virtual thread.
func (m *Method) ChangesThread() bool {
	const annotation = "Ljdk/internal/vm/annotation/ChangesCurrentThread;"
	return m.Class.Privileged && m.Class.File.HasAnnotation(m.Attributes, annotation)
}

// IsEmpty reports whether m does nothing but return. A method whose body has been replaced never counts.
func (m *Method) IsEmpty() bool {
	body, ok := m.Class.File.Code(m.Member)
	return ok && classfile.Op(body.Bytes[0]) == classfile.Return && m.allowsShortcut()
}

func (m *Method) allowsShortcut() bool {
	return !m.Flags.Has(classfile.Synchronized) && m.Version() == 0 && !m.Diverted
}

// Getter returns the field of its own class that m does nothing but return, or nil.
func (m *Method) Getter() *Field {
	file := m.Class.File
	body, _ := file.Code(m.Member)
	b := body.Bytes
	if len(b) != 5 || classfile.Op(b[0]) != classfile.Aload0 || classfile.Op(b[1]) != classfile.Getfield ||
		!m.allowsShortcut() || file.Pool.Tag(classfile.U2(b, 2)) != classfile.TagFieldref {
		return nil
	}
	owner, name, descriptor := file.Pool.Member(classfile.U2(body.Bytes, 2))
	f := m.Class.field(name, descriptor)
	if owner != file.ThisIndex || f == nil || f.IsStatic() || descriptor != classfile.Result(m.Descriptor) ||
		classfile.Op(body.Bytes[4]) == classfile.Return || classfile.Op(body.Bytes[4]) == classfile.Athrow {
		return nil
	}
	return f
}

// OwnLocks counts the monitors that a call of m takes by itself.
func (m *Method) OwnLocks() int {
	if m.Flags.Has(classfile.Synchronized) {
		return 1
	}
	return 0
}

// Args counts m's parameters and its receiver.
func (m *Method) Args() (count int) {
	for range code.ArgumentKinds(m.Member) {
		count++
	}
	return count
}
