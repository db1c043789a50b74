package jit

import "govm/runtime/jit/abi"

// These tell a sampler what is at an address. They take no lock, and any address will do.

// Contains reports whether an address is in the code cache. A signal's handler may call it.
//
//go:nosplit
func (c *Compiler) Contains(address uintptr) bool {
	return address-c.cache.start() < uintptr(len(c.cache.run))
}

// StubAt returns the stub at an address.
func (c *Compiler) StubAt(address uintptr) (_ abi.Stub, found bool) {
	offset := address - c.cache.start()
	return abi.Stub(offset / abi.StubSize), offset < uintptr(abi.StubsSize)
}

// Size returns how much of the cache the code takes.
func (b *Blob) Size() int { return b.size }

// BlobAt returns the code at an address and the offset in it, or nil.
func (c *Compiler) BlobAt(address uintptr) (b *Blob, offset int) {
	if !c.Contains(address) {
		return nil, 0
	}
	g := int(address-c.cache.start()) / granule
	if page := c.cache.owners[g/granulesInPage].Load(); page != nil {
		b = page[g%granulesInPage]
	}
	if b == nil {
		return nil, 0
	}
	return b, int(address - c.Address(b))
}
