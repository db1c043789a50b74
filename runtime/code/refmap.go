package code

import (
	"sync"

	"govm/gc/heap"
	cf "govm/runtime/classfile"
)

// maxTabledStride is the size in words up to which maps are kept for every instruction.
const maxTabledStride = 4

// referenceMaps are made when a collection first meets the method. A table for a wide frame would grow with the
// product of its slots and its instructions, so it keeps the analysis instead, and asks that each time.
type referenceMaps struct {
	once  sync.Once
	table []uint64
	wide  *wideMaps
}

type wideMaps struct {
	mu    sync.Mutex
	types *Types
}

// References returns a bit for each slot of a frame that stands at pc, set if the slot holds a reference.
func (b *Body) References(pc heap.Meta) []uint64 {
	b.maps.once.Do(b.buildMaps)
	stride := b.mapStride()
	wide := b.maps.wide
	if wide == nil {
		return b.maps.table[b.Index(pc)*stride:][:stride]
	}
	references := make([]uint64, stride)
	wide.mu.Lock()
	defer wide.mu.Unlock()
	wide.types.markReferences(b.Index(pc), references)
	return references
}

func (b *Body) mapStride() int { return (b.Slots + 63) / 64 }

func (b *Body) buildMaps() {
	types, stride := b.Types(), b.mapStride()
	if stride > maxTabledStride {
		b.maps.wide = &wideMaps{types: types}
		return
	}
	b.maps.table = make([]uint64, len(b.sites)*stride)
	for i := range b.sites {
		types.markReferences(i, b.maps.table[i*stride:])
	}
}

func (t *Types) markReferences(index int, references []uint64) {
	site := t.sites[index]
	for slot, kind := range t.withoutArguments(t.Before(index), site) {
		if depth := slot - t.stackBase; kind == Reference && (depth < 0 || !site.isFolded(depth)) {
			references[slot/64] |= 1 << (slot % 64)
		}
	}
}

// ArgumentKinds yields for each argument of a method, the receiver first, whether it is a reference.
func ArgumentKinds(method *cf.Member) func(yield func(isRef bool) bool) {
	return func(yield func(bool) bool) {
		if !method.Flags.Has(cf.Static) && !yield(true) {
			return
		}
		for parameter := range cf.Params(method.Descriptor) {
			if !yield(IsReference(parameter)) {
				return
			}
		}
	}
}
