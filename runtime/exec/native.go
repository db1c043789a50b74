package exec

import (
	"sync"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/interp"
	"govm/runtime/jit/abi"
	"govm/runtime/loader"
	"govm/runtime/meta"
)

const maxBoundNatives = 4096

var natives nativeTable

type nativeTable struct {
	mu      sync.Mutex
	methods map[string]env.Methods
	// bound never moves, so that calls can read it without the lock.
	bound [maxBoundNatives]env.Binding
	count int
}

// bindNative returns the entry for a method that Go implements, or 0.
func bindNative(t *env.Thread, m *class.Method) heap.Meta {
	vm := t.VM
	if m.IsSpecialized() {
		findHandlePath(t)
		instr, ok := handleIntrinsic(m)
		if m.Record().Traits = meta.Hidden | meta.Plumbing; !ok {
			return 0
		}
		return loader.NewStub(t, instr)
	}
	list := vm.Natives[m.Class.Name]
	if list == nil || !m.Class.Loader.Builtin || m.Class.Module().Name == "" {
		return 0
	}
	var entry heap.Meta
	loader.WithMetaspace(t, func() (err error) {
		entry, err = bind(vm, m, list)
		return err
	})
	return entry
}

// find looks a method up among those that list gives. The caller holds the lock.
func (table *nativeTable) find(m *class.Method, list func(env.Methods)) (b env.Binding, found bool) {
	if table.methods == nil {
		table.methods = make(map[string]env.Methods)
	}
	methods := table.methods[m.Class.Name]
	if methods == nil {
		methods = make(env.Methods)
		list(methods)
		table.methods[m.Class.Name] = methods
	}
	b, found = methods[env.Signature{Name: m.Name, Descriptor: m.Descriptor}]
	return b, found
}

// rebind finds the function for the top frame's native, which was bound in the start-up snapshot.
func rebind(t *env.Thread, b *env.Binding) {
	m, table := t.TopFrame().Method(), &natives
	table.mu.Lock()
	defer table.mu.Unlock()
	found, _ := table.find(m, t.VM.Natives[m.Class.Name])
	heap.KeepOrder() // other threads read it without the lock
	b.Short, b.Run = found.Short, found.Run
}

func callNative(t *env.Thread, b *env.Binding) {
	if b.Run == nil {
		rebind(t, b)
	}
	if b.Short.Below != 0 && b.ShortCalls < shortCallsBeforeProfiling+profilingCalls && isProfilingCall(t, b) {
		t.PC = translate(t, t.TopFrame().Method()).Start
		return
	}
	if b.Locks {
		t.Lock(methodMonitor(t))
	}
	result := b.Run(t, env.ArgsOf(t.FP))
	if b.Locks {
		unlockFrame(t)
	}
	if t.Declined {
		t.Declined = false
		t.PC = translate(t, t.TopFrame().Method()).Start
		return
	}
	if t.Jumped {
		t.Jumped = false
		if t.Pushed {
			t.Pushed = false
			poll(t, false)
		}
		return
	}
	t.ReturnFromFrame(result)
}

// findHandlePath tells the interpreter how to get from a method handle to its method.
func findHandlePath(t *env.Thread) {
	offset := func(className, name string) uintptr { return env.MustField(t.Class(className), name).Offset }
	layout := &interp.Layout
	layout.Form, layout.Entry = offset(loader.HandleForm.Class, loader.HandleForm.Name), offset(loader.FormEntry.Class, loader.FormEntry.Name)
	layout.Resolved, layout.VMTarget = offset(loader.MemberResolved.Class, loader.MemberResolved.Name), offset(loader.ResolvedMethod.Class, loader.ResolvedMethod.Name)
}

// Once a stand-in has had so many short calls, the next few run its bytecode, to link it and give it a profile.
const (
	shortCallsBeforeProfiling, profilingCalls = 200, 64
	longestProfilingCall                      = 24
)

// isProfilingCall counts the top frame's call if it is short. Threads may lose each other's counts.
func isProfilingCall(t *env.Thread, b *env.Binding) bool {
	args := env.ArgsOf(t.FP)
	size := args.Int(b.Short.Size)
	if b.Short.IsArray && args.Ref(b.Short.Size) != 0 {
		size = int32(args.Ref(b.Short.Size).Length())
	} else if b.Short.From != 0 {
		size -= args.Int(b.Short.From)
	}
	if uint32(size) > longestProfilingCall || !t.VM.Compiler.Enabled {
		return false
	}
	b.ShortCalls++
	return b.ShortCalls > shortCallsBeforeProfiling
}

func (c compiling) StandIn(m *class.Method) (short env.Short, standsIn bool) {
	entry := code.InstrAt(m.Record().Entry)
	if entry.Op != code.Native {
		return short, false
	}
	if b := &natives.bound[entry.X]; b.ShortCalls >= shortCallsBeforeProfiling+profilingCalls {
		short = b.Short
	}
	return short, true
}

// bind gives m a place in the table and returns its entry, or 0 if list has nothing for it.
func bind(vm *env.VM, m *class.Method, list func(env.Methods)) (heap.Meta, error) {
	table := &natives
	table.mu.Lock()
	defer table.mu.Unlock()
	b, found := table.find(m, list)
	if !found || !m.Flags.Has(classfile.Native) && (!b.StandsIn || !vm.UseStandIns) {
		return 0, nil
	}
	b.Locks, b.Shortcut.X = m.Flags.Has(classfile.Synchronized), uint32(table.count)
	entry, err := loader.TryNewStub(vm, b.Shortcut)
	if err != nil {
		return 0, err
	}
	table.bound[table.count] = b
	table.count++
	m.Record().Code = vm.Compiler.Stub(abi.StubFor(m))
	return entry, nil
}
