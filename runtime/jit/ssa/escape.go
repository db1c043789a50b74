package ssa

import (
	"slices"

	"govm/gc/heap"
)

// maxScalarArray is the length of the longest array that is taken apart.
const maxScalarArray = 16

// replaceScalars removes the allocations that are only read, written and locked, and keeps their fields in values.
// Removing one object frees those that only it pointed to, so it goes on in rounds.
func replaceScalars(f *Func) {
	const maxRounds = 4
	for round := 0; f.EscapeAnalysis && round < maxRounds; round++ {
		candidates := f.findCaptive()
		if len(candidates) == 0 {
			return
		}
		for _, allocation := range candidates {
			allocation.Elided = true
		}
		(&scalars{Func: f, objects: candidates, ends: make([]fields, f.blocks)}).replace()
		clean(f)
		numberValues(f)
	}
}

func canTakeApart(v *Value) bool {
	return v.Op == New && v.Subject.Record.Kind == heap.Instance && !v.Subject.Record.Finalizable ||
		v.Op == NewArray && v.Args[0].Op == Const && uint64(v.Args[0].Aux) <= maxScalarArray
}

// findCaptive returns the allocations that do not escape.
func (f *Func) findCaptive() (captive []*Value) {
	f.eachValue(func(v *Value) {
		if canTakeApart(v) && !v.Elided {
			captive = append(captive, v)
		}
	})
	if len(captive) == 0 {
		return nil
	}
	escapes := make([]bool, f.values)
	f.eachValue(func(v *Value) {
		for i, arg := range v.Args {
			if base := arg.Base(); base.Op == New || base.Op == NewArray {
				escapes[base.ID] = escapes[base.ID] || !isPrivateUse(v, i, base)
			}
		}
	})
	return slices.DeleteFunc(captive, func(v *Value) bool { return escapes[v.ID] })
}

func isPrivateUse(v *Value, index int, allocation *Value) bool {
	switch v.Op {
	case Pi, Lock, KeepAlive:
		return true
	case Load, Store:
		at := v.Args[1].Base()
		return index == 0 && v.Access.Space != Anywhere && at.Op == Const &&
			(allocation.Op == New) == (v.Access.Space != Element) && (allocation.Op == New || uint64(at.Aux) < uint64(allocation.Args[0].Aux))
	default:
		return false
	}
}

// Offset returns where in its object a Load or a Store with a constant index is.
func (v *Value) Offset() uintptr { return uintptr(v.Aux + v.Args[1].Base().Aux*int64(v.Access.Scale)) }

// fields holds the latest Store to each field of the removed objects. A field that has none is zero.
type fields []*Value

func (fs fields) find(like *Value) int {
	return slices.IndexFunc(fs, func(store *Value) bool {
		return store.Args[0] == like.Args[0].Base() && store.Offset() == like.Offset()
	})
}

type scalars struct {
	*Func
	objects []*Value
	ends    []fields
}

func (s *scalars) isRemoved(v *Value) bool { return slices.Contains(s.objects, v.Base()) }

// record returns a Store, in no block, of value to the field that like names.
func (s *scalars) record(like, value *Value) *Value {
	store := s.New(Store, Void, like.Args[0].Base(), like.Args[1].Base(), value)
	store.Aux, store.Access = like.Aux, like.Access
	return store
}

func (s *scalars) valueOf(fs fields, like *Value, t Type) *Value {
	if i := fs.find(like); i >= 0 {
		return fs[i].Args[2]
	}
	return s.Const(t, 0)
}

func (s *scalars) replace() {
	// A field gets a phi at every join that its object's allocation dominates; clean drops the needless ones.
	var written fields
	s.eachValue(func(v *Value) {
		if v.Op == Store && s.isRemoved(v.Args[0]) && written.find(v) < 0 {
			written = append(written, s.record(v, v.Args[2]))
		}
	})
	joins := make([]fields, s.blocks)
	for _, b := range s.Blocks {
		var current fields
		if len(b.Preds) == 1 {
			current = s.ends[b.Preds[0].ID]
		}
		for _, field := range written {
			if home := field.Args[0].Block; len(b.Preds) > 1 && home != b && home.dominates(b) {
				current = append(current, s.record(field, b.AddPhi(s.New(Phi, field.Args[2].Type))))
				joins[b.ID] = current
			}
		}
		s.ends[b.ID] = s.rewrite(b, current)
	}
	for _, b := range s.Blocks {
		for _, field := range joins[b.ID] {
			phi := field.Args[2]
			for _, pred := range b.Preds {
				phi.Args = append(phi.Args, s.valueOf(s.ends[pred.ID], field, phi.Type))
			}
		}
	}
}

func (s *scalars) rewrite(b *Block, current fields) fields {
	kept := b.Values[:0:0]
	for _, v := range b.Values {
		switch private := len(v.Args) > 0 && s.isRemoved(v.Args[0]); {
		case v.Op == Load && private:
			v.replacement = s.valueOf(current, v, v.Type)
			if v.Type == Ref && v.replacement.Op != Const { // what the load knew of its value holds only here
				v.Op, v.Args, v.Aux, v.Access, v.replacement = Pi, []*Value{v.replacement}, 0, Access{}, nil
				break
			}
			continue
		case v.Op == Store && private:
			value := v.Args[2]
			if value.Type == Int && v.Access.Kind != 'I' {
				value = s.New(Narrow, Int, value)
				value.Access.Kind, value.Block, kept = v.Access.Kind, b, append(kept, value)
			}
			if current = slices.Clone(current); current.find(v) >= 0 {
				current[current.find(v)] = s.record(v, value)
			} else {
				current = append(current, s.record(v, value))
			}
			continue
		case v.Op == KeepAlive && private:
			continue
		case v.Op == Lock && private, v.Op == Unlock && v.Lock.Elided:
			v.Elided, v.State = true, nil
		case v.Elided:
			v.State, v.Objects = nil, nil
		}
		s.describeObjects(v, current)
		kept = append(kept, v)
	}
	b.Values = kept
	return current
}

// describeObjects adds to v the newly removed objects that its state can reach.
func (s *scalars) describeObjects(v *Value, current fields) {
	reach := func(kept *Value) {
		kept = kept.Base()
		if !s.isRemoved(kept) || slices.ContainsFunc(v.Objects, func(o *Object) bool { return o.Allocation == kept }) {
			return
		}
		own := slices.DeleteFunc(slices.Clone(current), func(store *Value) bool { return store.Args[0] != kept })
		v.Objects = append(v.Objects, &Object{kept, own})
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
