package ssa

import "govm/runtime/jit/abi"

// Op is a value's operation. Its number means nothing: what passes need to know of it is in the table ops.
type Op uint8

// The operations.
const (
	Const Op = iota
	Root     // a constant reference

	Add
	Sub
	Mul
	Div // the divisor is not zero
	Rem
	And
	Or
	Xor
	Shl
	Shr
	Ushr
	Rotate // left, by a constant
	Neg
	Min
	Max
	MulHigh
	MulAdd // with one rounding
	Sqrt
	Round // a double, in the direction Aux
	BitCount
	LeadingZeros
	TrailingZeros
	ReverseBytes
	Convert // as Java does
	Reinterpret
	Narrow  // to the Access's kind
	Compare // -1, 0 or 1, and Aux for NaN

	SetIf
	Select // Args[2] if Cond holds of the first two, else Args[3]
	Pi     // Args[0], given the guards that follow it
	Length
	ClassOf
	LoadMeta  // four bytes that never change, at Aux in a record
	LoadTable // what never changes, at Aux from an address that can be read whatever the branches around it
	CurrentThread
	Lanewise // an operation of package simd
	Unbox    // the vector in an object of the Vector API, whose array is in the field at Aux

	Param
	Phi
	Anchor // stands for the branches that lead to its block
	Load
	Address       // of the place that a Load would read. It is a Long, and valid until the next safepoint.
	LoadVirtual   // the entry at Aux in a class's virtual table, which may be 0
	FindInterface // the same for the selector Aux
	New
	NewArray
	Box   // valueOf: the value for the field at Aux, then the array of cached boxes and its length; or see Payload
	Fault // the exception for a check that has failed, of the abi.Fault in Aux and with that one's operands

	Store
	Copy     // between primitive arrays, as System.arraycopy after its checks; Aux is log2 of an element's size
	Swap     // compare and set: place, expected, value
	FetchAdd // place, addend
	Fence    // of the strength Aux
	Lock
	Unlock
	Call      // the method record, then the arguments
	Remainder // of floats or doubles
	Guard     // leaves unless Cond holds
	Poll
	Checkpoint // does nothing, but has a state in which escape analysis can allocate
	KeepAlive
	SpinWait
	// Probe passes its arguments to the runtime, for the Probe instruction of its State.
	Probe
	Caught // the exception with which the call before it ended, or null
	ClearCaught
	EndVectors // follows the last use of a loop's vectors

	Goto
	If
	Switch
	Return
	Trap
	Throw

	opCount
)

// The directions of a Round.
const (
	ToNearest = iota
	Down
	Up
)

// The strengths of a Fence. The optimiser moves no access across any.
const (
	FullFence = iota
	// AcquireReleaseFence keeps every order but that of an earlier store and a later load.
	AcquireReleaseFence
	// LoadFence keeps earlier loads before all later accesses, and StoreFence earlier stores before later stores.
	LoadFence
	StoreFence
)

// Property is a set of facts about an operation.
type Property uint16

// The properties.
const (
	// Constant: the value is in no block, and can be made again wherever it is needed.
	Constant Property = 1 << iota
	// Pure: the result depends on nothing but the arguments.
	Pure
	// Arithmetic: it computes with numbers alone, and the back end selects its instructions.
	Arithmetic
	// Cheap: on integers it cannot fail, and costs less than a mispredicted branch.
	Cheap
	// Commutative: its two arguments may change places.
	Commutative
	// ZeroIsIdentity: with 0 as its second argument, it gives its first.
	ZeroIsIdentity
	// Conditional: it tests its Cond on its first two arguments.
	Conditional
	// Effect: it is needed whether or not its result is used.
	Effect
	// Clobbers: any place in the heap may have changed after it.
	Clobbers
	// Safepoint: it needs a State, from which its reference map is made.
	Safepoint
	// ArgsAnywhere: none of its arguments has to be in a register.
	ArgsAnywhere
	// Control: it ends a block.
	Control
)

const (
	arithmetic = Pure | Arithmetic
	cheap      = Pure | Arithmetic | Cheap
)

var ops = [opCount]struct {
	name       string
	properties Property
	// site is what the runtime is asked for when the operation leaves compiled code.
	site abi.Op
}{
	Const: {"Const", Constant | Pure, abi.OpNone},
	Root:  {"Root", Constant | Pure, abi.OpNone},

	Add:           {"Add", cheap | Commutative | ZeroIsIdentity, abi.OpNone},
	Sub:           {"Sub", cheap | ZeroIsIdentity, abi.OpNone},
	Mul:           {"Mul", cheap | Commutative, abi.OpNone},
	Div:           {"Div", arithmetic, abi.OpNone},
	Rem:           {"Rem", arithmetic, abi.OpNone},
	And:           {"And", cheap | Commutative, abi.OpNone},
	Or:            {"Or", cheap | Commutative | ZeroIsIdentity, abi.OpNone},
	Xor:           {"Xor", cheap | Commutative | ZeroIsIdentity, abi.OpNone},
	Shl:           {"Shl", cheap | ZeroIsIdentity, abi.OpNone},
	Shr:           {"Shr", cheap | ZeroIsIdentity, abi.OpNone},
	Ushr:          {"Ushr", cheap | ZeroIsIdentity, abi.OpNone},
	Rotate:        {"Rotate", cheap | ZeroIsIdentity, abi.OpNone},
	Neg:           {"Neg", cheap, abi.OpNone},
	Min:           {"Min", arithmetic, abi.OpNone},
	Max:           {"Max", arithmetic, abi.OpNone},
	MulHigh:       {"MulHigh", arithmetic, abi.OpNone},
	MulAdd:        {"MulAdd", arithmetic, abi.OpNone},
	Sqrt:          {"Sqrt", arithmetic, abi.OpNone},
	Round:         {"Round", arithmetic, abi.OpNone},
	BitCount:      {"BitCount", arithmetic, abi.OpNone},
	LeadingZeros:  {"LeadingZeros", arithmetic, abi.OpNone},
	TrailingZeros: {"TrailingZeros", arithmetic, abi.OpNone},
	ReverseBytes:  {"ReverseBytes", arithmetic, abi.OpNone},
	Convert:       {"Convert", arithmetic, abi.OpNone},
	Reinterpret:   {"Reinterpret", arithmetic, abi.OpNone},
	Narrow:        {"Narrow", arithmetic, abi.OpNone},
	Compare:       {"Compare", arithmetic, abi.OpNone},

	SetIf:         {"SetIf", Pure | Conditional, abi.OpNone},
	Select:        {"Select", Pure | Conditional, abi.OpNone},
	Pi:            {"Pi", Pure, abi.OpNone},
	Length:        {"Length", Pure, abi.OpNone},
	ClassOf:       {"ClassOf", Pure, abi.OpNone},
	LoadMeta:      {"LoadMeta", Pure, abi.OpNone},
	LoadTable:     {"LoadTable", Pure, abi.OpNone},
	CurrentThread: {"CurrentThread", Pure, abi.OpNone},
	Lanewise:      {"Lanewise", Pure, abi.OpNone},
	Unbox:         {"Unbox", Pure, abi.OpNone},

	Param:         {"Param", 0, abi.OpNone},
	Phi:           {"Phi", 0, abi.OpNone},
	Anchor:        {"Anchor", 0, abi.OpNone},
	Load:          {"Load", 0, abi.OpLoad},
	Address:       {"Address", 0, abi.OpNone},
	LoadVirtual:   {"LoadVirtual", 0, abi.OpNone},
	FindInterface: {"FindInterface", 0, abi.OpNone},
	New:           {"New", Safepoint, abi.OpNew},
	NewArray:      {"NewArray", Safepoint, abi.OpNewArray},
	Box:           {"Box", Safepoint, abi.OpNew},
	Fault:         {"Fault", Safepoint | ArgsAnywhere, abi.OpFault},

	Store:       {"Store", Effect, abi.OpStore},
	Copy:        {"Copy", Effect | Clobbers | ArgsAnywhere, abi.OpNone},
	Swap:        {"Swap", Effect | Clobbers, abi.OpSwap},
	FetchAdd:    {"FetchAdd", Effect | Clobbers, abi.OpFetchAdd},
	Fence:       {"Fence", Effect | Clobbers, abi.OpNone},
	Lock:        {"Lock", Effect | Clobbers | Safepoint | ArgsAnywhere, abi.OpLock},
	Unlock:      {"Unlock", Effect | Clobbers, abi.OpUnlock},
	Call:        {"Call", Effect | Clobbers | Safepoint | ArgsAnywhere, abi.OpCall},
	Remainder:   {"Remainder", Effect | ArgsAnywhere, abi.OpRemainder},
	Guard:       {"Guard", Effect | Conditional | Safepoint, abi.OpTrap},
	Poll:        {"Poll", Effect | Safepoint, abi.OpPoll},
	Checkpoint:  {"Checkpoint", Effect, abi.OpNone},
	KeepAlive:   {"KeepAlive", Effect | ArgsAnywhere, abi.OpNone},
	SpinWait:    {"SpinWait", Effect | Clobbers, abi.OpNone},
	Probe:       {"Probe", Effect | Clobbers | Safepoint | ArgsAnywhere, abi.OpProbe},
	Caught:      {"Caught", Effect, abi.OpNone},
	ClearCaught: {"ClearCaught", Effect, abi.OpNone},
	EndVectors:  {"EndVectors", Effect, abi.OpNone},

	Goto:   {"Goto", Effect | Control, abi.OpNone},
	If:     {"If", Effect | Control | Conditional, abi.OpNone},
	Switch: {"Switch", Effect | Control, abi.OpNone},
	Return: {"Return", Effect | Control | ArgsAnywhere, abi.OpNone},
	Trap:   {"Trap", Effect | Control | Safepoint, abi.OpTrap},
	Throw:  {"Throw", Effect | Control | Safepoint, abi.OpThrow},
}

func (op Op) String() string { return ops[op].name }

// Has reports whether the operation has the property.
func (op Op) Has(p Property) bool { return ops[op].properties&p != 0 }

// IsConstant is short for Has(Constant).
func (op Op) IsConstant() bool { return op.Has(Constant) }

// Site returns what the runtime is asked for when the operation leaves compiled code.
func (op Op) Site() abi.Op { return ops[op].site }
