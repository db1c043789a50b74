package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// maxReloadShare is the share of a loop's rounds in which a block may lose track of a carried field.
const maxReloadShare = 0.1

// carryFields keeps in a phi each number that a loop both reads from a field and writes there, so that a round does
// not wait for the store of the one before. The stores stay, since the interpreter may take over at any guard.
func carryFields(f *function) {
	changed := false
	for _, loop := range f.Loops {
		if !isInnermost(loop) {
			continue
		}
		for _, load := range carriedLoads(loop) {
			f.carry(loop, load)
			changed = true
		}
	}
	if changed {
		f.Clean()
	}
}

// carriedLoads returns a load of each field that is worth it. Value numbering has left only those in the loop that it
// may overwrite.
func carriedLoads(loop *ssa.Loop) (loads []*ssa.Value) {
	const most = 4
	for _, b := range loop.Blocks {
		for _, v := range b.Values {
			isNumber := v.Type != ssa.Ref && (v.Type != ssa.Int || v.Access.Kind == 'I')
			if v.Op != ssa.Load || v.Access.Space != ssa.Field || !isNumber || !isInvariant(loop, v.Args[0]) ||
				2*b.Frequency < loop.Header.Frequency || len(loads) == most {
				continue
			}
			isListed := slices.ContainsFunc(loads, func(other *ssa.Value) bool { return isSamePlace(v, other) })
			if !isListed && isTracked(loop, v) {
				loads = append(loads, v)
			}
		}
	}
	return loads
}

// obscures reports whether v may write to a load's place without that being sure.
func obscures(v, load *ssa.Value) bool {
	return v.Clobbers() || v.Op == ssa.Store && mayAlias(v, load) && !isSamePlace(v, load)
}

func isTracked(loop *ssa.Loop, load *ssa.Value) bool {
	return !slices.ContainsFunc(loop.Blocks, func(b *ssa.Block) bool {
		return b.Frequency > maxReloadShare*loop.Header.Frequency &&
			slices.ContainsFunc(b.Values, func(v *ssa.Value) bool { return obscures(v, load) })
	})
}

func (f *function) carry(loop *ssa.Loop, load *ssa.Value) {
	field := f.newVariable(load)
	reload := func(b *ssa.Block) *ssa.Value {
		clone := f.Clone(load)
		b.Insert(clone)
		return clone
	}
	field.define(loop.Header.Preds[0], reload(loop.Header.Preds[0]))
	var exposed []*ssa.Value // the loads that see what their blocks start with
	for _, b := range loop.Blocks {
		var last *ssa.Value
		isObscured := false
		for _, v := range b.Values {
			switch {
			case obscures(v, load):
				last, isObscured = nil, true
			case v.Op != ssa.Load && v.Op != ssa.Store || !isSamePlace(v, load):
			case v.Op == ssa.Store:
				last = v.Args[2]
			case last == nil && !isObscured:
				exposed = append(exposed, v)
			default:
				last = v
			}
		}
		if last == nil && isObscured {
			last = reload(b)
		}
		if last != nil {
			field.define(b, last)
		}
	}
	for _, v := range exposed {
		v.ReplaceWith(field.before(v.Block))
	}
}
