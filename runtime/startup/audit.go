package startup

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
)

// audit watches what the library learns of the building process. A property that it reads becomes an assumption of the
// snapshot. Any other question fails the build, unless resume answers it anew.
type audit struct {
	read, faults map[string]bool
	// warming is set once the library runs what a run without a snapshot would have run later.
	warming bool
	variant Variant
}

func newAudit(variant Variant) *audit {
	return &audit{read: make(map[string]bool), faults: make(map[string]bool), variant: variant}
}

// isPure reports whether a native only computes, or touches what the snapshot holds.
func isPure(m *class.Method) bool {
	switch m.Class.Name {
	case "java/lang/Object", "java/lang/Class", "java/lang/ClassLoader", "java/lang/Module",
		"java/lang/String", "java/lang/StringUTF16",
		"java/lang/Float", "java/lang/Double", "java/lang/StrictMath", "java/lang/Throwable", "java/lang/reflect/Array",
		"java/lang/ref/Reference", "java/lang/ref/PhantomReference", "java/lang/invoke/MethodHandle",
		"java/lang/invoke/MethodHandleNatives", "java/security/AccessController",
		"java/util/concurrent/atomic/AtomicLong", "jdk/internal/misc/CDS", "jdk/internal/reflect/Reflection",
		"jdk/internal/reflect/NativeConstructorAccessorImpl", "jdk/internal/reflect/NativeMethodAccessorImpl":
		return true
	case "jdk/internal/misc/Unsafe":
		return !strings.HasSuffix(m.Name, "Memory0") && m.Name != "getLoadAverage0"
	}
	switch m.Name {
	case "registerNatives", "initIDs", "initialize", "arraycopy", "identityHashCode", "currentThread", "setPriority0",
		"isAlive", "start0", "setBootLoaderUnnamedModule0", "currentCarrierThread", "ensureMaterializedForStackWalk",
		"scopedValueCache", "findScopedValueBindings", "isFinalizationEnabled":
		return true
	}
	return false
}

// isAskedAgain reports whether resume gives the new process's answer to a class initialiser's question.
func isAskedAgain(asker, question string) bool {
	switch asker {
	case staticProperty, fileDescriptor, firstPhase:
		return true
	case concurrentMap:
		return question == "java/lang/Runtime.availableProcessors"
	case immutables:
		return question == system+".nanoTime"
	case threadNumbers:
		return question == "java/lang/Thread.getNextThreadIdOffset"
	case "java/io/File":
		return question == staticProperty+".userDir" || question == "java.home"
	case bootLoader:
		return question == "java.home"
	case classLoaders:
		return question == "java.class.path" || strings.HasPrefix(question, unixFiles+".")
	}
	return false
}

func (a *audit) calling(t *env.Thread, m *class.Method, args env.Args) (again bool) {
	switch name := nameOf(m); name {
	case "java/util/Properties.getProperty", "java/util/Properties.get",
		"java/util/Properties.containsKey", "java/util/Properties.remove":
		a.readProperty(t, t.String(args.Ref(1)))
	case libraryVM + ".getSavedProperty":
		a.readProperty(t, t.String(args.Ref(0)))
	case system + ".lineSeparator":
		a.readProperty(t, "line.separator")
	case charset + ".defaultCharset", libraryVM + ".getSavedProperties", libraryVM + ".maxDirectMemory",
		"java/util/Properties.entrySet", "java/util/Properties.keySet":
		a.ask(t, name)
	case staticProperty + ".javaHome":
		a.readProperty(t, "java.home")
	case libraryVM + ".isBooted", libraryVM + ".initLevel",
		"java/lang/ClassLoader.getSystemClassLoader", "java/lang/Thread.getContextClassLoader":
		if a.warming && caller(t) != libraryVM+".isModuleSystemInited" {
			a.ask(t, name)
		}
	default:
		if a.variant.IsLayerless && readsLayer(name) {
			if a.warming {
				a.ask(t, name)
			}
			return true
		}
		if m.Class.Name != staticProperty && (!m.Flags.Has(classfile.Native) || isPure(m)) {
			return false
		}
		a.ask(t, name)
	}
	return true
}

func (a *audit) readProperty(t *env.Thread, key string) {
	if slices.Contains(markedProperties(), key) || slices.Contains(encodingProperties(), key) {
		a.ask(t, key)
		return
	}
	who := asker(t)
	isForLayer := a.variant.IsLayerless && (who == secondPhase || who == moduleBootstrap)
	if !isAskedAgain(who, key) && !adjustsModules(key) && !isForLayer {
		a.read[key] = true
	}
}

func (a *audit) ask(t *env.Thread, question string) {
	if who := asker(t); !isAskedAgain(who, question) {
		a.faults[who+" asks for "+question] = true
	}
}

func caller(t *env.Thread) string {
	frames := slices.Collect(t.Frames())
	return nameOf(frames[min(1, len(frames)-1)].Method())
}

// asker names the class whose initialiser is running, or else the outermost method.
func asker(t *env.Thread) (name string) {
	for f := range t.Frames() {
		m := f.Method()
		name = nameOf(m)
		if m.Name == classfile.ClassInitializer {
			return m.Class.Name
		}
	}
	return name
}

func (a *audit) verdict() error {
	if len(a.faults) == 0 {
		return nil
	}
	faults := slices.Sorted(maps.Keys(a.faults))
	return fmt.Errorf("this JDK's boot depends on the process: %s", strings.Join(faults, "; "))
}
