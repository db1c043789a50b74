package foreign

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"govm/runtime/cc"
)

// verdict says whether a function returns at once. One downcall serves every function of its signature, so the
// verdict is looked up at each call.
type verdict struct {
	function uintptr
	// code is the words that have a brief function's machine code, and empty for any other. Each call compares them
	// with the copy, since a program may load another library at the same address, or write machine code of its own.
	code, copied []uint64
}

const recentVerdicts = 512

var verdicts struct {
	// recent is a cache of all, by a hash of the address.
	recent [recentVerdicts]atomic.Pointer[verdict]
	all    sync.Map // from uintptr to *verdict
}

// isBrief reports whether a function may be called with cc.Frame.CallBrief.
func isBrief(function uintptr) bool {
	const alignment = 16
	slot := &verdicts.recent[function/alignment%recentVerdicts]
	v := slot.Load()
	if v == nil || v.function != function {
		v = verdictOn(function)
		slot.Store(v)
	}
	return len(v.code) > 0 && slices.Equal(v.code, v.copied)
}

func verdictOn(function uintptr) *verdict {
	if known, ok := verdicts.all.Load(function); ok {
		return known.(*verdict)
	}
	v := &verdict{function: function}
	if size := uintptr(len(cc.BriefCode(function))); size > 0 {
		before := function % wordSize // aligned words stay inside the page
		v.code = unsafe.Slice(at[uint64](function-before), (before+size+wordSize-1)/wordSize)
		v.copied = slices.Clone(v.code)
	}
	verdicts.all.Store(function, v)
	return v
}
