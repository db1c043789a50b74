// Package jit compiles hot methods to machine code, and keeps that code.
//
// The interpreter samples where it is; a method or a loop that has had enough samples is queued. Package front
// builds its graph, package opt optimises it, and package lower writes its code. Code that stays hot is compiled
// once more, thoroughly (promote.go).
//
// The code takes for granted what the profile and the loaded classes show. A guess that turns out wrong ends new calls
// of the code, and the method warms up again. A broken dependency (package deps) also ends the calls in progress.
package jit

import (
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/deps"
	"govm/runtime/event"
	"govm/runtime/intrinsic"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/front"
	"govm/runtime/jit/lower"
	"govm/runtime/jit/opt"
	"govm/runtime/jit/saved"
	"govm/runtime/jit/ssa"
	"govm/runtime/meta"
	"govm/runtime/store"
)

// Options are the compiler's flags.
type Options struct {
	// Enabled is false for -Xint. With Eager, every method is compiled at its first call.
	Enabled, Eager bool
	// Background lets the program go on while a method is compiled.
	Background bool
	// Threshold is how many calls and loop rounds make a method hot.
	Threshold              int
	CacheSize              int
	Inline, EscapeAnalysis bool
	// VectorLevel limits the processor's extensions, as -XX:UseAVX does. MaxVectorSize is in bytes, a power of two.
	VectorLevel, MaxVectorSize int
	VectorizeLoops             bool
	// With Thorough all code is compiled thoroughly, and with Promote that which stays hot.
	Thorough, Promote bool
	// Evict lets cold code make way when the cache is short of room.
	Evict bool
	// Verify checks the graph after every pass, and makes a panic in the compiler fatal.
	Verify bool
	// Observed is what a debugger needs to see. It changes only in a pause.
	Observed front.Observations
	// Excluded, NotInlined and Dumped choose methods. Any may be nil.
	Excluded, NotInlined, Dumped func(*class.Method) bool
	// Dump gets the graphs of the Dumped methods.
	Dump io.Writer
	// Store is nil if the run neither uses nor keeps code and the verifier's verdicts.
	Store *store.Store
	// Events is where the compiler publishes what it does.
	Events *event.Stream
}

// Blob is installed machine code.
type Blob struct {
	abi.Code
	Method *class.Method
	// Entry lists the slots that an on-stack replacement takes as arguments.
	Entry []code.Slot
	extent
	id    int
	unit  *unit
	loop  loopKey
	roots []heap.Ref
	// firstSites has, for each granule of the code, the first site that is past its start.
	firstSites []int32
	lateSites  atomic.Pointer[saved.LateSites]
	// Dependencies are what the code assumes.
	Dependencies deps.Set
	hidden       front.Observations
	// trapsLeft is how many more wrong guesses the code survives.
	trapsLeft        int
	retired, invalid bool
	Thorough         bool
	// isRestored is set for code from an earlier run.
	isRestored bool
	// points come from ticks. Superseded code was retired for a thorough successor.
	points     int
	superseded bool
	// dormant code gets no calls until a sample wakes it.
	dormant bool
	// Token is held by frozen frames. Retired code is held while it has an object.
	Token meta.Token
	held  bool
}

// IsInvalid reports whether the code must not go on from a safepoint.
func (b *Blob) IsInvalid() bool { return b.invalid }

// Compiler is the compiler and its code cache.
type Compiler struct {
	Options
	cache cache
	// resume and compiled are the interpreter's instructions that lead to compiled code.
	resume, compiled heap.Meta
	// interval is how many calls and loop rounds lie between samples, and hot how many samples make a method hot.
	interval int
	hot      uint8

	lastTick atomic.Int64

	// mu guards what follows. Only running threads and pauses take it, and they reach no safepoint with it.
	mu    sync.Mutex
	units map[*class.Method]*unit
	queue []*Task
	blobs []*Blob
	// active has the tasks that are being compiled, oldest first, and begun counts all that have been taken.
	active []*Task
	begun  int
	// dependents has, for each class, the code that a new subclass may prove wrong.
	dependents map[*class.Class][]*Blob
	// admitted counts the classes that have joined the hierarchy.
	admitted int
	lastID   int
	broken   error
	sweeping
	eviction
	saved savedCode
}

// New returns a compiler. If it cannot work here, it is not Enabled, and the error says why.
func New(options Options, resume, compiled heap.Meta) (*Compiler, error) {
	c := &Compiler{
		Options: options, resume: resume, compiled: compiled,
		units: make(map[*class.Method]*unit), dependents: make(map[*class.Class][]*Blob),
	}
	c.setThreshold()
	c.Enabled = c.Enabled && Supported()
	if !c.Enabled {
		return c, nil
	}
	size := heap.AlignUp(uintptr(max(options.CacheSize, 2*abi.StubsSize)), uintptr(os.Getpagesize()))
	if err := c.cache.reserve(int(size)); err != nil {
		c.Enabled = false
		return c, fmt.Errorf("cannot reserve the code cache: %w", err)
	}
	if c.Store != nil {
		c.saved.machine = sync.OnceValue(c.target)
		c.Store.Shaping = c.shaping
	}
	return c, nil
}

// CacheUsage returns the code cache's use and its size, in bytes.
func (c *Compiler) CacheUsage() (used, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.cache.used, len(c.cache.run)
}

// Stubs returns where the stubs are, once the first compilation has written them.
func (c *Compiler) Stubs() (stubs event.Code, areWritten bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stubs(), c.cache.used != 0
}

func (c *Compiler) stubs() event.Code {
	return event.Code{Address: c.cache.start(), Size: abi.StubsSize}
}

// Runtime is the VM as the compiler sees it, on the thread that compiles.
type Runtime interface {
	front.Runtime
	// Blocked runs f in a safe region.
	Blocked(f func())
	// Pin keeps one class loaded for as long as another is.
	Pin(user, used *class.Class)
	// Sweep calls the compiler's Sweep in a pause.
	Sweep(size int)
	// Collect asks for a collection of the whole heap.
	Collect()
}

// product is a function that has no place yet.
type product struct {
	*saved.Function
	size int
	// place writes the code for an offset in the code cache, and sets the function's Code.
	place func(to []byte, offset int)
}

// Compile carries out a task. The caller has kept its method's class loaded.
func (c *Compiler) Compile(task *Task, runtime Runtime) {
	start := time.Now()
	if restored := c.restore(task, runtime); restored != nil || task.onlyRestores {
		c.finishRestoring(task, restored, runtime)
		return
	}
	graph, assembly, err := c.assemble(task, runtime)
	if err != nil {
		c.finish(task, nil, event.Compilation{Outcome: event.Compiled, Time: time.Since(start), Err: err})
		return
	}
	defer graph.Release()
	f := &saved.Function{
		Entry: graph.Entry, Dependencies: graph.Dependencies, Pins: graph.Pins, Hidden: uint8(graph.Hidden),
	}
	made := &product{f, assembly.Size(), func(to []byte, offset int) {
		f.Code = assembly.Place(offset)
		copy(to, f.Bytes)
	}}
	c.prepare(made, runtime)
	blob := c.finish(task, made, event.Compilation{Outcome: event.Compiled, Time: time.Since(start)})
	if blob != nil && graph.Evidence != nil {
		c.saved.machine().MoveCode(f.Bytes, f.StubUses, -blob.offset)
		c.save(task, f, graph.Evidence, runtime)
	}
}

// prepare does what may reach a safepoint before a function is installed.
func (c *Compiler) prepare(p *product, runtime Runtime) {
	for _, pin := range p.Pins {
		runtime.Pin(pin.User, pin.Form)
	}
	c.makeRoom(p.size, runtime)
}

// finish ends a task. It installs the product, unless the outcome has an error, and returns its code or nil.
func (c *Compiler) finish(task *Task, p *product, outcome event.Compilation) *Blob {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.end(task)
	task.unit.restored = task.restored
	c.lastID++
	c.clock += int(c.hot)
	blob := &Blob{Method: task.Method, id: c.lastID, unit: task.unit, loop: task.loop, Thorough: task.thorough}
	blob.isRestored = outcome.Restored
	if outcome.Err == nil {
		outcome.Err = c.install(blob, p, task)
	}
	if old := task.unit.entryAt(task.loop).blob; old != nil && outcome.Err == nil {
		c.supersede(old)
	}
	task.unit.settle(blob, outcome.Err)
	c.report(blob, outcome)
	if outcome.Err != nil {
		return nil
	}
	return blob
}

func (c *Compiler) end(task *Task) {
	c.active = slices.DeleteFunc(c.active, func(other *Task) bool { return other == task })
}

func (c *Compiler) report(b *Blob, e event.Compilation) {
	if !c.Events.Compilation.HasSubscribers() {
		return
	}
	e.ID, e.Method = b.id, b.Method
	e.Thorough = b.Thorough
	e.Address, e.Size = c.Address(b), b.size
	if e.Err != nil {
		e.Outcome = event.Failed
	}
	e.LoopBCI = -1
	if b.loop.pc != 0 {
		e.LoopBCI = b.Method.BodyAt(b.loop.pc).BCI(b.loop.pc)
	}
	c.Events.Compilation.Publish(e)
}

// Address returns where the code begins.
func (c *Compiler) Address(b *Blob) uintptr { return c.cache.start() + uintptr(b.offset) }

func chosen(choice func(*class.Method) bool, m *class.Method) bool { return choice != nil && choice(m) }

// mayCompile leaves out the methods whose arguments are read from their frames.
func (c *Compiler) mayCompile(m *class.Method) bool {
	return !intrinsic.Of(m).With(intrinsic.PlainFrame) && !chosen(c.Excluded, m)
}

// panics is set by the linker in the tests' builds, where a panic in the compiler is fatal.
var panics string

func (c *Compiler) assemble(task *Task, runtime Runtime) (graph *front.Graph, assembly *lower.Assembly, err error) {
	// A fault in the compiler costs a user speed, not the program.
	defer func() {
		fault := recover()
		if fault == nil {
			return
		}
		if c.Verify || panics != "" {
			panic(fmt.Sprintf("compiling %s: %v", task.Method, fault))
		}
		err = fmt.Errorf("internal error: %v", fault)
	}()
	if isInOldBody(task.Method, task.loop.pc) || task.Method.Flags.Has(classfile.Native) || task.Method.Diverted {
		return nil, nil, errOutdated
	}
	target := c.target()
	target.IsPortable = c.saves(task)
	graph, err = front.Build(front.Request{
		HasMulAdd: target.HasMulAdd, Vectors: target.Vectors, IsPortable: target.IsPortable,
		Method: task.Method, Loop: task.loop.pc, Locks: task.loop.locks, Prune: task.prune,
		Thorough: task.thorough, IsLukewarm: task.isLukewarm, Interval: c.interval, CodeSize: c.codeSize,
		Observed: c.Observed,
		MayInline: func(m *class.Method) bool {
			return c.Inline && c.mayCompile(m) && !m.Diverted && !chosen(c.NotInlined, m)
		},
	}, runtime)
	if err != nil {
		return nil, nil, err
	}

	options := opt.Options{
		Thorough:       task.thorough,
		Speculate:      task.speculates,
		EscapeAnalysis: c.EscapeAnalysis,
		Vectors:        target.Vectors,
		Caution:        func(header *ssa.State) int { return task.hoistFailures[header.PC] },
		Check:          c.Verify,
	}
	options.IsLukewarm = task.isLukewarm
	if chosen(c.Dumped, task.Method) {
		options.Trace = func(pass string, f *ssa.Func) {
			fmt.Fprintf(c.Dump, "== %s, after the pass %s\n%s", task.Method, pass, f)
		}
	}
	record := task.Method.Meta
	if task.loop.pc != 0 {
		record = 0
	}
	runtime.Blocked(func() {
		if err := opt.Run(graph.Func, options); err != nil {
			panic(err)
		}
		assembly = target.Function(graph.Func, record)
	})
	if assembly.Size() > target.LargestCode {
		return nil, nil, front.ErrTooLarge
	}
	return graph, assembly, err
}

func (c *Compiler) codeSize(m *class.Method) int {
	if b := c.CodeOf(m); b != nil {
		return b.size
	}
	return 0
}

func (c *Compiler) install(b *Blob, p *product, task *Task) (err error) {
	if c.cache.write == nil && c.broken == nil {
		c.broken = c.cache.open(c.target(), c.resume)
		if c.broken != nil {
			c.Events.CompilerDisabled.Publish(c.broken)
		} else {
			c.Events.StubsWritten.Publish(c.stubs())
		}
	}
	if c.broken != nil {
		return c.broken
	}
	b.hidden = front.Observations(p.Hidden)
	isBroken := func(d deps.Dependency) bool {
		return (d.Kind != deps.KindOnlyTarget || task.admitted != c.admitted) && !d.Holds()
	}
	if p.Dependencies.Has(isBroken) || b.hidden&c.Observed != 0 {
		return errOutdated
	}
	b.extent, err = c.cache.allocate(p.size)
	if err != nil {
		b.unit.unplacedSize = p.size
		return err
	}
	p.place(c.cache.write[b.offset:][:p.size], b.offset)
	b.Code, b.Entry = p.Code, p.Entry
	b.Dependencies = p.Dependencies
	table := unsafe.Add(unsafe.Pointer(&c.cache.write[b.offset]), b.RootsOffset)
	b.roots = unsafe.Slice((*heap.Ref)(table), len(b.Roots))
	for i, root := range b.Roots {
		b.roots[i] = *root
	}
	for i, word := range b.Words {
		*(*uint32)(unsafe.Add(table, 4*(b.FirstWord+i))) = word.Bits()
	}
	b.Bytes, b.Roots = nil, nil
	b.Words, b.StubUses = nil, nil
	c.blobs = append(c.blobs, b)
	for _, d := range b.Dependencies.OnlyTargets() {
		c.dependents[d.Class] = append(c.dependents[d.Class], b)
	}
	b.lateSites.Store(p.LateSites)
	if p.LateSites == nil {
		b.indexSites()
	}
	c.cache.own(b.extent, b)
	c.cache.publish(b.extent)
	c.openEntry(b)
	return nil
}

// openEntry sends the calls of a method to its code. A loop's code has no entry: only Sample leads to it.
func (c *Compiler) openEntry(b *Blob) {
	if b.loop.pc == 0 {
		setEntries(b.Method, meta.Entries{Entry: c.compiled, Code: c.Address(b)})
	}
}

// closeEntry sends them to the interpreter again.
func (c *Compiler) closeEntry(b *Blob) {
	if b.loop.pc == 0 {
		setEntries(b.Method, meta.Entries{Entry: b.Method.Body.Load().Start, Code: c.Stub(abi.StubInterpret)})
	}
}

func setEntries(m *class.Method, entries meta.Entries) {
	m.Record().Code, m.Record().Entry = entries.Code, entries.Entry
}
