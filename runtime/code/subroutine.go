package code

import (
	"cmp"
	"slices"

	cf "govm/runtime/classfile"
)

// Each jsr gets its own copy of the code that it reaches, so that every instruction has one reference map, and every
// ret one place to go. A context is the chain of calls that led to a copy; context 0 is the method itself.

// jump is where the jsr or ret at a position goes.
type jump struct{ from, to position }

// These bound the copies, whose number can grow exponentially with their nesting.
const maxCopies, maxBytecodes = 10_000, 1_000_000

func (b *Body) split(at position) (context, bci int) {
	if length := len(b.Bytecode.Bytes); int(at) >= length {
		return int(at) / length, int(at) % length
	}
	return 0, int(at)
}

func (b *Body) destination(from position) position {
	i, _ := slices.BinarySearchFunc(b.jumps, from, func(j jump, from position) int { return cmp.Compare(j.from, from) })
	return b.jumps[i].to
}

// tracer follows return addresses through the locals and the operand stack. The verifier has shown that all paths
// to a ret agree on its address, so the first one to reach a position will do.
type tracer struct {
	*Body
	// calls[c-1] is the call that made the context c.
	calls    []subroutineCall
	contexts map[subroutineCall]int
	reached  map[position]bool
	work     []trail
}

type subroutineCall struct {
	entry  int
	resume position
}

// trail is a position and the addresses in the frame there. Its slices are shared, and never changed.
type trail struct {
	at    position
	depth int
	held  []address
}

// address is a return address in a slot, counted as in the class file: the locals, then the operand stack.
type address struct {
	slot   int
	resume position
}

// traceSubroutines fills b.jumps, and counts the contexts.
func (b *Body) traceSubroutines() (contexts int, _ error) {
	t := &tracer{Body: b, contexts: map[subroutineCall]int{}, reached: map[position]bool{}}
	for t.reach(trail{depth: b.Bytecode.MaxLocals}); len(t.work) > 0; {
		if len(t.calls) > maxCopies || len(t.reached) > maxBytecodes {
			return 0, ErrTooManyCopies
		}
		next := t.work[len(t.work)-1]
		t.work = t.work[:len(t.work)-1]
		t.follow(next)
	}
	slices.SortFunc(b.jumps, func(x, y jump) int { return cmp.Compare(x.from, y.from) })
	return 1 + len(t.calls), nil
}

func (t *tracer) reach(next trail) {
	if !t.reached[next.at] {
		t.reached[next.at], t.work = true, append(t.work, next)
	}
}

func (t *tracer) follow(before trail) {
	bytes, locals := t.Bytecode.Bytes, t.Bytecode.MaxLocals
	_, bci := t.split(before.at)
	origin, next := before.at-position(bci), before.at+position(cf.Length(bytes, bci))
	for _, h := range t.Bytecode.Handlers {
		if target := origin + position(h.Target); bci >= int(h.Start) && bci < int(h.End) && !t.reached[target] {
			t.reach(trail{target, locals + 1, without(before.held, func(slot int) bool { return slot >= locals })})
		}
	}
	after := t.apply(before, bci)
	goTo := func(target position) { t.reach(trail{target, after.depth, after.held}) }
	switch op, local := cf.Local(bytes, bci); op {
	case cf.Jsr, cf.JsrW:
		target, resume := t.enter(branchTarget(bytes, bci), next)
		after.held = append(slices.Clip(after.held), address{before.depth, resume})
		t.jumps = append(t.jumps, jump{before.at, target})
		goTo(target)
	case cf.Ret:
		resume := before.at // unverified code without an address spins, and harms nothing
		for _, a := range before.held {
			if a.slot == local {
				resume = a.resume
			}
		}
		t.jumps = append(t.jumps, jump{before.at, resume})
		goTo(resume)
	default:
		for target := range cf.Targets(bytes, bci) {
			goTo(origin + position(target))
		}
		if op.FallsThrough() {
			goTo(next)
		}
	}
}

func without(held []address, gone func(slot int) bool) []address {
	if isGone := func(a address) bool { return gone(a.slot) }; slices.ContainsFunc(held, isGone) {
		return slices.DeleteFunc(slices.Clone(held), isGone)
	}
	return slices.Clip(held)
}

// apply returns the frame after the bytecode at bci.
func (t *tracer) apply(before trail, bci int) trail {
	pops, pushes := cf.StackEffect(&t.file.Pool, t.Bytecode.Bytes, bci)
	op, local := cf.Local(t.Bytecode.Bytes, bci)
	base, isStore := before.depth-pops, op >= cf.Istore && op <= cf.Astore
	held := without(before.held, func(slot int) bool { return slot >= base || isStore && slot == local })
	for _, a := range before.held {
		if isStore && a.slot == base {
			held = append(held, address{local, a.resume})
		} else if op >= cf.Dup && op <= cf.Swap {
			_, order := op.Stack()
			for i, digit := range []byte(order) {
				if a.slot == base+int(digit-'0') {
					held = append(held, address{base + i, a.resume})
				}
			}
		}
	}
	return trail{depth: base + pushes, held: held}
}

// enter returns where a jsr to entry goes and where its ret leads, given the position after it.
func (t *tracer) enter(entry int, resume position) (target, _ position) {
	length := len(t.Bytecode.Bytes)
	// A subroutine that is still in the chain was left by a jump or an exception.
	context, bci := t.split(resume)
	for c := context; c != 0; {
		outer, _ := t.split(t.calls[c-1].resume)
		if t.calls[c-1].entry == entry {
			resume = position(outer*length + bci)
		}
		c = outer
	}
	call := subroutineCall{entry, resume}
	if t.contexts[call] == 0 {
		t.calls = append(t.calls, call)
		t.contexts[call] = len(t.calls)
	}
	return position(t.contexts[call]*length + entry), resume
}
