package ssa

import "strings"

// Op is a value's operation.
type Op uint8

// The operations. Those before Length depend on nothing but their arguments.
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
	Round // a double, in the processor's mode Aux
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
	LoadMeta // four bytes that never change, at Aux in a record
	CurrentThread

	Param
	Phi
	Anchor // stands for the branches that lead to its block
	Load
	LoadVirtual   // the entry at Aux in a class's virtual table, which may be 0
	FindInterface // the same for the selector Aux
	New
	NewArray

	// From here on a value is needed whether or not it is used.
	Store
	Swap     // compare and set: place, expected, value
	FetchAdd // place, addend
	Fence    // of the processor too, unless Aux is CompilerFence
	Lock
	Unlock
	Call       // the method record, then the arguments
	Remainder  // of floats or doubles
	MultiArray // the lengths
	Guard      // leaves unless Cond holds
	Poll
	KeepAlive
	SpinWait
	Caught // the exception with which the call before it ended, or null
	ClearCaught
	Vector    // see Kernel
	VectorSum // of the Vector just before it

	Goto
	If
	Switch
	Return
	Trap
	Throw
)

// CompilerFence is the Aux of a Fence that takes no instruction.
const CompilerFence = 1

func (op Op) String() string {
	return strings.Fields(`Const Root Add Sub Mul Div Rem And Or Xor Shl Shr Ushr Rotate Neg Min Max MulHigh MulAdd Sqrt Round BitCount
		LeadingZeros TrailingZeros ReverseBytes Convert Reinterpret Narrow Compare SetIf Select Pi Length ClassOf LoadMeta
		CurrentThread Param Phi Anchor Load LoadVirtual FindInterface New NewArray Store Swap FetchAdd Fence Lock
		Unlock Call Remainder MultiArray Guard Poll KeepAlive SpinWait Caught ClearCaught Vector VectorSum Goto If Switch Return Trap Throw`)[op]
}

func (op Op) isPure() bool { return op <= CurrentThread }

// IsConstant reports whether a value can be made again wherever it is needed.
func (op Op) IsConstant() bool { return op <= Root }

func (op Op) commutes() bool { return op == Add || op == Mul || op >= And && op <= Xor }

func (v *Value) hasEffect() bool { return v.Op >= Store || v.Op == Load && v.Access.Space >= Volatile }

// clobbers reports whether any place in the heap may have changed after v.
func (v *Value) clobbers() bool {
	return v.Op >= Swap && v.Op <= Call && !v.Elided || v.Op == SpinWait || (v.Op == Load || v.Op == Store) && v.Access.Space >= Volatile
}

// Cond is a condition on two values. Flipping its lowest bit gives its opposite.
type Cond uint8

// The conditions.
const (
	Eq Cond = iota
	Ne
	Lt
	Ge
	Le
	Gt
	Below // unsigned
	NotBelow
	BelowEq
	Above
	// The conditions on doubles or floats are false for NaN, and so their opposites are true.
	FloatLt
	NotFloatLt
	FloatLe
	NotFloatLe
	// Instance tests one reference against the Subject. Castable also holds for null.
	Instance
	NotInstance
	Castable
	NotCastable
	// Storable holds if the array Args[0] can take Args[1].
	Storable
	NotStorable
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// mirrored returns the condition for swapped integer operands.
func (c Cond) mirrored() Cond {
	return [...]Cond{Eq, Ne, Gt, Le, Ge, Lt, Above, BelowEq, NotBelow, Below}[c]
}

func (c Cond) String() string {
	return strings.Fields("== != < >= <= > <u >=u <=u >u <f !<f <=f !<=f instance !instance castable !castable storable !storable")[c]
}
