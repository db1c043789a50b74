// Package vm is the virtual machine proper: it boots the class library, loads, links and initialises classes,
// serves the interpreter's slow paths, and gives natives their view of Java.
//
// Two rules hold for all Go code that runs on a Java thread.
//
// A heap.Ref goes stale at a safepoint, and any method of Thread that allocates, calls Java, loads a class or
// blocks may reach one. A Handle stays good; those methods take and return handles.
//
// A Java exception crosses Go code as a panic: Throw starts one, and the interpreter's outer loop or Try ends it.
// So whatever must be undone on the way is undone by defer.
package vm

import (
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classpath"
	"govm/runtime/code"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
	"govm/runtime/thread"
	"govm/runtime/thread/quota"
)

// Config is all that the launcher decides.
type Config struct {
	JavaHome string
	// Feature is the release of the JDK, such as 17.
	Feature int
	// Properties are the system properties that the VM, rather than the platform, supplies.
	Properties []Property
	// Arguments are the VM options, for the management beans.
	Arguments    []string
	BootAppend   []string
	PatchModules map[string][]string

	StackSize uintptr
	// MetaspaceSize is the first trigger for a collection. MaxMetaspaceSize is 0 for no limit.
	MetaspaceSize, MaxMetaspaceSize uintptr
	// Processors returns how many processors the process may use now.
	Processors func() int

	MaxTraceDepth int
	// NoTraces leaves the traces of exceptions empty.
	NoTraces bool
	// ShowHiddenFrames puts the frames of lambdas and method handles in traces.
	ShowHiddenFrames bool
	// Output takes the VM's own messages.
	Output io.Writer

	Preview, VerifyRemote, VerifyLocal, DisableExplicitGC, ShowCodeDetails bool
	Assertions                                                             Assertions

	// ContainerSupport lets the library read the limits of control groups.
	ContainerSupport bool
	// NoFinalization keeps finalize methods from ever running.
	NoFinalization bool
	// UseStandIns lets Go replace methods that have bytecode.
	UseStandIns bool
	// ReduceSignalUsage keeps the library from handling the signals that end a process.
	ReduceSignalUsage bool

	Compilation jit.Options

	NewCollector func(gc.Host) (gc.Collector, error)
	Natives      Natives
	Hooks        Hooks
}

// Property is a system property.
type Property struct{ Key, Value string }

// Assertions are the -ea and -da options: the defaults, and the directives in the order given.
type Assertions struct {
	User, System      bool
	Classes, Packages []Directive
}

// Directive turns assertions on or off for a class or a package, named with dots.
type Directive struct {
	Name    string
	Enabled bool
}

// Hooks tell the daemon what happens. Any may be nil.
type Hooks struct {
	ClassLoaded, ClassUnloaded func(name, source string)
	// OutOfMemory is called before the VM throws an OutOfMemoryError for the heap or the metaspace.
	OutOfMemory func(t *Thread, message string)
	// Calling is told of a method's first call, and of the next one too if it returns true. Linking is told of an
	// instruction that is about to be linked.
	Calling func(t *Thread, m *class.Method, a Args) (again bool)
	Linking func(m *class.Method, bci int)
	// Boot takes the place of Thread.BootModules.
	Boot func(t *Thread)
	// Started is called once the library has booted, before main.
	Started func()
	// Halt is called just before the process exits.
	Halt func(status int)
	// ThreadRoom returns how many more threads the system would let the process start, and AddressRoom how many
	// more bytes it may map.
	ThreadRoom  func() int
	AddressRoom func() uintptr
	// Containerized reports whether a control group limits the memory or the processors.
	Containerized func() bool
}

// VM is a Java virtual machine. A process has at most one.
type VM struct {
	Config
	Collector gc.Collector
	Compiler  *jit.Compiler
	Image     *classpath.Image
	Boot      *class.Loader
	JavaBase  *class.Module
	// TimeContention makes threads time their waits.
	TimeContention atomic.Bool
	// Tasks is the room for threads and child processes.
	Tasks quota.Quota

	world      thread.World
	threads    threadTable
	metaspace  metaspace
	registry   registry
	strings    internTable
	natives    nativeTable
	known      knownClasses
	errors     preallocated
	references pendingReferences
	waiters    virtualWaiters

	continuations atomic.Pointer[continuations]

	bootAppend *classpath.Path
	patches    map[string]*classpath.Path
	background compilerThread
	// firstEntries lead a method's first call to the runtime.
	firstEntries meta.Entries
	// A callee returns to leave from an upcall, and to resume if its caller is compiled. InCompiled, the word
	// before that, is therefore the PC of every compiled frame.
	leave, resume, inCompiled heap.Meta
	// modulesUp is set once the library has defined its modules.
	modulesUp atomic.Bool
	// initialized is signalled whenever a class's initialiser ends.
	initialized sync.Cond
	halting     sync.Mutex
}

// New opens the class library and reserves the heap.
func New(config Config) (*VM, error) {
	vm := &VM{Config: config, bootAppend: classpath.NewPath(config.BootAppend), patches: make(map[string]*classpath.Path)}
	var err error
	if vm.Image, err = classpath.OpenImage(filepath.Join(config.JavaHome, "lib", "modules")); err != nil {
		return nil, fmt.Errorf("cannot read the class library: %w", err)
	}
	if vm.Collector, err = config.NewCollector(host{vm}); err != nil {
		return nil, err
	}
	for module, entries := range config.PatchModules {
		vm.patches[module] = classpath.NewPath(entries)
	}
	vm.Tasks.Limit = config.Hooks.ThreadRoom
	vm.initialized.L = new(sync.Mutex)
	vm.metaspace.trigger.Store(config.MetaspaceSize)
	vm.Boot = class.NewLoader(0, "'bootstrap'", vm.metaspace.NewArena())
	vm.Boot.Builtin, vm.Boot.Privileged = true, true
	vm.Boot.Arena.Permanent = true
	vm.JavaBase = &class.Module{Name: "java.base", Loader: vm.Boot}
	vm.registry.loaders.add(vm.Boot)
	vm.registry.modules.add(nil)
	instrs := []code.Instr{{Op: code.Leave}, {}, {Op: code.Resume}, {Op: code.Compiled}, {Op: code.Untranslated}}
	stubs, err := vm.newStub(instrs...)
	if err != nil {
		return nil, err
	}
	stub := func(index heap.Meta) heap.Meta { return stubs + index*code.InstrSize }
	vm.leave, vm.inCompiled = stub(0), stub(1)
	vm.resume = stub(2)
	vm.metaspace.Limit = config.MaxMetaspaceSize
	if vm.Compiler, err = jit.New(config.Compilation, vm.resume, stub(3)); err != nil {
		config.Compilation.Listener(jit.Event{Kind: jit.Failed, Err: err})
	}
	vm.firstEntries = meta.Entries{Entry: stub(4), Code: vm.Compiler.Stub(abi.StubInterpret)}
	return vm, nil
}

// Stats are the VM's counts of classes and threads.
type Stats struct {
	ClassesLoaded, ClassesUnloaded, BytesLoaded, BytesUnloaded int64
	// ClassLoadNanos is the time spent reading, parsing and verifying classes.
	ClassLoadNanos, ClassVerifyNanos, ClassInitNanos        int64
	Safepoints                                              thread.Safepoints
	ThreadsLive, ThreadsDaemon, ThreadsPeak, ThreadsStarted int64
}

// Stats may be called from any goroutine.
func (vm *VM) Stats() Stats {
	vm.registry.mu.Lock()
	stats := vm.registry.stats
	vm.registry.mu.Unlock()
	stats.ClassVerifyNanos, stats.ClassInitNanos = vm.registry.verifyNanos.Load(), vm.registry.initNanos.Load()
	stats.ClassLoadNanos, stats.Safepoints = vm.registry.loadNanos.Load()+stats.ClassVerifyNanos, vm.world.Safepoints()
	t := &vm.threads
	t.mu.RLock()
	defer t.mu.RUnlock()
	stats.ThreadsLive, stats.ThreadsDaemon, stats.ThreadsPeak, stats.ThreadsStarted = t.live, t.daemons, t.peak, t.started
	return stats
}
