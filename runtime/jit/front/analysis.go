package front

import (
	"slices"

	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit/saved"
)

// analysis is what the builder knows of one method, wherever it is inlined.
type analysis struct {
	code.Snapshot
	method   *class.Method
	observed Observations
	// starts lists the instructions, as opposed to the words that follow some of them.
	starts []int
	// isLeader marks the instructions that begin a basic block.
	isLeader []bool
	// entered says which handlers are compiled.
	entered []bool
	// faults has code.Body.Faults for the instructions for which that is not 0.
	faults map[int]int
	live   []uint64 // a set of slots before each instruction
	stride int      // the words in each set
	types  *code.Types
	pool   *class.Pool
	// reached counts the instructions that the profile shows to have run.
	reached int
	nodes   []*node
	// evidence is set once a portable compilation has built the method.
	evidence *saved.Body
}

func analyse(m *class.Method, prune bool, observed Observations) *analysis {
	a := &analysis{Snapshot: m.Body.Load().Snapshot(), method: m, observed: observed}
	a.pool = m.Class.PoolOf(a.File())
	a.stride = (a.Slots + 63) / 64
	for i := range a.Handlers {
		a.entered = append(a.entered, (a.Handlers[i].Entered || !prune) && observed&Throws == 0)
	}
	a.findInstrs()
	for _, index := range a.starts {
		if count := a.Faults(a.PC(index)); count > 0 {
			if a.faults == nil {
				a.faults = make(map[int]int)
			}
			a.faults[index] = count
		}
	}
	a.nodes = a.flow(0, prune)
	for _, n := range a.nodes {
		a.reached += n.size
	}
	return a
}

// findInstrs fills starts and isLeader, by following every edge whether it has run or not.
func (a *analysis) findInstrs() {
	a.isLeader = make([]bool, len(a.Instrs)+1)
	seen, work := make([]bool, len(a.Instrs)), []int{0}
	for i := range a.Handlers {
		start := a.Index(a.Handlers[i].Target)
		a.isLeader[start] = true
		work = append(work, start)
	}
	for len(work) > 0 {
		index := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[index] {
			continue
		}
		seen[index] = true
		a.starts = append(a.starts, index)
		targets := a.Targets(index)
		for _, target := range targets {
			a.isLeader[target] = true
		}
		work = append(work, targets...)
		if next, fallsThrough := a.Next(index); fallsThrough {
			a.isLeader[next] = a.isLeader[next] || len(targets) > 0
			work = append(work, next)
		}
	}
	slices.Sort(a.starts)
}

// kind returns the type of a live slot before an instruction.
func (a *analysis) kind(index int, slot code.Slot) code.Kind {
	if a.types == nil {
		a.types = a.Types()
	}
	if kinds := a.types.Before(index); slot.Index() < len(kinds) {
		return kinds[slot.Index()]
	}
	return 0 // above the operand stack: the unused half of a long, which a later dup2 copies
}

type slotSet []uint64

func (s slotSet) has(slot code.Slot) bool { return s[slot.Index()/64]>>(slot.Index()%64)&1 != 0 }
func (s slotSet) add(slot code.Slot)      { s[slot.Index()/64] |= 1 << (slot.Index() % 64) }
func (s slotSet) remove(slot code.Slot)   { s[slot.Index()/64] &^= 1 << (slot.Index() % 64) }

func (s slotSet) addAll(other slotSet) {
	for i, word := range other {
		s[i] |= word
	}
}

// liveBefore returns the slots that the interpreter may read from the instruction on.
func (a *analysis) liveBefore(index int) slotSet {
	if a.live == nil {
		a.findLiveness()
	}
	return a.live[index*a.stride:][:a.stride]
}

// liveDuring returns the slots whose values from before the instruction are needed after it, or if it throws.
func (a *analysis) liveDuring(index int, into slotSet, writes []code.Slot) slotSet {
	clear(into)
	for i := range a.Handlers {
		if h := &a.Handlers[i]; a.Covers(h, a.PC(index)) {
			into.addAll(a.liveBefore(a.Index(h.Target)))
			into.remove(a.ExceptionSlot())
		}
	}
	var caught [8]uint64
	ifThrown := append(caught[:0], into...)
	for _, target := range a.Targets(index) {
		into.addAll(a.liveBefore(target))
	}
	if next, fallsThrough := a.Next(index); fallsThrough {
		into.addAll(a.liveBefore(next))
	}
	for _, slot := range writes {
		into.remove(slot)
	}
	into.addAll(ifThrown)
	return into
}

func (a *analysis) findLiveness() {
	a.live = make([]uint64, len(a.Instrs)*a.stride)
	for _, index := range a.starts {
		a.addObservedLocals(index, a.liveBefore(index))
	}
	var reads, writes []code.Slot
	live := make(slotSet, a.stride)
	for changed := true; changed; {
		changed = false
		for _, index := range slices.Backward(a.starts) {
			reads, writes = a.Operands(index, reads[:0], writes[:0])
			a.liveDuring(index, live, writes).addAll(a.liveBefore(index))
			for _, slot := range reads {
				live.add(slot)
			}
			if a.Instrs[index].Op == code.StepIfLtLength { // for null it goes back to the loop's own test
				live.addAll(a.liveBefore(a.Targets(index)[0] - 1))
			}
			if !slices.Equal(live, a.liveBefore(index)) {
				copy(a.liveBefore(index), live)
				changed = true
			}
		}
	}
}
