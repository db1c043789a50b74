package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// strip drops what only the optimiser needed: Pis, anchors, and the allocations and locks that were elided. A type
// test is marked NonNull if its Pis showed that of the object, which saves a test for null.
func strip(f *function) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op.Has(ssa.Conditional) && v.Cond.Kind() == ssa.TypeTest {
				v.NonNull = v.Args[v.Cond.TestedArg()].NonNull
			}
		}
	}
	f.RewriteUses((*ssa.Value).Base)
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool {
			return v.Op == ssa.Pi || v.Op == ssa.Anchor || v.Elided
		})
	}
	f.Clean()
}
