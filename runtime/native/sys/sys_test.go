package sys

import (
	"io/fs"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestTextIsStrerror(t *testing.T) {
	for err, want := range map[error]string{
		unix.ENOENT:                     "No such file or directory",
		unix.EIO:                        "Input/output error",
		&fs.PathError{Err: unix.EMFILE}: "Too many open files",
		unix.Errno(4000):                "Unknown error 4000",
	} {
		if got := Text(err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWakeInterruptsACallThatWouldRestart(t *testing.T) {
	var pipe [2]int
	if err := unix.Pipe(pipe[:]); err != nil {
		t.Fatal(err)
	}
	defer unix.Close(pipe[0])
	defer unix.Close(pipe[1])
	tids, result := make(chan int), make(chan error)
	go func() {
		runtime.LockOSThread()
		tids <- unix.Gettid()
		_, err := unix.Read(pipe[0], make([]byte, 1))
		result <- err
	}()
	for tid := <-tids; ; {
		if err := Wake(tid); err != nil {
			t.Fatal(err)
		}
		select {
		case err := <-result:
			if Errno(err) != unix.EINTR {
				t.Fatalf("the read ended with %v", err)
			}
			return
		case <-time.After(time.Millisecond):
		}
	}
}

func TestHandlesAreReused(t *testing.T) {
	var handles Handles[string]
	first, second := handles.Add(new("first")), handles.Add(new("second"))
	removed := *handles.Remove(first)
	third := handles.Add(new("third"))
	if removed != "first" || third != first || *handles.Get(second) != "second" || first == 0 {
		t.Errorf("handles %d and %d left %v", first, second, handles.values)
	}
}
