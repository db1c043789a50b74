package classes

import (
	"govm/runtime/classfile"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
)

func registerFields(t *jvmti.Table) {
	t.Offer(jvmti.CanGetSyntheticAttribute)
	t.Add(
		query(60, "GetFieldName", 0, func(c *jvmti.Call) {
			f := c.Field(1)
			setNames(c, 3, f.Class.File, f.Member)
		}),
		query(61, "GetFieldDeclaringClass", 0, func(c *jvmti.Call) {
			*jvmti.Out[jni.Object](c, 3) = c.LocalClass(c.Field(1).Class)
		}),
		query(62, "GetFieldModifiers", 0, func(c *jvmti.Call) { c.SetInt(3, int(c.Field(1).Flags)) }),
		query(63, "IsFieldSynthetic", jvmti.CanGetSyntheticAttribute, func(c *jvmti.Call) {
			f := c.Field(1)
			c.SetBool(3, isSynthetic(f.Class.File, f.Member))
		}),
	)
}

func registerMethods(t *jvmti.Table) {
	t.Offer(jvmti.CanGetLineNumbers | jvmti.CanGetBytecodes)
	t.Add(
		query(64, "GetMethodName", 0, func(c *jvmti.Call) {
			file, m := c.Declaration(1)
			setNames(c, 2, file, m)
		}),
		query(65, "GetMethodDeclaringClass", 0, func(c *jvmti.Call) {
			*jvmti.Out[jni.Object](c, 2) = c.LocalClass(c.Method(1).Class)
		}),
		query(66, "GetMethodModifiers", 0, func(c *jvmti.Call) { c.SetInt(2, int(c.Method(1).Flags)) }),
		query(68, "GetMaxLocals", 0, func(c *jvmti.Call) { c.SetInt(2, codeOf(c).MaxLocals) }),
		query(69, "GetArgumentsSize", 0, getArgumentsSize),
		query(70, "GetLineNumberTable", jvmti.CanGetLineNumbers, getLineNumberTable),
		query(71, "GetMethodLocation", 0, getMethodLocation),
		jvmti.InLivePhase(72, "GetLocalVariableTable", jvmti.CanAccessLocalVariables, getLocalVariableTable),
		query(75, "GetBytecodes", jvmti.CanGetBytecodes, func(c *jvmti.Call) { jvmti.Results(c, 2, codeOf(c).Bytes) }),
		query(76, "IsMethodNative", 0, func(c *jvmti.Call) { c.SetBool(2, c.Method(1).Flags.Has(classfile.Native)) }),
		query(77, "IsMethodSynthetic", jvmti.CanGetSyntheticAttribute, func(c *jvmti.Call) {
			c.SetBool(2, isSynthetic(c.Declaration(1)))
		}),
		query(91, "IsMethodObsolete", 0, func(c *jvmti.Call) {
			c.Method(1)
			c.SetBool(2, c.IsObsolete(1))
		}),
	)
}

// setNames writes a member's name, descriptor and generic signature where three arguments point.
func setNames(c *jvmti.Call, first int, file *classfile.File, member *classfile.Member) {
	c.SetOptionalText(first, member.Name)
	c.SetOptionalText(first+1, member.Descriptor)
	c.SetOptionalText(first+2, file.Signature(member.Attributes))
}

func isSynthetic(file *classfile.File, member *classfile.Member) bool {
	return member.Flags.Has(classfile.Synthetic) || file.Attribute(member.Attributes, "Synthetic") != nil
}

// methodCode is the code of a method that is not native. An abstract one's is empty.
type methodCode struct {
	classfile.Code
	file   *classfile.File
	member *classfile.Member
}

func codeOf(c *jvmti.Call) *methodCode {
	file, member := c.Declaration(1)
	jvmti.Require(!member.Flags.Has(classfile.Native), jvmti.ErrNativeMethod)
	code, _ := file.Code(member)
	return &methodCode{code, file, member}
}

func getArgumentsSize(c *jvmti.Call) {
	m := codeOf(c).member
	size := 1
	if m.Flags.Has(classfile.Static) {
		size = 0
	}
	for parameter := range classfile.Params(m.Descriptor) {
		size += classfile.Slots(parameter)
	}
	c.SetInt(2, size)
}

func getMethodLocation(c *jvmti.Call) {
	last := int64(len(codeOf(c).Bytes)) - 1
	*jvmti.Out[int64](c, 2), *jvmti.Out[int64](c, 3) = min(0, last), last
}

// lineEntry is a jvmtiLineNumberEntry.
type lineEntry struct {
	start int64
	line  int32
}

func getLineNumberTable(c *jvmti.Call) {
	m := codeOf(c)
	var entries []lineEntry
	for start, line := range m.file.LineNumbers(&m.Code) {
		entries = append(entries, lineEntry{int64(start), int32(line)})
	}
	jvmti.Require(len(entries) != 0, jvmti.ErrAbsentInformation)
	jvmti.Results(c, 2, entries)
}

// variableEntry is a jvmtiLocalVariableEntry.
type variableEntry struct {
	start                     int64
	length                    int32
	name, descriptor, generic uintptr
	slot                      int32
}

func getLocalVariableTable(c *jvmti.Call) {
	m := codeOf(c)
	var entries []variableEntry
	for v := range m.file.LocalVariables(&m.Code) {
		entry := variableEntry{
			start: int64(v.Start), length: int32(v.Length), slot: int32(v.Slot),
			name: c.NewText(v.Name), descriptor: c.NewText(v.Descriptor),
		}
		if generic := m.file.GenericType(&m.Code, v); generic != "" {
			entry.generic = c.NewText(generic)
		}
		entries = append(entries, entry)
	}
	// A method without variables has an empty table, if other methods of its class have any.
	jvmti.Require(len(entries) != 0 || hasVariableTables(m.file), jvmti.ErrAbsentInformation)
	jvmti.Results(c, 2, entries)
}

func hasVariableTables(file *classfile.File) bool {
	for i := range file.Methods {
		code, _ := file.Code(&file.Methods[i])
		for range file.LocalVariables(&code) {
			return true
		}
	}
	return false
}
