package opt

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/jit/ssa"
)

// Escape analysis and scalar replacement.
//
// An allocation escapes if it has any use but these: to be read or written at a constant place, locked, kept alive,
// wrapped in a Pi, or named by a State. So a phi, a comparison or a store of it lets it escape. The analysis is not
// flow-sensitive: one such use anywhere is enough.
//
// The others are marked Elided, and taken apart in one walk over the blocks in order, which carries the latest store
// to each of their fields. A load becomes the stored value, a join gets a phi for each field, and locks are elided.
// Removing one object frees those that only it pointed to, so the pass goes on in rounds.
//
// Invariants:
//   - Every value whose State can reach a removed object, also through another's fields, lists it in Objects with its
//     fields at that point. Deoptimisation allocates it from that list, and takes its elided locks.
//   - A field that has no store is zero.
//   - The Stores in a list of fields are in no block. Their first argument is the allocation itself, never a Pi.

// maxScalarArray is the length of the longest array that is taken apart.
const maxScalarArray = 16

// replaceScalars removes the allocations that do not escape, and keeps their fields in values.
func replaceScalars(f *function) {
	const maxRounds = 4
	for round := 0; f.options.EscapeAnalysis && round < maxRounds; round++ {
		removed := f.findNonEscaping()
		if len(removed) == 0 {
			return
		}
		for _, allocation := range removed {
			allocation.Elided = true
		}
		r := replacer{function: f, removed: removed, ends: make([]fields, f.BlockCount())}
		r.replace()
		f.Clean()
		numberValues(f)
	}
}

func canTakeApart(v *ssa.Value) bool {
	return v.Op == ssa.New && v.Subject.Record.Kind == heap.Instance && !v.Subject.Record.Finalizable ||
		v.Op == ssa.NewArray && v.Args[0].Op == ssa.Const && uint64(v.Args[0].Aux) <= maxScalarArray
}

func (f *function) findNonEscaping() []*ssa.Value {
	var candidates []*ssa.Value
	f.EachValue(func(v *ssa.Value) {
		if canTakeApart(v) && !v.Elided {
			candidates = append(candidates, v)
		}
	})
	if len(candidates) == 0 {
		return nil
	}
	escapes := make([]bool, f.Size())
	f.EachValue(func(v *ssa.Value) {
		for i, arg := range v.Args {
			if base := arg.Base(); base.IsAllocation() && letsEscape(v, i, base) {
				escapes[base.ID] = true
			}
		}
	})
	return slices.DeleteFunc(candidates, func(v *ssa.Value) bool { return escapes[v.ID] })
}

// letsEscape reports whether an allocation escapes by being v's index-th argument.
func letsEscape(v *ssa.Value, index int, allocation *ssa.Value) bool {
	switch v.Op {
	case ssa.Pi, ssa.Lock, ssa.KeepAlive:
		return false
	case ssa.Load, ssa.Store:
		return index != 0 || !isConstantPlace(v, allocation)
	default:
		return true
	}
}

// isConstantPlace reports whether an access is to a known field or element of the allocation.
func isConstantPlace(access, allocation *ssa.Value) bool {
	index := access.Args[1].Base()
	switch {
	case index.Op != ssa.Const || access.Access.Space == ssa.Anywhere:
		return false
	case access.Access.Space == ssa.Element:
		return allocation.Op == ssa.NewArray && uint64(index.Aux) < uint64(allocation.Args[0].Aux)
	default:
		return allocation.Op == ssa.New
	}
}

// fields holds the latest Store to each field of the removed objects. Blocks share lists, so none is changed in place.
type fields []*ssa.Value

// find returns the index of the field that an access names, or -1.
func (fs fields) find(access *ssa.Value) int {
	return slices.IndexFunc(fs, func(store *ssa.Value) bool {
		return store.Args[0] == access.Args[0].Base() && store.Offset() == access.Offset()
	})
}

// with returns the fields after a store.
func (fs fields) with(store *ssa.Value) fields {
	fs = slices.Clone(fs)
	if i := fs.find(store); i >= 0 {
		fs[i] = store
		return fs
	}
	return append(fs, store)
}

type replacer struct {
	*function
	removed []*ssa.Value
	ends    []fields // at the end of each block
}

func (r *replacer) isRemoved(v *ssa.Value) bool { return slices.Contains(r.removed, v.Base()) }

// newField returns a Store, in no block, of value to the field that an access names.
func (r *replacer) newField(access, value *ssa.Value) *ssa.Value {
	store := r.New(ssa.Store, ssa.Void, access.Args[0].Base(), access.Args[1].Base(), value)
	store.Aux, store.Access = access.Aux, access.Access
	return store
}

func (r *replacer) valueOf(fs fields, access *ssa.Value, t ssa.Type) *ssa.Value {
	if i := fs.find(access); i >= 0 {
		return fs[i].Args[2]
	}
	return r.Const(t, 0)
}

func (r *replacer) replace() {
	var written fields
	r.EachValue(func(v *ssa.Value) {
		if v.Op == ssa.Store && r.isRemoved(v.Args[0]) && written.find(v) < 0 {
			written = append(written, r.newField(v, v.Args[2]))
		}
	})
	joins := make([]fields, r.BlockCount())
	for _, b := range r.Blocks {
		var start fields
		if len(b.Preds) == 1 {
			start = r.ends[b.Preds[0].ID]
		} else {
			start = r.addPhis(b, written)
			joins[b.ID] = start
		}
		r.ends[b.ID] = r.rewrite(b, start)
	}
	// Only now are the ends of the loops known.
	for _, b := range r.Blocks {
		for _, field := range joins[b.ID] {
			phi := field.Args[2]
			for _, pred := range b.Preds {
				phi.Args = append(phi.Args, r.valueOf(r.ends[pred.ID], field, phi.Type))
			}
		}
	}
}

// addPhis gives a join a phi for each field of the objects that are allocated above it. Clean drops the needless ones.
func (r *replacer) addPhis(join *ssa.Block, written fields) (start fields) {
	for _, field := range written {
		if allocated := field.Args[0].Block; allocated != join && allocated.Dominates(join) {
			phi := join.AddPhi(r.New(ssa.Phi, field.Args[2].Type))
			start = append(start, r.newField(field, phi))
		}
	}
	return start
}

// rewrite takes the uses of removed objects out of b, and returns their fields at its end.
func (r *replacer) rewrite(b *ssa.Block, current fields) fields {
	values := b.Values
	b.Values = nil
	for _, v := range values {
		switch onRemoved := len(v.Args) > 0 && r.isRemoved(v.Args[0]); {
		case v.Op == ssa.Load && onRemoved:
			result := r.valueOf(current, v, v.Type)
			if v.Type != ssa.Ref || result.Op == ssa.Const {
				v.ReplaceWith(result)
				continue
			}
			turnIntoPi(v, result) // what the load knew of its value holds only here
		case v.Op == ssa.Store && onRemoved:
			value := v.Args[2]
			if value.Type == ssa.Int && v.Access.Kind != 'I' {
				value = b.Add(r.New(ssa.Narrow, ssa.Int, value))
				value.Access.Kind = v.Access.Kind
			}
			current = current.with(r.newField(v, value))
			continue
		case v.Op == ssa.KeepAlive && onRemoved:
			continue
		case v.Op == ssa.Lock && onRemoved, v.Op == ssa.Unlock && v.Lock.Elided:
			v.Elided, v.State = true, nil
		case v.Elided:
			v.State, v.Objects = nil, nil
		}
		r.describeObjects(v, current)
		b.Add(v)
	}
	return current
}

// describeObjects adds to v the newly removed objects that its state can reach.
func (r *replacer) describeObjects(v *ssa.Value, current fields) {
	reach := func(kept *ssa.Value) {
		kept = kept.Base()
		isListed := func(o *ssa.Object) bool { return o.Allocation == kept }
		if !r.isRemoved(kept) || slices.ContainsFunc(v.Objects, isListed) {
			return
		}
		own := slices.DeleteFunc(slices.Clone(current), func(store *ssa.Value) bool { return store.Args[0] != kept })
		v.Objects = append(v.Objects, &ssa.Object{Allocation: kept, Fields: own})
	}
	for state := v.State; state != nil; state = state.Caller {
		for _, kept := range state.Values {
			reach(kept)
		}
		for _, lock := range state.Locks {
			if lock.Elided {
				reach(lock.Args[0])
			}
		}
	}
	for _, object := range v.Objects {
		for _, field := range object.Fields {
			reach(field.Args[2])
		}
	}
}
