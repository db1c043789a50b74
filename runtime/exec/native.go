package exec

import (
	"sync"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/interp"
	"govm/runtime/intrinsic"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/front"
	"govm/runtime/loader"
)

const maxBoundNatives = 4096

var natives nativeTable

type nativeTable struct {
	mu      sync.Mutex
	methods map[string]env.Methods
	// bound never moves, so that calls can read it without the lock.
	bound [maxBoundNatives]env.Binding
	count int
	// downcalls is the place that all forms of linkToNative share, or 0.
	downcalls int
	// allocating are the bound natives that make an object.
	allocating []*class.Method
	// replaced has the natives of Go's for which C has registered a function. Their classes are never unloaded.
	replaced sync.Map
}

// bindNative returns the entry for a method that Go or C implements, or 0.
func bindNative(t *env.Thread, m *class.Method) heap.Meta {
	vm, row := t.VM, intrinsic.Of(m)
	if m.IsSpecialized() && row.Op != 0 { // which jumps to its target in the frame that it was given
		findHandlePath(t)
		return loader.NewStub(t, row.Instr(m))
	}
	b, found := natives.find(vm, m, row)
	if !found || natives.isReplaced(m) {
		return bindC(t, m)
	}
	if m.IsSpecialized() {
		return bindDowncall(t, m, b)
	}
	var entry heap.Meta
	loader.WithMetaspace(t, func() (err error) {
		entry, err = bind(vm, m, row, b)
		return err
	})
	return entry
}

// find returns how Go implements m, whose row is given.
func (table *nativeTable) find(vm *env.VM, m *class.Method, row *intrinsic.Row) (b env.Binding, found bool) {
	switch {
	case row.With(intrinsic.Body) && vm.Intrinsics != nil:
		return env.Binding{Op: code.Native, Body: vm.Intrinsics(row.ID), Short: row.Short}, true
	case m.Rewritten && m.IsObjectInit():
		return env.Binding{Op: code.Native, Body: registerFinalizer}, true
	case !m.Flags.Has(classfile.Native):
		return b, false
	case row.IsWhole():
		return b, true
	}
	list := vm.Natives[m.Class.Name]
	if list == nil || !m.Class.Loader.Builtin || m.Class.Module().Name == "" {
		return b, false
	}
	table.mu.Lock()
	defer table.mu.Unlock()
	if table.methods == nil {
		table.methods = make(map[string]env.Methods)
	}
	methods := table.methods[m.Class.Name]
	if methods == nil {
		methods = make(env.Methods)
		list(methods)
		table.methods[m.Class.Name] = methods
	}
	signature := env.Signature{Name: m.Name, Descriptor: m.Descriptor}
	if m.IsSpecialized() { // one native serves all forms of linkToNative
		signature.Descriptor = ""
	}
	b, found = methods[signature]
	if wrapper := loader.NativeWrapper(m); !found && wrapper != nil {
		b, found = methods[env.Signature{Name: wrapper.Name, Descriptor: m.Descriptor}]
	}
	return b, found
}

// registerFinalizer does the work of a CallObjectInit, before the bytecode that an agent has given that constructor.
func registerFinalizer(t *env.Thread, a env.Args) (result env.Value, ran bool) {
	if class.Of(a.Ref(0)).Record.Finalizable {
		t.RegisterFinalizer(a.Handle(0))
	}
	return env.Void, false
}

// rebind finds the function for the top frame's native, which was bound in the start-up snapshot.
func rebind(t *env.Thread, b *env.Binding) {
	m, table := t.TopFrame().Method(), &natives
	found, _ := table.find(t.VM, m, intrinsic.Of(m))
	table.mu.Lock()
	defer table.mu.Unlock()
	b.Short = found.Short
	heap.KeepOrder() // other threads read it without the lock
	b.Run, b.Body = found.Run, found.Body
	b.Switch = found.Switch
}

// callIntrinsic runs the top frame's Go body, or else starts its bytecode.
func callIntrinsic(t *env.Thread, b *env.Binding) env.Outcome {
	if !isProfiling(b) || !isProfilingCall(t, b) {
		mark := t.Unreported.Mark()
		if result, ran := b.Body(t, env.ArgsOf(t.FP)); ran {
			if t.Unreported.HasSince(mark) {
				result = reportBeforeReturn(t, mark, result)
			}
			return t.ReturnFromNative(result)
		}
	}
	return startBytecode(t)
}

func startBytecode(t *env.Thread) env.Outcome {
	t.PC = translate(t, t.TopFrame().Method()).Start
	return env.Jumped
}

// callNative runs the Go code of the top frame's method.
func callNative(t *env.Thread, number uint32) env.Outcome {
	if number >= firstInC {
		return callC(t)
	}
	b := &natives.bound[number]
	if b.Run == nil && b.Body == nil && b.Switch == nil {
		rebind(t, b)
	}
	mark := t.Unreported.Mark()
	switch {
	case b.Body != nil:
		return callIntrinsic(t, b)
	case b.Switch != nil:
		outcome := b.Switch(t, env.ArgsOf(t.FP))
		t.Unreported.Drop(mark) // they hold frames, and the thread may be another by now
		return outcome
	}
	if b.Locks {
		t.Lock(methodMonitor(t))
	}
	result := b.Run(t, env.ArgsOf(t.FP))
	if b.Locks {
		unlockFrame(t)
	}
	if t.Unreported.HasSince(mark) {
		result = reportBeforeReturn(t, mark, result)
	}
	return t.ReturnFromNative(result)
}

// findHandlePath tells the interpreter how to get from a method handle to its method.
func findHandlePath(t *env.Thread) {
	offset := func(className, name string) uintptr { return env.MustField(t.Class(className), name).Offset }
	layout := &interp.Layout
	layout.Form = offset(loader.HandleForm.Class, loader.HandleForm.Name)
	layout.Entry = offset(loader.FormEntry.Class, loader.FormEntry.Name)
	resolved := offset(loader.MemberResolved.Class, loader.MemberResolved.Name)
	layout.Resolved, layout.VMTarget = resolved, offset(loader.ResolvedMethod.Class, loader.ResolvedMethod.Name)
}

// Once an intrinsic has had so many short calls, the next few run its bytecode, to link it and give it a profile.
const (
	shortCallsBeforeProfiling, profilingCalls = 200, 64
	longestProfilingCall                      = 24
)

func isProfiling(b *env.Binding) bool {
	return b.Short.Below != 0 && b.ShortCalls < shortCallsBeforeProfiling+profilingCalls
}

// isProfilingCall counts the top frame's call if it is short. Threads may lose each other's counts.
func isProfilingCall(t *env.Thread, b *env.Binding) bool {
	args := env.ArgsOf(t.FP)
	size := args.Int(int(b.Short.Size))
	if b.Short.IsArray && args.Ref(int(b.Short.Size)) != 0 {
		size = int32(args.Ref(int(b.Short.Size)).Length())
	} else if b.Short.From != 0 {
		size -= args.Int(int(b.Short.From))
	}
	if uint32(size) >= uint32(min(b.Short.Below, longestProfilingCall)) || !t.VM.Compiler.Enabled {
		return false
	}
	b.ShortCalls++
	return b.ShortCalls > shortCallsBeforeProfiling
}

func (c compiling) RunsInGo(m *class.Method) (short intrinsic.Short, inGo bool) {
	entry := code.InstrAt(m.Record().Entry)
	if entry.Op != code.Native {
		return short, false
	}
	if entry.X >= firstInC {
		return short, true
	}
	if b := &natives.bound[entry.X]; b.ShortCalls >= shortCallsBeforeProfiling+profilingCalls {
		short = b.Short
	}
	return short, true
}

// bind gives m a place in the table and returns its entry.
func bind(vm *env.VM, m *class.Method, row *intrinsic.Row, b env.Binding) (heap.Meta, error) {
	table := &natives
	table.mu.Lock()
	defer table.mu.Unlock()
	instr := code.Instr{Op: b.Op}
	if row.Op != 0 {
		instr = row.Instr(m)
	}
	instr.X = uint32(table.count)
	b.Locks = m.Flags.Has(classfile.Synchronized)
	entry, err := loader.TryNewStub(vm, instr)
	if err != nil {
		return 0, err
	}
	table.bound[table.count] = b
	table.count++
	m.Record().Code = vm.Compiler.Stub(abi.StubFor(row))
	if row.IsAllocatingNative() {
		table.allocating = append(table.allocating, m)
		if vm.Compiler.Observed&front.Allocations != 0 {
			avoidStub(vm, m)
		}
	}
	return entry, nil
}

// ObserveAllocations has Go make all objects of natives from now on, also for compiled callers. The world is stopped,
// or the VM has yet to boot.
func ObserveAllocations(vm *env.VM) {
	debug.Observe(vm, front.Allocations, true)
	for _, m := range natives.allocating {
		avoidStub(vm, m)
	}
}

func avoidStub(vm *env.VM, m *class.Method) { m.Record().Code = vm.Compiler.Stub(abi.StubCallGo) }
