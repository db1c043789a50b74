package classes

import (
	"errors"

	"govm/runtime/class"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
	"govm/runtime/redefine"
)

func registerRedefinition(t *jvmti.Table) {
	t.Offer(jvmti.CanRedefineClasses | jvmti.CanRedefineAnyClass | jvmti.CanRetransformClasses |
		jvmti.CanRetransformAnyClass)
	t.Add(
		query(45, "IsModifiableClass", 0, func(c *jvmti.Call) { c.SetBool(2, redefine.IsModifiable(c.Class(1))) }),
		jvmti.InLivePhase(87, "RedefineClasses", jvmti.CanRedefineClasses, redefineClasses),
		jvmti.InLivePhase(152, "RetransformClasses", jvmti.CanRetransformClasses, retransformClasses),
	)
}

// classDefinition is a jvmtiClassDefinition.
type classDefinition struct {
	class  jni.Object
	length int32
	bytes  uintptr
}

func redefineClasses(c *jvmti.Call) {
	var definitions []redefine.Definition
	for _, given := range jvmti.List[classDefinition](c, 1, 2) {
		k := c.ClassOf(given.class)
		jvmti.Require(given.length > 0, jvmti.ErrInvalidClassFormat)
		jvmti.Require(given.bytes != 0, jvmti.ErrNullPointer)
		definitions = append(definitions, redefine.Definition{Class: k, Bytes: copyOf(given.bytes, given.length)})
	}
	failIfRefused(redefine.Classes(c.Thread, definitions))
}

func retransformClasses(c *jvmti.Call) {
	var classes []*class.Class
	for _, given := range jvmti.List[jni.Object](c, 1, 2) {
		classes = append(classes, c.ClassOf(given))
	}
	failIfRefused(redefine.Retransform(c.Thread, classes))
}

func failIfRefused(err error) {
	if refusal, ok := errors.AsType[*redefine.Error](err); ok {
		jvmti.Fail(jvmti.Error(refusal.Code))
	}
}
