package socket

import (
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// This file and the other plain ones serve the socket implementations of JDK 12, which
// -Djdk.net.usePlainSocketImpl and -Djdk.net.usePlainDatagramSocketImpl bring back. Unlike the channels,
// they leave it to the natives to wake the threads that wait on a socket when it is closed.

const socketClosed = "Socket closed"

// sleeper is a thread that waits for a plain socket.
type sleeper struct {
	tid    int
	closed bool
}

var sleepers struct {
	sync.Mutex
	on map[int][]*sleeper
}

// whenReady repeats a call that does not block until it stops failing with EAGAIN, and waits for events in between.
// After millis, if that is not 0, it throws SocketTimeoutException with the message late.
func whenReady(t *env.Thread, fd int, events int16, millis int32, late string, call func() (int, error)) (int, error) {
	sys.Pin(fd)
	defer sys.Unpin(fd)
	self, deadline := &sleeper{tid: int(t.TID.Load())}, time.Now().Add(time.Duration(millis)*time.Millisecond)
	withSleepers(func() { sleepers.on[fd] = append(sleepers.on[fd], self) })
	defer withSleepers(func() {
		sleepers.on[fd] = slices.DeleteFunc(sleepers.on[fd], func(s *sleeper) bool { return s == self })
		if len(sleepers.on[fd]) == 0 {
			delete(sleepers.on, fd)
		}
	})
	for {
		n, err := sys.Retry(t, call)
		var closed bool
		withSleepers(func() { closed = self.closed })
		if closed && n <= 0 || sys.Errno(err) == unix.EBADF {
			t.Throw(sys.SocketException, socketClosed)
		}
		if sys.Errno(err) != unix.EAGAIN {
			return n, err
		}
		wait := int64(-1)
		if millis > 0 {
			wait = millisUntil(deadline)
			if wait == 0 {
				t.Throw("java/net/SocketTimeoutException", late)
			}
		}
		if _, err := await(t, fd, events, wait); err != nil && sys.Errno(err) != unix.EINTR {
			return -1, err
		}
	}
}

func withSleepers(f func()) {
	sleepers.Lock()
	defer sleepers.Unlock()
	if sleepers.on == nil {
		sleepers.on = make(map[int][]*sleeper)
	}
	f()
}

// closePlain ends a socket and the waits on it. The socket is replaced before the signal, so that a thread which
// is about to wait finds it ready. If keepNumber is set, a later call closes the replacement.
func closePlain(t *env.Thread, fd int, keepNumber bool) {
	var waiting []*sleeper
	withSleepers(func() {
		waiting = slices.Clone(sleepers.on[fd])
		for _, s := range waiting {
			s.closed = true
		}
	})
	if keepNumber || len(waiting) > 0 {
		_ = sys.Do(t, func() error { return sys.ReplaceWithDeadSocket(fd) }) // Java's close has no failure to report
	}
	for _, s := range waiting {
		_ = sys.Wake(s.tid) // the thread may have ended by now
	}
	if !keepNumber {
		_ = sys.Close(t, fd)
	}
}

// plainDescriptor is the FileDescriptor field of a kind of plain socket.
type plainDescriptor struct{ env.RefField }

func (d *plainDescriptor) open(t *env.Thread, a env.Args) int {
	return openFD(t, sys.FD(d.Get(t, a.Ref(0))))
}

func openFD(t *env.Thread, fd int) int {
	if fd < 0 {
		t.Throw(sys.SocketException, socketClosed)
	}
	return fd
}

func (d *plainDescriptor) close(t *env.Thread, a env.Args, keepNumber bool) env.Value {
	descriptor := d.Get(t, a.Ref(0))
	if fd := sys.FD(descriptor); fd >= 0 {
		if !keepNumber {
			sys.SetFD(descriptor, -1)
		}
		closePlain(t, fd, keepNumber)
	}
	return env.Void
}

// create makes a socket that never blocks: all waiting is whenReady's.
func (d *plainDescriptor) create(t *env.Thread, a env.Args, stream, reuse bool) int {
	_, err := sys.DeadSocket()
	checkPlain(t, err)
	fd, err := newSocket(usesIPv6(t), stream, reuse)
	checkPlain(t, err)
	sys.SetFD(d.Get(t, a.Ref(0)), fd)
	checkPlain(t, unix.SetNonblock(fd, true))
	return fd
}

// bind returns the port that the socket got.
func (d *plainDescriptor) bind(t *env.Thread, a env.Args, inet env.Handle, port int32) int32 {
	fd, local := d.open(t, a), target(t, inet.Ref(), port, true)
	err := local.give(t, unix.SYS_BIND, fd)
	checkDuring(t, exceptionFor(err), err, "Bind failed")
	return localPort(t, fd)
}

func localPort(t *env.Thread, fd int) int32 {
	name := nameOf(t, unix.SYS_GETSOCKNAME, fd)
	return int32(name.endpoint().port)
}

// checkDuring adds to the message what was being done, as the plain sockets do.
func checkDuring(t *env.Thread, exception string, err error, context string) env.Value {
	if err != nil {
		t.Throw(exception, sys.Text(err)+" ("+context+")")
	}
	return env.Void
}

func plainCleanable(m env.Methods) {
	m.Add("cleanupClose0(I)V", func(t *env.Thread, a env.Args) env.Value {
		closePlain(t, int(a.Int(0)), false)
		return env.Void
	})
}

// The options of java.net.SocketOptions that are not simply the system's.
const (
	optionLocalAddress       = 0x0f
	optionMulticastAddress   = 0x10
	optionMulticastLoop      = 0x12
	optionMulticastInterface = 0x1f
	optionTimeout            = 0x1006
)

type plainOption struct {
	level, name int
	isSwitch    bool
}

// systemOption translates a constant of java.net.SocketOptions.
func systemOption(t *env.Thread, id int32) plainOption {
	option, known := map[int32]plainOption{
		0x01: {unix.IPPROTO_TCP, unix.TCP_NODELAY, true}, 0x03: {unix.IPPROTO_IP, unix.IP_TOS, false},
		0x04: {unix.SOL_SOCKET, unix.SO_REUSEADDR, true}, 0x08: {unix.SOL_SOCKET, unix.SO_KEEPALIVE, true},
		0x0e: {unix.SOL_SOCKET, unix.SO_REUSEPORT, true}, 0x20: {unix.SOL_SOCKET, unix.SO_BROADCAST, true},
		0x80: {unix.SOL_SOCKET, unix.SO_LINGER, false}, 0x1001: {unix.SOL_SOCKET, unix.SO_SNDBUF, false},
		0x1002: {unix.SOL_SOCKET, unix.SO_RCVBUF, false}, 0x1003: {unix.SOL_SOCKET, unix.SO_OOBINLINE, true},
	}[id]
	if !known {
		t.Throw(sys.SocketException, "Invalid option")
	}
	return option
}

func (o plainOption) set(t *env.Thread, fd, value int) env.Value {
	err := setOption(fd, o.level, o.name, value)
	if err == nil && o.level == unix.IPPROTO_IP && usesIPv6(t) {
		err = setOption(fd, unix.IPPROTO_IPV6, unix.IPV6_TCLASS, value)
	}
	return checkDuring(t, sys.SocketException, err, "Error setting socket option")
}

// unboxed reads an Integer, or a Boolean as 0 or 1.
func unboxed(t *env.Thread, a env.Args, i int) int {
	_, value := t.Unbox(t.NonNull(a.Ref(i)))
	return int(value.Int())
}
