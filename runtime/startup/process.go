package startup

import (
	"math/rand/v2"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/exec"
	"govm/runtime/javathread"
)

// This file has the library's state that belongs to one process. forget drops the builder's, and resume makes the new
// process's, by running the library's own code again wherever it can. Releases are told apart by their fields.

const (
	system         = "java/lang/System"
	firstPhase     = system + ".initPhase1"
	threadNumbers  = "java/lang/Thread$ThreadIdentifiers"
	libraryVM      = "jdk/internal/misc/VM"
	staticProperty = "jdk/internal/util/StaticProperty"
	fileDescriptor = "java/io/FileDescriptor"
	charset        = "java/nio/charset/Charset"
	classLoaders   = "jdk/internal/loader/ClassLoaders"
	bootLoader     = "jdk/internal/loader/BootLoader"
	immutables     = "java/util/ImmutableCollections"
	concurrentMap  = "java/util/concurrent/ConcurrentHashMap"
	unixFiles      = "java/io/UnixFileSystem"
	threadGroup    = "java/lang/ThreadGroup"
	urlClassPath   = "jdk/internal/loader/URLClassPath"
)

func static(t *env.Thread, className, name string) env.Handle {
	return t.Handle(t.GetField(t.Static(className, name), 0).Ref())
}

func setStatic(t *env.Thread, className, name string, value env.Arg) {
	t.SetField(t.Static(className, name), 0, value.Value())
}

func field(t *env.Thread, object env.Handle, className, name string) env.Handle {
	return t.Handle(t.GetField(t.Class(className).FieldNamed(name), object.Ref()).Ref())
}

func setField(t *env.Thread, object env.Handle, className, name string, value env.Arg) {
	t.SetField(t.Class(className).FieldNamed(name), object.Ref(), value.Value())
}

func has(t *env.Thread, className, name string) bool {
	return t.Class(className).FieldNamed(name) != nil
}

// groupsListThreads holds until 21.
func groupsListThreads(t *env.Thread) bool { return has(t, threadGroup, "threads") }

func mainGroup(t *env.Thread) env.Handle {
	return t.Handle(t.CallVirtual(t.Handle(t.Object), "getThreadGroup", "()Ljava/lang/ThreadGroup;").Ref())
}

// forget takes the library back to before initPhase1, as far as the process goes.
func forget(t *env.Thread) {
	t.CallVirtual(static(t, "jdk/internal/misc/Signal", "handlers"), "clear", "()V")
	t.CallVirtual(static(t, "jdk/internal/misc/Signal", "signals"), "clear", "()V")
	for className, names := range map[string][]string{
		system:                          {"props", "lineSeparator", "in", "out", "err", "initialIn", "initialErr"},
		libraryVM:                       {"initLevel", "savedProps"},
		charset:                         {"defaultCharset", "cache1", "cache2"},
		fileDescriptor:                  {"in", "out", "err"},
		"java/lang/Terminator":          {"handler"},
		"java/lang/ref/SoftReference":   {"clock"},
		"jdk/internal/util/SystemProps": {"customTmpdir"},
	} {
		for _, name := range names {
			if has(t, className, name) {
				setStatic(t, className, name, env.Null)
			}
		}
	}
	cells := findCells(t)
	cells.setPaths(t, env.Null, env.Null)
	cells.classPath.set(t, env.Null)

	if group := mainGroup(t); groupsListThreads(t) { // the main thread joins at the end of initPhase1
		setField(t, group, threadGroup, "threads", env.Null)
		setField(t, group, threadGroup, "nthreads", env.Int(0))
		setField(t, group, threadGroup, "nUnstartedThreads", env.Int(1))
	}

	const lambdas = "java/lang/invoke/InnerClassLambdaMetafactory"
	if t.VM.Boot.Find(lambdas) != nil && has(t, lambdas, "counter") { // each run numbers them from 1
		t.CallVirtual(static(t, lambdas, "counter"), "set", "(I)V", env.Int(0))
	}

	properties := t.Class(staticProperty)
	for i := range properties.Fields {
		if f := &properties.Fields[i]; code.IsReference(f.Descriptor) {
			t.SetField(f, 0, env.Null)
		}
	}
	exec.Uninitialize(properties, t.Class(system).Method("initPhase1", "()V"))
}

func resume(t *env.Thread, f *file, variant Variant) {
	if err := f.mapInPlace(); err != nil {
		t.Throw("java/lang/InternalError", "cannot map the start-up snapshot: "+err.Error())
	}
	threads := restoreState(t, f.tables(), &f.vm)
	cells := &f.vm.cells
	cells.processors.set(t, env.Int(t.VM.Processors()))
	salt := rand.Uint32()
	cells.salt.set(t, env.Long(int64(salt)))
	cells.isReversed.set(t, env.Bool(salt&1 == 0))
	if groupsListThreads(t) {
		makeMortal(t, field(t, mainGroup(t), threadGroup, "parent"))
	} else {
		t.Call(t.Class(threadNumbers).StaticInitializer())
	}

	t.Call(t.Class(fileDescriptor).StaticInitializer())
	t.CallStatic(system, "initPhase1", "()V")
	cells.setPaths(t, static(t, staticProperty, "JAVA_HOME"), static(t, staticProperty, "USER_DIR"))
	cells.classPath.set(t, t.New(urlClassPath, "(Ljava/lang/String;Z)V", classPath(t), env.Bool(false)))
	if variant.IsLayerless {
		startThreads(t, threads)
		makeLayer(t)
		return
	}
	adjustModules(t)
	t.CallStatic(libraryVM, "initLevel", "(I)V", env.Int(2))
	startThreads(t, threads)
}

// classPath returns null for none. An empty one means the working folder, unless the program is a module.
func classPath(t *env.Thread) env.Arg {
	path, _ := t.VM.Property("java.class.path")
	if _, isModule := t.VM.Property("jdk.module.main"); isModule && path == "" {
		return env.Null
	}
	return t.NewString(path)
}

// makeMortal moves a group's lists to the collected heap. An immortal one that the group outgrew would keep its
// members alive.
func makeMortal(t *env.Thread, group env.Handle) {
	for _, list := range [...]string{"threads", "groups"} {
		if array := field(t, group, threadGroup, list); !array.IsNull() {
			setField(t, group, threadGroup, list, env.Clone(t, array))
		}
	}
}

func startThreads(t *env.Thread, threads []heap.Ref) {
	for _, thread := range threads {
		if !groupsListThreads(t) { // its number is taken
			t.CallStatic(threadNumbers, "next", "()J")
		}
		javathread.Start(t, t.Handle(thread))
	}
}

func nameOf(m *class.Method) string { return m.Class.Name + "." + m.Name }
