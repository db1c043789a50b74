package policy

import (
	"govm/gc"
	"govm/gc/heap"
)

// FreeRatio sizes a space so that between MinHeapFreeRatio and MaxHeapFreeRatio percent of it is free.
type FreeRatio struct {
	// Least and Most bound the capacity. A change smaller than Step is not worth making.
	Least, Most, Step uintptr
	// Gradual is ShrinkHeapInSteps: collections in a row give back 0, 10, 40 and then 100% of the excess, so that
	// a program that calls System.gc() between phases does not have to grow again.
	Gradual       bool
	shrinkPercent uintptr
}

// Bounds returns the smallest and the largest capacity that the ratios allow.
func (f *FreeRatio) Bounds(used uintptr, flags gc.Manageable) (low, high uintptr) {
	leaving := func(freePercent int) uintptr {
		if freePercent == 100 {
			return f.Most
		}
		return min(max(used*100/uintptr(100-freePercent), f.Least), f.Most)
	}
	return leaving(flags.MinHeapFreeRatio), leaving(flags.MaxHeapFreeRatio)
}

// Capacity returns the capacity for after a collection of the whole space.
func (f *FreeRatio) Capacity(used, capacity uintptr, flags gc.Manageable) uintptr {
	low, high := f.Bounds(used, flags)
	percent := f.shrinkPercent
	f.shrinkPercent = 0
	if capacity+f.Step <= low {
		return low
	}
	if capacity <= high {
		return capacity
	}
	f.shrinkPercent = min(max(percent*4, 10), 100)
	if !f.Gradual {
		percent = 100
	}
	if excess := (capacity - high) * percent / 100; excess >= f.Step {
		return capacity - excess
	}
	return capacity
}

// SplitYoung divides a young generation of at least three steps into Eden and two survivor spaces, each of which is
// one of so many parts.
func SplitYoung(size uintptr, parts int, step uintptr) (eden, survivor uintptr) {
	survivor = max(heap.AlignDown(size/uintptr(parts), step), step)
	return size - 2*survivor, survivor
}
