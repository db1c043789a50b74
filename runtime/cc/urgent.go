package cc

// Go preempts by SIGURG, so its handler has to stay. A library's is only noted (interpose.go), and is called after
// Go's. All functions here are bare.

import (
	"sync/atomic"

	"govm/internal/sigaction"
)

// signalSet and signalAction are C's sigset_t and struct sigaction.
type (
	signalSet    [16]uint64
	signalAction struct {
		handler uintptr
		mask    signalSet
		flags   uint32
		_       uintptr
	}
)

// urgent is what a library has asked for SIGURG. The handler is also kept apart, for a signal that comes meanwhile.
var urgent struct {
	action  signalAction
	handler atomic.Uintptr
}

// swapUrgent is sigaction. Either argument may be nil.
//
//go:nosplit
func swapUrgent(action, previous *signalAction) {
	if previous != nil {
		*previous = urgent.action
	}
	if action != nil {
		urgent.action = *action
		urgent.handler.Store(action.handler)
	}
}

// passUrgent calls the library's handler, if there is one.
//
//go:nosplit
func passUrgent(in *Incoming) {
	if handler := urgent.handler.Load(); handler > sigaction.Ignore {
		callHere(handler, in.Pointer(0), in.Pointer(1), in.Pointer(2), 0)
	}
}
