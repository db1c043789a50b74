package code

import (
	"errors"
	"slices"

	"govm/gc/heap"
	cf "govm/runtime/classfile"
	"govm/runtime/meta"
)

// A probed body is the twin of an ordinary one, with Probe instructions added where the method begins, returns and
// calls. The interpreter and compiled code both tell the runtime when they pass one.
//
// Invariant: but for their probes, twins have the same instructions and slots. So a frame can move from the probed
// body to the other at any instruction, and is rid of the probes even if it never returns.
//
// The plain twin of a probed body has no Probe instructions. Its Gates stop for the same points.

// ProbeKind says what has happened at a probe.
type ProbeKind uint8

// The kinds.
const (
	// Entered comes before a synchronized method takes its lock.
	Entered ProbeKind = iota
	Returning
	Calling
	// Resumed follows a call, and begins a handler.
	Resumed
	// Unwinding has no instruction: an exception is ending the method.
	Unwinding
	// Popped has none either: a debugger is undoing the call.
	Popped
)

// ProbePoint describes one Probe instruction.
type ProbePoint struct {
	Kind ProbeKind
	// Index is that of the instruction.
	Index int
	// Constant is what the method is Returning, if that is in no slot.
	Constant uint64
}

// Probes is what a probed body has more than its twin.
type Probes struct {
	Twin *Body
	// Points are in the order of the instructions, so a call's Resumed follows its Calling.
	Points []ProbePoint
	// Users counts those who want to hear of the probes. It changes only in a pause.
	Users int
}

// probedVersion sets the Version of a probed body apart from that of any other body of its method.
const probedVersion = 1 << 31

// ErrNoTwin is for a body that was not translated in the ordinary way.
var ErrNoTwin = errors.New("its code has no place for probes")

// WithProbes makes b's probed twin. Its errors are ErrNoTwin and those of Translate.
func (b *Body) WithProbes(class heap.Meta, arena *meta.Arena) (*Body, error) {
	probed := &Body{
		Bytecode: b.Bytecode, file: b.file, method: b.method,
		Version: b.Version ^ probedVersion, Probes: &Probes{Twin: b},
	}
	t := translator{Body: probed, class: class, bytes: b.Bytecode.Bytes, pool: &b.file.Pool}
	if err := t.translate(); err != nil {
		return nil, err
	}
	if len(t.instrs)-len(probed.Probes.Points) != b.Length() {
		return nil, ErrNoTwin
	}
	return probed, t.install(arena)
}

// IsIdle reports whether b has probes that nobody uses.
func (b *Body) IsIdle() bool { return b.Probes != nil && b.Probes.Users == 0 }

// TwinPC returns where a frame that is about to run the instruction at pc would stand in b's twin.
func (b *Body) TwinPC(pc heap.Meta) heap.Meta {
	index := b.Index(pc)
	before, _ := slices.BinarySearchFunc(b.Probes.Points, index, func(p ProbePoint, at int) int { return p.Index - at })
	return b.Probes.Twin.PC(index - before)
}

// SetProbe turns a probe on, or into a jump to the next instruction. Threads may be running it.
func (b *Body) SetProbe(point int, on bool) {
	instr, op := InstrAt(b.PC(b.Probes.Points[point].Index)), Goto
	if on {
		op = Probe
	}
	instr.Rewrite(op, instr.N, instr.X, instr.Y)
}

// ProbedAt returns the probed body whose first probe a frame at pc in b has passed, or nil.
func (b *Body) ProbedAt(pc heap.Meta) *Body {
	probed, first := b, b.Start
	if b.isPlain {
		probed, first = b.Plain().Fused, b.PC(b.Plain().entryGate())
	}
	if probed.Probes == nil || pc <= first {
		return nil
	}
	return probed
}

func (p *Plain) entryGate() int { return p.gates[0] - 1 }

func (p *Plain) placeProbes() {
	if p.Fused.Probes == nil {
		return
	}
	p.points = make(map[int][]int)
	for i, point := range p.Fused.Probes.Points {
		gate := p.entryGate()
		if point.Kind != Entered {
			gate = p.gates[p.Fused.sites[point.Index].at]
		}
		p.points[gate] = append(p.points[gate], i)
		p.setStop(gate, StopProbe, true)
	}
}

// PointsAt returns the fused body's probe points for which a Gate stands in.
func (p *Plain) PointsAt(gate heap.Meta) []int { return p.points[p.Index(gate)] }

// probe emits a probe that reads the first parameters slots of the frame, or a value, if the body is to have probes.
func (t *translator) probe(kind ProbeKind, parameters int, value operand) {
	if t.Probes == nil {
		return
	}
	point := len(t.Probes.Points)
	t.Probes.Points = append(t.Probes.Points, ProbePoint{Kind: kind, Index: len(t.instrs), Constant: value.value})
	t.emit(Instr{Op: Probe, N: uint8(parameters), B: value.slot, X: InstrSize, Y: uint32(point)})
}

func (t *translator) probeEntry() {
	count := 0
	for range ArgumentKinds(t.method) {
		count++
	}
	t.probe(Entered, count, operand{})
}

// probeResumption has the site of the bytecode that follows a call.
func (t *translator) probeResumption() {
	t.begin()
	t.probe(Resumed, 0, operand{})
}

// probeHandler comes just before the label of a handler, where only exceptions lead.
func (t *translator) probeHandler(at position) {
	_, bci := t.split(at)
	if slices.ContainsFunc(t.Bytecode.Handlers, func(h cf.Handler) bool { return int(h.Target) == bci }) {
		t.at, t.folded = at, 0
		t.probe(Resumed, 0, operand{})
	}
}
