package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// mapping gives a value's replacement, which may be the value itself.
type mapping func(*ssa.Value) *ssa.Value

func (m mapping) changes(v *ssa.Value) bool { return m(v) != v }

// mapKept replaces values in v's state and objects. Others share those, so it copies the parts that change.
func (f *function) mapKept(v *ssa.Value, with mapping) {
	v.State = f.mapState(v.State, with)
	changes := func(object *ssa.Object) bool {
		return slices.ContainsFunc(object.Fields, func(field *ssa.Value) bool { return with.changes(field.Args[2]) })
	}
	if !slices.ContainsFunc(v.Objects, changes) {
		return
	}
	v.Objects = slices.Clone(v.Objects)
	for i, object := range v.Objects {
		v.Objects[i] = &ssa.Object{Allocation: object.Allocation}
		for _, field := range object.Fields {
			store := f.Clone(field)
			store.Args[2] = with(field.Args[2])
			v.Objects[i].Fields = append(v.Objects[i].Fields, store)
		}
	}
}

func (f *function) mapState(s *ssa.State, with mapping) *ssa.State {
	if s == nil {
		return nil
	}
	caller := f.mapState(s.Caller, with)
	if caller == s.Caller && !slices.ContainsFunc(s.Values, with.changes) {
		return s
	}
	isMapped := func(old, mapped *ssa.Value) bool { return with(old) == mapped }
	last := f.lastCopies[s]
	if last != nil && last.Caller == caller && slices.EqualFunc(s.Values, last.Values, isMapped) {
		return last
	}
	mapped := f.StateWith(s, with)
	mapped.Caller = caller
	if f.lastCopies == nil {
		f.lastCopies = make(map[*ssa.State]*ssa.State)
	}
	f.lastCopies[s] = mapped
	return mapped
}
