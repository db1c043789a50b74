package agent

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"govm/runtime/cc"
	"govm/runtime/env"
	"govm/runtime/jni"
)

// Listening says where the debugger's agent waits.
type Listening struct {
	Transport, Address string
	// IsNew is false if it did so already.
	IsNew bool
}

// StartDebugging starts the debugger's agent, which its option onjcmd=y has held back.
func (l *Loader) StartDebugging(t *env.Thread) (Listening, error) {
	var start uintptr
	for _, library := range l.libraries() {
		start = max(start, library.Lookup("debugInit_startDebuggingViaCommand"))
	}
	if start == 0 {
		return Listening{}, errors.New("Debugging has not been started: Could not find jdwp agent.")
	}
	var result struct {
		transport, address uintptr
		isNew              bool
	}
	var pinned runtime.Pinner
	defer pinned.Unpin()
	pinned.Pin(&result)
	j := jni.Of(t)
	failure := j.CallC(start, func() []uintptr {
		return []uintptr{
			j.Pointer(), uintptr(j.Local(t.Object)), uintptr(unsafe.Pointer(&result.transport)),
			uintptr(unsafe.Pointer(&result.address)), uintptr(unsafe.Pointer(&result.isNew)),
		}
	})
	if failure != 0 {
		return Listening{}, fmt.Errorf("Debugging has not been started: %s", cc.GoString(failure))
	}
	return Listening{cc.GoString(result.transport), cc.GoString(result.address), result.isNew}, nil
}
