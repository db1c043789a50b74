package startup

// Options such as -m and -p choose the modules of the boot layer, and what they name may change between runs. So a run
// with them makes the layer itself, with the library's own initPhase2. Its snapshot was booted with java.base alone,
// and then made to forget that it had a layer.

import (
	"slices"
	"strings"

	"govm/runtime/env"
	"govm/runtime/exec"
	"govm/runtime/vm"
)

const (
	secondPhase   = system + ".initPhase2"
	module        = "java/lang/Module"
	builtinLoader = "jdk/internal/loader/BuiltinClassLoader"
)

// LayerlessOption makes the builder of a snapshot that has no boot layer.
const LayerlessOption = "--limit-modules=java.base"

// ChoosesModules reports whether the properties call for another boot layer than the default one.
func ChoosesModules(properties []env.Property) bool {
	return slices.ContainsFunc(properties, func(p env.Property) bool {
		return strings.HasPrefix(p.Key, "jdk.module.") && !adjustsModules(p.Key)
	})
}

// readsLayer reports whether a method's answer depends on the modules of the boot layer.
func readsLayer(method string) bool {
	switch method {
	case "java/lang/ModuleLayer.boot", "java/lang/Module.getLayer", "java/util/ServiceLoader.iterator",
		"java/util/ServiceLoader.stream", builtinLoader + ".findLoadedModule":
		return true
	}
	return false
}

// forgetLayer takes the library back to before initPhase2, but that java.base stays defined.
func forgetLayer(t *env.Thread) {
	setStatic(t, system, "bootLayer", env.Null)
	setStatic(t, moduleBootstrap, "unlimitedFinder", env.Null)
	setStatic(t, moduleBootstrap, "limitedFinder", env.Null)
	const catalog = "jdk/internal/module/ServicesCatalog"
	services := t.Handle(t.CallStatic(bootLoader, "getServicesCatalog", "()L"+catalog+";").Ref())
	for _, table := range [...]env.Handle{
		static(t, builtinLoader, "packageToModule"),
		field(t, static(t, classLoaders, "BOOT_LOADER"), builtinLoader, "nameToModule"),
		field(t, services, catalog, "map"),
	} {
		t.CallVirtual(table, "clear", "()V")
	}
	exec.Uninitialize(t.Class(moduleBootstrap), t.Class(system).Method("initPhase2", "(ZZ)I"))
}

// keepJavaBase lets initPhase2 define java.base again. The snapshot's classes name the module's first object, so that
// stays, and takes the descriptor that the new layer has.
func keepJavaBase(natives env.Natives) {
	list := natives[module]
	natives[module] = func(m env.Methods) {
		list(m)
		const name = "defineModule0"
		const descriptor = "(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V"
		define := m[env.Signature{Name: name, Descriptor: descriptor}].Run
		m.Add(name+descriptor, func(t *env.Thread, a env.Args) env.Value {
			base, defined := t.VM.JavaBase, a.Handle(0)
			if t.VM.ModulesUp.Load() || t.String(field(t, defined, module, "name").Ref()) != base.Name {
				return define(t, a)
			}
			setField(t, t.Handle(base.Object), module, "descriptor", field(t, defined, module, "descriptor"))
			return env.Void
		})
	}
}

func makeLayer(t *env.Thread) {
	t.VM.ModulesUp.Store(false)
	vm.MakeBootLayer(t)
}
