package crash

import (
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/cc"
)

const stderr = 2

// Report is the crash report being written. Its methods allocate nothing, but for Save.
type Report struct {
	// Thread is the kernel's id for the thread that failed.
	Thread int
	fd     uintptr
	// process is the id of the one that failed, which a copy does not have.
	process int
	digits  [20]byte
	// shared is an address, and no pointer, since storing one may need a part of the runtime that is not there.
	shared         uintptr
	item, unshared int
}

// Print appends to the report. What the file cannot take goes to standard error.
func (r *Report) Print(parts ...string) {
	for _, text := range parts {
		rest, errno := writeAll(r.fd, text)
		if errno == 0 || r.fd == stderr {
			continue
		}
		r.fd = stderr
		const notice = "# The report goes on here, as its file cannot be written: "
		for _, text := range [...]string{notice, errno.Error(), "\n", rest} {
			_, _ = writeAll(stderr, text) // there is no other place left
		}
	}
}

// writeAll returns what it could not write, and why.
func writeAll(fd uintptr, text string) (rest string, failure unix.Errno) {
	for text != "" {
		written, _, errno := syscall.RawSyscall6(unix.SYS_WRITE,
			fd, uintptr(unsafe.Pointer(unsafe.StringData(text))), uintptr(len(text)), 0, 0, 0)
		if errno == 0 {
			text = text[written:]
		} else if errno != unix.EINTR {
			return text, errno
		}
	}
	return "", 0
}

// Number returns n's digits, which are good until the next call.
func (r *Report) Number(n int) string {
	return unsafe.String(&r.digits[0], len(strconv.AppendInt(r.digits[:0], int64(n), 10)))
}

// printFault says where C has crashed.
func (r *Report) printFault(fault *cc.Fault) {
	r.Print("# ", unix.SignalName(fault.Signal), " at pc=0x", r.hex(fault.PC))
	r.Print(", address 0x", r.hex(fault.Address))
	r.Print(", thread ", r.Number(fault.Thread), "\n")
	r.printCode(&fault.Code)
}

// printCallers follows printFault.
func (r *Report) printCallers(fault *cc.Fault) {
	callers := fault.Callers()
	if len(callers) > 0 {
		r.Print("# Return addresses on its stack, the latest first; some may be stale:\n")
	}
	for i := range callers {
		r.printCode(&callers[i])
	}
}

func (r *Report) printCode(code *cc.Code) {
	path, offset := code.Library()
	if path == "" {
		r.Print("# The code is in no library\n")
		return
	}
	r.Print("# C  [", path, "+0x", r.hex(offset), "]")
	if name, offset := code.Function(); name != "" {
		r.Print("  ", name, "+0x", r.hex(offset))
	}
	r.Print("\n")
}

func (r *Report) hex(n uintptr) string {
	return unsafe.String(&r.digits[0], len(strconv.AppendUint(r.digits[:0], uint64(n), 16)))
}

// open chooses the file, names it on standard error, and gives it its first line.
func (r *Report) open(path string, descriptor int) {
	r.fd = stderr
	_, _, _ = syscall.RawSyscall6(unix.SYS_CLOSE, 0, 0, 0, 0, 0, 0) // the process may have run out of descriptors
	r.process = unix.Getpid()
	pid := r.Number(r.process)
	if fault := cc.Crashed(); fault != nil {
		r.Print("#\n# Native code has crashed, outside the VM, in process ", pid, ".\n")
		state.console.fd = stderr
		state.console.printFault(fault)
	} else {
		r.Print("#\n# govmd itself has failed, in process ", pid, ".\n")
	}
	if descriptor != 0 {
		r.fd = uintptr(descriptor)
		return
	}
	fd, created := create(unix.O_TRUNC, path)
	for _, folder := range [...]string{"", "/tmp/"} {
		if !created {
			fd, created = create(unix.O_EXCL, folder, "hs_err_pid", pid, ".log")
		}
	}
	if !created {
		r.Print("# No file can be made for the report, so it follows here.\n")
		return
	}
	path = unsafe.String(&cPath[0], cPathLength)
	r.Print("# The report is in ", workingFolderFor(path), path, "\n#\n")
	r.fd = fd
	r.Print("# govmd's crash report for process ", pid, "\n")
}

var workingFolder [unix.PathMax]byte

// workingFolderFor returns what makes a path absolute, as far as that is known.
func workingFolderFor(path string) string {
	length, _, errno := syscall.RawSyscall6(unix.SYS_GETCWD,
		uintptr(unsafe.Pointer(&workingFolder)), uintptr(len(workingFolder)), 0, 0, 0, 0)
	if path[0] == '/' || errno != 0 || length <= 2 {
		return ""
	}
	workingFolder[length-1] = '/'
	return unsafe.String(&workingFolder[0], length)
}

// cPath is the last path that the kernel was given.
var (
	cPath       [unix.PathMax]byte
	cPathLength int
)

func atPath(call, flags uintptr, parts ...string) (result uintptr, errno unix.Errno) {
	cPathLength = 0
	for _, part := range parts {
		cPathLength += copy(cPath[cPathLength:len(cPath)-1], part)
	}
	cPath[cPathLength] = 0
	here := unix.AT_FDCWD
	result, _, errno = syscall.RawSyscall6(call, uintptr(here), uintptr(unsafe.Pointer(&cPath)), flags, 0o600, 0, 0)
	return result, errno
}

// create makes a private file, since a command line may hold a secret.
func create(mode uintptr, path ...string) (fd uintptr, created bool) {
	fd, errno := atPath(unix.SYS_OPENAT, unix.O_WRONLY|unix.O_CREAT|unix.O_APPEND|mode, path...)
	return fd, errno == 0
}

func remove(path string) { _, _ = atPath(unix.SYS_UNLINKAT, 0, path) } // it may not exist
