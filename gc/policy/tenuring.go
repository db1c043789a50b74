package policy

import "govm/gc"

// SetDynamicAge sets the threshold that would leave the target share of a survivor space in use, given the ages.
func SetDynamicAge(t *gc.Tenuring, capacity uintptr, targetPercent int) {
	t.DesiredSurvivorSize = capacity / 8 * uintptr(targetPercent) / 100 * 8
	t.Threshold = DynamicThreshold(&t.Ages, t.DesiredSurvivorSize, t.MaxThreshold)
}

// DynamicThreshold returns the first age at which the survivors of that age and all younger ones exceed the
// desired size, or else the highest threshold.
func DynamicThreshold(ages *gc.Ages, desired uintptr, highest int) int {
	total := uintptr(0)
	for age := 1; age < min(len(ages), highest); age++ {
		total += ages[age]
		if total > desired {
			return age
		}
	}
	return highest
}

// Guarantee decides whether a young collection may be tried.
type Guarantee struct {
	// Promoted follows the bytes that each young collection promoted, or tried to.
	Promoted Average
	// TakeRisks is HandlePromotionFailure.
	TakeRisks bool
}

// Holds reports whether old's free space covers all of young or, if risks are taken, the usual promotion.
func (g *Guarantee) Holds(free, young uintptr) bool {
	return free >= young || g.TakeRisks && float64(free) >= g.Promoted.Padded()
}
