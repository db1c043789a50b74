package front

import (
	"errors"
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/deps"
	"govm/runtime/intrinsic"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/saved"
	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
	"govm/runtime/thread"
)

// Runtime is the VM as the builder sees it, on a running thread.
type Runtime interface {
	saved.Runtime
	// RunsInGo reports whether Go runs a method in place of its bytecode, and which calls may inline that anyway.
	RunsInGo(m *class.Method) (intrinsic.Short, bool)
	// Poll is a safepoint.
	Poll()
}

// Request says what to compile.
type Request struct {
	Method *class.Method
	// Loop is where to enter, for on-stack replacement, with Locks monitors held; 0 for the method's start.
	Loop  heap.Meta
	Locks int
	// Prune lets the profile decide which branches are compiled.
	Prune bool
	// Observed is what the code must let a debugger see.
	Observed Observations
	// Thorough is for code that has stayed hot: it inlines more, and prepares for the costlier passes.
	Thorough bool
	// IsLukewarm is for code that is to be small, since it does not run for long.
	IsLukewarm bool
	// IsPortable is for code that is to be saved: see evidence.go.
	IsPortable bool
	// HasMulAdd says that the machine can compute an ssa.MulAdd.
	HasMulAdd bool
	Vectors   simd.Unit
	// Interval is how many calls and loop rounds lie between the interpreter's samples.
	Interval int
	// MayInline reports whether a method may be inlined at all, and CodeSize how large its own code is, if it has any.
	MayInline func(*class.Method) bool
	CodeSize  func(*class.Method) int
}

// Graph is a built function and what it takes for granted.
type Graph struct {
	*ssa.Func
	// Entry lists the slots that are the parameters of an on-stack replacement.
	Entry []code.Slot
	// Dependencies are what the code assumes about classes and methods.
	Dependencies deps.Set
	// Pins are method-handle forms that must stay loaded for as long as the class that uses them.
	Pins []saved.Pin
	// Hidden is what a debugger cannot see of the code.
	Hidden Observations
	// Evidence is nil unless the request IsPortable.
	Evidence *saved.Evidence
}

// The limits on a method that is compiled.
const (
	MaxInstrs = 8000
	maxSlots  = 1024
)

// The reasons that a method cannot be compiled.
var (
	ErrTooLarge    = errors.New("the method is too large")
	ErrIrreducible = errors.New("a loop has more than one entry")
	ErrUnbalanced  = errors.New("monitors are not used in pairs")
)

type builder struct {
	Graph
	Request
	runtime  Runtime
	analyses map[*class.Method]*analysis
	roots    []*ssa.Value
	// isPublic says for each root whether its numbers may go into saved code.
	isPublic []bool
	// block is where values are added. It is nil once control cannot get any further.
	block *ssa.Block
	*scope
	err error
}

// scope is a method being built, the root or an inlined one.
type scope struct {
	*analysis
	parent *scope
	caller *ssa.State
	// depth counts the inlined methods that the limits apply to.
	depth   int
	node    *node
	index   int
	slots   []*ssa.Value
	locks   []*ssa.Value
	state   *ssa.State // before the instruction in hand, once it is asked for
	returns []arrival
}

// arrival is an edge that waits for the block that it leads to.
type arrival struct {
	from         *ssa.Block
	slots, locks []*ssa.Value
	// state is for the Goto, and may be nil.
	state *ssa.State
}

// Build builds the graph for a request.
func Build(request Request, runtime Runtime) (*Graph, error) {
	b := &builder{Graph: Graph{Func: ssa.NewFunc()}, Request: request, runtime: runtime}
	b.analyses = make(map[*class.Method]*analysis)
	if body := request.Method.Body.Load(); body.Length() > MaxInstrs || body.Slots > maxSlots {
		return nil, ErrTooLarge
	}
	if request.IsPortable {
		b.Evidence = &saved.Evidence{Selectors: make(map[heap.Meta]saved.Selector)}
	}
	b.block = b.NewBlock(1)
	s := &scope{analysis: b.analysis(request.Method)}
	s.slots = b.emptyFrame(s.Slots)
	start := 0
	if request.Loop == 0 {
		for i, kind := range parameters(request.Method) {
			s.slots[i] = b.param(i, code.KindOf(kind))
			s.slots[i].Known = b.declared(request.Method.Class, kind)
		}
		if !request.Method.IsStatic() {
			s.slots[0].Known = ssa.Declared(request.Method.Class)
			s.slots[0].NonNull = true
		}
	} else {
		start = s.Index(request.Loop)
		b.enterLoop(s, start)
	}
	b.run(s, start)
	return &b.Graph, b.err
}

// emptyFrame has a value in every slot, since the register code may copy the unused half of a long.
func (b *builder) emptyFrame(size int) []*ssa.Value {
	return slices.Repeat([]*ssa.Value{b.int(0)}, size)
}

func (b *builder) param(index int, t ssa.Type) *ssa.Value {
	v := b.block.Add(b.New(ssa.Param, t))
	v.Aux = int64(index)
	return v
}

func (b *builder) enterLoop(s *scope, start int) {
	for i := range s.slots {
		if slot := code.SlotOf(i); s.liveBefore(start).has(slot) && s.kind(start, slot) != ssa.Void {
			s.slots[i] = b.param(len(b.Entry), s.kind(start, slot))
			b.Entry = append(b.Entry, slot)
		}
	}
	if len(b.Entry) > thread.MaxArgs {
		b.err = ErrTooLarge
	}
	for range b.Locks { // these have no object, so the interpreter unlocks them
		s.locks = append(s.locks, b.New(ssa.Lock, ssa.Void))
	}
}

func (b *builder) analysis(m *class.Method) *analysis {
	if b.analyses[m] == nil {
		b.analyses[m] = analyse(m, b.Prune, b.Observed)
	}
	return b.analyses[m]
}

// mention keeps a class loaded during compilation, and ties the code to it.
func (b *builder) mention(c *class.Class) *class.Class {
	if c != nil && b.IsPortable {
		addOnce(&b.Evidence.Classes, c)
	}
	if c != nil && c.Record.Unloadable && b.Dependencies.Add(deps.Loaded(c)) {
		b.runtime.Keep(c.Mirror())
	}
	return c
}

// omitInitCheck notes that the code uses c without a check for its initialisation.
func (b *builder) omitInitCheck(c *class.Class) {
	if c.IsInitialized() { // or else the library has linked a call from within c's initialiser
		b.Dependencies.Add(deps.Initialized(c))
	}
}

// run builds a method's body from the given instruction.
func (b *builder) run(s *scope, start int) {
	nodes := s.nodes
	s.nodes = nil // building uses them up
	if nodes == nil || start != 0 {
		nodes = s.flow(start, b.Prune)
	}
	if nodes == nil {
		b.err = ErrIrreducible
		return
	}
	b.scope = s
	call := b.Origin
	defer func() { b.scope, b.Origin = s.parent, call }()
	b.Sources = append(b.Sources, abi.Source{Method: s.method, Start: s.PC(0), Call: call})
	b.Origin = abi.Origin{Source: uint16(len(b.Sources)), Index: uint16(start)}
	b.mention(s.method.Class)
	b.noteBody()
	b.Dependencies.Add(deps.Body(s.method, s.Version))
	if slices.Contains(s.entered, true) {
		b.Hidden |= Throws
	}
	b.jump(nodes[0])
	for _, n := range nodes {
		if len(n.arrivals) == 0 || b.err != nil {
			continue
		}
		s.node, s.index = n, n.start
		b.Origin.Index = uint16(s.index)
		b.join(n)
		if n.loop == n {
			b.openLoop(n)
		}
		for b.block != nil && b.err == nil {
			s.state = nil
			b.Origin.Index = uint16(s.index)
			b.noteInstr()
			b.step(&s.Instrs[s.index])
			s.index, _ = s.Next(s.index)
			if b.block != nil && s.isLeader[s.index] {
				b.jump(n.succ(s.index))
			}
		}
	}
}

// leave ends the current block with an edge that is linked later.
func (b *builder) leave(slots []*ssa.Value, state *ssa.State) arrival {
	a := arrival{b.block, b.List(slots), slices.Clip(b.locks), state}
	b.block = nil
	return a
}

func (b *builder) jump(to *node) {
	var state *ssa.State
	if len(to.preds) > 1 || len(to.arrivals) > 0 {
		state = b.stateAt(to.start)
	}
	if to.header == nil {
		to.arrivals = append(to.arrivals, b.leave(b.slots, state))
		return
	}
	b.keepVectorClasses(to)
	if b.block == nil {
		return
	}
	for i, phi := range to.header.Phis {
		phi.Args = append(phi.Args, b.get(to.phiSlots[i], phi.Type))
	}
	b.requireLocks(to.locks)
	b.goTo(to.header, state)
}

// goTo ends the current block with a Goto that has a state, or nil.
func (b *builder) goTo(to *ssa.Block, state *ssa.State) {
	control := b.end(ssa.Goto)
	control.State = state
	control.Block.Link(to)
}

func (b *builder) requireLocks(locks []*ssa.Value) {
	if !slices.Equal(locks, b.locks) {
		b.err = ErrUnbalanced
	}
}

// end adds the current block's control.
func (b *builder) end(op ssa.Op, args ...*ssa.Value) *ssa.Value {
	control := b.block.Add(b.New(op, ssa.Void, args...))
	b.block = nil
	return control
}

// merge continues from the given edges, and returns the slots there. The function says which type a slot that
// differs between them has, or Void if it is dead.
func (b *builder) merge(arrivals []arrival, kind func(slot int) ssa.Type) []*ssa.Value {
	slots := arrivals[0].slots
	b.locks = arrivals[0].locks
	if len(arrivals) == 1 {
		b.block = arrivals[0].from
		return slots
	}
	merged := b.NewBlock(0)
	for i, first := range slots {
		if !slices.ContainsFunc(arrivals, func(a arrival) bool { return a.slots[i] != first }) {
			continue
		}
		t := kind(i)
		if t == ssa.Void {
			slots[i] = b.int(0)
			continue
		}
		phi := b.New(ssa.Phi, t)
		for _, a := range arrivals {
			b.block = a.from
			phi.Args = append(phi.Args, b.as(a.slots[i], t))
		}
		if t == ssa.Ref {
			slots[i] = ssa.Shared(phi.Args...)
			if slots[i] != nil { // they differ only in what was checked on the way
				continue
			}
			phi.Known = ssa.Meet(phi.Args)
		}
		slots[i] = merged.AddPhi(phi)
	}
	for _, a := range arrivals {
		b.requireLocks(a.locks)
		b.block, merged.Frequency = a.from, merged.Frequency+a.from.Frequency
		b.goTo(merged, a.state)
	}
	b.block = merged
	return slots
}

func (b *builder) join(n *node) {
	b.slots = b.merge(n.arrivals, func(i int) ssa.Type {
		if slot := code.SlotOf(i); b.liveBefore(n.start).has(slot) {
			return b.kind(n.start, slot)
		}
		return ssa.Void
	})
}

// loopRounds is how often a loop is taken to run.
const loopRounds = 10

func (b *builder) openLoop(n *node) {
	entryState := b.stateAt(n.start)
	b.reboxVectors(n)
	n.header, n.locks = b.NewHeader(loopRounds*b.block.Frequency), b.locks
	for i := range b.slots {
		slot := code.SlotOf(i)
		if !n.assigned.has(slot) || !b.liveBefore(n.start).has(slot) {
			continue
		}
		if t := b.kind(n.start, slot); t != ssa.Void {
			b.slots[i] = n.header.AddPhi(b.newLoopPhi(b.get(slot, t)))
			n.phiSlots = append(n.phiSlots, slot)
		}
	}
	b.goTo(n.header, entryState)
	b.block, b.state = n.header, nil
	b.addWithState(b.New(ssa.Poll, ssa.Void))
}

// capture returns the state of the current frame at pc.
func (b *builder) capture(pc heap.Meta, live slotSet) *ssa.State {
	const usual = 32
	slots, values := make([]code.Slot, 0, usual), make([]*ssa.Value, 0, usual)
	for i, v := range b.slots {
		if slot := code.SlotOf(i); live.has(slot) {
			slots, values = append(slots, slot), append(values, v)
		}
	}
	return b.Track(&ssa.State{
		Caller: b.caller, Method: b.method, PC: pc,
		Slots: slices.Clone(slots), Values: b.List(values), Locks: b.locks,
	})
}

// before returns the state from which the interpreter would run the instruction in hand.
func (b *builder) before() *ssa.State {
	if b.state == nil {
		b.state = b.capture(b.PC(b.index), b.liveBefore(b.index))
	}
	return b.state
}

// duringCall returns the state while the call in hand is in progress.
func (b *builder) duringCall() *ssa.State {
	link := b.Instrs[b.index].Link()
	live := b.liveDuring(b.index, make(slotSet, b.stride), []code.Slot{link.Result})
	b.addObservedLocals(b.index, live)
	return b.capture(link.Next-code.InstrSize, live)
}
