package classes

import (
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
	"govm/runtime/loader"
)

func registerClasses(t *jvmti.Table) {
	t.Offer(jvmti.CanGetSourceFileName | jvmti.CanGetSourceDebugExtension | jvmti.CanGetConstantPool |
		jvmti.CanMaintainOriginalMethodOrder)
	t.Add(
		query(48, "GetClassSignature", 0, getClassSignature),
		query(49, "GetClassStatus", 0, func(c *jvmti.Call) { c.SetInt(2, statusOf(c.Class(1))) }),
		query(50, "GetSourceFileName", jvmti.CanGetSourceFileName, getSourceFileName),
		query(51, "GetClassModifiers", 0, getClassModifiers),
		query(52, "GetClassMethods", 0, getClassMethods),
		query(53, "GetClassFields", 0, getClassFields),
		query(54, "GetImplementedInterfaces", 0, getImplementedInterfaces),
		query(55, "IsInterface", 0, func(c *jvmti.Call) { c.SetBool(2, c.Class(1).IsInterface()) }),
		query(56, "IsArrayClass", 0, func(c *jvmti.Call) { c.SetBool(2, c.Class(1).Element != nil) }),
		query(57, "GetClassLoader", 0, getClassLoader),
		query(90, "GetSourceDebugExtension", jvmti.CanGetSourceDebugExtension, getSourceDebugExtension),
		query(145, "GetClassVersionNumbers", 0, getClassVersionNumbers),
		query(146, "GetConstantPool", jvmti.CanGetConstantPool, getConstantPool),
	)
}

func getClassSignature(c *jvmti.Call) {
	k := c.Class(1)
	var generic string
	if k.File != nil {
		generic = k.File.Signature(k.File.Attributes)
	}
	c.SetOptionalText(2, k.Descriptor())
	c.SetOptionalText(3, generic)
}

// The bits of a class's status.
const (
	verified = 1 << iota
	prepared
	initialized
	erroneous
	array
	primitive
)

func statusOf(k *class.Class) int {
	switch {
	case k.Primitive != 0:
		return primitive
	case k.Element != nil:
		return array
	case k.IsInitialized():
		return verified | prepared | initialized
	case loader.IsErroneous(k):
		return verified | prepared | erroneous
	case k.Linked.Load():
		return verified | prepared
	}
	return 0
}

// fileOf returns the class file of the jclass, which arrays and primitive types lack.
func fileOf(c *jvmti.Call) *classfile.File {
	file := c.Class(1).File
	jvmti.Require(file != nil, jvmti.ErrAbsentInformation)
	return file
}

func getSourceFileName(c *jvmti.Call) {
	name := fileOf(c).SourceFile()
	jvmti.Require(name != "", jvmti.ErrAbsentInformation)
	c.SetText(2, name)
}

func getSourceDebugExtension(c *jvmti.Call) {
	file := fileOf(c)
	text := file.Attribute(file.Attributes, "SourceDebugExtension")
	jvmti.Require(len(text) != 0, jvmti.ErrAbsentInformation)
	c.SetText(2, string(text))
}

func getClassVersionNumbers(c *jvmti.Call) {
	file := fileOf(c)
	c.SetInt(2, int(file.Minor))
	c.SetInt(3, int(file.Major))
}

func getConstantPool(c *jvmti.Call) {
	pool := &fileOf(c).Pool
	c.SetInt(2, pool.Len())
	jvmti.Results(c, 3, pool.Entries())
}

func getClassModifiers(c *jvmti.Call) {
	k := c.Class(1)
	modifiers := k.Modifiers()
	switch {
	case k.Primitive == 0 && jvmti.VM().Feature >= 25:
		modifiers |= classfile.Super
	case k.File != nil:
		modifiers |= k.File.Flags & classfile.Super
	}
	c.SetInt(2, int(modifiers))
}

func getClassLoader(c *jvmti.Call) {
	*jvmti.Out[jni.Object](c, 2) = c.JNI.Local(c.Class(1).Loader.Object)
}

// preparedClass returns the jclass, whose members must be known.
func preparedClass(c *jvmti.Call) *class.Class {
	k := c.Class(1)
	jvmti.Require(statusOf(k) != 0, jvmti.ErrClassNotPrepared)
	return k
}

func getClassMethods(c *jvmti.Call) {
	methods := preparedClass(c).Methods
	ids := make([]jni.MethodID, len(methods))
	for i := range methods {
		ids[i] = jni.IDOfMethod(&methods[i])
	}
	jvmti.Results(c, 2, ids)
}

func getClassFields(c *jvmti.Call) {
	var ids []jni.FieldID
	if k := preparedClass(c); k.File != nil {
		fields := k.DeclaredFields()
		for i := range fields {
			ids = append(ids, jni.IDOfField(&fields[i]))
		}
	}
	jvmti.Results(c, 2, ids)
}

func getImplementedInterfaces(c *jvmti.Call) {
	var interfaces []jni.Object
	if k := preparedClass(c); k.File != nil {
		for _, each := range k.Interfaces {
			interfaces = append(interfaces, c.LocalClass(each))
		}
	}
	jvmti.Results(c, 2, interfaces)
}
