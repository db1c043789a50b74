package lang

import (
	"strings"

	"govm/runtime/class"
	"govm/runtime/vm"
)

var moduleName = vm.RefField{Class: "java/lang/Module", Name: "name"}

func module(m vm.Methods) {
	m.Add("defineModule0(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V", defineModule)
	m.Add("addReads0(Ljava/lang/Module;Ljava/lang/Module;)V", func(t *vm.Thread, a vm.Args) vm.Value {
		t.ModuleFor(t.NonNull(a.Ref(0))).AddReads(t.ModuleFor(a.Ref(1)))
		return vm.Void
	})
	export := func(method string, to func(t *vm.Thread, p *class.Package, a vm.Args)) {
		m.Add(method, func(t *vm.Thread, a vm.Args) vm.Value {
			from, name := t.ModuleFor(t.NonNull(a.Ref(0))), internalName(t, t.NonNull(a.Ref(1)))
			if from.Name == "" || from.Open {
				return vm.Void
			}
			p := from.Loader.FindPackage(name)
			if p == nil || p.Module.Load() != from {
				t.Throwf(illegalArgument, "Package %s not found in from_module %s", name, from.Name)
			}
			to(t, p, a)
			return vm.Void
		})
	}
	export("addExports0(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V", func(t *vm.Thread, p *class.Package, a vm.Args) {
		p.ExportTo(t.ModuleFor(t.NonNull(a.Ref(2))))
	})
	export("addExportsToAll0(Ljava/lang/Module;Ljava/lang/String;)V", func(_ *vm.Thread, p *class.Package, _ vm.Args) { p.ExportToAll(false) })
	export("addExportsToAllUnnamed0(Ljava/lang/Module;Ljava/lang/String;)V", func(_ *vm.Thread, p *class.Package, _ vm.Args) { p.ExportToAll(true) })
}

func defineModule(t *vm.Thread, a vm.Args) vm.Value {
	loader := t.LoaderFor(vm.ModuleLoader.Get(t, a.Ref(0)))
	m := &class.Module{Name: t.Symbol(moduleName.Get(t, a.Ref(0))), Loader: loader}
	if loader.IsBoot() && m.Name == t.VM.JavaBase.Name {
		m = t.VM.JavaBase
	}
	m.Open, m.Version, m.Location = a.Bool(1), t.Symbol(a.Ref(2)), t.String(a.Ref(3))
	var names []string
	for i := 0; a.Ref(4) != 0 && i < a.Ref(4).Length(); i++ {
		name := internalName(t, t.Element(a.Ref(4), i))
		if !loader.Privileged && (name == "java" || strings.HasPrefix(name, "java/")) {
			t.Throwf(illegalArgument, "Class loader (instance of): %s tried to define prohibited package name: %s", class.Of(loader.Object), class.Dotted(name))
		}
		if p := loader.FindPackage(name); p != nil && p.Module.Load() != m {
			t.Throwf("java/lang/IllegalStateException", "Package %s for module %s is already in the %s defined to the class loader", class.Dotted(name), m.Name, p.Module.Load())
		}
		names = append(names, name)
	}
	t.DefineModule(m, a.Handle(0))
	for _, name := range names {
		loader.Package(name, m)
	}
	return vm.Void
}
