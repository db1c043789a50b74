package vm

import (
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit/front"
)

// StandIn adds a native that replaces a Java method, for speed. It may call Thread.Decline.
func (m Methods) StandIn(method string, run Native) {
	m[signatureOf(method)] = binding{run: run, shortcut: code.Instr{Op: code.Native}, standsIn: true}
}

// Short says which calls of a stand-in are quicker in its compiled bytecode than by way of Go.
type Short = front.Short

// StandInUnless is StandIn for a loop that compiled callers inline for the short calls.
func (m Methods) StandInUnless(method string, short Short, run Native) {
	m[signatureOf(method)] = binding{run: run, shortcut: code.Instr{Op: code.Native}, standsIn: true, short: short}
}

// Decline makes a stand-in's Java method run after all. The stand-in returns its result, and has changed nothing.
func (t *Thread) Decline() Value {
	t.declined = true
	return Void
}

// Once a stand-in has had so many short calls, the next few run its bytecode, to link it and give it a profile.
const (
	shortCallsBeforeLessons, lessons = 200, 64
	longestLesson                    = 24
)

// isLesson counts the top frame's call if it is short. Threads may lose each other's counts.
func (t *Thread) isLesson(b *binding) bool {
	args := Args{t.FP}
	size := args.Int(b.short.Size)
	if b.short.IsArray && args.Ref(b.short.Size) != 0 {
		size = int32(args.Ref(b.short.Size).Length())
	} else if b.short.From != 0 {
		size -= args.Int(b.short.From)
	}
	if uint32(size) > longestLesson || !t.VM.Compiler.Enabled {
		return false
	}
	b.shortCalls++
	return b.shortCalls > shortCallsBeforeLessons
}

func (c compiling) StandIn(m *class.Method) (short Short, standsIn bool) {
	entry := code.InstrAt(m.Record().Entry)
	if entry.Op != code.Native {
		return short, false
	}
	if b := &c.VM.natives.bound[entry.X]; b.shortCalls >= shortCallsBeforeLessons+lessons {
		short = b.short
	}
	return short, true
}
