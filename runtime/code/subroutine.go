package code

import "govm/runtime/classfile"

// subroutines gives each jsr its own copy of the code that it reaches, so that every instruction has one reference
// map. A context is the chain of calls that led to a copy; context 0, the method itself, is not listed.
type subroutines []subroutine

type subroutine struct {
	entry  int
	resume position
}

// These bound the copies, whose number can grow exponentially with their nesting.
const maxCopies, maxInstrs = 10_000, 1_000_000

func (b *Body) split(at position) (context, bci int) {
	if length := len(b.Bytecode.Bytes); int(at) >= length {
		return int(at) / length, int(at) % length
	}
	return 0, int(at)
}

// enter returns where a jsr to entry goes, given the position after it.
func (b *Body) enter(entry int, resume position) position {
	length := len(b.Bytecode.Bytes)
	// A subroutine that is still in the chain was left by a jump or an exception.
	context, bci := b.split(resume)
	for c := context; c != 0; {
		outer, _ := b.split(b.subroutines[c-1].resume)
		if b.subroutines[c-1].entry == entry {
			resume = position(outer*length + bci)
		}
		c = outer
	}
	call := subroutine{entry, resume}
	for i, known := range b.subroutines {
		if known == call {
			return position((i+1)*length + entry)
		}
	}
	b.subroutines = append(b.subroutines, call)
	return position(len(b.subroutines)*length + entry)
}

// leave returns where a ret through the given local goes, or false if no call in the chain can have set it.
func (b *Body) leave(at position, local int) (position, bool) {
	innermost, _ := b.split(at)
	for c := innermost; c != 0; c, _ = b.split(b.subroutines[c-1].resume) {
		call := b.subroutines[c-1]
		if access, ok := localAccess(b.Bytecode.Bytes, call.entry); ok && access.op == classfile.Astore && access.index == local {
			return call.resume, true
		}
	}
	if innermost == 0 {
		return 0, false
	}
	return b.subroutines[innermost-1].resume, true
}
