package limits

import "syscall"

// RaiseOpenFiles lifts the soft limit on open files to the hard one, for the process and for its children.
// Go has done nearly that as it started, but gives children the old limit.
func RaiseOpenFiles() {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) == nil && limit.Cur < limit.Max {
		limit.Cur = limit.Max
		_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit) // else the lower limit stays, as on HotSpot
	}
}

// RestoreOpenFiles goes back to the limit with which the process started. Go tells it to nobody, but puts it back
// before an exec, even one that is sure to fail.
func RestoreOpenFiles() { _ = syscall.Exec("", nil, nil) }
