package file

import (
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// checkUnix throws err as the UnixException that sun.nio.fs translates for its caller.
func checkUnix(t *env.Thread, err error) {
	if err != nil {
		t.Rethrow(t.New("sun/nio/fs/UnixException", "(I)V", env.Int(int(sys.Errno(err)))))
	}
}

func newBytes(t *env.Thread, text string) env.Value { return t.NewBytes([]byte(text)).Value() }

// operand is where a system call's argument comes from.
type operand func(a env.Args) int64

func intArg(i int) operand      { return func(a env.Args) int64 { return int64(a.Int(i)) } }
func longArg(i int) operand     { return func(a env.Args) int64 { return a.Long(i) } }
func fixed(value int64) operand { return func(env.Args) int64 { return value } }

func closeOnExec(flags operand) operand {
	return func(a env.Args) int64 { return flags(a) | unix.O_CLOEXEC }
}

// direct returns a native that is one system call. Java has already put any path in native memory.
func direct(trap uintptr, operands ...operand) env.Native {
	return func(t *env.Thread, a env.Args) env.Value {
		n, err := call(t, trap, a, operands)
		checkUnix(t, err)
		return env.Long(n)
	}
}

// errnoOf is direct for a native that returns the error's number.
func errnoOf(trap uintptr, operands ...operand) env.Native {
	return func(t *env.Thread, a env.Args) env.Value {
		_, err := call(t, trap, a, operands)
		return env.Int(int(sys.Errno(err)))
	}
}

// call makes a system call to its end.
func call(t *env.Thread, trap uintptr, a env.Args, operands []operand) (int, error) {
	var args [6]int64
	for i, get := range operands {
		args[i] = get(a)
	}
	for {
		if n, err := sys.Raw(t, trap, args[:]...); sys.Errno(err) != unix.EINTR {
			return n, err
		}
	}
}

// capabilities claims all that the library asks about, in the bits that its own constants give.
func capabilities(t *env.Thread, _ env.Args) (bits env.Value) {
	for _, name := range [...]string{"OPENAT", "FUTIMES", "FUTIMENS", "LUTIMES", "XATTR", "BIRTHTIME"} {
		bit := t.Class("sun/nio/fs/UnixNativeDispatcher").FieldNamed("SUPPORTS_" + name)
		if bit != nil && (name != "BIRTHTIME" || reportsBirth(t.Class(attributesClass))) {
			bits |= t.GetField(bit, 0)
		}
	}
	return bits
}

func unixDispatcher(m env.Methods) {
	m.Add("init()I", capabilities)
	// Only recent kernels can leave a link alone, and the library has another way.
	m.Add("fchmodatNoFollowSupported0()Z", env.Constant(env.Bool(false)))
	here, fd := fixed(unix.AT_FDCWD), intArg(0)
	path, second := longArg(0), longArg(1)
	linkItself := fixed(unix.AT_SYMLINK_NOFOLLOW)
	for method, native := range map[string]env.Native{
		"open0(JII)I":        direct(unix.SYS_OPENAT, here, path, closeOnExec(intArg(1)), intArg(2)),
		"openat0(IJII)I":     direct(unix.SYS_OPENAT, fd, second, closeOnExec(intArg(2)), intArg(3)),
		"dup(I)I":            direct(unix.SYS_FCNTL, fd, fixed(unix.F_DUPFD_CLOEXEC)),
		"read(IJI)I":         direct(unix.SYS_READ, fd, second, intArg(2)),
		"write(IJI)I":        direct(unix.SYS_WRITE, fd, second, intArg(2)),
		"access0(JI)V":       direct(unix.SYS_FACCESSAT, here, path, intArg(1)),
		"access0(JI)I":       errnoOf(unix.SYS_FACCESSAT, here, path, intArg(1)),
		"fchmodat0(IJII)V":   direct(unix.SYS_FCHMODAT, fd, second, intArg(2)),
		"chmod0(JI)V":        direct(unix.SYS_FCHMODAT, here, path, intArg(1)),
		"fchmod(II)V":        direct(unix.SYS_FCHMOD, fd, intArg(1)),
		"chown0(JII)V":       direct(unix.SYS_FCHOWNAT, here, path, intArg(1), intArg(2)),
		"lchown0(JII)V":      direct(unix.SYS_FCHOWNAT, here, path, intArg(1), intArg(2), linkItself),
		"fchown(III)V":       direct(unix.SYS_FCHOWN, fd, intArg(1), intArg(2)),
		"mkdir0(JI)V":        direct(unix.SYS_MKDIRAT, here, path, intArg(1)),
		"mknod0(JIJ)V":       direct(unix.SYS_MKNODAT, here, path, intArg(1), longArg(2)),
		"link0(JJ)V":         direct(unix.SYS_LINKAT, here, path, here, second),
		"symlink0(JJ)V":      direct(unix.SYS_SYMLINKAT, path, here, second),
		"rename0(JJ)V":       direct(unix.SYS_RENAMEAT, here, path, here, second),
		"renameat0(IJIJ)V":   direct(unix.SYS_RENAMEAT, fd, second, intArg(2), longArg(3)),
		"unlink0(J)V":        direct(unix.SYS_UNLINKAT, here, path),
		"rmdir0(J)V":         direct(unix.SYS_UNLINKAT, here, path, fixed(unix.AT_REMOVEDIR)),
		"unlinkat0(IJI)V":    direct(unix.SYS_UNLINKAT, fd, second, intArg(2)),
		"fgetxattr0(IJJI)I":  direct(unix.SYS_FGETXATTR, fd, second, longArg(2), intArg(3)),
		"fsetxattr0(IJJI)V":  direct(unix.SYS_FSETXATTR, fd, second, longArg(2), intArg(3)),
		"fremovexattr0(IJ)V": direct(unix.SYS_FREMOVEXATTR, fd, second),
		"flistxattr(IJI)I":   direct(unix.SYS_FLISTXATTR, fd, second, intArg(2)),
		"utimes0(JJJ)V":      setTimes(here, path, 1, time.Microsecond, fixed(0)),
		"lutimes0(JJJ)V":     setTimes(here, path, 1, time.Microsecond, fixed(unix.AT_SYMLINK_NOFOLLOW)),
		"futimes(IJJ)V":      setTimes(fd, fixed(0), 1, time.Microsecond, fixed(0)),
		"futimens(IJJ)V":     setTimes(fd, fixed(0), 1, time.Nanosecond, fixed(0)),
		"utimensat0(IJJJI)V": setTimes(fd, second, 2, time.Nanosecond, intArg(4)),
		"getcwd()[B":         text(func(env.Args) (string, error) { return unix.Getwd() }),
		"realpath0(J)[B":     text(func(a env.Args) (string, error) { return realPath(sys.CString(a.Long(0))) }),
		"readlink0(J)[B":     text(func(a env.Args) (string, error) { return os.Readlink(sys.CString(a.Long(0))) }),
		"strerror(I)[B":      text(func(a env.Args) (string, error) { return sys.Text(unix.Errno(a.Int(0))), nil }),
	} {
		m.Add(method, native)
	}
	m.Add("exists0(J)Z", func(t *env.Thread, a env.Args) env.Value {
		_, err := sys.Raw(t, unix.SYS_FACCESSAT, unix.AT_FDCWD, a.Long(0), unix.F_OK)
		return env.Bool(err == nil)
	})
	m.Add("close0(I)V", func(t *env.Thread, a env.Args) env.Value {
		_ = sys.Close(t, int(a.Int(0))) // the library's callers have no way to report a failure
		return env.Void
	})
	addStatCalls(m)
	addDirectoryCalls(m)
	addAccountCalls(m)
	addLineCalls(m)
}

// text returns a native that answers with a byte[].
func text(get func(a env.Args) (string, error)) env.Native {
	return func(t *env.Thread, a env.Args) env.Value {
		answer, err := sys.Retry(t, func() (string, error) { return get(a) })
		checkUnix(t, err)
		return newBytes(t, answer)
	}
}

// setTimes returns a native that takes a file and, from the argument first on, its times of access and of change.
func setTimes(fd, path operand, first int, unit time.Duration, flags operand) env.Native {
	return func(t *env.Thread, a env.Args) env.Value {
		times := [...]unix.Timespec{timespec(a.Long(first), unit), timespec(a.Long(first+1), unit)}
		checkUnix(t, sys.Do(t, func() error {
			return sys.Failure(unix.Syscall6(unix.SYS_UTIMENSAT, uintptr(fd(a)), uintptr(path(a)),
				uintptr(unsafe.Pointer(&times)), uintptr(flags(a)), 0, 0))
		}))
		return env.Void
	}
}
