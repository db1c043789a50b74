package jni

import (
	"path/filepath"
	"slices"
	"strings"

	"govm/runtime/cc"
	"govm/runtime/env"
)

const (
	librariesClass = "jdk/internal/loader/NativeLibraries"
	libraryClass   = librariesClass + "$NativeLibraryImpl"
	// builtinHandle stands for any library whose natives are in Go.
	builtinHandle = 1
)

var (
	libraryHandle  = env.Field[int64]{Class: libraryClass, Name: "handle"}
	libraryVersion = env.Field[int32]{Class: libraryClass, Name: "jniVersion"}
)

// builtinLibraries are the JDK's libraries whose natives are in Go.
var builtinLibraries = [...]string{
	"net", "nio", "zip", "jimage", "extnet", "prefs", "management", "management_ext", "management_agent", "rmi",
	"attach", "jaas",
}

// Register adds the natives by which the class library loads libraries. It keeps track of their class loaders itself.
func Register(table env.Natives) {
	table[librariesClass] = func(m env.Methods) {
		const library = "L" + libraryClass + ";"
		m.Add("findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;", findBuiltin)
		m.Add("load("+library+"Ljava/lang/String;ZZZ)Z", func(t *env.Thread, a env.Args) env.Value {
			return env.Bool(load(t, a, a.Bool(3), a.Bool(4)))
		})
		m.Add("load("+library+"Ljava/lang/String;ZZ)Z", func(t *env.Thread, a env.Args) env.Value {
			if t.VM.Feature == 17 { // its early updates
				return env.Bool(load(t, a, a.Bool(3), true))
			}
			return env.Bool(load(t, a, true, a.Bool(3)))
		})
		m.Add("unload(Ljava/lang/String;ZZJ)V", func(t *env.Thread, a env.Args) env.Value {
			return unload(t, cc.Library(a.Long(3)), a.Bool(2))
		})
		m.Add("unload(Ljava/lang/String;ZJ)V", func(t *env.Thread, a env.Args) env.Value {
			return unload(t, cc.Library(a.Long(2)), true)
		})
		m.Add("findEntry0("+library+"Ljava/lang/String;)J", func(t *env.Thread, a env.Args) env.Value {
			return env.Long(lookUp(t, cc.Library(*libraryHandle.At(a.Ref(0))), t.String(a.Ref(1))))
		})
	}
	table["jdk/internal/loader/NativeLibrary"] = func(m env.Methods) {
		m.Add("findEntry0(JLjava/lang/String;)J", func(t *env.Thread, a env.Args) env.Value {
			return env.Long(lookUp(t, cc.Library(a.Long(0)), t.String(a.Ref(1))))
		})
	}
}

func findBuiltin(t *env.Thread, a env.Args) env.Value {
	name := builtinName(t.String(a.Ref(0)))
	if name == "" || !isSearching(t) {
		return env.Null
	}
	return t.NewString(name).Value()
}

// builtinName returns "" unless a file is named like one of the builtinLibraries.
func builtinName(file string) string {
	name := strings.TrimSuffix(strings.TrimPrefix(file, "lib"), ".so")
	if !slices.Contains(builtinLibraries[:], name) {
		return ""
	}
	return name
}

// isSearching reports whether a library is being looked for along the paths, of which the JDK's comes first. If not,
// the program has chosen a file, and may well have a libnet.so of its own.
func isSearching(t *env.Thread) bool {
	for m := range t.Callers() {
		if m.Class.Name != librariesClass {
			break
		}
		if m.Name == "findFromPaths" {
			return true
		}
	}
	return false
}

// isBuiltin reports whether a path leads to the JDK's own file for one of the builtinLibraries.
func isBuiltin(path string) bool {
	name := builtinName(filepath.Base(path))
	if name == "" {
		return false
	}
	own, err := filepath.EvalSymlinks(JDKLibrary(name))
	return err == nil && own == path // which the class library has made canonical
}

// lookUp waits in a safe region, since a library's constructor may hold the dynamic loader's lock for long.
func lookUp(t *env.Thread, library cc.Library, name string) (address uintptr) {
	if library != builtinHandle {
		t.Blocked(func() { address = library.Lookup(name) })
	}
	return address
}

func load(t *env.Thread, a env.Args, isJNI, mustLoad bool) (loaded bool) {
	path := t.PlatformString(a.Ref(1))
	if a.Bool(2) || isBuiltin(path) {
		*libraryHandle.At(a.Ref(0)), *libraryVersion.At(a.Ref(0)) = builtinHandle, version8
		return true
	}
	library, err := OpenFor(t, path)
	if err != nil {
		if mustLoad {
			t.Throw(unsatisfiedLink, path+": "+err.Error()+possibleCause(path))
		}
		return false
	}
	defer func() {
		if !loaded {
			Close(t, library)
		}
	}()
	setUpHelpers(t)
	version := version1
	if onLoad := lookUp(t, library, "JNI_OnLoad"); isJNI && onLoad != 0 {
		version = int(int32(callWithVM(t, onLoad)))
	}
	if !isSupported(version) {
		t.Throwf(unsatisfiedLink, "unsupported JNI version 0x%08X required by %s", uint32(version), path)
	}
	*libraryHandle.At(a.Ref(0)), *libraryVersion.At(a.Ref(0)) = int64(library), int32(version)
	return true
}

func callWithVM(t *env.Thread, function uintptr) uintptr {
	return Of(t).CallC(function, func() []uintptr { return []uintptr{JavaVM(), 0} })
}

func unload(t *env.Thread, library cc.Library, isJNI bool) env.Value {
	if library == builtinHandle {
		return env.Void
	}
	defer Close(t, library)
	if onUnload := lookUp(t, library, "JNI_OnUnload"); isJNI && onUnload != 0 {
		callWithVM(t, onUnload)
	}
	return env.Void
}

// OpenFor is Open for the running thread t.
func OpenFor(t *env.Thread, path string) (library cc.Library, err error) {
	if cc.Available() {
		Of(t) // for a constructor that calls GetEnv
	}
	t.Blocked(func() { library, err = Open(path) })
	return library, err
}

// Close undoes OpenFor.
func Close(t *env.Thread, library cc.Library) {
	Of(t)                                     // for a destructor that calls back
	t.Blocked(func() { _ = library.Close() }) // Java has no way to hear of a failure
}
