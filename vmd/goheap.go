package vmd

import (
	"os"
	"runtime"
	"runtime/debug"
)

// delayGoCollector puts Go's first collection off from 4 MB to 16 MB, unless the user set GOGC. Go's heap holds
// mostly class metadata, which stays alive, so the three or four collections on the way would free almost nothing.
// For the same reason it then grows by half between collections, where Go would let it double.
func delayGoCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(400) // the first goal is 4 MB for each 100
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, 50)
}
