package heap

import "runtime"

// WeakOrder says that other processors may see this one's loads and stores in any order. On x86-64 only a store and a
// later load change places, so the code that stands under this constant, and KeepOrder, vanish there.
// docs/architecture.md gives the rules.
const WeakOrder = runtime.GOARCH != "amd64"

// Fence is a word that one thread alone uses, for the atomic operations that make a fence: Go has no other way to ask
// for one without a call.
type Fence struct{ word uint32 }

// FullFence keeps every earlier load and store before every later one.
func FullFence() { new(Fence).Full() }

// KeepOrder is FullFence where x86-64 needs none.
func KeepOrder() {
	if WeakOrder {
		FullFence()
	}
}
