package jni

// This file gives the JDK's own libraries what HotSpot would have loaded before them.
//
// The natives of libjava and libnet are in Go, but the other libraries call their helpers, such as JNU_ThrowByName.
// So both are loaded for those alone, and are set up as Java's calls would have left them.

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"govm/runtime/cc"
	"govm/runtime/cc/libjvm"
	"govm/runtime/env"
)

var base struct {
	mu      sync.Mutex
	isOpen  bool
	exports map[string]cc.Handler
	// libjava is 0 if the JDK has none that this process can load.
	libjava cc.Library
	// Threads may race to set a library up, which does no harm. A lock would be held across calls of Java.
	javaIsSetUp, netIsSetUp atomic.Bool
}

// Export adds a function to libjvm.so. Call it while the VM is set up, before any Open.
func Export(name string, handler cc.Handler) {
	if base.exports == nil {
		base.exports = map[string]cc.Handler{}
	}
	base.exports[name] = handler
}

// Open loads a library, and libjvm.so and libjava.so before the first. A Java thread calls it in a safe region.
func Open(path string) (cc.Library, error) {
	if err := openBase(); err != nil {
		return 0, err
	}
	library, err := cc.Open(path, cc.Lazy)
	if err != nil && openNeededFromJDK(path) {
		return cc.Open(path, cc.Lazy)
	}
	return library, err
}

// openNeededFromJDK loads those of a library's dependencies that are the JDK's, such as libjawt.so, and reports whether
// there were any. On java the launcher's run path leads the loader to them, after the library's own.
func openNeededFromJDK(path string) (opened bool) {
	for _, name := range libjvm.Needed(path) {
		if _, err := cc.Open(filepath.Join(theVM.JavaHome, "lib", name), cc.Lazy); err == nil {
			opened = true
		}
	}
	return opened
}

// openBase tries again after a failure, which may have been for want of a file descriptor.
func openBase() error {
	base.mu.Lock()
	defer base.mu.Unlock()
	if base.isOpen {
		return nil
	}
	functions := invocationExports()
	functions["JVM_IsStaticallyLinked"] = answering(func(arguments) uint64 { return 0 })
	functions["JVM_FindLibraryEntry"] = answering(func(a arguments) uint64 {
		return uint64(cc.Library(a.Pointer(0)).Lookup(cc.GoString(a.Pointer(1))))
	})
	maps.Copy(functions, base.exports)
	if _, err := libjvm.Load(functions, jdkLibraries()...); err != nil {
		return err
	}
	base.libjava, _ = cc.Open(JDKLibrary("java"), cc.Lazy) // a library that needs it will say what is wrong
	base.isOpen = true
	return nil
}

// jdkLibraries returns the paths of them all.
func jdkLibraries() []string {
	folder := filepath.Join(theVM.JavaHome, "lib")
	paths, _ := fs.Glob(os.DirFS(folder), "lib*.so") // the pattern is well-formed
	for i, name := range paths {
		paths[i] = filepath.Join(folder, name)
	}
	return paths
}

// JDKLibrary returns the path of one of the JDK's libraries, such as "awt".
func JDKLibrary(name string) string { return filepath.Join(theVM.JavaHome, "lib", "lib"+name+".so") }

// setUpHelpers makes the helpers ready for a library that has just been opened.
func setUpHelpers(t *env.Thread) {
	if base.libjava != 0 && !base.javaIsSetUp.Load() {
		setEncoding(t)
		base.javaIsSetUp.Store(true)
	}
	if !base.netIsSetUp.Load() {
		setUpNet(t)
	}
}

// setEncoding tells libjava how to convert the names that the system keeps.
func setEncoding(t *env.Thread) {
	initialize := lookUp(t, base.libjava, "InitializeEncoding")
	if initialize == 0 {
		return
	}
	encoding := t.CallStatic("jdk/internal/misc/VM", "getSavedProperty", "(Ljava/lang/String;)Ljava/lang/String;",
		t.NewString("sun.jnu.encoding"))
	name := cc.CString(t.String(encoding.Ref()))
	e := Of(t)
	e.CallC(initialize, func() []uintptr { return []uintptr{e.Pointer(), uintptr(name)} })
	runtime.KeepAlive(name)
}

// setUpNet lets libnet find out whether there is IPv6, if a library such as libsctp has brought it in.
func setUpNet(t *env.Thread) {
	var libnet cc.Library
	t.Blocked(func() { libnet, _ = cc.Open(JDKLibrary("net"), cc.Lazy|cc.NoLoad) })
	if libnet == 0 {
		return
	}
	if onLoad := lookUp(t, libnet, "JNI_OnLoad"); onLoad != 0 {
		callWithVM(t, onLoad)
	}
	base.netIsSetUp.Store(true)
}
