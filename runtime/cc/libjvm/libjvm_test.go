package libjvm

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/internal/need"
	"govm/runtime/cc"
	"govm/runtime/cc/cctest"
)

func TestLibrariesLoadAgainstTheStub(t *testing.T) {
	folder := filepath.Dir(cctest.Compile(t, "testdata/jvm.c"))
	path := cctest.Compile(t, "testdata/user.c", "-Wl,--no-as-needed", "-L"+folder, "-ljvm")
	libjava := filepath.Join(os.Getenv("JAVA_HOME"), "lib/libjava.so")
	answer := func(in *cc.Incoming) { in.Return(in.Int[0] + 2) }
	must.Get(Load(map[string]cc.Handler{"JVM_Answer": answer}, path, libjava))
	user := must.Get(cc.Open(path, cc.Now))
	if os.Getenv("CALL_ABSENT") != "" {
		cc.Call(user.Lookup("absent"))
	}
	if got := int32(cc.Call(user.Lookup("answer"))); got != 42 {
		t.Errorf("the answer is %d", got)
	}
	text := cc.Malloc(8)
	defer cc.Free(text)
	for size, want := range map[uintptr]int32{8: 7, 7: -1} {
		got := int32(cc.Call(user.Lookup("print"), text, size))
		if got != want || cc.GoString(text) != "a 1 2.5"[:size-1] {
			t.Errorf("in %d bytes: %d, %q", size, got, cc.GoString(text))
		}
	}
	if os.Getenv("JAVA_HOME") != "" && os.Getenv("CC") == "" {
		if _, err := cc.Open(libjava, cc.Now); err != nil {
			t.Error(err)
		}
	}

	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), "CALL_ABSENT=1")
	if output, err := child.CombinedOutput(); err == nil || !strings.Contains(string(output), "called JVM_Absent") {
		t.Errorf("a missing function: %v\n%s", err, output)
	}
}

func TestOnMusl(t *testing.T) {
	if runtime.GOARCH != "amd64" || os.Getenv("CC") != "" {
		t.Skip("for the system's own compiler only")
	}
	compiler := need.Program(t, "musl-gcc", "musl-tools")
	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), "CC="+compiler, "GOVM_LOADER=/lib/ld-musl-x86_64.so.1")
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
