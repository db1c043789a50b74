package foreign

import (
	"govm/runtime/cc"
	"govm/runtime/env"
	"govm/runtime/jni"
)

const rawLibraryClass = "jdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl"

var rawLibraryHandle = env.Field[int64]{Class: rawLibraryClass, Name: "handle"}

// rawLibraries serves SymbolLookup.libraryLookup. Such a library belongs to no class loader, and has no JNI_OnLoad.
func rawLibraries(m env.Methods) {
	m.Add("load0(L"+rawLibraryClass+";Ljava/lang/String;)Z", func(t *env.Thread, a env.Args) env.Value {
		path := t.PlatformString(a.Ref(1))
		library, err := jni.OpenFor(t, path)
		*rawLibraryHandle.At(a.Ref(0)) = int64(library)
		return env.Bool(err == nil) // the library has its own message
	})
	m.Add("unload0(Ljava/lang/String;J)V", func(t *env.Thread, a env.Args) env.Value {
		jni.Close(t, cc.Library(a.Long(1)))
		return env.Void
	})
}
