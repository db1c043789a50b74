package code

import (
	"math"

	"govm/gc/heap"
)

// oftenFaulted is from how many exceptions on an instruction is expected to throw more.
const oftenFaulted = 8

// NoteFault counts an exception that one of the VM's checks has thrown at pc.
func (b *Body) NoteFault(pc heap.Meta) {
	if b.faults.Load() == nil {
		b.faults.CompareAndSwap(nil, new(make([]uint8, b.Length())))
	}
	if count := &(*b.faults.Load())[b.Index(pc)]; *count < math.MaxUint8 {
		*count++
	}
}

// Faults returns how many exceptions the checks at pc have thrown, up to 255. It is 0 for so few that they do not
// count.
func (b *Body) Faults(pc heap.Meta) int {
	counts := b.faults.Load()
	if counts == nil || (*counts)[b.Index(pc)] < oftenFaulted {
		return 0
	}
	return int((*counts)[b.Index(pc)])
}
