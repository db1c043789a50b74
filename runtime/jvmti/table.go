package jvmti

import (
	"govm/runtime/cc"
	"govm/runtime/env"
	"govm/runtime/jni"
)

// Function is a row of the function table.
type Function struct {
	// Index is the function's number in jvmti.h, which counts from 1.
	Index int
	Name  string
	// Since is the first release of the JDK that has the function, unless 17 has.
	Since  int
	Needs  Capabilities
	Phases Phases
	// Heapless functions touch no Java object. They run on any thread, also in a pause, and do not leave C's safe
	// region. Any other runs on a running Java thread, except in the OnLoad phase, when there is none.
	Heapless bool
	Run      func(c *Call)
}

// InLivePhase returns the row of a function that is for the live phase alone.
func InLivePhase(index int, name string, needs Capabilities, run func(*Call)) Function {
	return Function{Index: index, Name: name, Needs: needs, Phases: Live, Run: run}
}

// WithoutHeap returns the row of a Heapless function that needs no capability.
func WithoutHeap(index int, name string, phases Phases, run func(*Call)) Function {
	return Function{Index: index, Name: name, Phases: phases, Heapless: true, Run: run}
}

// functionCount is the length of the latest release's table.
const functionCount = 156

// Table is what the families have registered.
type Table struct {
	VM *env.VM
	// WatchVirtualThreads makes sure that ForgetThread is called at their ends, which compiled code may not report.
	WatchVirtualThreads func(c *Call)

	functions               [functionCount]Function
	offered, offeredAtStart Capabilities
	sources                 [eventCount][]*source
	onCapabilities          []func(c *Call)
	onDispose               []func(c *Call)
	// pointers is what a jvmtiEnv points to.
	pointers [functionCount]uintptr
}

// table is nil until Open.
var table *Table

// Open builds the table from the families. Call it once, before the first NewEnvironment. C must be available.
func Open(vm *env.VM, phase Phases, families ...func(*Table)) {
	table = &Table{VM: vm}
	SetPhase(phase)
	registerEnvironment(table)
	registerCapabilities(table)
	registerEvents(table)
	registerStorage(table)
	for _, register := range families {
		register(table)
	}
	for i := range table.functions {
		table.pointers[i] = table.functions[i].Pointer()
	}
}

// VM returns the process's VM.
func VM() *env.VM { return table.VM }

// Add adds those of the functions that the JDK's release has.
func (t *Table) Add(functions ...Function) {
	for _, f := range functions {
		if t.functions[f.Index-1].Run != nil {
			panic("jvmti: " + f.Name + " has the index of " + t.functions[f.Index-1].Name)
		}
		if f.Since <= t.VM.Feature {
			t.functions[f.Index-1] = f
		}
	}
}

// Offer lets environments add the capabilities at any time.
func (t *Table) Offer(c Capabilities) { t.offered |= c }

// OfferAtStart lets environments add the capabilities in the OnLoad phase, and later if one has done so then.
func (t *Table) OfferAtStart(c Capabilities) { t.offeredAtStart |= c }

// OnCapabilities has changed called at the end of each call that adds or gives up capabilities.
func (t *Table) OnCapabilities(changed func(c *Call)) {
	t.onCapabilities = append(t.onCapabilities, changed)
}

// OnDispose has dispose called in DisposeEnvironment, once the environment gets no more events.
func (t *Table) OnDispose(dispose func(c *Call)) { t.onDispose = append(t.onDispose, dispose) }

// Pointer makes a C function of the row. An extension function is a row that has no index.
func (f *Function) Pointer() uintptr {
	pointer, err := cc.NewCallback(func(in *cc.Incoming) { in.Return(uint64(f.serve(in))) })
	if err != nil {
		cc.Abort("cannot set up JVMTI: " + err.Error())
	}
	return pointer
}

func (f *Function) serve(in *cc.Incoming) (code Error) {
	c := &Call{in: in, Env: environmentAt(in.Pointer(0)), JNI: jni.Current()}
	phase := c.Env.Phase()
	switch {
	case f.Run == nil:
		return ErrNotAvailable
	case f.Phases&phase == 0:
		return ErrWrongPhase
	case !f.Heapless && c.JNI == nil && phase != OnLoad:
		return ErrUnattachedThread
	case c.Env == nil:
		return ErrInvalidEnvironment
	case !c.Env.Has(f.Needs):
		return ErrMustPossessCapability
	case f.Heapless || c.JNI == nil:
		code = Catch(func() { f.Run(c) })
	default:
		c.Thread = c.JNI.Thread
		c.JNI.Enter(func() { code = c.runInJava(f.Run) })
	}
	if code != ErrNone {
		c.freeResults()
	}
	return code
}

// runInJava turns an exception into an error, since a function leaves none pending.
func (c *Call) runInJava(run func(*Call)) (code Error) {
	thrown := c.Thread.Try(func() { code = Catch(func() { run(c) }) })
	switch {
	case thrown.IsNull():
		return code
	case c.Thread.IsInstance(thrown, env.OutOfMemoryError):
		return ErrOutOfMemory
	}
	return ErrInternal
}
