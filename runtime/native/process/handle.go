package process

import (
	"os"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// anyStart is the start time that matches every process. Otherwise the time guards against a reused id.
const anyStart = 0

func find(t *env.Thread, pid, started int64) (s status, found bool) {
	t.Blocked(func() { s, found = readStatus(pid) })
	return s, found && (started == anyStart || started == s.started)
}

func handle(m env.Methods) {
	m.Empty("initNative()V")
	m.Add("getCurrentPid0()J", func(*env.Thread, env.Args) env.Value { return env.Long(unix.Getpid()) })
	m.Add("isAlive0(J)J", func(t *env.Thread, a env.Args) env.Value {
		if s, found := find(t, a.Long(0), anyStart); found {
			return env.Long(s.started)
		}
		return env.Long(-1)
	})
	m.Add("parent0(JJ)J", func(t *env.Thread, a env.Args) env.Value {
		if s, found := find(t, a.Long(0), a.Long(1)); found {
			return env.Long(s.parent)
		}
		return env.Long(-1)
	})
	m.Add("destroy0(JJZ)Z", func(t *env.Thread, a env.Args) env.Value {
		signal := unix.SIGTERM
		if forcibly := a.Bool(2); forcibly {
			signal = unix.SIGKILL
		}
		_, found := find(t, a.Long(0), a.Long(1))
		return env.Bool((found || a.Long(1) == anyStart) && unix.Kill(int(a.Long(0)), signal) == nil)
	})
	m.Add("waitForProcessExit0(JZ)I", waitForExit)
	m.Add("getProcessPids0(J[J[J[J)I", listProcesses)
}

// childInfo is siginfo_t as waitid fills it.
type childInfo struct {
	_, _, code, _, _, _, status int32
	_                           [100]byte
}

func waitForExit(t *env.Thread, a env.Args) env.Value {
	const notAChild, exitedNormally, killedBase = -2, 1, 128
	pid, options := int(a.Long(0)), unix.WEXITED
	if reaps := a.Bool(1); !reaps {
		options |= unix.WNOWAIT
	}
	var child childInfo
	err := sys.Do(t, func() error {
		return unix.Waitid(unix.P_PID, pid, (*unix.Siginfo)(unsafe.Pointer(&child)), options, nil)
	})
	if err == nil && options&unix.WNOWAIT == 0 {
		t.Blocked(t.VM.Tasks.Ended)
	}
	switch {
	case sys.Errno(err) == unix.ECHILD:
		return env.Int(notAChild)
	case err != nil:
		return env.Int(-1)
	case child.code == exitedNormally:
		return env.Int(child.status)
	}
	return env.Int(killedBase + child.status)
}

// listProcesses fills arrays of ids, parents and start times with a process's children, or with every process for 0.
// It returns how many there are, which may be more than fit.
func listProcesses(t *env.Thread, a env.Args) env.Value {
	entries, err := sys.Retry(t, func() ([]os.DirEntry, error) { return os.ReadDir("/proc") })
	sys.Check(t, "java/lang/RuntimeException", err)
	parent, count := a.Long(0), 0
	for _, entry := range entries {
		pid, err := strconv.ParseInt(entry.Name(), 10, 64)
		if err != nil {
			continue
		}
		s, found := find(t, pid, anyStart)
		if !found || parent != 0 && s.parent != parent {
			continue
		}
		for i, value := range [...]int64{pid, s.parent, s.started} {
			if array := a.Ref(1 + i); array != 0 && count < array.Length() {
				heap.Elements[int64](array)[count] = value
			}
		}
		count++
	}
	return env.Int(count)
}
