package sys

import (
	"golang.org/x/sys/unix"

	"govm/runtime/env"
)

// The exceptions that several packages throw.
const (
	IOException     = "java/io/IOException"
	SocketException = "java/net/SocketException"
)

// Once makes a call that may block, in a safe region: the call must not touch the Java heap.
// It fails with EINTR when the thread is woken.
func Once[T any](t *env.Thread, call func() (T, error)) (T, error) {
	t.EnterSafe()
	value, err := call()
	t.LeaveSafe()
	return value, err
}

// Retry is Once for a call that no signal may end. If another thread may close its descriptor, Pin that first.
func Retry[T any](t *env.Thread, call func() (T, error)) (T, error) {
	for {
		if value, err := Once(t, call); Errno(err) != unix.EINTR {
			return value, err
		}
	}
}

// Do is Retry for a call without a result.
func Do(t *env.Thread, call func() error) error {
	_, err := Retry(t, func() (struct{}, error) { return struct{}{}, call() })
	return err
}

// Raw is Once for a system call whose arguments are numbers and addresses outside both heaps.
func Raw(t *env.Thread, trap uintptr, args ...int64) (int, error) {
	var a [6]int64
	copy(a[:], args)
	return Once(t, func() (int, error) {
		return Result(unix.Syscall6(trap,
			uintptr(a[0]), uintptr(a[1]), uintptr(a[2]), uintptr(a[3]), uintptr(a[4]), uintptr(a[5])))
	})
}

// WriteAll writes data that is not in the Java heap.
func WriteAll(t *env.Thread, fd int, data []byte) error {
	for len(data) > 0 {
		n, err := Retry(t, func() (int, error) { return unix.Write(fd, data) })
		if err != nil {
			return err
		}
		data = data[n:]
	}
	return nil
}

// Check throws an exception of the named class with C's text for err, if err is not nil.
func Check(t *env.Thread, exception string, err error) {
	if err != nil {
		t.Throw(exception, Text(err))
	}
}

// CheckIO is Check for IOException.
func CheckIO(t *env.Thread, err error) { Check(t, IOException, err) }

// The results with which a channel's native says why it moved no bytes, as sun.nio.ch.IOStatus names them.
const (
	EOF             = -1
	Unavailable     = -2
	Interrupted     = -3
	UnsupportedCase = -6
)

// Status returns the count that a channel's call moved, or the reason for none. It throws any other failure.
func Status(t *env.Thread, n int, err error) int {
	switch Errno(err) {
	case unix.EAGAIN:
		return Unavailable
	case unix.EINTR:
		return Interrupted
	}
	CheckIO(t, err)
	return n
}

// Transfer returns a native for a channel's read or write, whose arguments are a FileDescriptor, an address,
// a count and, if the call has one, a position. A check, if not nil, sees a failure first.
func Transfer(trap uintptr, check func(*env.Thread, error)) env.Native {
	reads := trap == unix.SYS_READ || trap == unix.SYS_READV || trap == unix.SYS_PREAD64
	return func(t *env.Thread, a env.Args) env.Value {
		var position int64
		if trap == unix.SYS_PREAD64 || trap == unix.SYS_PWRITE64 {
			position = a.Long(3)
		}
		n, err := Raw(t, trap, int64(FD(a.Ref(0))), a.Long(1), int64(a.Int(2)), position)
		if err != nil && check != nil {
			check(t, err)
		}
		if n == 0 && reads {
			n = EOF
		}
		return env.Long(Status(t, n, err)) // an int result is the low half
	}
}

// Poll waits for events on the descriptors, for ever if millis is negative, and returns how many are ready.
func Poll(t *env.Thread, millis int64, descriptors []unix.PollFd) (int, error) {
	return Once(t, func() (int, error) { return unix.Poll(descriptors, int(millis)) })
}
