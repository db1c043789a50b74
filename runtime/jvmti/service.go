package jvmti

import (
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/javathread"
)

const serviceName = "Service Thread"

// service is the thread that does what is put off. It starts with the first task.
var service struct {
	mu     sync.Mutex
	tasks  []func(t *env.Thread)
	due    chan struct{}
	thread atomic.Pointer[env.Thread]
	// isMakingObject is for that thread alone.
	isMakingObject bool
}

// Later has a task run on a thread of the VM's own, after those that came before it. Any goroutine may call it,
// also in a pause.
func Later(task func(t *env.Thread)) {
	service.mu.Lock()
	defer service.mu.Unlock()
	if service.due == nil {
		service.due = make(chan struct{}, 1)
		go serve(table.VM)
	}
	service.tasks = append(service.tasks, task)
	select {
	case service.due <- struct{}{}:
	default:
	}
}

// IsHidden reports whether t is the thread of Later. No list of threads has it.
func IsHidden(t *env.Thread) bool { return t == service.thread.Load() }

// isUnborn reports whether t is that thread while it makes its java.lang.Thread, which no event may show.
func isUnborn(t *env.Thread) bool { return IsHidden(t) && service.isMakingObject }

func takeTasks() (tasks []func(t *env.Thread)) {
	service.mu.Lock()
	defer service.mu.Unlock()
	tasks, service.tasks = service.tasks, nil
	return tasks
}

func serve(vm *env.VM) {
	runtime.LockOSThread()
	t, err := javathread.NewThread(vm, nil, env.Handle{}, true, javathread.NoJava)
	for err != nil { // with no memory for a stack, it tries again for the next task
		<-service.due
		t, err = javathread.NewThread(vm, nil, env.Handle{}, true, javathread.NoJava)
	}
	t.TID.Store(int32(unix.Gettid()))
	t.IsAgent = true
	service.thread.Store(t)
	javathread.SetNativeName(t, serviceName)
	for {
		t.LeaveSafe()
		for _, task := range takeTasks() {
			ensureObject(t)
			task(t)
			t.Poll()
		}
		t.EnterSafe()
		<-service.due
	}
}

// ensureObject gives the thread a java.lang.Thread once it can have one, so that a callback may call Java.
func ensureObject(t *env.Thread) {
	if t.Object != 0 || CurrentPhase() != Live {
		return
	}
	defer t.Release(t.Scope())
	service.isMakingObject = true
	t.Try(func() { javathread.CreateJavaThread(t, t.VM.Known.SystemGroup, serviceName) }) // the heap may be full
	service.isMakingObject = false
}
