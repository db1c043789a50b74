package agent_test

import (
	"testing"

	"govm/internal/need"
)

func TestACAgentSeesTheHeapAndTheWorkOfTheVMAsOnJava(t *testing.T) {
	b := open(t)
	option := "-agentpath:" + b.compile("inspector.c")
	want := b.java("Inspected", option, "-Xmx64m")
	if want.Status != 0 {
		t.Fatalf("java fails:\n%s%s", want.Stdout, want.Stderr)
	}
	collectors := []string{"G1", "Z"}
	if need.IsFull() {
		collectors = append(collectors, "Serial", "ParNew", "Parallel", "ConcMarkSweep")
	}
	for _, collector := range collectors {
		b.Log(collector)
		b.expect(want, b.govmd("Inspected", option, "-Xmx64m", "-XX:+Use"+collector+"GC"))
	}
	if need.IsFull() { // compiled code has its own ways to clone, and to make an array by reflection
		b.expect(want, b.govmd("Inspected", option, "-Xmx64m", "-Xcomp"))
	}
}
