package policy

import "govm/gc"

// Initiation decides when CMS starts a cycle.
type Initiation struct {
	// Percent and PercentOnly are CMSInitiatingOccupancyFraction and UseCMSInitiatingOccupancyOnly.
	Percent     int
	PercentOnly bool
	// Growth follows by how many bytes the old generation grew while each cycle marked.
	Growth Average
}

// Due reports whether a cycle should start, given what a young collection is expected to promote at most.
func (i *Initiation) Due(old gc.Space, promotion float64) bool {
	// firstPercent stands in for an estimate until a cycle has given one.
	const firstPercent = 50
	// wastePercent allows for the ends of holes that promotion leaves unused.
	const wastePercent = 10
	above := func(percent int) bool { return old.Used*100 > old.Capacity*uintptr(percent) }
	switch {
	case above(i.Percent):
		return true
	case i.PercentOnly:
		return false
	case i.Growth.count == 0 && above(firstPercent):
		return true
	default:
		// The next chance comes one young collection later, and the sweep must leave space for another.
		waste := float64(old.MaxCapacity * wastePercent / 100)
		return float64(old.MaxCapacity-old.Used) < i.Growth.Padded()+2*promotion+waste
	}
}

// DutyPercent returns the share of time for an incremental cycle: least at first, and all of it once the program
// has taken half of the free space that the cycle started with.
func DutyPercent(least int, taken, free uintptr) int {
	return min(max(least, int(200*taken/max(free, 1)), 1), 100)
}

// EdenLimit returns the largest Eden for CMS after a young collection that copied so much out of the last one. Each
// worker has a budget of bytes to copy, and the limit rises, at most twofold, only while less than that survives.
func EdenLimit(eden, copied uintptr, workers int) uintptr {
	const bytesPerWorker = 16 << 20
	budget := uintptr(workers) * bytesPerWorker
	return max(uintptr(float64(eden)*min(float64(budget)/float64(max(copied, 1)), 2)), budget/2)
}
