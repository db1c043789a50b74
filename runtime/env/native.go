package env

import (
	"strings"

	"govm/runtime/code"
	"govm/runtime/jit/front"
)

// Native is a method written in Go. It runs on the calling thread, which is running: it wraps anything that may
// block in Thread.Blocked.
type Native func(t *Thread, a Args) Value

// Natives is the table of natives: for each class's name, the function that lists its methods. That function is
// called when the class first needs it, so the table costs almost nothing at start-up.
type Natives map[string]func(m Methods)

// Methods are the natives of one class, by name and descriptor.
type Methods map[Signature]Binding

// Signature is a method's name and descriptor.
type Signature struct{ Name, Descriptor string }

type Binding struct {
	Run      Native
	Shortcut code.Instr
	// StandsIn is set if the native replaces a method that has bytecode.
	StandsIn   bool
	Locks      bool
	Short      Short
	ShortCalls int32
}

func signatureOf(method string) Signature {
	split := strings.IndexByte(method, '(')
	return Signature{method[:split], method[split:]}
}

// Add adds a native, given its name followed by its descriptor. It is used only if the JDK declares the method
// native.
func (m Methods) Add(method string, run Native) {
	m[signatureOf(method)] = Binding{Run: run, Shortcut: code.Instr{Op: code.Native}}
}

// Empty adds natives that have nothing to do on this VM, such as registerNatives and initIDs.
func (m Methods) Empty(methods ...string) {
	for _, method := range methods {
		m.Shortcut(method, code.ReturnNothing, 0)
	}
}

// Shortcut lets the interpreter run the common case of a native. If the operation has no other case, the native
// need not have been added.
func (m Methods) Shortcut(method string, op code.Op, traits uint8) {
	b := m[signatureOf(method)]
	b.Shortcut = code.Instr{Op: op, N: traits}
	m[signatureOf(method)] = b
}

// Alias makes a native serve under another name or descriptor too.
func (m Methods) Alias(method, known string) { m[signatureOf(method)] = m[signatureOf(known)] }

// Constant returns a native that always gives the same answer.
func Constant(v Value) Native { return func(*Thread, Args) Value { return v } }

// StandIn adds a native that replaces a Java method, for speed. It may call Thread.Decline.
func (m Methods) StandIn(method string, run Native) {
	m[signatureOf(method)] = Binding{Run: run, Shortcut: code.Instr{Op: code.Native}, StandsIn: true}
}

// Short says which calls of a stand-in are quicker in its compiled bytecode than by way of Go.
type Short = front.Short

// StandInUnless is StandIn for a loop that compiled callers inline for the short calls.
func (m Methods) StandInUnless(method string, short Short, run Native) {
	m[signatureOf(method)] = Binding{Run: run, Shortcut: code.Instr{Op: code.Native}, StandsIn: true, Short: short}
}

// Decline makes a stand-in's Java method run after all. The stand-in returns its result, and has changed nothing.
func (t *Thread) Decline() Value {
	t.Declined = true
	return Void
}
