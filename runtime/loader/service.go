package loader

import (
	"sync"

	"govm/runtime/class"
	"govm/runtime/classpath"
	"govm/runtime/env"
)

// Service is this package as package env calls up to it.
type Service struct{}

// BootClass loads a class of the boot loader.
func (Service) BootClass(t *env.Thread, name string) *class.Class {
	return RequireClass(t, t.VM.Boot, name)
}

// The boot loader looks in these besides the library's image.
var (
	bootAppend *classpath.Path
	patches    map[string]*classpath.Path
)

// Open makes the boot loader and java.base. It comes before all else in this package.
func Open(vm *env.VM) {
	bootAppend = classpath.NewPath(vm.BootAppend)
	patches = make(map[string]*classpath.Path)
	for module, entries := range vm.PatchModules {
		patches[module] = classpath.NewPath(entries)
	}
	initializerEnded.L = new(sync.Mutex)
	metaspace.trigger.Store(vm.MetaspaceSize)

	vm.Loader = Service{}
	vm.Boot = class.NewLoader(0, "'bootstrap'", metaspace.NewArena())
	vm.Boot.Builtin, vm.Boot.Privileged = true, true
	vm.Boot.Arena.Permanent = true
	vm.JavaBase = &class.Module{Name: "java.base", Loader: vm.Boot}
	registry.loaders.Add(vm.Boot)
	registry.modules.Add(nil)
}

// LimitMetaspace makes MaxMetaspaceSize hold, once the VM has made what it cannot start without.
func LimitMetaspace(vm *env.VM) { metaspace.Limit = vm.MaxMetaspaceSize }
