package vm

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"

	"govm/runtime/class"
	"govm/runtime/interp"
	"govm/runtime/meta"
)

// knownClasses are what the VM needs at hand. They are set while it boots.
type knownClasses struct {
	object, class, string          *class.Class
	stackOverflow, noClassDefFound *class.Class
	arrayInterfaces                []*class.Class
	primitives                     [len(class.Primitives)]*class.Class
	softClock                      *class.Field
	systemGroup, mainGroup         Handle
	canThrow                       bool
}

// Primitive returns the primitive type with the given descriptor.
func (vm *VM) Primitive(descriptor byte) *class.Class {
	return vm.known.primitives[strings.IndexByte(class.Primitives, descriptor)]
}

// Run boots the library, runs main on the main thread, waits for the other threads, runs the shutdown hooks and
// exits the process.
func (vm *VM) Run(main func(t *Thread) int) {
	runtime.LockOSThread()
	t, err := vm.newThread(nil, Handle{}, false, vm.StackSize)
	if err != nil {
		vm.failToStart("cannot map the main thread's stack: " + err.Error())
	}
	t.TID.Store(int32(unix.Gettid()))
	t.NativeName = "main"
	t.LeaveSafe()
	if exception := t.Try(t.boot); !exception.IsNull() {
		vm.failToStart(t.describeWithTrace(exception))
	}
	if t.Release(0); vm.Hooks.Started != nil {
		vm.Hooks.Started()
	}
	status := 1
	t.reportUncaught(t.Try(func() { status = main(t) }))
	t.Release(0)

	// What is left to do belongs to another java.lang.Thread, so that the main one can be joined.
	vm.threads.count(t, 1)
	t.retire()
	t.Try(func() { t.becomeJava(vm.known.mainGroup, "DestroyJavaVM") })
	t.Try(func() { t.joinGroup(vm.known.mainGroup) })
	t.awaitOthers()
	t.Try(func() { t.CallStatic("java/lang/Shutdown", "shutdown", "()V") })
	t.Halt(status)
}

// Halt exits the process.
func (t *Thread) Halt(status int) {
	t.EnterSafe()
	t.VM.halting.Lock()
	if hook := t.VM.Hooks.Halt; hook != nil {
		hook(status)
	}
	os.Exit(status)
}

// failToStart reports, as HotSpot does, why the library could not boot.
func (vm *VM) failToStart(reason string) {
	fmt.Fprintf(vm.Output, "Error occurred during initialization of VM\n%s\n", reason)
	if hook := vm.Hooks.Halt; hook != nil {
		hook(1)
	}
	os.Exit(1)
}

func (t *Thread) initializeAll(names ...string) {
	for _, name := range names {
		t.Initialize(t.Class(name))
	}
}

func (t *Thread) boot() {
	if hook := t.VM.Hooks.Boot; hook != nil {
		hook(t)
	} else {
		t.BootModules()
	}
	t.RestartHashes()
	t.CallStatic("java/lang/System", "initPhase3", "()V")
}

// BootModules boots the library as far as its module system, in the order that it expects of a VM.
func (t *Thread) BootModules() {
	const system = "java/lang/System"
	vm, known := t.VM, &t.VM.known
	t.loadRoots()
	t.SetField(t.Static("java/lang/String", "COMPACT_STRINGS"), 0, Bool(true))
	t.initializeAll(system, mirrorClass, "java/lang/ThreadGroup")
	known.systemGroup = vm.Global(t.New("java/lang/ThreadGroup", "()V").Ref())
	known.mainGroup = vm.Global(t.newMainGroup().Ref())
	t.becomeJava(known.mainGroup, "main")
	t.initializeAll("java/lang/Module")
	for name, value := range map[string]Value{"ADDRESS_SIZE0": Int(8), "PAGE_SIZE": Int(os.Getpagesize()), "UNALIGNED_ACCESS": Bool(true)} {
		t.SetField(t.Static("jdk/internal/misc/UnsafeConstants", name), 0, value)
	}
	known.canThrow = true
	known.softClock = mustField(t.Class("java/lang/ref/SoftReference"), "clock")
	t.initializeAll("java/lang/reflect/Method", "java/lang/ref/Finalizer")
	t.CallStatic(system, "initPhase1", "()V")

	// These must be ready before the stack or the heap is full.
	t.initializeAll(outOfMemoryError, "java/lang/StackOverflowError", nullPointerException, "java/lang/ClassCastException",
		"java/lang/ArrayStoreException", "java/lang/ArithmeticException", illegalMonitorState, "java/lang/IllegalArgumentException", noClassDefFound)
	known.stackOverflow, known.noClassDefFound = t.Class("java/lang/StackOverflowError"), t.Class(noClassDefFound)
	t.preallocateErrors()
	t.prepareReflection()

	if t.CallStatic(system, "initPhase2", "(ZZ)I", Bool(false), Bool(false)).Int() != 0 {
		t.Halt(1) // it has printed why
	}
	vm.modulesUp.Store(true)
	t.initializeAll("jdk/internal/ref/CleanerFactory") // so every run has the same threads
}

// loadRoots loads the classes without which no object can be made.
func (t *Thread) loadRoots() {
	vm, known := t.VM, &t.VM.known
	known.object = t.Class("java/lang/Object")
	known.class = t.Class(mirrorClass)
	for _, c := range vm.registry.permanent {
		t.fillMirror(c, t.newMirror(c).Ref())
	}
	interp.Layout.Constants = mirrorConstants.Offset(known.object.Mirror())
	known.arrayInterfaces = []*class.Class{t.Class("java/lang/Cloneable"), t.Class("java/io/Serializable")}
	for i := range known.primitives {
		c := class.NewPrimitive(class.Primitives[i], known.object)
		mirror := t.newMirror(c)
		t.WithMetaspace(func() error { return c.Install(meta.Entries{}, false, 0) })
		t.attachMirror(c, mirror)
		vm.publish(c)
		known.primitives[i] = c
	}
	known.string = t.Class("java/lang/String")
}

// errorOf describes an exception as Throwable.toString does, without running Java code.
func (t *Thread) errorOf(exception Handle) error {
	text := class.Of(exception.Ref()).String()
	if message := throwableMessage.Get(t, exception.Ref()); message != 0 {
		text += ": " + t.String(message)
	}
	return errors.New(text)
}

// describeWithTrace is printStackTrace for a library that may not be able to print.
func (t *Thread) describeWithTrace(exception Handle) string {
	text := t.errorOf(exception).Error()
	for _, l := range t.Backtrace(exception.Ref()).Locations {
		m := l.Method()
		text += fmt.Sprintf("\n\tat %s.%s(%s:%d)", m.Class, m.Name, m.Class.File.SourceFile(), Line(m, l.BCI()))
	}
	if cause := throwableCause.Get(t, exception.Ref()); cause != 0 && cause != exception.Ref() {
		text += "\nCaused by: " + t.describeWithTrace(t.Handle(cause))
	}
	return text
}

func (t *Thread) reportHandlerFailure(exception Handle) {
	fmt.Fprintf(os.Stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n", class.Of(exception.Ref()), t.Name())
}
