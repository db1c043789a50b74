package policy

import "time"

// Idle decides when a concurrent collector runs a cycle only to give memory back. No allocation tells it that a
// program has dropped its data, so it looks: soon after the program has gone quiet, later if it stays busy, and
// ever more seldom while it finds nothing.
type Idle struct {
	// Delay is how long the program must be quiet before the first look. Zero is never.
	Delay time.Duration
	// Least is the memory that the heap keeps in any case.
	Least uintptr

	// patience is added to the delay, for as long as the heap holds little more than the last look left.
	patience time.Duration
	left     uintptr
}

// worthReturning is the least memory for which a cycle is run.
const worthReturning = 48 << 20

// Due reports whether to look now. Held is the heap's memory, and quiet the time since the program last caused a
// collection.
func (i *Idle) Due(held uintptr, quiet, sinceCycle time.Duration) bool {
	const busyFactor = 12
	if i.Delay == 0 || held < i.Least+worthReturning {
		return false
	}
	wait := i.Delay
	if held < i.left+worthReturning {
		wait += i.patience
	}
	return min(quiet, sinceCycle) >= wait || sinceCycle >= busyFactor*(i.Delay+i.patience)
}

// Note takes in a look: how long it took, and the heap's memory before and after.
func (i *Idle) Note(took time.Duration, before, after uintptr) {
	// Looks that find nothing take at most a hundredth of the time.
	const longest, timeRatio = 5 * time.Minute, 100
	i.left = after
	if after+worthReturning <= before && after <= before/2 {
		i.patience = 0
		return
	}
	i.patience = max(min(4*i.patience+i.Delay, longest), timeRatio*took)
}
