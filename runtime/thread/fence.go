package thread

import (
	"slices"
	"unsafe"

	"govm/runtime/cc"
)

// ShedFences makes entering and leaving a safe region cheaper for t, and each pause a little dearer.
// Whoever reads the flag too early has already published what t looks at next.
func (t *Thread) ShedFences() { t.unfenced.Store(cc.CanFenceAll()) }

//go:nosplit
func (t *Thread) setState(state uint32) {
	if t.unfenced.Load() {
		*(*uint32)(unsafe.Pointer(&t.state)) = state
	} else {
		t.state.Store(state)
	}
}

// fenceFor comes between publishing a request and reading the threads' states.
func fenceFor(threads ...*Thread) {
	if slices.ContainsFunc(threads, func(t *Thread) bool { return t.unfenced.Load() }) {
		cc.FenceAll()
	}
}
