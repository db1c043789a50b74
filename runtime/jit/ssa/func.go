package ssa

import (
	"govm/gc/heap"
	"govm/runtime/jit/abi"
)

// Func is a function being compiled.
type Func struct {
	// Blocks begins with the entry. After Order, every block comes after its dominator and loops are contiguous.
	Blocks []*Block
	// Loops has inner loops before outer ones.
	Loops []*Loop
	// Sources are the methods that the graph was built from, and Origin is given to each new value.
	Sources []abi.Source
	Origin  abi.Origin
	// HasVectors is set if vectors may be live anywhere, as those of the Vector API are.
	HasVectors bool
	// Roots is at least the number of Root constants.
	Roots          int
	values, blocks int
	constants      map[constant]*Value
	states         []*State
	*storage
}

type constant struct {
	t    Type
	word abi.WordKind
	bits int64
}

// Size returns the number of values made so far, which is above every value's ID.
func (f *Func) Size() int { return f.values }

// BlockCount returns the number of blocks made so far, which is above every block's ID.
func (f *Func) BlockCount() int { return f.blocks }

// NewBlock adds an empty block.
func (f *Func) NewBlock(frequency float64) *Block {
	const usualValues, usualEdges = 8, 2
	b := f.blockSlab.One()
	b.ID, b.Frequency = f.blocks, frequency
	b.Values = f.listSlab.Take(usualValues)[:0]
	b.Preds = f.edgeSlab.Take(usualEdges)[:0]
	b.Succs = f.edgeSlab.Take(usualEdges)[:0]
	f.blocks++
	f.Blocks = append(f.Blocks, b)
	return b
}

// NewHeader adds a loop's first block. It is marked at once, as its phis lack arguments until the loop is built.
func (f *Func) NewHeader(frequency float64) *Block {
	header := f.NewBlock(frequency)
	header.Loop = &Loop{Header: header}
	return header
}

// NewEdge joins two blocks through a new one, so that the edge is not critical.
func (f *Func) NewEdge(from, to *Block, frequency float64) {
	edge := f.NewBlock(frequency)
	edge.Add(f.New(Goto, Void))
	from.Link(edge)
	edge.Link(to)
}

// New returns a value that is in no block yet.
func (f *Func) New(op Op, t Type, args ...*Value) *Value {
	v := f.valueSlab.One()
	v.ID = f.values
	v.Op, v.Type = op, t
	v.Origin = f.Origin
	v.Args = f.List(args)
	f.values++
	return v
}

// Clone returns a copy of v with its own ID and list of arguments. It is not added to any block.
func (f *Func) Clone(v *Value) *Value {
	clone := f.valueSlab.One()
	*clone = *v
	clone.ID, clone.Args = f.values, f.List(v.Args)
	f.values++
	return clone
}

// Const returns a constant, which belongs to no block. The only Ref among them is null.
func (f *Func) Const(t Type, bits int64) *Value {
	if t == Int || t == Float {
		bits = int64(int32(bits))
	}
	return f.constant(constant{t: t, bits: bits})
}

// Record returns the Int constant for the record of a class or a method. No pass may make a plain number of it.
func (f *Func) Record(kind abi.WordKind, record heap.Meta) *Value {
	return f.constant(constant{Int, kind, int64(record)})
}

func (f *Func) constant(k constant) *Value {
	if f.constants == nil {
		f.constants = make(map[constant]*Value)
	}
	v := f.constants[k]
	if v == nil {
		v = f.New(Const, k.t)
		v.Aux, v.Word = k.bits, k.word
		f.constants[k] = v
	}
	return v
}

// Bool returns the Int 1 or 0.
func (f *Func) Bool(truth bool) *Value {
	if truth {
		return f.Const(Int, 1)
	}
	return f.Const(Int, 0)
}

// Track returns a copy of a state, which replacements reach.
func (f *Func) Track(s *State) *State {
	state := f.stateSlab.One()
	*state = *s
	f.states = append(f.states, state)
	return state
}

// StateWith returns a copy of a frame's state, with other values.
func (f *Func) StateWith(s *State, other func(*Value) *Value) *State {
	state := f.Track(s)
	state.Values = f.List(s.Values)
	for i, v := range state.Values {
		state.Values[i] = other(v)
	}
	return state
}

// EachValue visits the phis and the values of every block, in order.
func (f *Func) EachValue(visit func(v *Value)) {
	for _, b := range f.Blocks {
		for _, v := range b.Phis {
			visit(v)
		}
		for _, v := range b.Values {
			visit(v)
		}
	}
}

// Renumber closes the gaps in the IDs, so that tables by ID are small. Constants come last.
func (f *Func) Renumber() {
	f.values, f.blocks = 0, len(f.Blocks)
	for i, b := range f.Blocks {
		b.ID = i
	}
	number := func(v *Value) {
		v.ID = f.values
		f.values++
	}
	f.EachValue(number)
	const noted = -1
	var constants []*Value
	note := func(v *Value) {
		if v.Op.IsConstant() && v.ID != noted {
			v.ID = noted
			constants = append(constants, v)
		}
	}
	f.EachValue(func(v *Value) {
		for _, arg := range v.Args {
			note(arg)
		}
		v.EachKept(note)
	})
	for _, v := range constants {
		number(v)
	}
}
