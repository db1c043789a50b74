//go:build !cgo

package cc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/internal/must"
	"govm/internal/need"
	"govm/runtime/cc/cctest"
)

//go:linkname overrideWrite runtime.overrideWrite
var overrideWrite func(fd uintptr, data unsafe.Pointer, size int32) int32

// TestMain makes the binary a child that calls one function, if it is asked to.
func TestMain(m *testing.M) {
	switch name := os.Getenv("CALL"); name {
	case "":
		os.Exit(m.Run())
	case "getenv":
		if _, err := Open("libc.so.6", Lazy); err != nil {
			fmt.Print(err)
			Exit(0)
		}
		fmt.Printf("%q %q", os.Getenv("GOGC"), GoString(Call(Default.Lookup(name), uintptr(CString("GOGC")))))
	case "refuses_threads":
		WaitForThreads(time.Minute)
		Call(must.Get(Open(os.Getenv("LIBRARY"), Now)).Lookup(name))
		for range 20 {
			locked := make(chan bool)
			go func() {
				runtime.LockOSThread()
				locked <- true
				select {}
			}()
			<-locked
		}
		fmt.Print("started")
	default:
		CatchFaults()
		overrideWrite = describeFault
		Call(must.Get(Open(os.Getenv("LIBRARY"), Now)).Lookup(name))
	}
	Exit(0)
}

// describeFault takes the place of what Go's runtime prints as it dies.
func describeFault(uintptr, unsafe.Pointer, int32) int32 {
	if f := Crashed(); f != nil && f.Address == 24 {
		overrideWrite = nil
		path, _ := f.Library()
		name, _ := f.Function()
		print(f.Signal, " ", filepath.Base(path), " ", name)
		unix.RawSyscallNoError(unix.SYS_EXIT_GROUP, 3, 0, 0)
	}
	return 8
}

func child(variables ...string) string {
	command := exec.Command(os.Args[0])
	command.Env = append(os.Environ(), variables...)
	output, err := command.CombinedOutput()
	return fmt.Sprintf("%s: %v", output, err)
}

func TestProcess(t *testing.T) {
	library := "LIBRARY=" + cctest.Compile(t, "testdata/sample.c")
	for function, want := range map[string]string{
		"getenv":           `"" "77": <nil>`,
		"buffers":          "hello and goodbye: <nil>",
		"refuses_threads":  "started: <nil>",
		"aborts":           ": signal: aborted",
		"faults":           "11 libsample.so hidden: exit status 3",
		"faults_on_thread": "11 libsample.so hidden: exit status 3",
	} {
		got := child("CALL="+function, library, "GOGC=77")
		expect(t, function, strings.TrimSuffix(got, " (core dumped)"), want)
	}
}

func TestWithoutALoaderGoStillRuns(t *testing.T) {
	for _, path := range []string{"", "/no/such/loader", "/bin/sh", "testdata/sample.c", "testdata"} {
		expect(t, path, child("CALL=getenv", loaderVariable+path), ErrNoLibc.Error()+": <nil>")
	}
}

func TestSignalFunctionsSpareGo(t *testing.T) {
	library := sample(t)
	expect(t, "sigaction", int32(Call(library.Lookup("handler_is_on_stack"), 0)), 1)
	expect(t, "signal", int32(Call(library.Lookup("handler_is_on_stack"), 1)), 1)
	expect(t, "preemption is blocked", int32(Call(library.Lookup("blocks"), uintptr(preemption))), 0)
}

func TestThreadsOfGoEnd(t *testing.T) {
	for range 100 {
		id := make(chan int)
		go func() {
			runtime.LockOSThread()
			id <- unix.Gettid()
		}()
		thread := <-id
		for thread != unix.Getpid() && unix.Tgkill(unix.Getpid(), thread, 0) == nil { // one that stays times out
			runtime.Gosched()
		}
	}
}

func TestOnMusl(t *testing.T) {
	if runtime.GOARCH != "amd64" || os.Getenv("CC") != "" {
		t.Skip("for the system's own compiler only")
	}
	compiler := need.Program(t, "musl-gcc", "musl-tools")
	expect(t, "all tests", child("CC="+compiler, loaderVariable+muslLoader), "PASS\n: <nil>")
}
