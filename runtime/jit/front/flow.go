package front

import (
	"slices"

	"govm/runtime/code"
	"govm/runtime/jit/ssa"
)

// node is a basic block of the register code, as far as the profile shows it to have run.
type node struct {
	place
	size  int
	succs []*node
	preds []*node
	// loop is the header of the innermost loop that the node is in, and a header's outer that of the next.
	loop, outer *node
	// assigned is set for a header: the slots that its loop writes.
	assigned slotSet
	open     bool

	arrivals []arrival
	latches  []*node
	// header is a loop header's block once it is built, with the slot of each of its phis.
	header   *ssa.Block
	phiSlots []code.Slot
	locks    []*ssa.Value
}

// place is an instruction in one copy of the code. Code that is entered in the middle of nested loops is copied for
// the rest of each outer loop's round, so that the loops that follow have only one way in. The copy is named by
// the first instruction that has been reached.
type place struct{ start, copy int }

func (p place) to(start int) place { return place{start, min(p.copy, start)} }

// minEvidence is how often a branch must have gone one way before it is trusted never to go the other.
const minEvidence = 32

// ways reports which ways a conditional branch is compiled for.
func ways(instr *code.Instr, prune bool) (taken, passed bool) {
	t, p := *instr.Taken(), *instr.Passed()
	return !prune || t > 0 || p < minEvidence, !prune || p > 0 || t < minEvidence
}

// flow returns the nodes that are reached from start, in reverse postorder, or nil if a loop has two ways in.
func (a *analysis) flow(start int, prune bool) []*node {
	nodes := make(map[place]*node)
	var order []*node
	var visit func(p place) *node
	visit = func(p place) *node {
		if n := nodes[p]; n != nil {
			return n
		}
		n := &node{place: p, open: true}
		nodes[p] = n
		for _, target := range slices.Backward(a.scan(n, prune, nil)) {
			succ := visit(p.to(target))
			n.succs, succ.preds = append(n.succs, succ), append(succ.preds, n)
			if succ.open {
				succ.latches = append(succ.latches, n)
			}
		}
		n.open, order = false, append(order, n)
		return n
	}
	entry := visit(place{start, start})
	slices.Reverse(order)
	for _, header := range order {
		if header.latches != nil && !a.markLoop(header, entry, header.latches, prune) {
			return nil
		}
	}
	return order
}

// scan walks a node's instructions, adds the slots that they write to assigned, and returns where they lead.
func (a *analysis) scan(n *node, prune bool, assigned slotSet) []int {
	var buffer [2][8]code.Slot
	var caught []int
	for index, size := n.start, 1; ; size++ {
		instr := &a.Instrs[index]
		n.size = size
		if assigned != nil {
			_, writes := a.Operands(index, buffer[0][:0], buffer[1][:0])
			for _, slot := range writes {
				assigned.add(slot)
			}
		}
		for _, start := range a.handlers(index) {
			if !slices.Contains(caught, start) {
				caught = append(caught, start)
			}
			if assigned != nil {
				assigned.add(a.ExceptionSlot())
			}
		}
		next, fallsThrough := a.Next(index)
		switch targets := a.Targets(index); {
		case instr.Op == code.Resolve && !a.isTypeTest(index):
			return caught
		case instr.Op.IsConditional():
			taken, passed := ways(instr, prune)
			if !taken {
				targets = nil
			}
			if passed {
				targets = append(targets, next)
			}
			return append(targets, caught...)
		case !fallsThrough:
			return append(targets, caught...)
		case a.isLeader[next]:
			return append([]int{next}, caught...)
		}
		index = next
	}
}

// markLoop marks the nodes of a loop, outer loops having been marked before, and reports whether the header is
// the only way in.
func (a *analysis) markLoop(header, entry *node, work []*node, prune bool) bool {
	header.outer, header.loop = header.loop, header
	header.assigned = make(slotSet, a.stride)
	a.scan(header, prune, header.assigned)
	for len(work) > 0 {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		if n.loop == header {
			continue
		}
		if n == entry {
			return false
		}
		n.loop, work = header, append(work, n.preds...)
		a.scan(n, prune, header.assigned)
	}
	return true
}

// succ returns the successor that starts at the given instruction, or nil.
func (n *node) succ(start int) *node {
	for _, s := range n.succs {
		if s.start == start {
			return s
		}
	}
	return nil
}

// leaves reports whether the edge to a successor, which may be nil, leaves n's loop.
func (n *node) leaves(to *node) bool {
	if to == nil {
		return n.loop != nil
	}
	loop := to.loop
	for loop != nil && loop != n.loop {
		loop = loop.outer
	}
	return loop != n.loop
}
