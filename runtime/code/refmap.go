package code

import (
	"govm/gc/heap"
	cf "govm/runtime/classfile"
)

// References returns a bit for each slot of a frame that stands at pc, set if the slot holds a reference.
// The maps are made when a collection first meets the method.
func (b *Body) References(pc heap.Meta) []uint64 {
	b.mapsOnce.Do(b.buildMaps)
	stride := b.mapStride()
	return b.maps[b.Index(pc)*stride:][:stride]
}

func (b *Body) mapStride() int { return (b.Slots + 63) / 64 }

func (b *Body) buildMaps() {
	types, stride := b.Types(), b.mapStride()
	b.maps = make([]uint64, len(b.sites)*stride)
	for i, site := range b.sites {
		kinds := types.Before(i)
		if site.calling { // the arguments are the callee's now
			_, bci := b.split(site.at)
			pops, _ := cf.StackEffect(&b.file.Pool, b.Bytecode.Bytes, bci)
			kinds = kinds[:len(kinds)-pops]
		}
		for slot, kind := range kinds {
			if depth := slot - b.stackBase; kind == Reference && (depth < 0 || site.folded>>depth&1 == 0) {
				b.maps[i*stride+slot/64] |= 1 << (slot % 64)
			}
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
