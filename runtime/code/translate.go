package code

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/classfile"
	"govm/runtime/meta"
)

// Translation has three steps. A survey marks the branch targets and gives slots to the locals. Then each reachable run
// of straight-line bytecode is translated against a model of the operand stack, in which a load or a constant is only
// noted, and becomes an operand of the instruction that uses it. Last, the instructions are copied to the arena, with
// the distances of the branches and the links of the calls filled in.
//
// Invariant: each instruction has a site, which gives its bytecode and the stack entries that are not in their slots.

// The errors for a method that passes the translator's limits.
var (
	ErrFrameTooLarge = errors.New("its locals and operand stack take more than 32,000 slots")
	ErrTooManyCopies = errors.New("its subroutines expand to more than 10,000 calls or a million bytecodes")
)

// translator turns verified bytecode into instructions, one run of straight-line code at a time. At a branch
// target every operand-stack entry is in its own slot.
type translator struct {
	*Body
	class  heap.Meta
	bytes  []byte
	pool   *classfile.Pool
	locks  bool // the method has a monitorenter
	instrs []Instr
	sites  []site
	stack  []operand
	// folded is the site.folded of the next instruction.
	folded   uint16
	maxDepth int
	// at is the bytecode in hand, and next the one after all that was fused with it.
	at, next position
	// origin is where at's subroutine context begins.
	origin   position
	isTarget []bool
	// labels are those of the method itself, by bci, and copied those in its subroutines.
	labels   []label
	copied   map[position]*label
	contexts int
	// pending are the runs still to translate, the highest position first.
	pending  []position
	branches []branch
	// calls are the call instructions, and linked those that may take an appendix.
	calls, linked []int
	// blockStart is the first instruction that nothing jumps past.
	blockStart int
	// seen is the operand stack before the bytecode at the position watched.
	watched position
	seen    []operand
	// gates is for a plain body, and finder for the fused one that gets it.
	gates  map[position]int
	finder *resumptionFinder
}

type label struct {
	depth  int32
	instr  int32
	known  bool
	placed bool
}

// branch is a distance to fill in: X of the instruction, or a word of its table.
type branch struct {
	instr, word int
	target      position
}

const inInstr = -1

var translators = sync.Pool{New: func() any { return new(translator) }}

// Translate translates a verified method of the class whose record is given. Its error is one of those above, or the
// arena's.
func Translate(file *classfile.File, method *classfile.Member, class heap.Meta, arena *meta.Arena) (*Body, error) {
	bytecode, _ := file.Code(method)
	t, _ := translators.Get().(*translator)
	*t = translator{
		Body:  &Body{Bytecode: bytecode, file: file, method: method},
		class: class, bytes: bytecode.Bytes, pool: &file.Pool,
		instrs: t.instrs[:0], sites: t.sites[:0], stack: t.stack[:0], isTarget: t.isTarget[:0], labels: t.labels[:0],
		pending: t.pending[:0], branches: t.branches[:0], calls: t.calls[:0], linked: t.linked[:0],
	}
	body := t.Body
	err := t.translate()
	if err == nil {
		err = t.install(arena)
	}
	t.Body = nil
	t.bytes = nil
	t.pool = nil
	t.copied = nil
	translators.Put(t)
	return body, err
}

func (t *translator) translate() (err error) {
	t.contexts = 1
	if t.survey() {
		t.contexts, err = t.traceSubroutines()
		if err != nil {
			return err
		}
	}
	t.labels = append(t.labels, make([]label, len(t.bytes))...)
	if t.Probes != nil {
		t.probeEntry()
	}
	if t.method.Flags.Has(classfile.Synchronized) {
		lock := Instr{Op: LockMethod, B: SlotOf(0)}
		if t.method.Flags.Has(classfile.Static) {
			lock.Y = uint32(t.class)
		}
		t.emit(lock)
	}
	if t.isPlain {
		t.beginPlain()
	}
	t.reach(0, 0)
	for len(t.pending) > 0 {
		start := t.pending[len(t.pending)-1]
		t.pending = t.pending[:len(t.pending)-1]
		if !t.label(start).placed {
			t.run(start)
		}
	}
	// Two spare slots: one for the results that nobody wants, and one for the last argument of a CallLinked.
	t.Slots = t.stackBase + t.maxDepth + 2
	if t.Slots > MaxSlots {
		return ErrFrameTooLarge
	}
	return nil
}

// survey marks the branch targets and gives slots to the locals that are used, the parameters first.
func (t *translator) survey() (hasSubroutines bool) {
	t.isTarget = append(t.isTarget, make([]bool, len(t.bytes)+1)...)
	const usualLocals = 64 // max_locals may be far above what is used
	t.locals = make([]Slot, 0, min(t.Bytecode.MaxLocals, usualLocals))
	use := func(index int) {
		if missing := index + 1 - len(t.locals); missing > 0 {
			t.locals = append(t.locals, make([]Slot, missing)...)
		}
		if t.locals[index] == 0 {
			t.locals[index] = SlotOf(t.stackBase)
			t.stackBase++
		}
	}
	index := 0
	if !t.method.Flags.Has(classfile.Static) {
		use(0)
		index++
	}
	for parameter := range classfile.Params(t.method.Descriptor) {
		use(index)
		index += classfile.Slots(parameter)
	}
	for bci := 0; bci < len(t.bytes); {
		if a, ok := localAccess(t.bytes, bci); ok {
			use(a.index)
			bci, hasSubroutines = bci+a.length, hasSubroutines || a.op == classfile.Ret
			continue
		}
		op := classfile.Op(t.bytes[bci])
		next := bci + classfile.Length(t.bytes, bci)
		if op >= classfile.Ifeq && op <= classfile.Lookupswitch || op >= classfile.Ifnull {
			for target := range classfile.Targets(t.bytes, bci) {
				t.isTarget[target] = true
			}
			if op == classfile.Jsr || op == classfile.JsrW {
				t.isTarget[next], hasSubroutines = true, true
			}
		}
		t.locks = t.locks || op == classfile.Monitorenter
		bci = next
	}
	for _, h := range t.Bytecode.Handlers {
		t.isTarget[h.Target] = true
	}
	return hasSubroutines
}

func (t *translator) label(at position) *label {
	if int(at) < len(t.labels) {
		return &t.labels[at]
	}
	return t.copiedLabel(at)
}

func (t *translator) copiedLabel(at position) *label {
	if t.copied == nil {
		t.copied = make(map[position]*label)
	}
	if t.copied[at] == nil {
		t.copied[at] = new(label)
	}
	return t.copied[at]
}

// reach notes that control can come to target with an operand stack of the given depth.
func (t *translator) reach(target position, depth int) {
	if l := t.label(target); !l.known {
		l.known, l.depth = true, int32(depth)
		place, _ := slices.BinarySearchFunc(t.pending, target, func(x, y position) int { return cmp.Compare(y, x) })
		t.pending = slices.Insert(t.pending, place, target)
	}
}

// run translates from start until control cannot fall through.
func (t *translator) run(start position) {
	_, bci := t.split(start)
	t.origin, t.stack = start-position(bci), t.stack[:0]
	for range t.label(start).depth {
		t.pushOwn(1)
	}
	t.place(start)
	block := start
	for t.next = start; t.step(); {
		if t.isTarget[t.next-t.origin] {
			// A branch to the block polls at its first instruction. If that is one of the moves below, its source may
			// be a local that holds no reference on another path to the target, so it needs the block's own map.
			t.begin()
			if int(t.label(block).instr) == len(t.instrs) {
				t.at, t.folded = block, 0
			}
			block = t.next
			t.settle(len(t.stack))
			if t.label(t.next).placed {
				t.jump(t.next)
				break
			}
			t.place(t.next)
		}
	}
	for _, h := range t.Bytecode.Handlers {
		if t.origin+position(h.Start) < t.next && start < t.origin+position(h.End) {
			t.reach(t.origin+position(h.Target), 1)
		}
	}
}

func (t *translator) place(at position) {
	if t.Probes != nil {
		t.probeHandler(at)
	}
	*t.label(at) = label{depth: int32(len(t.stack)), instr: int32(len(t.instrs)), known: true, placed: true}
	t.blockStart = len(t.instrs)
}

// begin makes the state before the next bytecode that of the instructions to come.
func (t *translator) begin() {
	t.at, t.folded = t.next, 0
	if t.at == t.watched {
		t.seen = append(t.seen[:0], t.stack...)
	}
	for depth := range min(len(t.stack), foldableDepth) {
		if !t.inOwnSlot(depth) {
			t.folded |= 1 << depth
		}
	}
}

// peek returns the next bytecode, or Nop if something jumps to it.
func (t *translator) peek() (classfile.Op, int) {
	bci := int(t.next - t.origin)
	if t.isTarget[bci] {
		return classfile.Nop, bci
	}
	return classfile.Op(t.bytes[bci]), bci
}

func (t *translator) emit(instr Instr) {
	t.instrs = append(t.instrs, instr)
	t.sites = append(t.sites, site{at: t.at, folded: t.folded})
}

// emitTable makes room for data after the last instruction, and returns that instruction.
func (t *translator) emitTable(size int, calling bool) *Instr {
	owner := len(t.instrs) - 1
	for ; size > 0; size -= InstrSize {
		t.emit(Instr{})
		t.sites[len(t.sites)-1].calling = calling
	}
	t.blockStart = len(t.instrs)
	return &t.instrs[owner]
}

// install copies the instructions to the arena and fills in what depends on their place.
func (t *translator) install(arena *meta.Arena) error {
	for _, b := range t.branches {
		distance := (t.label(b.target).instr - int32(b.instr)) * InstrSize
		if b.word == inInstr {
			t.instrs[b.instr].X = uint32(distance)
		} else {
			*t.instrs[b.instr].Case(uintptr(b.word)) = distance
		}
	}
	start, instrs, err := meta.NewSlice[Instr](arena, len(t.instrs))
	if err != nil {
		return err
	}
	for _, call := range t.linked {
		*t.instrs[call].Arg(int(t.instrs[call].N)) = SlotOf(t.Slots - 1)
	}
	for _, call := range t.calls {
		link := t.instrs[call].Link()
		link.Next += start
		link.Distance = uint16(t.Slots + HeaderSlots)
	}
	copy(instrs, t.instrs)
	arena.Charge(uintptr(cap(t.locals))*unsafe.Sizeof(Slot(0)), 0)
	t.Start, t.Body.sites = start, slices.Clone(t.sites)
	t.Epoch = epoch
	if t.Probes != nil { // each handler begins with the probe before its label
		start -= InstrSize
	}
	for context := range t.contexts {
		origin := position(context * len(t.bytes))
		for _, h := range t.Bytecode.Handlers {
			l := t.copied[origin+position(h.Target)]
			if context == 0 {
				l = &t.labels[h.Target]
			}
			if l != nil && l.placed {
				t.Handlers = append(t.Handlers, Handler{
					origin + position(h.Start), origin + position(h.End),
					start + heap.Meta(l.instr)*InstrSize, h.CatchType, false,
				})
			}
		}
	}
	return nil
}
