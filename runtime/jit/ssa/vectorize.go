package ssa

import "slices"

// VectorSize is the size of a vector in bytes.
const VectorSize = 32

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

const maxLanes, maxVectorArgs = 15, 9

type vectorizer struct {
	*straight
	Kernel
	args  []*Value
	lanes map[*Value]int
	// accesses are the loads and stores so far.
	accesses []Lane
	kinds    []byte
	failed   bool
}

// vectorize puts a Vector before a loop that treats all elements of some arrays alike, and may sum one result.
func (s *straight) vectorize() bool {
	v := vectorizer{straight: s, args: []*Value{s.counter.Args[0], nil}, lanes: make(map[*Value]int)}
	sums := slices.DeleteFunc(slices.Clone(s.header.Phis), func(phi *Value) bool { return phi == s.counter })
	if s.step != 1 || len(sums) > 1 {
		return false
	}
	for _, value := range s.body { // in their order, which the arithmetic on them does not need
		if value.Op == Load || value.Op == Store {
			v.access(value)
		}
	}
	if len(sums) == 1 {
		v.sum(sums[0])
	}
	if v.failed || len(v.accesses) == 0 || len(v.Lanes) > maxLanes || len(v.args) > maxVectorArgs {
		return false
	}
	v.args[1] = s.bound(int64(VectorSize / v.Size))
	for i, arg := range v.args {
		if IsFloating(arg.Type) {
			v.args[i] = s.New(Reinterpret, pick(arg.Type == Float, Int, Long), arg)
			s.before.insert(v.args[i])
		}
	}
	vector := s.New(Vector, Int, v.args...)
	vector.Kernel, s.counter.Args[0] = &v.Kernel, vector
	s.before.insert(vector)
	for _, phi := range sums {
		part := s.New(VectorSum, phi.Type)
		phi.Args[0] = s.New(Add, phi.Type, phi.Args[0], part)
		s.before.insert(part, phi.Args[0])
	}
	return true
}

func (v *vectorizer) arg(invariant *Value) int {
	if !slices.Contains(v.args[2:], invariant) {
		v.args = append(v.args, invariant)
	}
	return 2 + slices.Index(v.args[2:], invariant)
}

func (v *vectorizer) add(value *Value, lane Lane) int {
	v.lanes[value], v.Lanes = len(v.Lanes), append(v.Lanes, lane)
	return len(v.Lanes) - 1
}

func (v *vectorizer) access(value *Value) {
	lane, index, size := Lane{Op: value.Op, Type: value.Type, Arg: v.arg(value.Args[0]), Aux: value.Aux}, value.Args[1], int(value.Access.Scale)
	if index.Op == Add && slices.Contains(index.Args, v.counter) {
		offset := index.Args[1-slices.Index(index.Args, v.counter)]
		if v.failed = v.failed || !v.isInvariant(offset); offset.Op == Const && uint64(offset.Aux+1<<20) < 1<<21 {
			lane.Aux += offset.Aux * int64(size)
		} else {
			lane.Offset = v.arg(offset)
		}
		index = v.counter
	}
	v.failed = v.failed || index != v.counter || !v.isInvariant(value.Args[0]) || value.Access.Space != Element || value.Access.Kind == 'L' ||
		v.Size != 0 && v.Size != size
	// Two arrays of one kind may be the same, so a store must keep step with every other access to its kind.
	for i, other := range v.accesses {
		v.failed = v.failed || v.kinds[i] == value.Access.Kind && (other.Op == Store || lane.Op == Store) && (other.Offset != lane.Offset || other.Aux != lane.Aux)
	}
	if v.Size = size; value.Op == Store && !v.failed {
		lane.X = v.lane(value.Args[2])
	}
	v.accesses, v.kinds = append(v.accesses, lane), append(v.kinds, value.Access.Kind)
	v.add(value, lane)
}

// lane returns the lane that computes a value for every element. In an element that is narrower than an int, only
// the operations whose low bits depend on nothing above them will do.
func (v *vectorizer) lane(value *Value) int {
	if at, done := v.lanes[value]; done || v.failed {
		return at
	}
	width := pick(value.Type == Long || value.Type == Double, 8, 4)
	isFull, isInteger := width == v.Size, !IsFloating(value.Type)
	lane := Lane{Op: value.Op, Type: value.Type}
	switch op := value.Op; {
	case !isFull && (value.Type != Int || v.Size > width):
		v.failed = true
	case v.isInvariant(value):
		lane.Op, lane.Arg = Param, v.arg(value)
	case op == Narrow && value.Access.Kind != 'Z' && v.Size <= pick(value.Access.Kind == 'B', 1, 2):
		return v.lane(value.Args[0])
	case op == Add || op == Sub || op >= And && op <= Xor, op == Mul && (!isInteger || v.Size == 2 || v.Size == 4), op == Div && !isInteger,
		(op == Min || op == Max) && v.Size == 4:
		lane.X, lane.Y = v.lane(value.Args[0]), v.lane(value.Args[1])
	case op == Sqrt:
		lane.X = v.lane(value.Args[0])
	case (op == Shl || op == Ushr || op == Shr && width == 4) && isFull && value.Args[1].Op == Const:
		lane.X, lane.Aux = v.lane(value.Args[0]), value.Args[1].Aux&int64(8*width-1)
	default:
		v.failed = true
	}
	return v.add(value, lane)
}

// sum adds the lane for a phi that only adds something in each round. Integers may be added in any order.
func (v *vectorizer) sum(phi *Value) {
	next := phi.Args[1]
	if next.Op != Add || !slices.Contains(next.Args, phi) || v.isInvariant(next) || phi.Type != pick(v.Size == 8, Long, Int) || v.Size < 4 {
		v.failed = true
		return
	}
	v.add(next, Lane{Op: Phi, Type: phi.Type, X: v.lane(next.Args[1-slices.Index(next.Args, phi)])})
}
