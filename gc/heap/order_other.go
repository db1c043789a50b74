//go:build !amd64

package heap

import "sync/atomic"

// Full keeps every earlier load and store before every later one. An atomic addition would not do: without the LSE
// instructions, accesses may enter it from both sides and pass each other. A release and then an acquire never do.
func (f *Fence) Full() { Publish(&f.word, 0) }

// Publish stores a reference after all earlier stores, such as those that made the object, and before all later
// ones, such as the card's.
func Publish(slot *uint32, value uint32) {
	atomic.StoreUint32(slot, value)
	atomic.LoadUint32(slot)
}
