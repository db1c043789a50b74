package agent_test

import (
	"path/filepath"
	"testing"

	"govm/runtime/cc/cctest"
)

func TestACAgentSeesTheHeapAndTheWorkOfTheVMAsOnJava(t *testing.T) {
	b := open(t)
	include := "-I" + filepath.Join(b.JDK.Home, "include")
	option := "-agentpath:" + cctest.Compile(t, "testdata/inspector.c", include, include+"/linux")
	want := b.java("Inspected", option, "-Xmx64m")
	if want.Status != 0 {
		t.Fatalf("java fails:\n%s%s", want.Stdout, want.Stderr)
	}
	collectors := []string{"G1", "Z"}
	if isFull() {
		collectors = append(collectors, "Serial", "ParNew", "Parallel", "ConcMarkSweep")
	}
	for _, collector := range collectors {
		b.Log(collector)
		b.expect(want, b.govmd("Inspected", option, "-Xmx64m", "-XX:+Use"+collector+"GC"))
	}
}
