// Package ssa is the compiler's intermediate form, its optimisations and its register allocator.
//
// A function is a graph of blocks, each a list of values in order, of which the last says where control goes.
// There are no exception edges and no slow branches. Whatever is rare is a Guard, which leaves compiled code for the
// interpreter at its State. A value that is only valid under a guard is used through a Pi, which names that guard,
// and so cannot be moved above it.
package ssa

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
)

// Type is a value's type: one of the kinds of slot, or Void. The upper half of an Int's register is zero.
type Type = code.Kind

// The types.
const (
	Void   Type = 0
	Int         = code.Int
	Long        = code.Long
	Float       = code.Float
	Double      = code.Double
	Ref         = code.Reference
)

// IsFloating reports whether a value of the type lives in a vector register.
func IsFloating(t Type) bool { return t == Float || t == Double }

// Value is an operation and its result.
type Value struct {
	ID   int
	Op   Op
	Type Type
	Cond Cond
	Args []*Value
	// Aux is a constant's bits (an Int's sign-extended), an offset, or a method record.
	Aux    int64
	Access Access
	// Subject is the class that the value tests for or allocates.
	Subject *class.Class
	// Root is where a Root constant's reference is kept during compilation.
	Root *heap.Ref
	Known
	// State is where the interpreter takes over from this value, and Objects are those in it that do not exist yet.
	State   *State
	Objects []*Object
	Reason  abi.Reason
	Block   *Block
	// Lock is the Lock that an Unlock undoes. Both are Elided if no other thread can tell.
	Lock   *Value
	Elided bool
	// Catches is set in a Call that a Caught follows.
	Catches bool
	Kernel  *Kernel

	replacement *Value
}

// Known is what is known of a reference.
type Known struct {
	// Class is a class that the object is an instance of, or nil.
	Class          *class.Class
	Exact, NonNull bool
	// Stable is how many dimensions of a constant array hold elements that never change once they are set.
	Stable uint8
}

// Access describes a Load or a Store, whose place is Args[0] + Args[1]*Scale + Aux.
type Access struct {
	// Kind is the first letter of the descriptor, L for any reference.
	Kind  byte
	Scale uint8
	Space Space
	// Referent marks the referent of a Reference. A Peek only compares that, and does not keep it alive.
	Referent, Peek bool
}

// Space says which other accesses an access may overlap.
type Space uint8

// The spaces.
const (
	// Field accesses overlap those with the same offset, and Element accesses those of the same kind.
	Field Space = iota
	Element
	// Volatile is a field that orders the accesses around it.
	Volatile
	// Anywhere is an access through Unsafe. With a State, its base may be null and it may fault.
	Anywhere
)

// State is an interpreter frame, within those that it was inlined into.
type State struct {
	Caller *State
	Method *class.Method
	// PC is the instruction to run next, or the last word of a call in progress.
	PC heap.Meta
	// Values are those of the Slots that are live.
	Slots  []code.Slot
	Values []*Value
	// Locks are the Lock values of the monitors that the frame holds.
	Locks []*Value
}

// Object is an allocation that escape analysis removed, with its fields at one point.
type Object struct {
	Allocation *Value
	Fields     []*Value // Stores
}

// Block is a basic block. An edge never goes from a block with several successors to one with several predecessors.
type Block struct {
	ID     int
	Phis   []*Value
	Values []*Value
	// An If goes to its first successor when its condition holds. A Switch's default comes first.
	Preds, Succs []*Block
	// Keys are a Switch's, in order, and Targets the indexes of their successors.
	Keys    []int32
	Targets []int
	// Frequency estimates how often the block runs in one call.
	Frequency float64
	Loop      *Loop

	idom        *Block
	enter, exit int // in a walk of the dominator tree
	anchor      *Value
}

// Control returns the value that ends the block.
func (b *Block) Control() *Value { return b.Values[len(b.Values)-1] }

// Func is a function being compiled.
type Func struct {
	// Blocks begins with the entry. After order, every block comes after its dominator and loops are contiguous.
	Blocks []*Block
	Loops  []*Loop
	Options
	values, blocks int
	constants      map[constant]*Value
	states         []*State
	*storage
}

// Options steer the passes.
type Options struct {
	EscapeAnalysis bool
	// Caution says how often guards that were hoisted from the loop with the given header have failed.
	Caution func(header *State) int
	// Check validates the function after every pass, and Trace is told of each.
	Check bool
	Trace func(pass string, f *Func)
}

type constant struct {
	t    Type
	bits int64
}

// renumber closes the gaps in the ids, which size the allocator's tables.
func (f *Func) renumber() {
	f.values, f.blocks = 0, len(f.Blocks)
	for i, b := range f.Blocks {
		b.ID = i
	}
	number := func(v *Value) { v.ID, f.values = f.values, f.values+1 }
	f.eachValue(number)
	var constants []*Value
	note := func(v *Value) {
		if v.Op.IsConstant() && v.ID >= 0 {
			v.ID, constants = -1, append(constants, v)
		}
	}
	f.eachValue(func(v *Value) {
		for _, arg := range v.Args {
			note(arg)
		}
		v.EachKept(note)
	})
	for _, v := range constants {
		number(v)
	}
}

// Size returns the number of values made so far.
func (f *Func) Size() int { return f.values }

// NewBlock adds an empty block.
func (f *Func) NewBlock(frequency float64) *Block {
	const usualValues, usualEdges = 8, 2
	b := f.blockSlab.one()
	b.ID, b.Frequency, b.Values = f.blocks, frequency, f.listSlab.take(usualValues)[:0]
	b.Preds, b.Succs = f.edgeSlab.take(usualEdges)[:0], f.edgeSlab.take(usualEdges)[:0]
	f.blocks, f.Blocks = f.blocks+1, append(f.Blocks, b)
	return b
}

// NewHeader adds a loop's first block. It is marked at once, as its phis lack arguments until the loop is built.
func (f *Func) NewHeader(frequency float64) *Block {
	header := f.NewBlock(frequency)
	header.Loop = &Loop{Header: header}
	return header
}

// New returns a value that is in no block yet.
func (f *Func) New(op Op, t Type, args ...*Value) *Value {
	v := f.valueSlab.one()
	v.ID, v.Op, v.Type, v.Args = f.values, op, t, f.List(args)
	f.values++
	return v
}

// Const returns a constant, which belongs to no block. The only Ref among them is null.
func (f *Func) Const(t Type, bits int64) *Value {
	if t == Int || t == Float {
		bits = int64(int32(bits))
	}
	if f.constants == nil {
		f.constants = make(map[constant]*Value)
	}
	v := f.constants[constant{t, bits}]
	if v == nil {
		v = f.New(Const, t)
		v.Aux, f.constants[constant{t, bits}] = bits, v
	}
	return v
}

// Track returns a copy of a state, which replacements reach.
func (f *Func) Track(s *State) *State {
	state := f.stateSlab.one()
	*state = *s
	f.states = append(f.states, state)
	return state
}

// stateWith returns a copy of a frame's state, with other values.
func (f *Func) stateWith(s *State, other func(*Value) *Value) *State {
	state := f.Track(s)
	state.Values = f.List(s.Values)
	for i, v := range state.Values {
		state.Values[i] = other(v)
	}
	return state
}

// Add appends a value to the block.
func (b *Block) Add(v *Value) *Value {
	v.Block, b.Values = b, append(b.Values, v)
	return v
}

// AddPhi gives the block a phi.
func (b *Block) AddPhi(v *Value) *Value {
	v.Block, b.Phis = b, append(b.Phis, v)
	return v
}

// Link adds an edge.
func (b *Block) Link(to *Block) { b.Succs, to.Preds = append(b.Succs, to), append(to.Preds, b) }

// Base returns the value behind any Pis.
func (v *Value) Base() *Value {
	for v = v.current(); v.Op == Pi; {
		v = v.Args[0].current()
	}
	return v
}

// IsConst reports whether v is the given constant.
func (v *Value) IsConst(bits int64) bool { return v.Op == Const && v.Aux == bits }

func (v *Value) current() *Value {
	for v.replacement != nil {
		v = v.replacement
	}
	return v
}

// EachKept calls visit for each value that the interpreter would need at v, other than the removed allocations.
func (v *Value) EachKept(visit func(*Value)) {
	keep := func(kept *Value) {
		if !kept.Elided {
			visit(kept)
		}
	}
	for s := v.State; s != nil; s = s.Caller {
		for _, kept := range s.Values {
			keep(kept)
		}
		for _, lock := range s.Locks {
			if lock.Elided {
				keep(lock.Args[0].Base())
			}
		}
	}
	for _, object := range v.Objects {
		for _, field := range object.Fields {
			keep(field.Args[2])
		}
	}
}
