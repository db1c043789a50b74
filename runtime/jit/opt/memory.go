package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// memory lists loads and stores whose places are sure to hold their values still. Blocks share lists, so none is
// changed in place.
type memory []*ssa.Value

const maxMemory = 48

// overlaps reports whether two accesses may be to the same place.
func overlaps(a, b *ssa.Value) bool {
	return a.Access.Space == b.Access.Space && a.Access.Kind == b.Access.Kind &&
		(a.Access.Space == ssa.Element || a.Aux == b.Aux)
}

// isSamePlace reports whether two accesses are sure to be to the same place.
func isSamePlace(a, b *ssa.Value) bool {
	return overlaps(a, b) && a.Aux == b.Aux &&
		a.Args[0].Base() == b.Args[0].Base() && a.Args[1].Base() == b.Args[1].Base()
}

// forget drops what v may overwrite.
func (m *memory) forget(v *ssa.Value) {
	switch {
	case v.Clobbers():
		*m = nil
	case v.Op == ssa.Store:
		*m = slices.DeleteFunc(slices.Clone(*m), func(known *ssa.Value) bool { return overlaps(known, v) })
	}
}

// access applies v, and returns its result if that is known, or else v.
func (m *memory) access(v *ssa.Value) *ssa.Value {
	m.forget(v)
	if v.Op != ssa.Load && v.Op != ssa.Store || v.IsOrdered() {
		return v
	}
	if v.Op == ssa.Load {
		if result := m.resultOf(v); result != nil {
			return result
		}
	}
	latest := (*m)[max(0, len(*m)-maxMemory):]
	*m = append(slices.Clip(latest), v)
	return v
}

func (m *memory) resultOf(load *ssa.Value) *ssa.Value {
	for _, known := range *m {
		if !isSamePlace(known, load) {
			continue
		}
		if known.Op == ssa.Load {
			return known
		}
		// A store cuts an int to the size of its place.
		stored := known.Args[2]
		if stored.Type != ssa.Int || load.Access.Kind == 'I' || ssa.Fits(stored, load.Access.Kind) {
			return stored
		}
	}
	return nil
}
