package trace

import "govm/gc/heap"

// prefetch starts to load the first 32 bytes of each object. Go has no such intrinsic, so one call serves a batch.
//
//go:noescape
func prefetch(memory heap.Memory, objects []heap.Ref)
