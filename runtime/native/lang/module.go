package lang

import (
	"strings"

	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/loader"
)

var moduleName = env.RefField{Class: "java/lang/Module", Name: "name"}

func module(m env.Methods) {
	m.Add("defineModule0(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V", defineModule)
	m.Add("addReads0(Ljava/lang/Module;Ljava/lang/Module;)V", func(t *env.Thread, a env.Args) env.Value {
		loader.ModuleFor(t, t.NonNull(a.Ref(0))).AddReads(loader.ModuleFor(t, a.Ref(1)))
		return env.Void
	})
	const modulePackage = "(Ljava/lang/Module;Ljava/lang/String;"
	export := func(method string, to func(t *env.Thread, p *class.Package, a env.Args)) {
		m.Add(method, func(t *env.Thread, a env.Args) env.Value {
			from, name := loader.ModuleFor(t, t.NonNull(a.Ref(0))), internalName(t, t.NonNull(a.Ref(1)))
			if from.Name == "" || from.Open {
				return env.Void
			}
			p := from.Loader.FindPackage(name)
			if p == nil || p.Module.Load() != from {
				t.Throwf(illegalArgument, "Package %s not found in from_module %s", name, from.Name)
			}
			to(t, p, a)
			return env.Void
		})
	}
	export("addExports0"+modulePackage+"Ljava/lang/Module;)V", func(t *env.Thread, p *class.Package, a env.Args) {
		p.ExportTo(loader.ModuleFor(t, t.NonNull(a.Ref(2))))
	})
	export("addExportsToAll0"+modulePackage+")V", func(_ *env.Thread, p *class.Package, _ env.Args) {
		p.ExportToAll(false)
	})
	export("addExportsToAllUnnamed0"+modulePackage+")V", func(_ *env.Thread, p *class.Package, _ env.Args) {
		p.ExportToAll(true)
	})
}

func defineModule(t *env.Thread, a env.Args) env.Value {
	owner := loader.LoaderFor(t, loader.ModuleLoader.Get(t, a.Ref(0)))
	m := &class.Module{Name: t.Symbol(moduleName.Get(t, a.Ref(0))), Loader: owner}
	if owner.IsBoot() && m.Name == t.VM.JavaBase.Name {
		m = t.VM.JavaBase
	}
	m.Open = a.Bool(1)
	m.Version = t.Symbol(a.Ref(2))
	m.Location = t.String(a.Ref(3))
	var names []string
	for i := 0; a.Ref(4) != 0 && i < a.Ref(4).Length(); i++ {
		name := internalName(t, t.Element(a.Ref(4), i))
		if !owner.Privileged && (name == "java" || strings.HasPrefix(name, "java/")) {
			t.Throwf(illegalArgument, "Class loader (instance of): %s tried to define prohibited package name: %s",
				class.Of(owner.Object), class.Dotted(name))
		}
		if p := owner.FindPackage(name); p != nil && p.Module.Load() != m {
			t.Throwf("java/lang/IllegalStateException",
				"Package %s for module %s is already in the %s defined to the class loader",
				class.Dotted(name), m.Name, p.Module.Load())
		}
		names = append(names, name)
	}
	loader.DefineModule(t, m, a.Handle(0))
	for _, name := range names {
		owner.Package(name, m)
	}
	return env.Void
}
