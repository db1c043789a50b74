package opt

import (
	"slices"

	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
)

// hoistInvariants moves out of each loop what does not change in it, guards included, and replaces the range checks
// of a counted loop by checks of its bounds.
//
// A guard that has moved leaves to the interpreter at the loop's start. It may fail where the original would not have
// run; then the loop is compiled again with more caution.
func hoistInvariants(f *function) {
	for _, loop := range f.Loops {
		// The builder starts every header with a Poll, whose state is that of the round to come.
		if i := slices.IndexFunc(loop.Header.Values, func(v *ssa.Value) bool { return v.Op == ssa.Poll }); i >= 0 {
			h := hoister{function: f, loop: loop, before: loop.Header.Preds[0], poll: loop.Header.Values[i]}
			h.run()
		}
	}
	if len(f.Loops) > 0 {
		f.Clean()
		numberValues(f)
	}
}

// The degrees of caution, which are how often a loop's hoisted guards have failed.
const (
	// bold also moves null checks and range checks that only some rounds reach.
	bold = iota
	// careful moves only the guards that every round reaches. With more caution than that, none moves.
	careful
)

// minHoistShare is the share of a loop's rounds in which a block must run for its values to be moved.
const minHoistShare = 0.1

type hoister struct {
	*function
	loop    *ssa.Loop
	before  *ssa.Block
	poll    *ssa.Value
	caution int
	stores  []*ssa.Value
	// clobbers is set if the loop may change any place in the heap.
	clobbers bool
	// entryState and entryObjects are the poll's as they are before the loop.
	entryState   *ssa.State
	entryObjects []*ssa.Object
}

func (h *hoister) run() {
	if h.options.Caution != nil {
		h.caution = h.options.Caution(h.poll.State)
	}
	for _, b := range h.loop.Blocks {
		for _, v := range b.Values {
			h.clobbers = h.clobbers || v.Clobbers()
			if v.Op == ssa.Store {
				h.stores = append(h.stores, v)
			}
		}
	}
	for _, b := range h.loop.Blocks {
		if b.Frequency >= minHoistShare*h.loop.Header.Frequency {
			b.Values = slices.DeleteFunc(slices.Clone(b.Values), h.hoist)
		}
	}
}

// hoist puts v, or what makes it needless, before the loop, and reports whether it did.
func (h *hoister) hoist(v *ssa.Value) bool {
	if !h.canMove(v) {
		return v.Op == ssa.Guard && h.predicate(v)
	}
	h.before.Insert(v)
	if v.Op == ssa.Guard {
		h.leaveFromEntry(v)
	}
	return true
}

func (h *hoister) canMove(v *ssa.Value) bool {
	if slices.ContainsFunc(v.Args, func(arg *ssa.Value) bool { return !isInvariant(h.loop, arg) }) {
		return false
	}
	switch v.Op {
	case ssa.Guard:
		isNullCheck := v.Cond == ssa.Ne && v.Args[0].Type == ssa.Ref && v.Reason != abi.Unreached
		return h.caution == bold && isNullCheck || h.caution <= careful && runsEveryRound(h.loop, v.Block)
	case ssa.Load:
		mayOverwrite := func(store *ssa.Value) bool { return mayAlias(store, v) }
		return !h.clobbers && v.Access.Space != ssa.Raw && !slices.ContainsFunc(h.stores, mayOverwrite)
	default:
		return v.Op.Has(ssa.Pure)
	}
}

// leaveFromEntry makes a guard before the loop leave to the interpreter at the loop's start.
func (h *hoister) leaveFromEntry(guard *ssa.Value) {
	if h.entryState == nil {
		h.describeEntry()
	}
	guard.State, guard.Objects = h.entryState, h.entryObjects
	guard.Reason = abi.Hoisted
}

func (h *hoister) describeEntry() {
	first := func(v *ssa.Value) *ssa.Value {
		v = v.Base()
		if v.Op == ssa.Phi && v.Block == h.loop.Header {
			return v.Args[0]
		}
		return v
	}
	entry := ssa.Value{State: h.poll.State, Objects: h.poll.Objects}
	h.mapKept(&entry, first)
	h.entryState, h.entryObjects = entry.State, entry.Objects
}
