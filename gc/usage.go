package gc

import "govm/gc/heap"

// Space is the size of one part of the heap in bytes.
type Space struct {
	Used, Capacity, MaxCapacity uintptr
	// Start is where a contiguous space begins.
	Start heap.Addr
}

// Usage is the size of the heap and its parts.
type Usage struct {
	// Heap is what Runtime.totalMemory, freeMemory and maxMemory report.
	Heap      Space
	Eden, Old Space
	Survivors [2]Space
	// From is the index of the survivor space in use.
	From int
	// Humongous is the part of Old.Used that G1 keeps in humongous regions.
	Humongous uintptr
}

// Young returns the young generation as logs count it: Eden and the survivor space in use.
func (u *Usage) Young() Space {
	from := u.Survivors[u.From]
	return Space{
		Used:        u.Eden.Used + from.Used,
		Capacity:    u.Eden.Capacity + from.Capacity,
		MaxCapacity: u.Eden.MaxCapacity + from.MaxCapacity,
		Start:       u.Eden.Start,
	}
}

// MetaspaceUsage is the size of class metadata in bytes. The class figures are the class records' share.
type MetaspaceUsage struct {
	Used, Committed, Reserved                uintptr
	ClassUsed, ClassCommitted, ClassReserved uintptr
}
