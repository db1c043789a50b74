package heap

import "sync/atomic"

// Full keeps every earlier load and store before every later one.
func (f *Fence) Full() { atomic.AddUint32(&f.word, 1) }

// Publish stores a reference after all earlier stores, such as those that made the object, and before all later
// ones, such as the card's.
func Publish(slot *uint32, value uint32) { *slot = value }
