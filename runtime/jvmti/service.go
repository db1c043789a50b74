package jvmti

import (
	"runtime"
	"sync"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/javathread"
)

// service is the thread that does what is put off. It starts with the first task.
var service struct {
	mu    sync.Mutex
	tasks []func(t *env.Thread)
	due   chan struct{}
}

// Later has a task run on a thread of the VM's own, after those that came before it. That thread has no
// java.lang.Thread. Any goroutine may call it, also in a pause.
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
	javathread.SetNativeName(t, "Service Thread")
	for {
		t.LeaveSafe()
		for _, task := range takeTasks() {
			task(t)
			t.Poll()
		}
		t.EnterSafe()
		<-service.due
	}
}
