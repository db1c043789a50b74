package file

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

var channelDescriptor = env.RefField{Class: "sun/nio/ch/FileChannelImpl", Name: "fd"}

func mapFile(t *env.Thread, fd int, a env.Args) env.Value {
	const readOnly, private = 0, 2
	protection, flags := int64(unix.PROT_READ|unix.PROT_WRITE), int64(unix.MAP_SHARED)
	switch a.Int(1) {
	case readOnly:
		protection = unix.PROT_READ
	case private:
		flags = unix.MAP_PRIVATE
	}
	if synchronous := a.Bool(4); synchronous {
		flags = unix.MAP_SHARED_VALIDATE | unix.MAP_SYNC
	}
	address, err := 0, error(unix.ENOMEM)
	if t.VM.MayMap(uintptr(a.Long(3))) {
		address, err = sys.Raw(t, unix.SYS_MMAP, 0, a.Long(3), protection, flags, int64(fd), a.Long(2))
	}
	if sys.Errno(err) == unix.ENOMEM {
		t.Throw("java/lang/OutOfMemoryError", "Map failed")
	}
	sys.CheckIO(t, err)
	return env.Long(address)
}

func mappedMemory(m env.Methods) {
	onPages := func(trap uintptr, first int, option int64, context string) env.Native {
		return func(t *env.Thread, a env.Args) env.Value {
			if _, err := sys.Raw(t, trap, a.Long(first), a.Long(first+1), option); err != nil {
				t.Throw(sys.IOException, sys.Text(err)+" ("+context+" failed)")
			}
			return env.Void
		}
	}
	m.Empty("registerNatives()V")
	m.Add("load0(JJ)V", onPages(unix.SYS_MADVISE, 0, unix.MADV_WILLNEED, "madvise with advise MADV_WILLNEED"))
	m.Add("unload0(JJ)V", onPages(unix.SYS_MADVISE, 0, unix.MADV_DONTNEED, "madvise with advise MADV_DONTNEED"))
	m.Add("force0("+fdType+"JJ)V", onPages(unix.SYS_MSYNC, 1, unix.MS_SYNC, "msync with parameter MS_SYNC"))
	m.Add("isLoaded0(JJJ)Z", func(t *env.Thread, a env.Args) env.Value {
		pages := make([]byte, a.Long(2))
		sys.CheckIO(t, sys.Do(t, func() error {
			return sys.Failure(unix.Syscall(unix.SYS_MINCORE, uintptr(a.Long(0)), uintptr(a.Long(1)),
				uintptr(unsafe.Pointer(unsafe.SliceData(pages)))))
		}))
		return env.Bool(!slices.ContainsFunc(pages, func(state byte) bool { return state&1 == 0 }))
	})
}
