package vm

import (
	"govm/runtime/env"
	"govm/runtime/loader"
)

// This file has what boot does differently for the libraries of JDK 17, 21 and 25. It goes by the fields and the
// descriptors that the library has, never by its version. Package native does the same for natives that moved.

// newMainGroup uses the constructor that asks no security manager, in the releases that have one.
func newMainGroup(t *env.Thread) env.Handle {
	const group, unchecked = "java/lang/ThreadGroup", "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V"
	if t.Class(group).Method("<init>", unchecked) != nil {
		return t.New(group, unchecked, env.Null, t.VM.Known.SystemGroup, t.NewString("main"))
	}
	return t.New(group, "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", t.VM.Known.SystemGroup, t.NewString("main"))
}

// prepareReflection initialises java.lang.invoke if reflection is built on it, as it is since 21.
func prepareReflection(t *env.Thread) {
	if t.Class("jdk/internal/misc/VM").FieldNamed("javaLangInvokeInited") != nil {
		initializeAll(t, "java/lang/invoke/MethodHandle", "java/lang/invoke/MemberName", loader.MethodHandleNatives)
	}
}

// mainKind returns what the library's launcher has found the main method to be.
func mainKind(t *env.Thread) (isStatic, hasArguments bool) {
	const nonStatic, withoutArguments = 1, 2
	helper := t.Class(launcherHelper)
	if kind := helper.FieldNamed("mainType"); kind != nil {
		bits := t.GetField(kind, 0).Int()
		return bits&nonStatic == 0, bits&withoutArguments == 0
	}
	if static := helper.FieldNamed("isStaticMain"); static != nil {
		return t.GetField(static, 0).Bool(), !t.GetField(env.MustField(helper, "noArgMain"), 0).Bool()
	}
	return true, true
}
