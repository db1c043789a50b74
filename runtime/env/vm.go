package env

import (
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"govm/gc"
	"govm/runtime/class"
	"govm/runtime/classpath"
	"govm/runtime/event"
	"govm/runtime/intrinsic"
	"govm/runtime/jit"
	"govm/runtime/meta"
	"govm/runtime/stack"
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
	// ReduceSignalUsage keeps the library from handling the signals that end a process.
	ReduceSignalUsage bool
	// CheckJNI has the calls that C makes checked.
	CheckJNI bool

	Compilation jit.Options

	NewCollector func(gc.Host) (gc.Collector, error)
	Natives      Natives
	// Intrinsics finds the Go bodies of methods that have bytecode. If it is nil, their bytecode runs.
	Intrinsics func(intrinsic.ID) Intrinsic
	Hooks      Hooks
	// Events is where the VM publishes what happens. It must not be nil.
	Events *event.Stream
}

// Property is a system property.
type Property struct{ Key, Value string }

// Property returns one of the Properties.
func (c *Config) Property(key string) (value string, given bool) {
	for _, p := range c.Properties {
		if p.Key == key {
			return p.Value, true
		}
	}
	return "", false
}

// SetProperty changes or adds one of the Properties, before the VM boots.
func (c *Config) SetProperty(key, value string) {
	if i := slices.IndexFunc(c.Properties, func(p Property) bool { return p.Key == key }); i >= 0 {
		c.Properties[i].Value = value
	} else {
		c.Properties = append(c.Properties, Property{key, value})
	}
}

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

// Hooks answer the VM's questions, or change what it does. Any may be nil. What only happens is an event.
type Hooks struct {
	// Calling is told of a method's first call, and of the next one too if it returns true. Linking is told of an
	// instruction that is about to be linked.
	Calling func(t *Thread, m *class.Method, a Args) (again bool)
	Linking func(m *class.Method, bci int)
	// InTransition keeps a debugger away from a thread that is switching. It is set only in a pause.
	InTransition func(t *Thread, begins bool)
	// WeakRoots visits more of those, in a pause. It is set by a running thread.
	WeakRoots func(visit gc.RootVisitor)
	// Boot takes the place of Thread.BootModules.
	Boot func(t *Thread)
	// ThreadsLeft returns how many more threads the system would let the process start, and AddressesLeft how many
	// more bytes it may map.
	ThreadsLeft   func() int
	AddressesLeft func() uintptr
	// Containerized reports whether a control group limits the memory or the processors.
	Containerized func() bool
}

// VM is a Java virtual machine. A process has at most one.
type VM struct {
	Config
	stack.Code
	Loader    Loader
	Engine    Engine
	JNI       JNI
	Collector gc.Collector
	Image     *classpath.Image
	Boot      *class.Loader
	JavaBase  *class.Module
	// LaunchEncoding is the locale's encoding, or empty if that is UTF-8 or ASCII. It is set as the library boots.
	LaunchEncoding string
	// TimeContention makes threads time their waits.
	TimeContention atomic.Bool
	// AllocationInterval is the mean number of bytes between sampled objects, or 0. Package sampler sets it.
	AllocationInterval atomic.Int64
	// Tasks is the room for threads and child processes.
	Tasks quota.Quota

	World      thread.World
	Strings    internTable
	Known      knownClasses
	Errors     preallocated
	References pendingReferences

	// FirstEntries lead a method's first call to the runtime.
	FirstEntries meta.Entries
	// ModulesUp is set once the library has defined its modules.
	ModulesUp atomic.Bool
	globalsMu sync.Mutex
	globals   handleStack
	// exiting and halting are taken for good by the thread that ends the process.
	exiting, halting sync.Mutex
}

// StopTheWorld runs operation while every thread but the caller self, which may be nil, is at a safepoint.
func (vm *VM) StopTheWorld(self *Thread, operation func()) {
	asked := time.Now()
	vm.World.Stop(self.Base(), func() {
		stopped := time.Now()
		vm.Events.SafepointBegun.Publish(struct{}{})
		operation()
		vm.Events.Safepoint.Publish(event.Safepoint{Reaching: stopped.Sub(asked), Stopped: time.Since(stopped)})
	})
}

// HoldThreads keeps the program from running between the pauses that f asks for. The caller is not a running thread.
func (vm *VM) HoldThreads(f func()) {
	vm.World.WithoutCriticals(nil, func() { vm.World.Hold(f) }) // a held thread could not end its section
}

// spareAddresses let Go's heap grow by an arena, and its tables and the collector's work lists a little.
const spareAddresses = 96 << 20

// Mappable returns how much more address space the program may take. Go's runtime dies if it finds none left,
// and the code cache may have yet to map its second view.
func (vm *VM) Mappable() uintptr {
	if vm.Hooks.AddressesLeft == nil {
		return ^uintptr(0)
	}
	left := vm.Hooks.AddressesLeft()
	return left - min(left, spareAddresses+uintptr(vm.Compilation.CacheSize))
}

// MayMap reports whether the program may take so much address space.
func (vm *VM) MayMap(size uintptr) bool { return size <= vm.Mappable() }

// UnstoppedThreads yields all threads, the VM's own too, and takes no lock. It is for the crash report.
func (vm *VM) UnstoppedThreads(yield func(*Thread) bool) {
	for _, base := range vm.World.Threads() {
		if !yield(ThreadOf(&base.Mutator)) {
			return
		}
	}
}

// Unbind makes a method's next call like its first. The world is stopped.
func (vm *VM) Unbind(m *class.Method) {
	m.Record().Entry, m.Record().Code = vm.FirstEntries.Entry, vm.FirstEntries.Code
}
