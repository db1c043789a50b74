package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// vectorizeLoops puts a Vector before each simple loop that treats all elements of some arrays alike, and may sum one
// result. The loop itself stays, and does the rounds that the Vector leaves.
//
// All elements have one size. Loads and stores become lanes in the order of the loop, and arithmetic as they ask for
// it. An index is the counter plus an invariant, and its range check has been hoisted.
func vectorizeLoops(f *function) {
	if f.options.Vectors.Size > 0 {
		f.transformSimpleLoops(vectorize)
	}
}

// firstInvariant is the index of the first of a Vector's arguments after the counter and the bound.
const firstInvariant = 2

type vectorizer struct {
	*simpleLoop
	unit   ssa.VectorUnit
	kernel ssa.Kernel
	args   []*ssa.Value
	lanes  map[*ssa.Value]int
	// accesses are the loads and stores so far.
	accesses []laneAccess
	failed   bool
}

type laneAccess struct {
	ssa.Lane
	kind byte
}

func vectorize(s *simpleLoop) bool {
	sums := slices.DeleteFunc(slices.Clone(s.header.Phis), func(phi *ssa.Value) bool { return phi == s.phi })
	if s.step != 1 || s.phi.Type != ssa.Int || len(sums) > 1 {
		return false
	}
	v := vectorizer{
		simpleLoop: s,
		unit:       s.options.Vectors,
		args:       []*ssa.Value{s.first, nil},
		lanes:      make(map[*ssa.Value]int),
	}
	for _, value := range s.body {
		if value.Op == ssa.Load || value.Op == ssa.Store {
			v.access(value)
		}
	}
	for _, phi := range sums {
		v.sum(phi)
	}
	if v.failed || len(v.accesses) == 0 || len(v.kernel.Lanes) > v.unit.MaxLanes || len(v.args) > v.unit.MaxArgs {
		return false
	}
	v.insert(sums)
	return true
}

// insert puts the Vector before the loop, which goes on from its results.
func (v *vectorizer) insert(sums []*ssa.Value) {
	v.args[1] = v.bound(int64(v.unit.Size / v.kernel.Size))
	for i, arg := range v.args {
		if ssa.IsFloating(arg.Type) { // the lanes take the floating-point registers
			v.args[i] = v.New(ssa.Reinterpret, integerOfSize(ssa.SizeOf(arg.Type)), arg)
			v.before.Insert(v.args[i])
		}
	}
	vector := v.New(ssa.Vector, ssa.Int, v.args...)
	vector.Kernel, vector.Origin = &v.kernel, v.phi.Origin
	v.phi.Args[0] = vector
	v.before.Insert(vector)
	for _, phi := range sums {
		part := v.New(ssa.VectorSum, phi.Type)
		phi.Args[0] = v.New(ssa.Add, phi.Type, phi.Args[0], part)
		v.before.Insert(part, phi.Args[0])
	}
}

func integerOfSize(size int) ssa.Type {
	if size == 8 {
		return ssa.Long
	}
	return ssa.Int
}

func (v *vectorizer) require(holds bool) { v.failed = v.failed || !holds }

// arg returns the index of an invariant among the Vector's arguments.
func (v *vectorizer) arg(invariant *ssa.Value) int {
	if !slices.Contains(v.args[firstInvariant:], invariant) {
		v.args = append(v.args, invariant)
	}
	return firstInvariant + slices.Index(v.args[firstInvariant:], invariant)
}

func (v *vectorizer) add(value *ssa.Value, lane ssa.Lane) int {
	index := len(v.kernel.Lanes)
	v.lanes[value] = index
	v.kernel.Lanes = append(v.kernel.Lanes, lane)
	return index
}

// otherArg returns what a sum adds to one of its arguments, or nil if v is no such sum.
func otherArg(v, arg *ssa.Value) *ssa.Value {
	if v.Op != ssa.Add || !slices.Contains(v.Args, arg) {
		return nil
	}
	return v.Args[1-slices.Index(v.Args, arg)]
}

func (v *vectorizer) access(value *ssa.Value) {
	const maxConstantOffset = 1 << 20
	array, index := value.Args[0], value.Args[1]
	size, kind := int(value.Access.Scale), value.Access.Kind
	lane := ssa.Lane{Op: value.Op, Type: value.Type, Arg: v.arg(array), Aux: value.Aux}
	switch offset := otherArg(index, v.phi); {
	case offset == nil:
		v.require(index == v.phi)
	case offset.Op == ssa.Const && -maxConstantOffset <= offset.Aux && offset.Aux < maxConstantOffset:
		lane.Aux += offset.Aux * int64(size)
	default:
		v.require(v.isInvariant(offset))
		lane.Offset = v.arg(offset)
	}
	v.require(v.isInvariant(array) && value.Access.Space == ssa.Element && kind != 'L')
	v.require(v.kernel.Size == 0 || v.kernel.Size == size)
	v.kernel.Size = size
	// Two arrays of one kind may be the same, so a store must keep step with every other access to its kind.
	for _, other := range v.accesses {
		if other.kind == kind && (other.Op == ssa.Store || lane.Op == ssa.Store) {
			v.require(other.Offset == lane.Offset && other.Aux == lane.Aux)
		}
	}
	if value.Op == ssa.Store {
		lane.X = v.lane(value.Args[2])
	}
	v.accesses = append(v.accesses, laneAccess{lane, kind})
	v.add(value, lane)
}

// lane returns the lane that computes a value for every element.
func (v *vectorizer) lane(value *ssa.Value) int {
	if at, done := v.lanes[value]; done || v.failed {
		return at
	}
	size, width := v.kernel.Size, ssa.SizeOf(value.Type)
	isNarrow := size < width
	lane := ssa.Lane{Op: value.Op, Type: value.Type}
	switch {
	case size > width || isNarrow && value.Type != ssa.Int:
		v.failed = true
	case v.isInvariant(value):
		lane.Op, lane.Arg = ssa.Param, v.arg(value)
	case value.Op == ssa.Narrow && keepsBytes(value.Access.Kind, size):
		return v.lane(value.Args[0])
	case isNarrow && !needsOnlyLowBits(value.Op), !v.unit.Has(value.Op, value.Type, size):
		v.failed = true
	case value.Op == ssa.Shl || value.Op == ssa.Shr || value.Op == ssa.Ushr:
		count := value.Args[1]
		v.require(count.Op == ssa.Const)
		lane.X, lane.Aux = v.lane(value.Args[0]), count.Aux&int64(8*width-1)
	default:
		lane.X = v.lane(value.Args[0])
		if len(value.Args) > 1 {
			lane.Y = v.lane(value.Args[1])
		}
	}
	return v.add(value, lane)
}

// keepsBytes reports whether narrowing to a kind leaves so many low bytes as they are.
func keepsBytes(kind byte, size int) bool {
	return kind == 'B' && size == 1 || (kind == 'C' || kind == 'S') && size <= 2
}

// needsOnlyLowBits reports whether the low bits of a result depend on nothing above them. Only such operations will
// do in elements that are narrower than an int.
func needsOnlyLowBits(op ssa.Op) bool {
	return op == ssa.Add || op == ssa.Sub || op == ssa.Mul || op == ssa.And || op == ssa.Or || op == ssa.Xor
}

// sum adds the lane for a phi that only adds something in each round. Integers may be added in any order.
func (v *vectorizer) sum(phi *ssa.Value) {
	next := phi.Args[1]
	term := otherArg(next, phi)
	v.require(term != nil && !v.isInvariant(next) && v.kernel.Size >= 4 && phi.Type == integerOfSize(v.kernel.Size))
	if !v.failed {
		v.add(next, ssa.Lane{Op: ssa.Phi, Type: phi.Type, X: v.lane(term)})
	}
}
