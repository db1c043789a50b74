package classes

import (
	"strings"

	"govm/runtime/class"
	"govm/runtime/classpath"
	"govm/runtime/jvmti"
	"govm/runtime/loader"
)

func registerSearch(t *jvmti.Table) {
	t.Add(
		setUp(149, "AddToBootstrapClassLoaderSearch", addToBootSearch),
		setUp(151, "AddToSystemClassLoaderSearch", addToSystemSearch),
	)
}

// extendPath adds an entry to a property that is a search path, before the library has read it.
func extendPath(key, entry string) {
	vm := jvmti.VM()
	path, _ := vm.Property(key)
	vm.SetProperty(key, strings.TrimPrefix(path+":", ":")+entry)
}

// jarAt returns the path that is the argument. A running VM takes only jars.
func jarAt(c *jvmti.Call) string {
	path := c.Text(1)
	var isJar bool
	c.Thread.Blocked(func() { isJar = classpath.IsJar(path) })
	jvmti.Require(isJar, jvmti.ErrIllegalArgument)
	return path
}

func addToBootSearch(c *jvmti.Call) {
	if jvmti.CurrentPhase() != jvmti.OnLoad {
		loader.AppendBootClassPath(jarAt(c))
		return
	}
	vm := jvmti.VM()
	loader.AppendBootClassPath(c.Text(1))
	vm.BootAppend = append(vm.BootAppend, c.Text(1))
	extendPath("jdk.boot.class.path.append", c.Text(1))
}

func addToSystemSearch(c *jvmti.Call) {
	if jvmti.CurrentPhase() == jvmti.OnLoad {
		extendPath("java.class.path", c.Text(1))
		return
	}
	t := c.Thread
	path := t.NewPlatformString(jarAt(c))
	system := t.Handle(t.CallStatic(loader.LoaderClass, "getSystemClassLoader", "()Ljava/lang/ClassLoader;").Ref())
	extend := class.Of(system.Ref()).FindMethod("appendToClassPathForInstrumentation", "(Ljava/lang/String;)V")
	jvmti.Require(extend != nil, jvmti.ErrClassLoaderUnsupported)
	t.Call(extend, system, path)
}
