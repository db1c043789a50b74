package leaks

import (
	"math/bits"
	"slices"

	"govm/tools/bulk"
	"govm/tools/hprof"
)

// duplicates finds the reachable Strings with equal texts. Those that share one array count as one.
func (a *analysis) duplicates(progress func(done float64)) (worst []Duplicate, wasted uint64, _ error) {
	type text struct {
		hash          uint64
		array, copies uint32
	}
	var arrays, stringSize uint64
	class := slices.IndexFunc(a.Classes, func(c *hprof.Class) bool { return c.Name == "java.lang.String" })
	for node := range uint32(a.Nodes()) {
		if a.IsText(node) && a.Reachable(node) {
			arrays++
		} else if int(a.ClassIndex[node]) == class {
			stringSize = a.Shallow(node)
		}
	}
	table := bulk.Make[text](int(arrays + arrays/4 + 1)) // a map would take three times as much
	err := a.HashTexts(progress, func(array uint32, hash uint64) {
		if !a.Reachable(array) {
			return
		}
		slot, _ := bits.Mul64(hash, uint64(len(table)))
		for table[slot].copies != 0 && table[slot].hash != hash {
			slot = (slot + 1) % uint64(len(table))
		}
		table[slot] = text{hash, array, table[slot].copies + 1}
	})
	waste := func(t text) uint64 { return uint64(t.copies-1) * (stringSize + a.Shallow(t.array)) }
	var top []text
	for _, t := range table {
		if t.copies < 2 {
			continue
		}
		place := len(top) // ties go by the place in the file, since the hashes differ from run to run
		for place > 0 &&
			(waste(top[place-1]) < waste(t) || waste(top[place-1]) == waste(t) && top[place-1].array > t.array) {
			place--
		}
		top, wasted = slices.Insert(top, place, t)[:min(len(top)+1, mostDuplicates)], wasted+waste(t)
	}
	const longestText = 60
	worst = make([]Duplicate, len(top))
	for i, t := range top {
		worst[i] = Duplicate{a.Text(t.array, longestText), uint64(t.copies), waste(t)}
	}
	return worst, wasted, err
}
