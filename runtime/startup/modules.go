package startup

import (
	"slices"
	"strings"

	"govm/runtime/env"
)

const (
	moduleBootstrap    = "jdk/internal/module/ModuleBootstrap"
	nativeAccessPrefix = "jdk.module.enable.native.access."
)

// adjustsModules reports whether a property is one of --add-reads, --add-exports, --add-opens or
// --enable-native-access. The library applies those to the boot layer once it has made it, so they need no boot of
// their own.
func adjustsModules(key string) bool {
	if strings.HasPrefix(key, nativeAccessPrefix) {
		return true
	}
	rest, _ := strings.CutPrefix(key, "jdk.module.add")
	kind, _, _ := strings.Cut(rest, ".")
	return rest != key && (kind == "reads" || kind == "exports" || kind == "opens")
}

func adjustModules(t *env.Thread) {
	if !slices.ContainsFunc(t.VM.Properties, func(p env.Property) bool { return adjustsModules(p.Key) }) {
		return
	}
	bootstrap, layer := t.Class(moduleBootstrap), static(t, system, "bootLayer")
	exception := t.Try(func() {
		for i := range bootstrap.Methods { // their results differ between releases
			if m := &bootstrap.Methods[i]; m.Name == "addExtraReads" || m.Name == "addExtraExportsAndOpens" {
				t.Call(m, layer)
			}
		}
		if _, given := t.VM.Property(nativeAccessPrefix + "0"); given {
			enableNativeAccess(t, layer)
		}
	})
	if !exception.IsNull() {
		t.CallStatic(system, "logInitException", "(ZZLjava/lang/String;Ljava/lang/Throwable;)V",
			env.Bool(false), env.Bool(false),
			t.NewString("Error occurred during initialization of boot layer"), exception)
		t.Halt(1)
	}
}

func enableNativeAccess(t *env.Thread, layer env.Handle) {
	// Since 21 the class's initialiser decodes the option.
	bootstrap := t.Class(moduleBootstrap)
	for _, name := range [...]string{"NATIVE_ACCESS_MODULES", "USER_NATIVE_ACCESS_MODULES"} {
		if bootstrap.FieldNamed(name) != nil {
			modules := t.CallStatic(moduleBootstrap, "decodeEnableNativeAccess", "()Ljava/util/Set;")
			setStatic(t, moduleBootstrap, name, modules)
		}
	}
	if hasFlag := "HAS_ENABLE_NATIVE_ACCESS_FLAG"; bootstrap.FieldNamed(hasFlag) != nil {
		isEmpty := t.CallVirtual(static(t, moduleBootstrap, "NATIVE_ACCESS_MODULES"), "isEmpty", "()Z")
		setStatic(t, moduleBootstrap, hasFlag, env.Bool(isEmpty.Int() == 0))
	}
	t.CallStatic(moduleBootstrap, "addEnableNativeAccess", "(Ljava/lang/ModuleLayer;)V", layer)
}
