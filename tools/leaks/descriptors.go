package leaks

import (
	"slices"

	"govm/tools/objects"
)

// DescriptorHolder names the field that keeps most of some descriptors alive, or gives "" if no object has them.
func DescriptorHolder(heap *objects.Heap, numbers []int) string {
	const mostPaths = 100
	a := &analysis{Heap: heap, roles: rolesOf(heap.Classes), sizes: map[uint32]int64{}}
	numbers = slices.Sorted(slices.Values(numbers))
	var owners []uint32
	for node := range a.Instances(a.ClassesNamed("java.io.FileDescriptor")) {
		number, _ := a.Number(node, "fd")
		if _, found := slices.BinarySearch(numbers, int(number)); found && a.Reachable(node) {
			owners = append(owners, node)
		}
	}
	if len(owners) == 0 || len(owners) < len(numbers)/4 {
		return ""
	}
	var best site
	votes := map[string]int{}
	for i := 0; i < len(owners); i += len(owners)/mostPaths + 1 {
		s := a.siteOf(owners[i])
		votes[s.name]++
		if votes[s.name] > votes[best.name] {
			best = s
		}
	}
	return a.placed(best.holder, best.path).phrase
}
