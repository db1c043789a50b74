package agent

import (
	"errors"
	"fmt"
	"runtime"

	"govm/runtime/cc"
	"govm/runtime/env"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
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
	j := jni.Of(t)
	failure := j.CallC(start, func() []uintptr {
		return []uintptr{
			j.Pointer(), uintptr(j.Local(t.Object)), jvmti.Share(&pinned, &result.transport),
			jvmti.Share(&pinned, &result.address), jvmti.Share(&pinned, &result.isNew),
		}
	})
	if failure != 0 {
		return Listening{}, fmt.Errorf("Debugging has not been started: %s", cc.GoString(failure))
	}
	return Listening{cc.GoString(result.transport), cc.GoString(result.address), result.isNew}, nil
}
