package file

import (
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// copyStep is how much is copied between checks for cancellation.
const copyStep = 1 << 20

func copyFile(m env.Methods) {
	m.Add("transfer(IIJ)V", func(t *env.Thread, a env.Args) env.Value { return transfer(t, a, a.Long(2)) })
}

func bufferedCopy(m env.Methods) {
	m.Add("bufferedCopy0(IIJIJ)V", func(t *env.Thread, a env.Args) env.Value { return transfer(t, a, a.Long(4)) })
}

func directCopy(m env.Methods) {
	m.Add("directCopy0(IIJ)I", func(t *env.Thread, a env.Args) env.Value { return transfer(t, a, a.Long(2)) })
	m.Add("posix_fadvise(IJJI)I", errnoOf(unix.SYS_FADVISE64, intArg(0), longArg(1), longArg(2), intArg(3)))
}

// transfer copies to the descriptor in the first argument from that in the second, and returns 0. The int at
// cancelAddress, if there is one, asks it to stop.
func transfer(t *env.Thread, a env.Args, cancelAddress int64) env.Value {
	to, from := int(a.Int(0)), int(a.Int(1))
	cancelled := (*atomic.Int32)(unsafe.Pointer(uintptr(cancelAddress)))
	for {
		n, err := sys.Retry(t, func() (int, error) { return unix.Sendfile(to, from, nil, copyStep) })
		if sys.Errno(err) == unix.EINVAL { // as for many files in /proc
			n, err = copyThroughBuffer(t, to, from)
		}
		checkUnix(t, err)
		if n == 0 {
			return env.Int(0)
		}
		if cancelled != nil && cancelled.Load() != 0 {
			checkUnix(t, unix.ECANCELED)
		}
	}
}

func copyThroughBuffer(t *env.Thread, to, from int) (int, error) {
	buffer := sys.NewBuffer(t, 64<<10)
	defer buffer.Free()
	n, err := sys.Retry(t, func() (int, error) { return unix.Read(from, buffer) })
	if err != nil {
		return 0, err
	}
	return n, sys.WriteAll(t, to, buffer[:n])
}
