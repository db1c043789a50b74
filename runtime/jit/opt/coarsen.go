package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// coarsenLocks keeps a monitor that a block would give up and take again with no state between.
func coarsenLocks(f *function) {
	for _, b := range f.Blocks {
		var needless []*ssa.Value
		var unlock *ssa.Value
		for _, v := range b.Values {
			switch {
			case v.Op == ssa.Unlock:
				unlock = v
			case v.Op == ssa.Lock && unlock != nil && unlock.Lock.Args[0].Base() == v.Args[0].Base():
				needless = append(needless, unlock, v)
				unlock = nil
			case v.State != nil:
				unlock = nil
			}
		}
		if len(needless) > 0 {
			b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool { return slices.Contains(needless, v) })
		}
	}
}
