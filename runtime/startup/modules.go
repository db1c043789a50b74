package startup

import (
	"slices"
	"strings"

	"govm/runtime/env"
)

// adjustsModules reports whether a property is one of --add-reads, --add-exports or --add-opens. The library applies
// those to the boot layer once it has made it, so they need no boot of their own.
func adjustsModules(key string) bool {
	rest, _ := strings.CutPrefix(key, "jdk.module.add")
	kind, _, _ := strings.Cut(rest, ".")
	return rest != key && (kind == "reads" || kind == "exports" || kind == "opens")
}

func adjustModules(t *env.Thread) {
	if !slices.ContainsFunc(t.VM.Properties, func(p env.Property) bool { return adjustsModules(p.Key) }) {
		return
	}
	bootstrap, layer := t.Class("jdk/internal/module/ModuleBootstrap"), static(t, system, "bootLayer")
	exception := t.Try(func() {
		for i := range bootstrap.Methods { // their results differ between releases
			if m := &bootstrap.Methods[i]; m.Name == "addExtraReads" || m.Name == "addExtraExportsAndOpens" {
				t.Call(m, layer)
			}
		}
	})
	if !exception.IsNull() {
		t.CallStatic(system, "logInitException", "(ZZLjava/lang/String;Ljava/lang/Throwable;)V",
			env.Bool(false), env.Bool(false),
			t.NewString("Error occurred during initialization of boot layer"), exception)
		t.Halt(1)
	}
}
