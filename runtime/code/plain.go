package code

import (
	"slices"

	"govm/gc/heap"
	cf "govm/runtime/classfile"
	"govm/runtime/meta"
)

// A debugger must be able to stop before any bytecode, and an ordinary body fuses several into one instruction. So a
// body can get a plain twin, in which each bytecode begins with a Gate and finds all its operands in their own slots.
// Twins have frames of the same size and layout, so a frame can change from one to the other where it stands
// (resumption.go).

// Stops are the reasons to leave the interpreter at a Gate. It does if the Gate's N and the thread's Stops share one.
type Stops uint8

// The reasons.
const (
	// StopEntry is on the Gate that comes before the first bytecode's, and StopStep on all others.
	StopEntry Stops = 1 << iota
	StopStep
	StopReturn
	// StopRejoin is where a frame can go back to the fused body, unless that is diverted.
	StopRejoin
	StopBreakpoint
	StopWatch
	// StopProbe is where the fused body has probes, for which the Gate stands in.
	StopProbe

	// UsualStops are those of a thread that no debugger follows.
	UsualStops = StopRejoin | StopBreakpoint | StopWatch | StopProbe
)

// Plain is the plain twin of a body.
type Plain struct {
	*Body
	Fused *Body
	// gates has the index of each position's Gate.
	gates map[position]int
	// resumptions are by the index of a fused instruction, and rejoins has such an index for that of a Gate.
	resumptions map[int]resumption
	rejoins     map[int]int
	// diverted has the operations that Divert has replaced, by their index in the fused body.
	diverted map[int]Op
	// points has the fused body's probe points, by the index of the Gate that stands in for them.
	points map[int][]int
}

// Plain returns the plain body that b has or is, or nil.
func (b *Body) Plain() *Plain { return b.plain.Load() }

// IsPlain reports whether b is a plain twin.
func (b *Body) IsPlain() bool { return b.isPlain }

// MakePlain is Plain for a body that is to have one. Its arguments are those with which b was translated.
func (b *Body) MakePlain(class heap.Meta, arena *meta.Arena) (*Plain, error) {
	if p := b.Plain(); p != nil {
		return p, nil
	}
	t := b.retranslator()
	t.class, t.isPlain = class, true
	if err := t.translate(); err != nil {
		return nil, err
	}
	t.Slots = b.Slots
	if err := t.install(arena); err != nil {
		return nil, err
	}
	p := &Plain{Body: t.Body, Fused: b, gates: t.gates, resumptions: b.findResumptions(), rejoins: map[int]int{}}
	p.Version, p.Obsolete = b.Version, b.Obsolete
	for index, r := range p.resumptions {
		if r.isLabel {
			p.rejoins[p.gates[r.at]] = index
		}
	}
	p.allowRejoining(true)
	p.placeProbes()
	p.plain.Store(p)
	b.plain.CompareAndSwap(nil, p)
	return b.Plain(), nil
}

func (b *Body) retranslator() *translator {
	return &translator{
		Body:  &Body{Bytecode: b.Bytecode, file: b.file, method: b.method},
		bytes: b.Bytecode.Bytes, pool: &b.file.Pool,
	}
}

// beginPlain comes before a plain body's first bytecode. As a branch target, no bytecode is fused with another.
func (t *translator) beginPlain() {
	for bci := range t.isTarget {
		t.isTarget[bci] = true
	}
	t.gates = make(map[position]int)
	t.emit(Instr{Op: Gate, N: uint8(StopEntry)})
}

// gate emits the Gate of the bytecode in hand.
func (t *translator) gate(op cf.Op) {
	stops := StopStep
	if op >= cf.Ireturn && op <= cf.Return {
		stops |= StopReturn
	}
	t.gates[t.at] = len(t.instrs)
	t.emit(Instr{Op: Gate, N: uint8(stops)})
}

// Stops returns the reasons to stop at a Gate.
func (i *Instr) Stops() Stops { return Stops(i.N) }

func (p *Plain) setStop(index int, stop Stops, isSet bool) {
	gate := InstrAt(p.PC(index))
	gate.N &^= uint8(stop)
	if isSet {
		gate.N |= uint8(stop)
	}
}

// Mark gives each Gate those of StopBreakpoint and StopWatch that its bytecode has in marks. The world is stopped.
func (p *Plain) Mark(marks map[int]Stops) {
	for at, index := range p.gates {
		_, bci := p.split(at)
		p.setStop(index, StopBreakpoint|StopWatch, false)
		p.setStop(index, marks[bci], true)
	}
}

func (p *Plain) allowRejoining(allowed bool) {
	for index := range p.rejoins {
		p.setStop(index, StopRejoin, allowed)
	}
}

// Divert makes every frame of the fused body stop at a Diverted as soon as it can change to the plain one. So no stack
// need be searched. The fused body must not be compiled until Restore. The world is stopped.
func (p *Plain) Divert() {
	if p.diverted != nil {
		return
	}
	p.diverted = make(map[int]Op)
	for index := range p.resumptions {
		if instr := InstrAt(p.Fused.PC(index)); !p.Fused.sites[index].calling {
			p.diverted[index], instr.Op = instr.Op, Diverted
		}
	}
	p.allowRejoining(false)
}

// Restore undoes Divert. The world is stopped.
func (p *Plain) Restore() {
	for index, op := range p.diverted {
		if slices.Contains([]Op{CallEmpty, CallObjectInit, CallGet32}, op) { // its callee may have changed meanwhile
			op = Resolve
		}
		if instr := InstrAt(p.Fused.PC(index)); instr.Op == Diverted { // or else a thread was just linking it
			instr.Op = op
		}
	}
	p.diverted = nil
	p.allowRejoining(true)
}

// Rejoin returns the instruction of the fused body at which a frame goes on from a Gate with StopRejoin.
func (p *Plain) Rejoin(gate heap.Meta) heap.Meta { return p.Fused.PC(p.rejoins[p.Index(gate)]) }

// GateOf returns the Gate of the bytecode that the plain instruction at pc stands for.
func (p *Plain) GateOf(pc heap.Meta) heap.Meta { return p.PC(p.gates[p.site(pc).at]) }

// Returned returns the instruction that ends the method after a Gate with StopReturn.
func (p *Plain) Returned(gate heap.Meta) *Instr {
	instr := InstrAt(gate)
	for instr.Op < Return {
		instr = instr.Add(InstrSize)
	}
	return instr
}

// Narrow returns a result as a method with the given descriptor hands it to its caller.
func Narrow(descriptor string, value uint64) uint64 {
	shift, mask := narrowing(cf.Result(descriptor)[0])
	if KindOf(cf.Result(descriptor)) != Int {
		return value
	}
	return uint64(uint32(int32(value)<<shift>>shift) & mask)
}
