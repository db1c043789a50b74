package vmd

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go's heap holds mostly class metadata, which stays alive, so a collection frees little but costs as much each time.
// It may grow by goHeadroom between collections, or by half once that is more; Go would let it double.
const goHeadroom, leastGoHeapPercent = 16 << 20, 50

// paceGoCollector sets that pace, unless GOGC is in force: see package prestart.
func paceGoCollector() {
	const firstGoalAt100 = 4 << 20
	if os.Getenv("GOGC") == "" {
		setGoPace(100 * goHeadroom / firstGoalAt100)
	}
}

// setGoPace holds until Go's next collection.
func setGoPace(percent int) {
	debug.SetGCPercent(percent)
	if percent == leastGoHeapPercent {
		return
	}
	runtime.AddCleanup(new([32]byte), func(most int) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		setGoPace(max(min(int(100*goHeadroom/live[0].Value.Uint64()), most), leastGoHeapPercent))
	}, percent)
}
