// Package agent loads agents, at start and into a running VM, and leads them through the VM's phases. A Java agent is
// the JDK's own library "instrument", with the jar among its options. It may reach a safepoint.
package agent

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"

	"govm/runtime/cc"
	"govm/runtime/env"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
	"govm/runtime/jvmti/general"
)

// Options are what the flags and the daemon decide.
type Options struct {
	Host general.Host
	// MayLoadLater lets tools load agents into the running VM. WarnsOfLoad has that reported, from JDK 21 on.
	MayLoadLater, WarnsOfLoad bool
}

// Loader loads the VM's agents.
type Loader struct {
	vm      *env.VM
	options Options
	opened  sync.Once

	mu sync.Mutex
	// loaded has a library once for each time that it was loaded as an agent.
	loaded []cc.Library
}

// NewLoader makes JVMTI available to C. It costs nothing until C asks for it.
func NewLoader(vm *env.VM, options Options) *Loader {
	l := &Loader{vm: vm, options: options}
	jni.AddInterface(l.getEnv)
	jni.Export("JVM_PrintWarningAtDynamicAgentLoad", func(in *cc.Incoming) {
		in.Return(uint64(env.Bool(options.WarnsOfLoad)))
	})
	return l
}

func (l *Loader) open(phase jvmti.Phases) {
	l.opened.Do(func() { jvmti.Open(l.vm, phase, l.families()...) })
}

// getEnv also serves a library that is no agent, as for a jar's Launcher-Agent-Class.
func (l *Loader) getEnv(version int32) (pointer uintptr, status int32, isOwn bool) {
	if !jvmti.IsVersion(version) {
		return 0, 0, false
	}
	l.open(jvmti.Live)
	pointer, status = jvmti.NewEnvironment(version)
	return pointer, status, true
}

// LoadAtStart runs the agents' Agent_OnLoad, before the VM boots. An error is the reason why the VM cannot start.
func (l *Loader) LoadAtStart(agents []Agent) error {
	if len(agents) == 0 {
		return nil
	}
	if !cc.Available() {
		return fmt.Errorf("Could not load agent library %s: %w", agents[0].Library, cc.ErrNoLibc)
	}
	runtime.LockOSThread() // which goes on as the main thread, with any raw monitor that an agent has entered
	l.open(jvmti.OnLoad)
	for _, a := range agents {
		if err := l.start(a); err != nil {
			return err
		}
	}
	jvmti.SetPhase(jvmti.Primordial)
	return nil
}

func (l *Loader) start(a Agent) error {
	library, err := a.open(l.vm)
	if err != nil {
		return a.explain(err)
	}
	onLoad := library.Lookup("Agent_OnLoad")
	if onLoad == 0 {
		return fmt.Errorf("Could not find Agent_OnLoad function in the agent library: %s", a.Library)
	}
	if int32(cc.Call(onLoad, a.arguments()...)) != 0 {
		if l.vm.Feature == 17 {
			return fmt.Errorf("agent library failed to init: %s", a.Library)
		}
		return fmt.Errorf("agent library failed Agent_OnLoad: %s", a.Library)
	}
	l.add(library)
	return nil
}

func (l *Loader) add(library cc.Library) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.loaded = append(l.loaded, library)
	jni.AddAgent(library)
}

func (l *Loader) libraries() []cc.Library {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.loaded)
}

var errNotEnabled = errors.New(
	"Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.")

// Attach loads an agent into the running VM, and returns what its Agent_OnAttach does. It may throw.
func (l *Loader) Attach(t *env.Thread, a Agent) (returnCode int, err error) {
	if !l.options.MayLoadLater {
		return 0, errNotEnabled
	}
	if a.IsJava() {
		t.CallStatic("jdk/internal/module/Modules", "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;",
			t.NewString(InstrumentModule))
	}
	var library cc.Library
	var onAttach uintptr
	t.Blocked(func() { library, onAttach, err = l.findOnAttach(a) })
	if err != nil {
		return 0, err
	}
	if l.vm.Feature >= 21 && l.options.WarnsOfLoad && !a.IsJava() && !slices.Contains(l.libraries(), library) {
		fmt.Fprintf(os.Stderr, loadWarning, a.Library)
	}
	returnCode = int(int32(jni.Of(t).TryCallC(onAttach, a.arguments)))
	if returnCode == 0 {
		l.add(library)
	}
	return returnCode, nil
}

const loadWarning = `WARNING: A JVM TI agent has been loaded dynamically (%s)
WARNING: If a serviceability tool is in use, please run with -XX:+EnableDynamicAgentLoading to hide this warning
WARNING: Dynamic loading of agents will be disallowed by default in a future release
`

func (l *Loader) findOnAttach(a Agent) (library cc.Library, onAttach uintptr, err error) {
	library, err = a.open(l.vm)
	if err != nil {
		return 0, 0, fmt.Errorf("%s was not loaded.\n%w", a.Library, err)
	}
	onAttach = library.Lookup("Agent_OnAttach")
	if onAttach == 0 {
		return 0, 0, errors.Join(fmt.Errorf("Agent_OnAttach is not available in %s", a.Library), library.Close())
	}
	return library, onAttach, nil
}
