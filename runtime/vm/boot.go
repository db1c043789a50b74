package vm

import (
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/javathread"
	"govm/runtime/loader"
)

// Run boots the library, runs main on the main thread, waits for the other threads, runs the shutdown hooks and
// exits the process.
func Run(vm *env.VM, main func(t *env.Thread) int) {
	if javathread.StartOnLargeStack(vm, vm.StackSize, func() { runMainThread(vm, main) }) {
		select {}
	}
	runMainThread(vm, main)
}

func runMainThread(vm *env.VM, main func(t *env.Thread) int) {
	runtime.LockOSThread()
	t, err := javathread.NewThread(vm, nil, env.Handle{}, false, vm.StackSize)
	if err != nil {
		vm.FailToStart("cannot map the main thread's stack: " + err.Error())
	}
	t.TID.Store(int32(unix.Gettid()))
	t.NativeName = "main"
	t.LeaveSafe()
	if exception := t.Try(func() { boot(t) }); !exception.IsNull() {
		vm.FailToStart(describeWithTrace(t, exception))
	}
	t.Release(0)
	vm.Events.Started.Publish(struct{}{})
	announce(t, event.SystemUp)
	vm.Events.ThreadStarted.Publish(t.Base())
	status := 1
	javathread.ReportUncaught(t, t.Try(func() { status = main(t) }))
	t.Release(0)

	javathread.EndMain(t)
	t.Try(func() { t.CallStatic("java/lang/Shutdown", "shutdown", "()V") })
	t.Shutdown(status)
}

func announce(t *env.Thread, step event.BootStep) {
	t.VM.Events.Booting.Publish(event.Boot{Thread: t.Base(), Step: step})
}

func initializeAll(t *env.Thread, names ...string) {
	for _, name := range names {
		t.Initialize(t.Class(name))
	}
}

func boot(t *env.Thread) {
	if hook := t.VM.Hooks.Boot; hook != nil {
		hook(t)
	} else {
		BootModules(t)
	}
	announce(t, event.ModulesUp)
	t.RestartHashes()
	t.CallStatic("java/lang/System", "initPhase3", "()V")
}

// BootModules boots the library as far as its module system, in the order that it expects of a VM.
func BootModules(t *env.Thread) {
	const system = "java/lang/System"
	vm, known := t.VM, &t.VM.Known
	loader.LoadCoreClasses(t)
	t.SetField(t.Static("java/lang/String", "COMPACT_STRINGS"), 0, env.Bool(true))
	initializeAll(t, system, env.MirrorClass, "java/lang/ThreadGroup")
	known.SystemGroup = vm.Global(t.New("java/lang/ThreadGroup", "()V").Ref())
	known.MainGroup = vm.Global(newMainGroup(t).Ref())
	javathread.CreateJavaThread(t, known.MainGroup, "main")
	initializeAll(t, "java/lang/Module")
	constants := map[string]env.Value{
		"ADDRESS_SIZE0":    env.Int(8),
		"PAGE_SIZE":        env.Int(os.Getpagesize()),
		"UNALIGNED_ACCESS": env.Bool(true),
	}
	for name, value := range constants {
		t.SetField(t.Static("jdk/internal/misc/UnsafeConstants", name), 0, value)
	}
	known.CanThrow = true
	known.SoftClock = env.MustField(t.Class("java/lang/ref/SoftReference"), "clock")
	initializeAll(t, "java/lang/reflect/Method", "java/lang/ref/Finalizer")
	t.CallStatic(system, "initPhase1", "()V")

	// These must be ready before the stack or the heap is full.
	initializeAll(t, env.OutOfMemoryError, "java/lang/StackOverflowError", env.NullPointerException,
		"java/lang/ClassCastException", "java/lang/ArrayStoreException", "java/lang/ArithmeticException",
		env.IllegalMonitorState, "java/lang/IllegalArgumentException", env.NoClassDefFound)
	known.StackOverflow, known.NoClassDefFound = t.Class("java/lang/StackOverflowError"), t.Class(env.NoClassDefFound)
	env.PreallocateErrors(t)
	prepareReflection(t)
	announce(t, event.CoreUp)

	MakeBootLayer(t)
	initializeAll(t, "jdk/internal/ref/CleanerFactory") // so every run has the same threads
}

// MakeBootLayer has the library resolve and define the modules that its properties ask for.
func MakeBootLayer(t *env.Thread) {
	if t.CallStatic("java/lang/System", "initPhase2", "(ZZ)I", env.Bool(false), env.Bool(false)).Int() != 0 {
		t.Halt(1) // it has printed why
	}
	t.VM.ModulesUp.Store(true)
}

// describeWithTrace is printStackTrace for a library that may not be able to print.
func describeWithTrace(t *env.Thread, exception env.Handle) string {
	text := t.DescribeException(exception).Error()
	for _, l := range t.Backtrace(exception.Ref()).Locations {
		m := l.Method()
		text += fmt.Sprintf("\n\tat %s.%s(%s:%d)", m.Class, m.Name, l.Source().File, l.Source().Line)
	}
	if cause := env.ThrowableCause.Get(t, exception.Ref()); cause != 0 && cause != exception.Ref() {
		text += "\nCaused by: " + describeWithTrace(t, t.Handle(cause))
	}
	return text
}
