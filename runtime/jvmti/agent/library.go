package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"unsafe"

	"govm/runtime/cc"
	"govm/runtime/env"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
)

// Agent names an agent.
type Agent struct {
	// Library is a path if IsPath, and else a name such as "jdwp".
	Library string
	IsPath  bool
	Options string
	// HasOptions tells empty options from none.
	HasOptions bool
}

// InstrumentModule is the module that a Java agent needs.
const InstrumentModule = "java.instrument"

const instrument = "instrument"

// Java returns the agent for JAR or JAR=OPTIONS.
func Java(jarAndOptions string) Agent {
	return Agent{Library: instrument, Options: jarAndOptions, HasOptions: true}
}

// IsJava reports whether a is a Java agent.
func (a Agent) IsJava() bool { return a.Library == instrument }

// open looks for a named library among the JDK's, and then where the system's loader does.
func (a Agent) open(vm *env.VM) (cc.Library, error) {
	if a.IsPath {
		return jni.Open(a.Library)
	}
	file := "lib" + a.Library + ".so"
	folders, _ := vm.Property("sun.boot.library.path")
	for _, folder := range filepath.SplitList(folders) {
		path := filepath.Join(folder, file)
		if _, err := os.Stat(path); err == nil {
			return jni.Open(path)
		}
	}
	return jni.Open(file)
}

// explain words the failure of open at start.
func (a Agent) explain(err error) error {
	place, hint := "on the library path", ""
	if a.IsPath {
		place = "in absolute path"
	} else if a.IsJava() {
		hint = "\nModule " + InstrumentModule + " may be missing from runtime image."
	}
	return fmt.Errorf("Could not find agent library %s %s, with error: %w%s", a.Library, place, err, hint)
}

// arguments are those of Agent_OnLoad and Agent_OnAttach. The options are never freed, since agents keep them.
func (a Agent) arguments() []uintptr {
	var options uintptr
	if a.HasOptions {
		text := a.Options + "\x00"
		options = cc.Malloc(uintptr(len(text)))
		copy(unsafe.Slice(jvmti.At[byte](options), len(text)), text)
	}
	return []uintptr{jni.JavaVM(), options, 0}
}
