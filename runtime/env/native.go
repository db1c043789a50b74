package env

import (
	"strings"

	"govm/runtime/code"
	"govm/runtime/intrinsic"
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

// Intrinsic is the Go body of a method that has bytecode. If it reports that it has not run the call, it has changed
// nothing, and the bytecode runs after all.
type Intrinsic func(t *Thread, a Args) (result Value, ran bool)

// Binding is how Go implements a method.
type Binding struct {
	Run Native
	// Switch takes the place of Run in a native that switches frames.
	Switch SwitchingNative
	// Op is the interpreter's operation, unless the method's row in package intrinsic has one.
	Op code.Op
	// Locks is set if the native is synchronized.
	Locks bool

	// Body takes the place of Run in a method that has bytecode. ShortCalls counts the calls that Short describes.
	Body       Intrinsic
	Short      intrinsic.Short
	ShortCalls int32
}

func signatureOf(method string) Signature {
	split := strings.IndexByte(method, '(')
	return Signature{method[:split], method[split:]}
}

// Add adds a native, given its name followed by its descriptor. It is used only if the JDK declares the method
// native.
func (m Methods) Add(method string, run Native) {
	m[signatureOf(method)] = Binding{Run: run, Op: code.Native}
}

// AddPolymorphic adds the native that serves every specialised form of a signature-polymorphic method.
func (m Methods) AddPolymorphic(name string, run Native) {
	m[Signature{Name: name}] = Binding{Run: run, Op: code.Native}
}

// Empty adds natives that have nothing to do on this VM, such as registerNatives and initIDs.
func (m Methods) Empty(methods ...string) {
	for _, method := range methods {
		m[signatureOf(method)] = Binding{Op: code.ReturnNothing}
	}
}

// Alias makes a native serve under another name or descriptor too.
func (m Methods) Alias(method, known string) { m[signatureOf(method)] = m[signatureOf(known)] }

// Constant returns a native that always gives the same answer.
func Constant(v Value) Native { return func(*Thread, Args) Value { return v } }
