package policy

import "govm/gc"

// Ageing follows how many survivors of each age live through the next pause too. To copy those again is futile.
type Ageing struct {
	// dying is the share of Eden's survivors that were dead one pause later, when that was last seen.
	dying float64
	// lastingAge is the age from which survivors hardly die, or zero.
	lastingAge int
	// unseen counts the pauses since survivors were last kept to be watched.
	unseen int
}

const (
	// lastingPercent of a group of survivors live on, if it counts as hardly dying.
	lastingPercent = 90
	// watchEvery is how often a pause keeps survivors that are expected to last, to see whether they still do.
	watchEvery = 8
)

// Note takes in the survivors before a pause, and the bytes that it copied, by their age before it.
func (a *Ageing) Note(before, copied *gc.Ages) {
	if before[1] != 0 {
		a.dying = 1 - min(float64(copied[1])/float64(before[1]), 1)
	}
	if before.Total() == 0 {
		return
	}
	a.lastingAge = 0
	for age := len(before) - 1; age >= 1; age-- {
		if copied[age]*100 < before[age]*lastingPercent {
			break
		}
		if before[age] != 0 {
			a.lastingAge = age
		}
	}
}

// Lasting returns the share of Eden's survivors that would also survive an Eden of twice the size.
func (a *Ageing) Lasting() float64 { return 1 - a.dying }

// Threshold lowers a tenuring threshold to the age from which survivors last. If even Eden's do, and they are many,
// most pauses promote them at once.
func (a *Ageing) Threshold(threshold int, many bool) int {
	if a.lastingAge == 0 {
		return threshold
	}
	a.unseen = (a.unseen + 1) % watchEvery
	if a.lastingAge == 1 && many && a.unseen != 0 {
		return 0
	}
	return min(threshold, a.lastingAge)
}
