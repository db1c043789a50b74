package exec

import (
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/jit"
	"govm/runtime/thread"
)

// compilerThread compiles in the background. It starts with the first task.
type compilerThread struct {
	start, relocate sync.Once
	thread          atomic.Pointer[env.Thread]
}

var background compilerThread

func wakeCompiler(vm *env.VM) {
	background.start.Do(func() { go compileInBackground(vm) })
	if t := background.thread.Load(); t != nil {
		t.Wake()
	}
}

func compileInBackground(vm *env.VM) {
	runtime.LockOSThread()
	t, err := javathread.NewThread(vm, nil, env.Handle{}, true, javathread.NoJava)
	if err != nil {
		return // with no memory for a stack, the program stays interpreted
	}
	t.TID.Store(int32(unix.Gettid()))
	javathread.SetNativeName(t, "Compiler")
	t.LeaveSafe()
	background.thread.Store(t)
	for {
		var task *jit.Task
		t.Await(thread.Forever, func() bool {
			task = vm.Compiler.Take()
			return task != nil
		})
		compile(t, task)
		t.Poll()
	}
}

func compile(t *env.Thread, task *jit.Task) {
	defer t.Release(t.Scope())
	background.relocate.Do(func() { relocateStubs(t.VM) })
	compiling{t}.Keep(task.Method.Class.Mirror())
	t.VM.Compiler.Compile(task, compiling{t})
}
