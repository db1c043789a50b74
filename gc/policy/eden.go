package policy

import "time"

// EdenSizer sizes G1's Eden by what a larger one would save. A small Eden stays in the processor's cache, takes little
// memory and makes short pauses, so it grows only while pauses take too much of the time, and then only for a reason:
//
//   - Much of a pause is work that a larger Eden would not add to: the roots, and objects that die soon after.
//   - What pauses promote dies later, and all that lives could be copied within the pause goal.
//   - Pauses come so often that somewhat longer ones do no harm, and may outlast the objects.
//
// A service that fills a large cache has none of these reasons, and its pauses stay far below the goal.
type EdenSizer struct {
	// Brief is the time between pauses that counts as often.
	Brief time.Duration

	share Average
}

// EdenSample is what one pause says of Eden's size.
type EdenSample struct {
	// Pause is the part of the Period, since the end of the one before, that young objects and roots took.
	Pause, Period time.Duration
	// Proportional is the part of the Pause that would double with Eden.
	Proportional time.Duration
	// Turnover says that an Eden which outlasts the promoted objects would fit the pause goal.
	Turnover bool
}

// Factor takes in a pause, and returns by how much Eden should change if pauses may take the given share of the time.
func (e *EdenSizer) Factor(s EdenSample, allowed float64) float64 {
	const worthwhile, negligible = 1.0 / 3, 1.0 / 6
	last := float64(s.Pause) / float64(max(s.Period, 1))
	e.share.Add(last)
	// The mean lags behind a change, and the last sample may be an accident, so both must agree.
	excess := min(last, e.share.Mean) / allowed
	gain := 1 - float64(s.Proportional)/float64(max(s.Pause, 1))
	switch {
	case excess > 1 && gain >= worthwhile:
		return min(max(excess, 1.1), 1+gain)
	case excess > 2 && s.Turnover:
		return 1.5
	case excess > 1 && s.Period < e.Brief:
		return 1.1
	case gain < negligible && s.Period > 2*e.Brief:
		return 0.6
	case max(last, e.share.Mean) < allowed/2:
		return 0.9
	default:
		return 1
	}
}
