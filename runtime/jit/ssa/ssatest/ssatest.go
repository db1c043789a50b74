// Package ssatest builds small graphs by hand, for the tests of the compiler's parts.
package ssatest

import (
	"testing"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/jit/ssa"
	"govm/runtime/meta"
)

// Graph builds a function. Its methods add to the end of the block At.
type Graph struct {
	*ssa.Func
	At     *ssa.Block
	params int64
}

// New returns a graph with an empty entry.
func New() *Graph {
	f := ssa.NewFunc()
	return &Graph{Func: f, At: f.NewBlock(1)}
}

// Int returns a constant.
func (g *Graph) Int(n int64) *ssa.Value { return g.Const(ssa.Int, n) }

// Null returns the null reference.
func (g *Graph) Null() *ssa.Value { return g.Const(ssa.Ref, 0) }

// Op adds a value.
func (g *Graph) Op(op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	return g.At.Add(g.New(op, t, args...))
}

// Param adds the next parameter.
func (g *Graph) Param(t ssa.Type) *ssa.Value {
	v := g.Op(ssa.Param, t)
	v.Aux = g.params
	g.params++
	return v
}

// Keeping gives v a state with the values.
func (g *Graph) Keeping(v *ssa.Value, values ...*ssa.Value) *ssa.Value {
	v.State = g.Track(&ssa.State{Values: values})
	return v
}

// Guard adds a guard whose state has the kept values.
func (g *Graph) Guard(x *ssa.Value, c ssa.Cond, y *ssa.Value, kept ...*ssa.Value) *ssa.Value {
	guard := g.Keeping(g.Op(ssa.Guard, ssa.Void, x, y), kept...)
	guard.Cond = c
	return guard
}

// Call adds a call of some method.
func (g *Graph) Call(t ssa.Type, args ...*ssa.Value) *ssa.Value {
	return g.Keeping(g.Op(ssa.Call, t, append([]*ssa.Value{g.Int(1)}, args...)...))
}

func (g *Graph) access(op ssa.Op, t ssa.Type, how ssa.Access, offset int64, args ...*ssa.Value) *ssa.Value {
	v := g.Op(op, t, args...)
	v.Aux, v.Access = offset, how
	return v
}

func field(t ssa.Type) ssa.Access {
	if t == ssa.Ref {
		return ssa.Access{Kind: 'L', Scale: 1}
	}
	return ssa.Access{Kind: byte(t), Scale: 1}
}

// Get adds a load of a field.
func (g *Graph) Get(t ssa.Type, object *ssa.Value, offset int64) *ssa.Value {
	return g.access(ssa.Load, t, field(t), offset, object, g.Int(0))
}

// Put adds a store to a field.
func (g *Graph) Put(object *ssa.Value, offset int64, value *ssa.Value) *ssa.Value {
	return g.access(ssa.Store, ssa.Void, field(value.Type), offset, object, g.Int(0), value)
}

var intElement = ssa.Access{Kind: 'I', Scale: 4, Space: ssa.Element}

// Element adds a load from an int array, with no check.
func (g *Graph) Element(array, index *ssa.Value) *ssa.Value {
	return g.access(ssa.Load, ssa.Int, intElement, heap.ArrayBase, array, index)
}

// SetElement adds a store to an int array, with no check.
func (g *Graph) SetElement(array, index, value *ssa.Value) *ssa.Value {
	return g.access(ssa.Store, ssa.Void, intElement, heap.ArrayBase, array, index, value)
}

// CheckedElement is Element behind a range check.
func (g *Graph) CheckedElement(array, index *ssa.Value) *ssa.Value {
	check := g.Guard(index, ssa.Below, g.Op(ssa.Length, ssa.Int, array))
	return g.Element(array, g.Op(ssa.Pi, ssa.Int, index, check))
}

// Allocate adds a New of a class of its own.
func (g *Graph) Allocate() *ssa.Value {
	v := g.Keeping(g.Op(ssa.New, ssa.Ref))
	v.Subject = &class.Class{Record: &meta.Class{}}
	v.Subject.Record.Kind = heap.Instance
	return v
}

// AllocateLike adds a New of the class of another, and gives it a field.
func (g *Graph) AllocateLike(other, field *ssa.Value) *ssa.Value {
	v := g.Allocate()
	v.Subject = other.Subject
	g.Put(v, 12, field)
	return v
}

// Checkpoint adds one whose state has the kept values.
func (g *Graph) Checkpoint(kept ...*ssa.Value) { g.Keeping(g.Op(ssa.Checkpoint, ssa.Void), kept...) }

// Jump ends the block, and goes on in its successor.
func (g *Graph) Jump(to *ssa.Block) {
	g.Op(ssa.Goto, ssa.Void)
	g.At.Link(to)
	g.At = to
}

// Fork ends the block with an If that goes both ways equally often.
func (g *Graph) Fork(x *ssa.Value, c ssa.Cond, y *ssa.Value) (yes, no *ssa.Block) {
	g.Op(ssa.If, ssa.Void, x, y).Cond = c
	yes, no = g.NewBlock(g.At.Frequency/2), g.NewBlock(g.At.Frequency/2)
	g.At.Link(yes)
	g.At.Link(no)
	return yes, no
}

// Join leads the blocks to a new one, and goes on there.
func (g *Graph) Join(arms ...*ssa.Block) {
	join := g.NewBlock(0)
	for _, arm := range arms {
		join.Frequency += arm.Frequency
		g.At = arm
		g.Jump(join)
	}
}

// Phi gives the block a phi.
func (g *Graph) Phi(args ...*ssa.Value) *ssa.Value {
	return g.At.AddPhi(g.New(ssa.Phi, args[0].Type, args...))
}

// Choose returns x < y ? ifSo : ifNot.
func (g *Graph) Choose(x, y, ifSo, ifNot *ssa.Value) *ssa.Value {
	g.Join(g.Fork(x, ssa.Lt, y))
	return g.Phi(ifSo, ifNot)
}

// Sum returns the sum of term(i) for i from 0 to below limit. A term that is nil adds nothing.
func (g *Graph) Sum(limit *ssa.Value, term func(i *ssa.Value) *ssa.Value) *ssa.Value {
	header := g.NewBlock(10)
	g.Jump(header)
	i, sum := g.Phi(g.Int(0)), g.Phi(g.Int(0))
	g.Keeping(g.Op(ssa.Poll, ssa.Void), i, sum)
	body, exit := g.Fork(i, ssa.Lt, limit)
	body.Frequency, exit.Frequency = 9, 1
	g.At = body
	next := sum
	if addend := term(i); addend != nil {
		next = g.Op(ssa.Add, ssa.Int, sum, addend)
	}
	sum.Args = append(sum.Args, next)
	i.Args = append(i.Args, g.Op(ssa.Add, ssa.Int, i, g.Int(1)))
	g.Jump(header)
	g.At = exit
	return sum
}

// Return ends the function and cleans it. It returns the Return.
func (g *Graph) Return(result *ssa.Value) *ssa.Value {
	exit := g.Op(ssa.Return, ssa.Void, result)
	g.Clean()
	return exit
}

// All returns the values of an operation.
func (g *Graph) All(op ssa.Op) (values []*ssa.Value) {
	g.EachValue(func(v *ssa.Value) {
		if v.Op == op {
			values = append(values, v)
		}
	})
	return values
}

// Expect checks how many values of an operation there are outside loops and in them.
func (g *Graph) Expect(t *testing.T, op ssa.Op, outside, inside int) {
	t.Helper()
	all := g.All(op)
	inLoops := 0
	for _, v := range all {
		if v.Block.Loop != nil {
			inLoops++
		}
	}
	if len(all)-inLoops != outside || inLoops != inside {
		t.Errorf("%d of %s outside loops and %d inside, want %d and %d", len(all)-inLoops, op, inLoops, outside, inside)
	}
}
