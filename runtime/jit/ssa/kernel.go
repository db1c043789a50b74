package ssa

// Kernel is the body of a Vector: a loop whose every round does many of another's at once.
//
// The Vector's arguments are the counter's first value, the bound that it stays below (a Long), and then the
// invariants. Its result is the counter's last value.
type Kernel struct {
	// Size is that of every element in bytes.
	Size  int
	Lanes []Lane
}

// Lane is an operation on vectors. Its result is named by its index.
type Lane struct {
	// Op is arithmetic, Load, Store, Param for the invariant Arg in every element, or Phi for a sum.
	Op   Op
	Type Type
	X, Y int
	// Arg is the Vector's argument that has an access's array. Offset, if not 0, is the one to add to its index.
	Arg, Offset int
	// Aux is an access's distance in bytes, or a shift's count.
	Aux int64
}

// VectorUnit says which kernels a processor can run. The zero VectorUnit runs none.
type VectorUnit struct {
	// Size is that of a vector in bytes.
	Size int
	// MaxLanes and MaxArgs are limits, since each lane and each argument takes a register.
	MaxLanes, MaxArgs int
	// Has reports whether there is an instruction for arithmetic of a type, on elements of a size in bytes.
	Has func(op Op, t Type, size int) bool
}
