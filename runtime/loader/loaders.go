package loader

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
)

// LoaderClass is the name of java.lang.ClassLoader.
const LoaderClass = "java/lang/ClassLoader"

var (
	loaderID           = env.Field[int32]{Class: LoaderClass, Name: "<id>"}
	loaderDependencies = env.RefField{Class: LoaderClass, Name: "<dependencies>"}
	loaderLabel        = env.RefField{Class: LoaderClass, Name: "nameAndId"}
	loaderParent       = env.RefField{Class: LoaderClass, Name: "parent"}
	loaderUnnamed      = env.RefField{Class: LoaderClass, Name: "unnamedModule"}
	loaderLockMap      = env.RefField{Class: LoaderClass, Name: "parallelLockMap"}
	// LoaderName is ClassLoader.name.
	LoaderName = env.RefField{Class: LoaderClass, Name: "name"}
	moduleID   = env.Field[int32]{Class: "java/lang/Module", Name: "<id>"}
	// ModuleLoader is Module.loader.
	ModuleLoader = env.RefField{Class: "java/lang/Module", Name: "loader"}
)

// LoaderFor returns the VM's side of a ClassLoader, the boot loader for null. It reaches no safepoint.
func LoaderFor(t *env.Thread, object heap.Ref) *class.Loader {
	vm := t.VM
	if object == 0 {
		return vm.Boot
	}
	r := &registry
	r.mu.Lock()
	defer r.mu.Unlock()
	if *loaderID.At(object) == 0 {
		c := class.Of(object)
		l := class.NewLoader(0, t.String(loaderLabel.Get(t, object)), metaspace.NewArena())
		l.ParentLabel = vm.Boot.Label
		if parent := loaderParent.Get(t, object); parent != 0 {
			l.ParentLabel = t.String(loaderLabel.Get(t, parent))
		}
		if c.Loader.IsBoot() {
			l.Privileged = c.Name == "jdk/internal/loader/ClassLoaders$PlatformClassLoader"
			l.Builtin = l.Privileged || c.Name == "jdk/internal/loader/ClassLoaders$AppClassLoader"
			l.Arena.Permanent = l.Builtin
			l.IsReflection = c.Name == "jdk/internal/reflect/DelegatingClassLoader"
		}
		l.Object, l.ID = object, int32(r.loaders.Add(l))
		*loaderID.At(object) = l.ID
		if unnamed := loaderUnnamed.Get(t, object); unnamed != 0 {
			tieModule(t, l.Unnamed, unnamed)
		}
	}
	return r.loaders.Items[*loaderID.At(object)]
}

// tieModule ties a module to its object. The caller holds the registry's lock.
func tieModule(t *env.Thread, m *class.Module, object heap.Ref) {
	m.Object = object
	*moduleID.At(object) = int32(registry.modules.Add(m))
	if m.Name == "" {
		m.Hash = t.IdentityHash(object)
	}
}

// ModuleFor returns the VM's side of a java.lang.Module, or nil for null. It reaches no safepoint.
func ModuleFor(t *env.Thread, object heap.Ref) *class.Module {
	if object == 0 {
		return nil
	}
	if *moduleID.At(object) == 0 {
		return LoaderFor(t, ModuleLoader.Get(t, object)).Unnamed
	}
	registry.mu.Lock()
	defer registry.mu.Unlock()
	return registry.modules.Items[*moduleID.At(object)]
}

// DefineModule ties a module to its object, which then lives as long as the loader.
func DefineModule(t *env.Thread, m *class.Module, object env.Handle) {
	vm := t.VM
	keepWith(t, m.Loader, object)
	registry.mu.Lock()
	defer registry.mu.Unlock()
	tieModule(t, m, object.Ref())
	if m == vm.JavaBase { // its classes so far were made without it
		for _, list := range [...][]*class.Class{registry.permanent, registry.unloadable} {
			for _, c := range list {
				mirrorModule.Set(t, c.Mirror(), c.Module().Object)
			}
		}
	}
}

// keepWith keeps an object alive for as long as a loader is.
func keepWith(t *env.Thread, l *class.Loader, object env.Arg) {
	if l.Builtin {
		t.VM.Global(object.Value().Ref())
		return
	}
	node := t.NewArray(t.ArrayOf(t.VM.Known.Object), 2)
	t.SetElement(node, 0, object)
	t.SetElement(node, 1, env.Ref(t.Swap(l.Object, loaderDependencies.Offset(l.Object), node.Ref())))
}
