package vm

import (
	"govm/gc/heap"
	"govm/runtime/class"
)

const loaderClass = "java/lang/ClassLoader"

var (
	loaderID           = Field[int32]{Class: loaderClass, Name: "<id>"}
	loaderDependencies = RefField{Class: loaderClass, Name: "<dependencies>"}
	loaderLabel        = RefField{Class: loaderClass, Name: "nameAndId"}
	loaderParent       = RefField{Class: loaderClass, Name: "parent"}
	loaderUnnamed      = RefField{Class: loaderClass, Name: "unnamedModule"}
	loaderLockMap      = RefField{Class: loaderClass, Name: "parallelLockMap"}
	// LoaderName is ClassLoader.name.
	LoaderName = RefField{Class: loaderClass, Name: "name"}
	moduleID   = Field[int32]{Class: "java/lang/Module", Name: "<id>"}
	// ModuleLoader is Module.loader.
	ModuleLoader = RefField{Class: "java/lang/Module", Name: "loader"}
)

// LoaderFor returns the VM's side of a ClassLoader, the boot loader for null. It reaches no safepoint.
func (t *Thread) LoaderFor(object heap.Ref) *class.Loader {
	vm := t.VM
	if object == 0 {
		return vm.Boot
	}
	r := &vm.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	if *loaderID.At(object) == 0 {
		c := class.Of(object)
		l := class.NewLoader(0, t.String(loaderLabel.Get(t, object)), vm.metaspace.NewArena())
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
		l.Object, l.ID = object, int32(r.loaders.add(l))
		*loaderID.At(object) = l.ID
		if unnamed := loaderUnnamed.Get(t, object); unnamed != 0 {
			t.tieModule(l.Unnamed, unnamed)
		}
	}
	return r.loaders.items[*loaderID.At(object)]
}

// tieModule ties a module to its object. The caller holds the registry's lock.
func (t *Thread) tieModule(m *class.Module, object heap.Ref) {
	if m.Object, *moduleID.At(object) = object, int32(t.VM.registry.modules.add(m)); m.Name == "" {
		m.Hash = t.IdentityHash(object)
	}
}

// ModuleFor returns the VM's side of a java.lang.Module, or nil for null. It reaches no safepoint.
func (t *Thread) ModuleFor(object heap.Ref) *class.Module {
	if object == 0 {
		return nil
	}
	if *moduleID.At(object) == 0 {
		return t.LoaderFor(ModuleLoader.Get(t, object)).Unnamed
	}
	t.VM.registry.mu.Lock()
	defer t.VM.registry.mu.Unlock()
	return t.VM.registry.modules.items[*moduleID.At(object)]
}

// DefineModule ties a module to its object, which then lives as long as the loader.
func (t *Thread) DefineModule(m *class.Module, object Handle) {
	vm := t.VM
	t.keepWith(m.Loader, object)
	vm.registry.mu.Lock()
	defer vm.registry.mu.Unlock()
	if t.tieModule(m, object.Ref()); m == vm.JavaBase { // its classes so far were made without it
		for _, list := range [...][]*class.Class{vm.registry.permanent, vm.registry.unloadable} {
			for _, c := range list {
				mirrorModule.Set(t, c.Mirror(), c.Module().Object)
			}
		}
	}
}

// keepWith keeps an object alive for as long as a loader is.
func (t *Thread) keepWith(l *class.Loader, object Arg) {
	if l.Builtin {
		t.VM.Global(object.Value().Ref())
		return
	}
	node := t.NewArray(t.ArrayOf(t.VM.known.object), 2)
	t.SetElement(node, 0, object)
	t.SetElement(node, 1, Ref(t.Swap(l.Object, loaderDependencies.Offset(l.Object), node.Ref())))
}
