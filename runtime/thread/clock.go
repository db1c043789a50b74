package thread

import (
	"math"
	"sync/atomic"
	"time"
)

var epoch atomic.Pointer[time.Time]

// Now returns the monotonic clock in nanoseconds. It is never 0.
func Now() int64 {
	start := epoch.Load()
	if start == nil {
		epoch.CompareAndSwap(nil, new(time.Now()))
		start = epoch.Load()
	}
	return int64(time.Since(*start)) + 1
}

// After returns the deadline that is the given nanoseconds away.
func After(nanos int64) int64 {
	now := Now()
	return now + min(nanos, math.MaxInt64-now)
}

// Forever is the deadline of a wait that has none.
const Forever = 0
