package abi

// The reasons for coming back to Go, in the thread's Reason.
const (
	// ExitReturned: the method that Go entered has returned the thread's Result.
	ExitReturned = iota
	// ExitCalling: the thread's top frame is that of a method without machine code.
	ExitCalling
	// ExitSlow: the top frame stands at a Site, whose Op says what it needs of the runtime.
	ExitSlow
	// ExitInvalidated: a call has returned the thread's Result to code that must not go on.
	ExitInvalidated
	// ExitFaulted: the top frame stands at an access that faulted.
	ExitFaulted
	// ExitThawing: a call has returned the thread's Result to a frame that is still frozen.
	ExitThawing
	// ExitFromC: the top frame's native was called directly, and its C function has returned.
	ExitFromC
	// ExitDeclined: the Go body of the top frame's method has left the call to its bytecode.
	ExitDeclined
	// ExitObserved: the top frame's native has returned the thread's Result, and a debugger may want to know.
	ExitObserved
)

// Op says what the code is doing at a Site. The comments give the site's Args. A result goes in the thread's Result.
type Op uint8

// The operations of sites.
const (
	OpNone      Op = iota
	OpCall         // none
	OpTrap         // none; the frame is deoptimised for the site's Reason
	OpThrow        // the exception
	OpPoll         // none
	OpNew          // none
	OpNewArray     // the length
	OpLock         // the object
	OpUnlock       // none
	OpRemainder    // the dividend and the divisor, of the site's Type
	OpFault        // the operands of the Fault in its Details
	OpProbe        // what the instruction reads
	// An access gets here when a barrier stops it, or when it faults. Its Args begin with the object and the index.
	OpLoad
	OpPeek     // a load of a referent that does not keep it alive
	OpStore    // then the value
	OpSwap     // then the expected value and the new one
	OpFetchAdd // then the addend
)

// Reason says what a trap means.
type Reason uint8

// The reasons.
const (
	// Expected: a rare case that is left to the interpreter. The code stays.
	Expected Reason = iota
	// Throws: a check has failed. The code stays unless that is common, and then its successor throws by itself.
	Throws
	// Unreached: the profile was wrong, and the interpreter will put it right.
	Unreached
	// Hoisted: a guard that was moved out of its loop failed.
	Hoisted
)

// Fault is a check of the VM's that has failed. The comments give the operands.
type Fault uint8

// The faults.
const (
	NullPointer  Fault = iota // none
	DivideByZero              // none
	OutOfBounds               // the index and the length
	NegativeSize              // the length
	BadCast                   // the object, and the class as the Subject
	BadElement                // the object
)

// Exception returns the name of the class that the fault throws.
func (f Fault) Exception() string {
	return [...]string{
		NullPointer:  "java/lang/NullPointerException",
		DivideByZero: "java/lang/ArithmeticException",
		OutOfBounds:  "java/lang/ArrayIndexOutOfBoundsException",
		NegativeSize: "java/lang/NegativeArraySizeException",
		BadCast:      "java/lang/ClassCastException",
		BadElement:   "java/lang/ArrayStoreException",
	}[f]
}
