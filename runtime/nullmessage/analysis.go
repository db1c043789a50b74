package nullmessage

import "govm/runtime/classfile"

const unknown = -1

// slot is an operand stack slot and, through next, those below it. Stacks share their lower parts.
type slot struct {
	source int // the bci that pushed it, or unknown if paths disagree
	next   *slot
}

// below returns the slot n places down. Code that was not verified may run out of slots, and finds unknown ones.
func (s *slot) below(n int) *slot {
	for ; n > 0 && s != nil; n-- {
		s = s.next
	}
	if s == nil {
		return &slot{source: unknown}
	}
	return s
}

func mergeStacks(a, b *slot) *slot {
	if a == b || a == nil || b == nil {
		return a
	}
	merged := &slot{a.source, mergeStacks(a.next, b.next)}
	if a.source != b.source {
		merged.source = unknown
	}
	return merged
}

// state is what is known before an instruction.
type state struct {
	top     *slot
	written uint64 // the locals that have been stored to; those past the 64th count as written
}

func (s *state) unwritten(local int) bool { return local < 64 && s.written>>local&1 == 0 }

// analysis finds which instruction pushed each stack slot.
type analysis struct {
	file   *classfile.File
	method *classfile.Member
	code   classfile.Code
	states []*state // by bci; nil until reached
}

// run sweeps the code in order until it comes to goal with a state. Like HotSpot it stops there
// rather than at a fixed point, so a store later in a loop does not rename a parameter.
func (a *analysis) run(goal int) {
	code := a.code.Bytes
	a.states = make([]*state, len(code))
	a.states[0] = &state{}
	for _, h := range a.code.Handlers {
		a.states[h.Target] = &state{top: &slot{source: unknown}}
	}
	for grew := true; grew; {
		grew = false
		for next := 0; next < len(code); {
			bci := next
			next += classfile.Length(code, bci)
			if next == bci {
				return
			}
			if a.states[bci] == nil {
				continue
			}
			if bci == goal {
				return
			}
			after := a.step(bci)
			for target := range classfile.Targets(code, bci) {
				grew = a.flow(after, target) || grew
			}
			if op := classfile.OpAt(code, bci); op.FallsThrough() && op != classfile.Jsr && op != classfile.JsrW {
				grew = a.flow(after, next) || grew
			}
		}
	}
}

func (a *analysis) step(bci int) state {
	s := *a.states[bci]
	op, local := classfile.Local(a.code.Bytes, bci)
	if op == classfile.Checkcast {
		return s
	}
	pops, pushes := classfile.StackEffect(&a.file.Pool, a.code.Bytes, bci)
	if op >= classfile.Istore && op <= classfile.Astore {
		s.written |= (1<<pops - 1) << local
	}
	before := s.top
	if pops > 0 {
		s.top = before.below(pops - 1).next
	}
	_, order := op.Stack()
	for i := range pushes {
		source := bci
		if op >= classfile.Dup && op <= classfile.Swap {
			source = before.below(pops - 1 - int(order[i]-'0')).source
		}
		s.top = &slot{source, s.top}
	}
	return s
}

// flow merges a state into the one at target, and reports whether it is the first to get there.
func (a *analysis) flow(s state, target int) bool {
	if target < 0 || target >= len(a.states) {
		return false
	}
	old := a.states[target]
	if old != nil {
		s = state{mergeStacks(old.top, s.top), old.written | s.written}
	}
	a.states[target] = &s
	return old == nil
}
