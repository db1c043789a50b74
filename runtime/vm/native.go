package vm

import (
	"strings"
	"sync"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
)

// Native is a method written in Go. It runs on the calling thread, which is running: it wraps anything that may
// block in Thread.Blocked.
type Native func(t *Thread, a Args) Value

// Natives is the table of natives: for each class's name, the function that lists its methods. That function is
// called when the class first needs it, so the table costs almost nothing at start-up.
type Natives map[string]func(m Methods)

// Methods are the natives of one class, by name and descriptor.
type Methods map[Signature]binding

// Signature is a method's name and descriptor.
type Signature struct{ Name, Descriptor string }

type binding struct {
	run      Native
	shortcut code.Instr
	// standsIn is set if the native replaces a method that has bytecode.
	standsIn   bool
	locks      bool
	short      Short
	shortCalls int32
}

func signatureOf(method string) Signature {
	split := strings.IndexByte(method, '(')
	return Signature{method[:split], method[split:]}
}

// Add adds a native, given its name followed by its descriptor. It is used only if the JDK declares the method
// native.
func (m Methods) Add(method string, run Native) {
	m[signatureOf(method)] = binding{run: run, shortcut: code.Instr{Op: code.Native}}
}

// Empty adds natives that have nothing to do on this VM, such as registerNatives and initIDs.
func (m Methods) Empty(methods ...string) {
	for _, method := range methods {
		m.Shortcut(method, code.ReturnNothing, 0)
	}
}

// Shortcut lets the interpreter run the common case of a native. If the operation has no other case, the native
// need not have been added.
func (m Methods) Shortcut(method string, op code.Op, traits uint8) {
	b := m[signatureOf(method)]
	b.shortcut = code.Instr{Op: op, N: traits}
	m[signatureOf(method)] = b
}

// Alias makes a native serve under another name or descriptor too.
func (m Methods) Alias(method, known string) { m[signatureOf(method)] = m[signatureOf(known)] }

// Constant returns a native that always gives the same answer.
func Constant(v Value) Native { return func(*Thread, Args) Value { return v } }

const maxBoundNatives = 4096

type nativeTable struct {
	mu      sync.Mutex
	methods map[string]Methods
	// bound never moves, so that calls can read it without the lock.
	bound [maxBoundNatives]binding
	count int
}

// bindNative returns the entry for a method that Go implements, or 0.
func (t *Thread) bindNative(m *class.Method) heap.Meta {
	vm := t.VM
	if m.IsSpecialized() {
		t.findHandlePath()
		instr, ok := handleIntrinsic(m)
		if m.Record().Traits = meta.Hidden | meta.Plumbing; !ok {
			return 0
		}
		return t.stub(instr)
	}
	list := vm.Natives[m.Class.Name]
	if list == nil || !m.Class.Loader.Builtin || m.Class.Module().Name == "" {
		return 0
	}
	var entry heap.Meta
	t.WithMetaspace(func() (err error) {
		entry, err = vm.bind(m, list)
		return err
	})
	return entry
}

// bind gives m a place in the table and returns its entry, or 0 if list has nothing for it.
func (vm *VM) bind(m *class.Method, list func(Methods)) (heap.Meta, error) {
	table := &vm.natives
	table.mu.Lock()
	defer table.mu.Unlock()
	b, found := table.find(m, list)
	if !found || !m.Flags.Has(classfile.Native) && (!b.standsIn || !vm.UseStandIns) {
		return 0, nil
	}
	b.locks, b.shortcut.X = m.Flags.Has(classfile.Synchronized), uint32(table.count)
	entry, err := vm.newStub(b.shortcut)
	if err != nil {
		return 0, err
	}
	table.bound[table.count] = b
	table.count++
	m.Record().Code = vm.Compiler.Stub(abi.StubFor(m))
	return entry, nil
}

// find looks a method up among those that list gives. The caller holds the lock.
func (table *nativeTable) find(m *class.Method, list func(Methods)) (b binding, found bool) {
	if table.methods == nil {
		table.methods = make(map[string]Methods)
	}
	methods := table.methods[m.Class.Name]
	if methods == nil {
		methods = make(Methods)
		list(methods)
		table.methods[m.Class.Name] = methods
	}
	b, found = methods[Signature{m.Name, m.Descriptor}]
	return b, found
}

// rebind finds the function for the top frame's native, which was bound in the start-up snapshot.
func (t *Thread) rebind(b *binding) {
	m, table := t.top().Method(), &t.VM.natives
	table.mu.Lock()
	defer table.mu.Unlock()
	found, _ := table.find(m, t.VM.Natives[m.Class.Name])
	heap.KeepOrder() // other threads read it without the lock
	b.short, b.run = found.short, found.run
}

func (t *Thread) callNative(b *binding) {
	if b.run == nil {
		t.rebind(b)
	}
	if b.short.Below != 0 && b.shortCalls < shortCallsBeforeLessons+lessons && t.isLesson(b) {
		t.PC = t.translate(t.top().Method()).Start
		return
	}
	if b.locks {
		t.Lock(t.methodMonitor())
	}
	result := b.run(t, Args{t.FP})
	if b.locks {
		t.unlockFrame()
	}
	if t.declined {
		t.declined = false
		t.PC = t.translate(t.top().Method()).Start
		return
	}
	if t.jumped {
		t.jumped = false
		return
	}
	t.returnFromFrame(result)
}
