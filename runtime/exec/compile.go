package exec

import (
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
	"govm/runtime/loader"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// compilerThread compiles in the background. It starts with the first task.
type compilerThread struct {
	start, relocate sync.Once
	thread          atomic.Pointer[env.Thread]
}

var background compilerThread

// eagerSamples is how many polls in a row are sampled after a frame has left compiled code, so that a loop which
// has code is soon back in it.
const eagerSamples = 8

// sample tells the compiler where the interpreter is: at the start of a method, or of a loop's round.
func sample(t *env.Thread, atLoop bool) env.Outcome {
	compiler := t.VM.Compiler
	// An overdraft is carried over, or the samples could fall into step with a loop and miss one of its calls for good.
	t.Budget = max(0, compiler.Budget()+min(0, t.Budget+1))
	if t.EagerSamples > 0 {
		t.EagerSamples--
		if t.EagerSamples > 0 {
			t.Budget = 0
		}
		if !atLoop {
			return env.Stayed
		}
	}
	if !compiler.IsHot(meta.MethodAt(t.TopFrame().MethodMeta())) || t.TopFrame().Body() == nil {
		return env.Stayed
	}
	m := t.TopFrame().Method()
	var loop heap.Meta
	locks := 0
	if atLoop {
		loop, locks = t.PC, t.LocksOf(t.TopFrame(), t.Held)
	}
	queued, replacement := compiler.Sample(m, loop, locks)
	switch {
	case queued && compiler.Background:
		wakeCompiler(t.VM)
	case queued:
		for task := compiler.Take(); task != nil; task = compiler.Take() {
			compile(t, task)
		}
		if !atLoop {
			t.PC = m.Record().Entry
			return env.Jumped
		}
	case replacement != nil && !t.Overflows(t.FP):
		return replaceOnStack(t, replacement, locks)
	}
	return env.Stayed
}

// replaceOnStack goes on with the top frame in compiled code.
func replaceOnStack(t *env.Thread, b *jit.Blob, locks int) env.Outcome {
	for i, slot := range b.Entry {
		t.Args[i] = *t.FP.Slot(slot)
	}
	for i, arg := range t.Args[:abi.RegisterParams] {
		*t.FP.Slot(code.SlotOf(i)) = arg
	}
	for i := t.Held - locks; i < t.Held; i++ {
		t.Locks[i] = t.Locks[i].At(0)
	}
	t.Target = t.VM.Compiler.Address(b)
	t.EagerSamples, t.Budget = 0, t.VM.Compiler.Budget()
	return runCompiled(t, abi.StubEnter)
}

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

// compiling is a thread as the compiler sees it.
type compiling struct{ *env.Thread }

func (c compiling) Keep(object heap.Ref) *heap.Ref {
	c.KeepAlive(object)
	return c.Handle(object).Slot
}

func (c compiling) Read(object heap.Ref, offset uintptr, kind byte) uint64 {
	return uint64(c.Thread.Read(object, offset, kind))
}

func (c compiling) Primitive(descriptor byte) *class.Class { return c.VM.Primitive(descriptor) }

func (c compiling) HandleTarget(handle heap.Ref) *class.Method {
	return loader.MemberTarget(c.Thread, loader.FormEntry.Get(c.Thread, loader.HandleForm.Get(c.Thread, handle)))
}

func (c compiling) MemberTarget(member heap.Ref) *class.Method {
	return loader.MemberTarget(c.Thread, member)
}

// Pin gives up if the heap is full. Then the code is invalidated, should the form die.
func (c compiling) Pin(user, used *class.Class) {
	for i := range user.Constants {
		if loader.Constant(c.Thread, user, i) == used.Mirror() {
			return
		}
	}
	c.Try(func() { loader.AddConstant(c.Thread, user, env.Mirror{Class: used}) })
}

func (c compiling) Sweep(size int) {
	c.VM.StopTheWorld(c.Thread, func() { SweepCode(c.VM, size) })
}

func (c compiling) Collect() { c.VM.Collector.Collect(&c.Mutator, gc.CodeCacheThreshold) }
