package main

import "testing"

func TestPausesLeaveOutConcurrentWorkAndSteps(t *testing.T) {
	const log = `[0.1s][info][gc,phases] GC(0)   Evacuate Collection Set: 1.5ms
[0.1s][info][gc       ] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 23M->4M(128M) 2.000ms
[0.2s][info][gc,phases] GC(1) Pause Mark Start 0.250ms
[0.2s][info][gc,phases] GC(1) Concurrent Mark 30.000ms
[0.3s][info][gc,phases] GC(2) Y: Pause Mark End 0.500ms
`
	if longest, total := pauses(log); longest != 2 || total != 2.75 {
		t.Errorf("the longest is %v and the total %v", longest, total)
	}
}
