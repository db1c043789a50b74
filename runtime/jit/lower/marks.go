package lower

import (
	"slices"

	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
)

// Marks tell a sampler what any instruction stands for. An interrupt comes when an instruction has ended, and gives
// the address of the next. So a step's mark begins one byte into it, and the time goes to the instruction that took
// it. Only where jumps arrive, and where the frame comes and goes, is a mark exact.

// ownOrigin is the start of the function's own method.
var ownOrigin = abi.Origin{Source: 1}

// mark replaces any marks from the offset on.
func (f *function) mark(offset int, origin abi.Origin) {
	marks := f.code.Marks
	for len(marks) > 0 && int(marks[len(marks)-1].Offset) >= offset {
		marks = marks[:len(marks)-1]
	}
	if len(marks) == 0 || marks[len(marks)-1].Origin != origin {
		marks = append(marks, abi.Mark{Offset: int32(offset), Origin: origin})
	}
	f.code.Marks = marks
}

// markStep leaves a value that a pass has made to the mark before it.
func (f *function) markStep(v *ssa.Value) {
	if v.Origin.Source != 0 {
		f.mark(f.Size()+1, v.Origin)
	}
}

func (f *function) markBlock(b *ssa.Block) {
	origin := ownOrigin
	if len(b.Preds) > 0 { // for a block that a pass has made, such as the back edge of an unrolled loop
		for _, v := range slices.Backward(b.Preds[0].Values) {
			if v.Origin.Source != 0 {
				origin = v.Origin
				break
			}
		}
	}
	for _, v := range b.Values {
		if v.Origin.Source != 0 {
			origin = v.Origin
			break
		}
	}
	f.mark(f.Size(), origin)
}
