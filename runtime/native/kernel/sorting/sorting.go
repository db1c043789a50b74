// Package sorting sorts integers by a quicksort whose partitions do not branch on the data.
package sorting

import (
	"math/bits"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Key is what is sorted.
type Key interface{ int32 | int64 }

const (
	// networkSize is how many bytes a sorting network takes.
	networkSize = 512
	// longestInserted is how many elements are sorted by insertion where there is no network.
	longestInserted = 16
)

func hasNetworks() bool { return cpu.X86.HasAVX512F }

func start[T Key](s []T) *byte { return (*byte)(unsafe.Pointer(&s[0])) }

// Depth is how often a range may be split before its pivots count as bad.
func Depth(length int) int { return 2 * bits.Len(uint(length)) }

// Sort sorts s.
func Sort[T Key](s []T) { quicksort(s, Depth(len(s))) }

func quicksort[T Key](s []T, depth int) {
	for ; !sortIfShort(s); depth-- {
		if depth == 0 {
			slices.Sort(s)
			return
		}
		lowEnd, highStart := Split(s)
		quicksort(s[:lowEnd], depth-1)
		s = s[highStart:]
	}
}

func sortIfShort[T Key](s []T) bool {
	switch size := int(unsafe.Sizeof(s[0])); {
	case len(s) <= 4 || !hasNetworks() && len(s) <= longestInserted:
		insertionSort(s)
	case !hasNetworks() || len(s)*size > networkSize:
		return false
	case size == 4:
		network32(start(s), len(s))
	default:
		network64(start(s), len(s))
	}
	return true
}

// insertionSort carries each element all the way down, which costs less than a mispredicted branch.
func insertionSort[T Key](s []T) {
	for end := 1; end < len(s); end++ {
		carried := s[end]
		for i := end; i > 0; i-- {
			s[i], carried = max(s[i-1], carried), min(s[i-1], carried)
		}
		s[0] = carried
	}
}

// Split leaves only s[:lowEnd] and s[highStart:] to be sorted. It needs more than 512 bytes.
func Split[T Key](s []T) (lowEnd, highStart int) {
	pivot := choosePivot(s)
	if below := partition(s, pivot); below > 0 {
		return below, below
	}
	if pivot+1 < pivot { // all are the greatest value
		return 0, len(s)
	}
	return 0, partition(s, pivot+1)
}

func choosePivot[T Key](s []T) T {
	step := (len(s) - 1) / 8
	around := func(i int) T { return median(s[i-step], s[i], s[i+step]) }
	return median(around(step), around(4*step), around(7*step))
}

func median[T Key](x, y, z T) T { return max(min(x, y), min(max(x, y), z)) }

// partition moves the elements that are below the pivot to the start, and counts them.
func partition[T Key](s []T, pivot T) (below int) {
	switch {
	case hasNetworks() && unsafe.Sizeof(pivot) == 4:
		return partition32(start(s), len(s), int64(pivot))
	case hasNetworks():
		return partition64(start(s), len(s), int64(pivot))
	}
	for i, element := range s {
		s[i], s[below] = s[below], element
		step := 0
		if element < pivot {
			step = 1
		}
		below += step
	}
	return below
}
