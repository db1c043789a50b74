package vm

import (
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// compilerThread compiles in the background. It starts with the first task.
type compilerThread struct {
	start, relocate sync.Once
	thread          atomic.Pointer[Thread]
}

// eagerSamples is how many polls in a row are sampled after a frame has left compiled code, so that a loop which
// has code is soon back in it.
const eagerSamples = 8

// sample tells the compiler where the interpreter is: at the start of a method, or of a loop's round.
func (t *Thread) sample(atLoop bool) {
	compiler := t.VM.Compiler
	// An overdraft is carried over, or the samples could fall into step with a loop and miss one of its calls for good.
	t.Budget = max(0, compiler.Budget()+min(0, t.Budget+1))
	if t.eager > 0 {
		t.eager--
		if t.eager > 0 {
			t.Budget = 0
		}
		if !atLoop {
			return
		}
	}
	if !compiler.IsHot(meta.MethodAt(t.top().method())) || t.top().body() == nil {
		return
	}
	m := t.top().Method()
	var loop heap.Meta
	locks := 0
	if atLoop {
		loop, locks = t.PC, t.LocksOf(t.top(), t.Held)
	}
	queued, replacement := compiler.Sample(m, loop, locks)
	switch {
	case queued && compiler.Background:
		t.VM.wakeCompiler()
	case queued:
		for task := compiler.Take(); task != nil; task = compiler.Take() {
			t.compile(task)
		}
		if !atLoop {
			t.PC = m.Record().Entry
		}
	case replacement != nil && !t.Overflows(t.FP):
		t.replaceOnStack(replacement, locks)
	}
}

// replaceOnStack goes on with the top frame in compiled code.
func (t *Thread) replaceOnStack(b *jit.Blob, locks int) {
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
	t.eager, t.Budget = 0, t.VM.Compiler.Budget()
	t.runCompiled(abi.StubEnter)
}

func (vm *VM) wakeCompiler() {
	vm.background.start.Do(func() { go vm.compileInBackground() })
	if t := vm.background.thread.Load(); t != nil {
		t.Wake()
	}
}

func (vm *VM) compileInBackground() {
	runtime.LockOSThread()
	t, err := vm.newThread(nil, Handle{}, true, noJava)
	if err != nil {
		return // with no memory for a stack, the program stays interpreted
	}
	t.TID.Store(int32(unix.Gettid()))
	t.SetNativeName("Compiler")
	t.LeaveSafe()
	vm.background.thread.Store(t)
	for {
		var task *jit.Task
		t.Await(thread.Forever, func() bool {
			task = vm.Compiler.Take()
			return task != nil
		})
		t.compile(task)
		t.Poll()
	}
}

func (t *Thread) compile(task *jit.Task) {
	defer t.Release(t.Scope())
	t.VM.background.relocate.Do(t.VM.relocateStubs)
	compiling{t}.Keep(task.Method.Class.Mirror())
	t.VM.Compiler.Compile(task, compiling{t})
}

// compiling is a thread as the compiler sees it.
type compiling struct{ *Thread }

func (c compiling) Keep(object heap.Ref) *heap.Ref {
	c.KeepAlive(object)
	return c.Handle(object).slot
}

func (c compiling) Read(object heap.Ref, offset uintptr, kind byte) uint64 {
	return uint64(c.Thread.Read(object, offset, kind))
}

func (c compiling) Primitive(descriptor byte) *class.Class { return c.VM.Primitive(descriptor) }

func (c compiling) HandleTarget(handle heap.Ref) *class.Method {
	return c.MemberTarget(formEntry.Get(c.Thread, handleForm.Get(c.Thread, handle)))
}

// Pin gives up if the heap is full. Then the code is invalidated, should the form die.
func (c compiling) Pin(user, used *class.Class) {
	for i := range user.Constants {
		if c.constant(user, i) == used.Mirror() {
			return
		}
	}
	c.Try(func() { c.addConstant(user, Mirror{used}) })
}

func (c compiling) Sweep(size int) {
	c.VM.StopTheWorld(c.Thread, func() { c.VM.sweepCode(size) })
}

func (c compiling) Collect() { c.VM.Collector.Collect(&c.Mutator, gc.CodeCacheThreshold) }

// sweepCode is the compiler's Sweep. The world is stopped.
func (vm *VM) sweepCode(size int) {
	running := make(map[*jit.Blob]bool)
	note := func(t *Thread) {
		for f := range t.ThawedFrames() {
			running[f.compiled.Blob] = true
		}
	}
	for _, base := range vm.world.Threads() {
		t := threadOf(&base.Mutator)
		note(t)
		for _, walk := range t.Walks {
			note(walk.t) // it may have a copy of a continuation's stack
		}
	}
	vm.Compiler.Sweep(running, size)
}

// admit makes a new class known to the compiler, before it can have an instance.
func (t *Thread) admit(c *class.Class) {
	if wrong := t.VM.Compiler.Admit(c); len(wrong) > 0 {
		t.VM.StopTheWorld(t, func() { t.VM.Compiler.Invalidate(wrong) })
	}
}
