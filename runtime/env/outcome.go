package env

import "govm/runtime/code"

// Outcome says what became of the frame that was on top when a function was called. A function that is deep in Go's
// stack throws by a panic instead (see Thrown), and so has no result at all.
type Outcome uint8

const (
	// Stayed means that the frame is still on top, and goes on.
	Stayed Outcome = iota
	// Jumped means that the interpreter goes on at the thread's FP and PC, which have been set: to deoptimised or
	// thawed frames, to a method's bytecode, or to an instruction that has to run again.
	Jumped
	// Pushed means that a callee's frame is on top. It has yet to be checked against the stack's limit.
	Pushed
	// Returned means that an interpreted caller is on top, and has its result. A yield returns from the
	// continuation's entry.
	Returned
	// ReturnedToCompiled is Returned for a compiled caller.
	ReturnedToCompiled
	// Threw means that the thread's Pending exception is to be unwound from the top frame.
	Threw
)

// SwitchingNative is a native that may leave other frames on top than its caller's, as a yield does. To return in the
// ordinary way it calls ReturnFromFrame. It is never synchronized.
type SwitchingNative func(t *Thread, a Args) Outcome

// AddSwitching is Add for a native that switches frames.
func (m Methods) AddSwitching(method string, run SwitchingNative) {
	m[signatureOf(method)] = Binding{Switch: run, Op: code.Native}
}
