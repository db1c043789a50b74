package regalloc

import (
	"math"
	"slices"

	"govm/runtime/jit/ssa"
)

// span is a range of positions. Each value has one, in the order of the code, and so has each block's start.
type span struct {
	start, end int32
	// calls is set for a block that has a call, and for a loop in which such a block runs often.
	calls bool
}

// never is the distance of a value that is not used again.
const never = math.MaxInt32

// findUses gives the values their positions, and lists the uses of each.
func (a *allocator) findUses() {
	a.byID = make([]*ssa.Value, a.Size())
	a.phiOf = make([]*ssa.Value, a.Size())
	a.passedIn = slices.Repeat([]Reg{None}, a.Size())
	a.uses = make([][]int32, a.Size())
	a.spans = make([]span, a.BlockCount())
	a.loops = make(map[*ssa.Loop]span)
	position := int32(0)
	for _, b := range a.Blocks {
		s := span{start: position}
		for _, phi := range b.Phis {
			a.byID[phi.ID] = phi
		}
		for _, v := range b.Values {
			position++
			a.byID[v.ID] = v
			s.calls = s.calls || v.Op == ssa.Call
			for i, arg := range v.Args {
				a.uses[arg.ID] = append(a.uses[arg.ID], position)
				if v.Op == ssa.Call && 0 < i && i <= len(a.Params) && a.passedIn[arg.ID] == None {
					a.passedIn[arg.ID] = a.Params[i-1]
				}
			}
		}
		for _, succ := range b.Succs {
			for _, phi := range succ.Phis {
				arg := argFrom(phi, b)
				a.uses[arg.ID] = append(a.uses[arg.ID], position)
				a.phiOf[arg.ID] = phi
			}
		}
		position++
		s.end = position
		a.spans[b.ID] = s
		a.extendLoops(b, s)
	}
}

// extendLoops adds a block's span to those of its loops. A loop's span is its hot part, which is contiguous.
func (a *allocator) extendLoops(b *ssa.Block, s span) {
	for loop := b.Loop; loop != nil; loop = loop.Outer {
		if whole, started := a.loops[loop]; !started {
			a.loops[loop] = s
		} else if whole.end == s.start {
			callsOften := s.calls && b.Frequency > loop.Header.Frequency/4
			a.loops[loop] = span{whole.start, s.end, whole.calls || callsOften}
		}
	}
}

// distance returns how soon v is next wanted. A use in the next round of a loop is sooner than any after the loop.
func (a *allocator) distance(v *ssa.Value) int32 {
	const leavingALoop = 1 << 20
	uses := a.uses[v.ID]
	next, _ := slices.BinarySearch(uses, a.now)
	penalty := int32(0)
	for loop := a.block.Loop; loop != nil; loop = loop.Outer {
		s := a.loops[loop]
		if next < len(uses) && uses[next] < s.end {
			break
		}
		first, _ := slices.BinarySearch(uses, s.start)
		if first < next && uses[first] < s.end && !loop.Contains(v.Block) {
			return penalty + max(0, s.end-a.now) + uses[first] - s.start
		}
		penalty += leavingALoop
	}
	if next == len(uses) {
		return never
	}
	return penalty + uses[next] - a.now
}

// isUsedWithin reports whether v is next wanted before a span ends.
func (a *allocator) isUsedWithin(v *ssa.Value, s span) bool { return a.distance(v) < s.end-a.now }
