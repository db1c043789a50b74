// Package lang has the natives of java.lang and java.lang.ref that belong to the VM itself.
package lang

import (
	"strings"

	"govm/gc/heap"
	"govm/runtime/env"
)

const illegalArgument = "java/lang/IllegalArgumentException"

// Register adds the package's natives.
func Register(table env.Natives) {
	table["java/lang/Object"] = object
	table["java/lang/String"] = func(m env.Methods) {
		m.Add("intern()Ljava/lang/String;", func(t *env.Thread, a env.Args) env.Value {
			return env.Ref(t.InternString(a.Ref(0)))
		})
	}
	table["java/lang/StringUTF16"] = func(m env.Methods) { m.Add("isBigEndian()Z", env.Constant(env.Bool(false))) }
	table["java/lang/System"] = system
	table["java/lang/Runtime"] = runtimeNatives
	table["java/lang/Shutdown"] = shutdown
	table["java/lang/Thread"] = threadNatives
	table["java/lang/ClassLoader"] = classLoader
	table["java/lang/Module"] = module
	table["jdk/internal/loader/BootLoader"] = bootLoader
	table["java/lang/Throwable"] = throwable
	table["java/lang/NullPointerException"] = nullPointerException
	table["java/lang/StackTraceElement"] = stackTraceElement
	table["java/lang/StackStreamFactory"] = func(m env.Methods) { m.Add("checkStackWalkModes()Z", checkStackWalkModes) }
	table["java/lang/StackStreamFactory$AbstractStackWalker"] = stackWalker
	table["java/lang/SecurityManager"] = securityManager
	table["java/security/AccessController"] = accessController
	table["java/lang/ref/Reference"] = reference
	table["java/lang/ref/PhantomReference"] = reference
	table["java/lang/ref/Finalizer"] = func(m env.Methods) {
		m.Add("isFinalizationEnabled()Z", func(t *env.Thread, _ env.Args) env.Value {
			return env.Bool(!t.VM.NoFinalization)
		})
		m.Empty("reportComplete(Ljava/lang/Object;)V") // which only feeds the flight recorder
	}
	table["java/lang/StackFrameInfo"] = stackFrameInfo
	table["jdk/internal/vm/ContinuationSupport"] = func(m env.Methods) {
		m.Add("isSupported0()Z", env.Constant(env.Bool(true)))
	}
	table["jdk/internal/vm/Continuation"] = continuationNatives
	table["java/lang/VirtualThread"] = virtualThread
	table[snapshotClass] = threadSnapshot
}

// internalName returns a binary name, which may be null, with slashes.
func internalName(t *env.Thread, name heap.Ref) string {
	return strings.ReplaceAll(t.Symbol(name), ".", "/")
}
