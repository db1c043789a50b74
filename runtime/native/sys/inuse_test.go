package sys

import (
	"testing"

	"golang.org/x/sys/unix"

	"govm/internal/must"
)

func TestAPinnedNumberOutlivesItsFile(t *testing.T) {
	var pipe [2]int
	must.Succeed(unix.Pipe(pipe[:]))
	defer unix.Close(pipe[1])
	isTaken := func() bool {
		_, err := unix.FcntlInt(uintptr(pipe[0]), unix.F_GETFD, 0)
		return err == nil
	}
	Pin(pipe[0])
	Pin(pipe[0])
	must.Succeed(closeOrReplace(pipe[0]))
	if _, err := unix.Write(pipe[1], []byte{1}); Errno(err) != unix.EPIPE {
		t.Errorf("the file is still open: a write to its other end gave %v", err)
	}
	if _, err := unix.Read(pipe[0], make([]byte, 1)); Errno(err) != unix.EBADF {
		t.Errorf("a restarted read gave %v", err)
	}
	Unpin(pipe[0])
	if !isTaken() {
		t.Error("the number is free while a call still uses it")
	}
	Unpin(pipe[0])
	if isTaken() {
		t.Error("the number is never freed")
	}
}
