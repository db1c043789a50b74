package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// markInitializers finds the stores to the object that was allocated last, with no safepoint since. That is young, and
// held only zeroes when any marking began, so they need no barrier. A store of zero that comes first is dropped.
func markInitializers(f *function) {
	newest := make([]*ssa.Value, f.BlockCount()) // at the end of each block
	for _, b := range f.Blocks {
		var object *ssa.Value
		if len(b.Preds) > 0 && !b.IsHeader() {
			object = newest[b.Preds[0].ID]
		}
		if slices.ContainsFunc(b.Preds, func(pred *ssa.Block) bool { return newest[pred.ID] != object }) {
			object = nil
		}
		newest[b.ID] = markInitializersIn(b, object)
	}
}

// markInitializersIn takes and returns the object that is new, or nil.
func markInitializersIn(b *ssa.Block, object *ssa.Value) *ssa.Value {
	var written []*ssa.Value
	isBlank := false // but for what is written
	b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool {
		switch {
		case isSmallAllocation(v):
			object, isBlank = v, true
			written = written[:0]
		case v.Op.Has(ssa.Safepoint) && v.Op != ssa.Guard: // a guard that fails does not come back
			object, isBlank = nil, false
		case v.Clobbers():
			isBlank = false
		case v.Op == ssa.Store:
			isFirst := isBlank &&
				!slices.ContainsFunc(written, func(store *ssa.Value) bool { return mayAlias(store, v) })
			if v.Args[0] == object && isFirst && v.Args[2].IsConst(0) {
				return true
			}
			written = append(written, v)
			if v.Args[0] == object && v.Access.Kind == 'L' {
				v.Initializes, object.Initializes = true, true
			}
		}
		return false
	})
	return object
}

// isSmallAllocation reports whether v's object all but always comes from the thread's buffer.
func isSmallAllocation(v *ssa.Value) bool {
	const largest = 256 // bytes
	return v.Op == ssa.New && v.Subject.InstanceSize <= largest ||
		v.Op == ssa.NewArray && v.Args[0].Op == ssa.Const && uint64(v.Args[0].Aux) <= largest/8
}
