package code

// Op is an instruction's operation. A name that ends in K takes a constant in place of its last operand.
type Op uint8

// The traits of an access to a field.
const (
	Volatile = 1
	Boolean  = 2
)

// ByteMask returns what a byte store with the given traits keeps of its value.
func ByteMask(traits uint8) uint8 { return traits&Boolean - 1 }

// The operations.
const (
	// Resolve stands for a bytecode that has not been linked yet.
	Resolve Op = iota
	Move
	Move2 // A = B, then C = the slot in X
	Const

	IAdd
	ISub
	IMul
	IDiv
	IRem
	IAnd
	IOr
	IXor
	IShl
	IShr
	IUshr
	INeg
	IAddK
	IMulK
	IDivK // X is at least 2
	IRemK
	IAndK
	IOrK
	IXorK
	IShlK
	IShrK
	IUshrK

	LAdd
	LSub
	LMul
	LDiv
	LRem
	LAnd
	LOr
	LXor
	LShl
	LShr
	LUshr
	LNeg
	LAddK
	LMulK
	LAndK
	LOrK
	LXorK
	LShlK
	LShrK
	LUshrK

	FAdd
	FSub
	FMul
	FDiv
	FRem
	FMulK
	DAdd
	DSub
	DMul
	DDiv
	DRem
	DAddK
	DMulK

	I2L
	I2F
	I2D
	L2F
	L2D
	F2I
	F2L
	F2D
	D2I
	D2L
	D2F
	I2B
	I2S
	LCmp
	FCmp // X is the result for NaN
	DCmp

	// A conditional branch compares A with B, or with the constant in Y. A branch backward polls.
	Goto
	IfEq
	IfNe
	IfLt
	IfGe
	IfEqK
	IfNeK
	IfLtK
	IfGeK
	LIfEq
	LIfNe
	LIfLt
	LIfGe
	LIfEqK
	LIfNeK
	LIfLtK
	LIfGeK
	DIfLt
	DIfNotLt
	DIfLe
	DIfNotLe
	IfLtLength // compares A with the length of the array B
	IfGeLength
	// The Step branches add N, which is signed, to A first.
	StepIfLt
	StepIfLtK
	StepIfGeK
	StepIfLtLength
	// TableSwitch has the lowest key in Y and the count in X; its table holds the default, then the targets.
	TableSwitch
	// LookupSwitch has the count in X; its table holds the default, then sorted pairs of key and target.
	LookupSwitch

	// Array accesses have the array in B and the index in C. A store has its value in A.
	ArrayLength
	LoadI8
	LoadU16
	LoadI16
	Load32
	Load64
	LoadHealed
	Store8
	Store16
	Store32
	Store64
	StoreRef

	// Field accesses have the object in B and the offset in X. A store has its value in A, and its traits in N.
	GetI8
	GetU16
	GetI16
	Get32
	Get64
	GetHealed
	Put8
	Put16
	Put32
	Put64
	PutRef

	// Static accesses are the same, in the same order, with the class in Y in place of the object.
	GetStaticI8
	GetStaticU16
	GetStaticI16
	GetStatic32
	GetStatic64
	GetStaticHealed
	PutStatic8
	PutStatic16
	PutStatic32
	PutStatic64
	PutStaticRef

	// GetReferent is a Get of Reference.referent that a concurrent collector must see.
	GetReferent

	LoadMirror   // of the class in Y
	LoadConstant // element X of the constants of the class in Y
	New          // of the class in Y, X bytes long
	NewArray     // of the class in Y, with the element shift in N
	MultiArray
	InstanceOf // of the type with key X and depth N
	CheckCast
	Throw
	Lock
	Unlock
	// LockMethod and UnlockMethod bracket a synchronized method. A static one has its class in Y.
	LockMethod
	UnlockMethod
	// CheckLocks comes before a return from a method that locks, to find locks that it left held.
	CheckLocks

	// Gate begins each bytecode of a plain body, and has its Stops in N. Diverted sends a frame to that body.
	Gate
	Diverted
	// Probe tells of the point Y, with the first N slots or with B. X is the distance to the next instruction.
	Probe

	// Calls have the method in X.
	CallStatic
	CallDirect
	CallChecked // CallDirect, on an instance of the interface with key Y
	CallVirtual // with the offset in the virtual table in Y
	CallInterface
	CallLinked // passes element Y of the caller's constants as a last argument
	// These stand for calls to methods that are not worth a frame.
	CallEmpty
	CallObjectInit
	CallGet32 // with the field's offset in Y
	Return
	ReturnK
	ReturnVoid
	ReturnNarrow // sign-extends from 32-N bits, then masks by X
	ReturnGet32  // Get32, then Return

	// The operations below are whole methods. They have a frame that holds only the arguments.

	// Untranslated is the entry of a method that has not been called yet.
	Untranslated
	// Leave ends an upcall.
	Leave
	// Compiled is the entry of a method that has machine code.
	Compiled
	// Resume is where a method returns to a compiled caller.
	Resume
	// Native calls the Go function X. So does each of the shortcuts after it, when its case is not the common one.
	Native
	InvokeBasic
	LinkToDirect // has the MemberName in C, and N set if there is a receiver
	LinkToVirtual
	ReturnArgument
	ReturnNothing
	FullFence
	GetClass
	IdentityHash
	CurrentThread
	Sqrt
	UnsafeGet8
	UnsafeGet32
	UnsafeGet64
	UnsafeGetRef
	UnsafePut8
	UnsafePut32
	UnsafePut64
	UnsafePutRef
	UnsafeSwap32
	UnsafeSwap64
	UnsafeSwapRef

	// Last is not an operation. Giving it a case lets the interpreter's switch go without a range check.
	Last Op = 255
)
