package misc

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"govm/runtime/env"
)

const libraryClass = "jdk/internal/loader/NativeLibraries$NativeLibraryImpl"

var (
	libraryHandle  = env.Field[int64]{Class: libraryClass, Name: "handle"}
	libraryVersion = env.Field[int32]{Class: libraryClass, Name: "jniVersion"}
)

// builtinLibraries are the JDK's libraries whose natives are in the table.
var builtinLibraries = [...]string{
	"net", "nio", "zip", "jimage", "extnet", "prefs", "management", "management_ext", "management_agent", "rmi", "awt",
	"attach", "jaas",
}

func nativeLibraries(m env.Methods) {
	const library, jni8 = "L" + libraryClass + ";", 0x10008
	m.Add("findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;", func(t *env.Thread, a env.Args) env.Value {
		name := strings.TrimSuffix(strings.TrimPrefix(t.String(a.Ref(0)), "lib"), ".so")
		if !slices.Contains(builtinLibraries[:], name) {
			return env.Null
		}
		return t.NewString(name).Value()
	})
	load := func(t *env.Thread, a env.Args) env.Value {
		if !a.Bool(2) {
			path := t.String(a.Ref(1))
			if path == t.VM.JavaHome+"/lib/libinstrument.so" { // the launcher swallows the error
				fmt.Fprintln(os.Stderr, "Error: govmd does not support agents, such as a jar's Launcher-Agent-Class")
			}
			t.Throw("java/lang/UnsatisfiedLinkError", path+": govm does not load JNI libraries")
		}
		*libraryHandle.At(a.Ref(0)), *libraryVersion.At(a.Ref(0)) = 1, jni8
		return env.Bool(true)
	}
	m.Add("load("+library+"Ljava/lang/String;ZZ)Z", load)
	m.Add("load("+library+"Ljava/lang/String;ZZZ)Z", load)
	m.Empty("unload(Ljava/lang/String;ZZJ)V")
	m.Add("findEntry0("+library+"Ljava/lang/String;)J", noSymbol)
}

// noSymbol looks in a built-in library, which has no symbols to find.
func noSymbol(*env.Thread, env.Args) env.Value { return env.Long(0) }
