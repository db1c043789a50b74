package vmd

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// The axes of the matrix.
const (
	collectorAxis = iota
	executionAxis
	bootAxis
	jdkAxis
	agentAxis
	debuggerAxis
	recorderAxis
	callsOfCAxis
	axisCount
)

// The choices of the execution axis and of the boot axis. On the axes from agentAxis on, 0 is to go without.
const (
	interpreted, mixed, compiled = 0, 1, 2
	withSnapshot, withoutCache   = 0, 1
)

const mostJDKs = 3

// row has a choice on each axis.
type row [axisCount]int

// savesCode tells the rows that meet saved code: no other way to run reads or writes any. Each runs cold and then warm.
func (r row) savesCode() bool { return r[executionAxis] == mixed && r[bootAxis] == withSnapshot }

// choiceCounts returns how many choices each axis has.
func choiceCounts(jdks int) row { return row{len(collectorNames()), 3, 2, jdks, 2, 3, 2, 2} }

// pairwise returns 19 rows among which every two choices meet, and saved code meets each, for up to mostJDKs.
// It begins with each collector in each mode of execution, and changes the other choices at random while that helps.
func pairwise(jdks int) (rows []row) {
	counts := choiceCounts(jdks)
	for collector := range counts[collectorAxis] {
		for execution := range counts[executionAxis] {
			rows = append(rows, row{collector, execution})
		}
	}
	rows = append(rows, row{executionAxis: mixed, bootAxis: withoutCache})

	const tries, costOfAMissingPair = 5000, 100
	cost := func() int { return missingPairs(rows, counts)*costOfAMissingPair + slowness(rows) }
	random := rand.New(rand.NewPCG(1, 1))
	least := cost()
	for range tries {
		before := slices.Clone(rows)
		axis := bootAxis + random.IntN(axisCount-bootAxis)
		for range 1 + random.IntN(3) {
			rows[random.IntN(len(rows))][axis] = random.IntN(counts[axis])
		}
		if now := cost(); now <= least {
			least = now
		} else {
			rows = before
		}
	}
	return rows
}

// slowness counts the companions of the rows with -Xcomp, where they cost the most.
func slowness(rows []row) (count int) {
	for _, r := range rows {
		for _, choice := range r[agentAxis:] {
			if choice != 0 && r[executionAxis] == compiled {
				count++
			}
		}
	}
	return count
}

func missingPairs(rows []row, counts row) (missing int) {
	saving := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !r.savesCode() })
	for first := range axisCount {
		for second := range first {
			missing += counts[first]*counts[second] - countKinds(rows, func(r row) int {
				return r[first]*counts[second] + r[second]
			})
		}
		if first != executionAxis && first != bootAxis {
			missing += counts[first] - countKinds(saving, func(r row) int { return r[first] })
		}
	}
	return missing
}

// countKinds counts the different kinds, which are numbers below 64.
func countKinds(rows []row, kindOf func(row) int) int {
	var seen uint64
	for _, r := range rows {
		seen |= 1 << kindOf(r)
	}
	return bits.OnesCount64(seen)
}

func TestTheMatrixHasEveryPair(t *testing.T) {
	type choice struct{ axis, value int }
	for jdks := 1; jdks <= mostJDKs; jdks++ {
		pairs, withSavedCode := make(map[[2]choice]bool), make(map[choice]bool)
		for _, r := range pairwise(jdks) {
			for first := range r {
				for second := range first {
					pairs[[2]choice{{first, r[first]}, {second, r[second]}}] = true
				}
				if r.savesCode() {
					withSavedCode[choice{first, r[first]}] = true
				}
			}
		}
		// The seven other axes have 20 choices, whose squares add up to 70.
		if want := (20*20-70)/2 + 20*jdks; len(pairs) != want {
			t.Errorf("with %d JDKs there are %d pairs, want %d", jdks, len(pairs), want)
		}
		if want := 20 + jdks - 3; len(withSavedCode) != want { // all but -Xint, -Xcomp and -Xshare:off
			t.Errorf("with %d JDKs saved code meets %d choices, want %d", jdks, len(withSavedCode), want)
		}
	}
}
