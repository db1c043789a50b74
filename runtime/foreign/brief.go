package foreign

import (
	"slices"
	"sync"
	"unsafe"

	"govm/runtime/cc"
	"govm/runtime/jit/abi"
)

// verdicts say which functions return at once. One downcall serves every function of its signature, so the verdict is
// looked up at each call.
var verdicts struct {
	recent abi.Verdicts
	all    sync.Map // from uintptr to *abi.Verdict
}

// isBrief reports whether a function may be called with cc.Frame.CallBrief.
func isBrief(function uintptr) bool {
	place := verdicts.recent.Place(function)
	v := place.Load()
	if v == nil || v.Function != function {
		v = verdictOn(function)
		place.Store(v)
	}
	return len(v.Code) > 0 && slices.Equal(v.Code, v.Copy)
}

// verdictOn keeps its answers for good, since compiled code reads them unknown to Go's collector.
func verdictOn(function uintptr) *abi.Verdict {
	if known, ok := verdicts.all.Load(function); ok {
		return known.(*abi.Verdict)
	}
	v := &abi.Verdict{Function: function}
	if size := uintptr(len(cc.BriefCode(function))); size > 0 {
		before := function % wordSize // aligned words stay inside the page
		v.Code = unsafe.Slice(at[uint64](function-before), (before+size+wordSize-1)/wordSize)
		v.Copy = slices.Clone(v.Code)
	}
	known, _ := verdicts.all.LoadOrStore(function, v)
	return known.(*abi.Verdict)
}

// allowBriefCalls lets compiled code make the call itself, if all that it takes is to load registers.
func (d *downcall) allowBriefCalls() {
	if d.special[capturedState] != nil || d.special[returnBuffer] != nil || d.special[indirectResult] != nil {
		return
	}
	for _, p := range d.parameters {
		if p.carrier == objectCarrier || !d.brief.Pass(p.index, p.place) {
			return
		}
	}
	if len(d.results) == 1 && d.results[0].isVector {
		d.brief.Result = abi.ResultFloating
	}
	d.brief.Verdicts = &verdicts.recent
}
