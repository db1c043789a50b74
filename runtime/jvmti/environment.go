package jvmti

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"govm/runtime/cc"
)

// Environment is a jvmtiEnv.
type Environment struct {
	// pointer is what C has. It leads to the table of functions.
	pointer *uintptr
	// Number counts the environments in the order of their creation.
	Number int
	// Version is the one that the agent has asked for.
	Version      int32
	capabilities atomic.Uint64
	storage      atomic.Uintptr
	// threadStorage maps a ThreadKey to a uintptr.
	threadStorage sync.Map
	// locals maps each *Local[T] to its *T.
	locals sync.Map
	listening
}

// environments has the live ones. Its lock also guards their capabilities, and changes of what they listen to.
var environments struct {
	mu   sync.Mutex
	live atomic.Pointer[[]*Environment]
	// pointers keeps those of the disposed ones too, since C may still call through them.
	pointers []*uintptr
}

// Environments returns the live environments, oldest first. Any goroutine may call it.
func Environments() []*Environment {
	if live := environments.live.Load(); live != nil {
		return *live
	}
	return nil
}

// Pointer returns the jvmtiEnv pointer.
func (e *Environment) Pointer() uintptr { return uintptr(unsafe.Pointer(e.pointer)) }

// IsDisposed reports whether the agent has given e up.
func (e *Environment) IsDisposed() bool { return environmentAt(e.Pointer()) == nil }

func environmentAt(pointer uintptr) *Environment {
	for _, e := range Environments() {
		if e.Pointer() == pointer {
			return e
		}
	}
	return nil
}

const (
	interfaceMask  = 0x70000000
	jvmtiInterface = 0x30000000
)

// IsVersion reports whether a version that C gives to GetEnv is one of JVMTI.
func IsVersion(version int32) bool { return version&interfaceMask == jvmtiInterface }

// NewEnvironment answers GetEnv for such a version.
func NewEnvironment(version int32) (pointer uintptr, status int32) {
	const detached, wrongVersion = -2, -3
	if !isSupported(int(version>>16&0xFFF), int(version>>8&0xFF)) {
		return 0, wrongVersion
	}
	if CurrentPhase()&(OnLoad|Live) == 0 {
		return 0, detached
	}
	environments.mu.Lock()
	defer environments.mu.Unlock()
	functions := uintptr(unsafe.Pointer(&table.pointers))
	e := &Environment{pointer: &functions, Number: len(environments.pointers), Version: version}
	environments.pointers = append(environments.pointers, e.pointer)
	live := append(slices.Clone(Environments()), e)
	environments.live.Store(&live)
	return e.Pointer(), 0
}

func isSupported(major, minor int) bool {
	switch major {
	case 1:
		return minor <= 2
	case 9, 11:
		return minor == 0
	}
	return major >= 13 && major <= table.VM.Feature
}

// Local is a family's state for each environment. Declare one as a package variable.
type Local[T any] struct {
	_ byte // gives it an address of its own
}

// Of returns e's value, which starts as the zero value. Any goroutine may call it.
func (l *Local[T]) Of(e *Environment) *T {
	value, ok := e.locals.Load(l)
	if !ok {
		value, _ = e.locals.LoadOrStore(l, new(T))
	}
	return value.(*T)
}

func registerEnvironment(t *Table) {
	anywhere := func(index int, name string, run func(*Call)) Function {
		return Function{Index: index, Name: name, Phases: AnyPhase, Heapless: true, Run: run}
	}
	t.Add(
		anywhere(46, "Allocate", allocate),
		anywhere(47, "Deallocate", func(c *Call) { cc.Free(c.Pointer(1)) }),
		anywhere(88, "GetVersionNumber", func(c *Call) { c.SetInt(1, jvmtiInterface|t.VM.Feature<<16) }),
		anywhere(128, "GetErrorName", getErrorName),
		anywhere(129, "GetJLocationFormat", getJLocationFormat),
		anywhere(133, "GetPhase", getPhase),
		anywhere(147, "GetEnvironmentLocalStorage", func(c *Call) { *Out[uintptr](c, 1) = c.Env.storage.Load() }),
		anywhere(148, "SetEnvironmentLocalStorage", func(c *Call) { c.Env.storage.Store(c.Pointer(1)) }),
		Function{Index: 127, Name: "DisposeEnvironment", Phases: AnyPhase, Run: disposeEnvironment},
	)
}

func allocate(c *Call) {
	result := Out[uintptr](c, 2)
	Require(c.Long(1) >= 0, ErrIllegalArgument)
	*result = c.allocate(uintptr(c.Long(1)))
}

func getErrorName(c *Call) {
	name := Error(c.Int(1)).name()
	Require(name != "", ErrIllegalArgument)
	c.SetText(2, "JVMTI_ERROR_"+name)
}

func getJLocationFormat(c *Call) {
	const bytecodeIndex = 1
	*Out[int32](c, 1) = bytecodeIndex
}

func getPhase(c *Call) {
	numbers := map[Phases]int{OnLoad: 1, Primordial: 2, Start: 6, Live: 4, Dead: 8}
	c.SetInt(1, numbers[c.Env.Phase()])
}

func disposeEnvironment(c *Call) {
	c.changeListening(func() {
		live := slices.DeleteFunc(slices.Clone(Environments()), func(e *Environment) bool { return e == c.Env })
		environments.live.Store(&live)
	})
	for _, dispose := range table.onDispose {
		dispose(c)
	}
	c.changeCapabilities(func(Capabilities) Capabilities { return 0 })
}
