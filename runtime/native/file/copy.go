package file

import (
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/native/sys"
	"govm/runtime/vm"
)

// copyStep is how much is copied between looks at the request to cancel.
const copyStep = 1 << 20

func copyFile(m vm.Methods) {
	m.Add("transfer(IIJ)V", func(t *vm.Thread, a vm.Args) vm.Value {
		to, from, cancelled := int(a.Int(0)), int(a.Int(1)), (*atomic.Int32)(unsafe.Pointer(uintptr(a.Long(2))))
		for {
			n, err := sys.Retry(t, func() (int, error) { return unix.Sendfile(to, from, nil, copyStep) })
			if sys.Errno(err) == unix.EINVAL { // as for many files in /proc
				n, err = copyThroughBuffer(t, to, from)
			}
			if checkUnix(t, err); n == 0 {
				return vm.Void
			}
			if cancelled != nil && cancelled.Load() != 0 {
				checkUnix(t, unix.ECANCELED)
			}
		}
	})
}

func copyThroughBuffer(t *vm.Thread, to, from int) (int, error) {
	buffer := sys.NewBuffer(t, 64<<10)
	defer buffer.Free()
	n, err := sys.Retry(t, func() (int, error) { return unix.Read(from, buffer) })
	if err != nil {
		return 0, err
	}
	return n, writeAll(t, func() int { return to }, buffer[:n])
}
