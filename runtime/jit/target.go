package jit

import (
	"govm/gc/heap"
	"govm/runtime/jit/amd64"
	"govm/runtime/jit/lower"
)

// Supported reports whether there is a back end for this processor.
func Supported() bool { return amd64.Supported() }

// target returns what code is written for: this processor, and the collector in use.
func target() lower.Target {
	return lower.Target{Machine: amd64.Machine(), Barriers: heap.Phase.Barriers}
}
