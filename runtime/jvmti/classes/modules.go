package classes

import (
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
	"govm/runtime/loader"
)

const (
	moduleClass = "java/lang/Module"
	moduleType  = "L" + moduleClass + ";"
	classType   = "Ljava/lang/Class;"
)

func registerModules(t *jvmti.Table) {
	t.Add(
		jvmti.InLivePhase(3, "GetAllModules", 0, getAllModules),
		jvmti.InLivePhase(40, "GetNamedModule", 0, getNamedModule),
		jvmti.InLivePhase(94, "AddModuleReads", 0, func(c *jvmti.Call) {
			changeModule(c, "addReads", moduleType, moduleAt(c, 2))
		}),
		jvmti.InLivePhase(95, "AddModuleExports", 0, func(c *jvmti.Call) { sharePackage(c, "addExports") }),
		jvmti.InLivePhase(96, "AddModuleOpens", 0, func(c *jvmti.Call) { sharePackage(c, "addOpens") }),
		jvmti.InLivePhase(97, "AddModuleUses", 0, func(c *jvmti.Call) {
			changeModule(c, "addUses", classType, serviceAt(c, 2))
		}),
		jvmti.InLivePhase(98, "AddModuleProvides", 0, func(c *jvmti.Call) {
			changeModule(c, "addProvides", classType+classType, serviceAt(c, 2), serviceAt(c, 3))
		}),
		jvmti.InLivePhase(99, "IsModifiableModule", 0, func(c *jvmti.Call) {
			moduleAt(c, 1)
			c.SetBool(2, true)
		}),
	)
}

func moduleAt(c *jvmti.Call, i int) env.Handle {
	jvmti.Require(c.Pointer(i) != 0, jvmti.ErrNullPointer)
	object := c.Handle(i)
	jvmti.Require(c.Thread.IsInstance(object, moduleClass), jvmti.ErrInvalidModule)
	return object
}

func serviceAt(c *jvmti.Call, i int) env.Handle {
	jvmti.Require(c.Pointer(i) != 0, jvmti.ErrNullPointer)
	return c.Keep(c.Class(i))
}

func localModule(c *jvmti.Call, m *class.Module) jni.Object {
	c.Thread.KeepAlive(m.Object)
	return c.JNI.Local(m.Object)
}

func getAllModules(c *jvmti.Call) {
	var modules []jni.Object
	c.Pause(func() {
		for _, m := range loader.Modules() {
			if m.Object != 0 {
				modules = append(modules, localModule(c, m))
			}
		}
	})
	jvmti.Results(c, 1, modules)
}

func getNamedModule(c *jvmti.Call) {
	result := jvmti.Out[jni.Object](c, 3)
	*result = 0
	if p := loaderAt(c, 1).FindPackage(c.Text(2)); p != nil && p.Module.Load().Name != "" {
		*result = localModule(c, p.Module.Load())
	}
}

func sharePackage(c *jvmti.Call, method string) {
	changeModule(c, method, "Ljava/lang/String;"+moduleType, c.Thread.NewSymbol(c.Text(2)), moduleAt(c, 3))
}

// changeModule calls the library's method for a change of the module that is the first argument.
func changeModule(c *jvmti.Call, method, parameters string, args ...env.Arg) {
	t := c.Thread
	args = append([]env.Arg{moduleAt(c, 1)}, args...)
	descriptor := "(" + moduleType + parameters + ")V"
	thrown := t.Try(func() { t.CallStatic("jdk/internal/module/Modules", method, descriptor, args...) })
	jvmti.Require(!t.IsInstance(thrown, "java/lang/IllegalArgumentException"), jvmti.ErrIllegalArgument)
	jvmti.Require(thrown.IsNull(), jvmti.ErrInternal)
}
