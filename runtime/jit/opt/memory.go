package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// memory lists loads and stores whose places are sure to hold their values still. Blocks share lists, so none is
// changed in place.
type memory []*ssa.Value

const maxMemory = 48

// forget drops what v may overwrite.
func (m *memory) forget(v *ssa.Value) {
	isOverwritten := func(known *ssa.Value) bool { return mayAlias(known, v) }
	switch {
	case v.Clobbers():
		*m = nil
	case v.Op == ssa.Store && slices.ContainsFunc(*m, isOverwritten):
		*m = slices.DeleteFunc(slices.Clone(*m), isOverwritten)
	}
}

// access applies v, and returns its result if that is known, or else v.
func (m *memory) access(v *ssa.Value) *ssa.Value {
	m.forget(v)
	if v.Op != ssa.Load && v.Op != ssa.Store || v.IsOrdered() || v.Access.Space == ssa.Raw {
		return v
	}
	if v.Op == ssa.Load {
		if result := m.valueAt(v); result != nil {
			return result
		}
	}
	latest := (*m)[max(0, len(*m)-maxMemory):]
	*m = append(slices.Clip(latest), v)
	return v
}

// valueAt returns what the place of an access holds, or nil.
func (m *memory) valueAt(access *ssa.Value) *ssa.Value {
	for _, known := range *m {
		if !isSamePlace(known, access) {
			continue
		}
		if known.Op == ssa.Load {
			return known
		}
		// A store cuts an int to the size of its place.
		stored := known.Args[2]
		if stored.Type != ssa.Int || access.Access.Kind == 'I' || ssa.Fits(stored, access.Access.Kind) {
			return stored
		}
	}
	return nil
}

// atJoin returns what holds after each of the memories, which are those of b's predecessors. A field that they know
// with different values gets a phi.
func (f *function) atJoin(b *ssa.Block, memories []memory) (joined memory) {
	var values []*ssa.Value
	for _, known := range memories[0] {
		if !slices.ContainsFunc(memories[1:], func(m memory) bool { return !slices.Contains(m, known) }) {
			joined = append(joined, known)
			continue
		}
		if known.Access.Space != ssa.Field {
			continue
		}
		values = values[:0]
		for _, m := range memories {
			values = append(values, m.valueAt(known))
		}
		if slices.Contains(values, nil) {
			continue
		}
		phi := b.AddPhi(f.New(ssa.Phi, values[0].Type, values...))
		if phi.Type == ssa.Ref {
			phi.Known = ssa.Meet(values)
		}
		store := f.New(ssa.Store, ssa.Void, known.Args[0].Base(), known.Args[1], phi)
		store.Aux, store.Access = known.Aux, known.Access
		joined = append(joined, store)
	}
	return joined
}
