package gctest

import (
	"testing"

	"govm/gc"
	"govm/gc/heap"
)

// criticalSections has a thread that allocates only where it cannot wait, until it has filled the heap several times.
func (s Suite) criticalSections(t *testing.T) {
	if s.Config.Collector == gc.Z {
		t.Skip("its cycles start by themselves, and only time tells whether one ends soon enough")
	}
	const size, perSection = 16 << 10, 4
	_, m := Start(t, s.Factory, s.Config)
	for range 3 * s.Config.MaxHeapSize / (size * perSection) {
		if m.Overdrawn {
			m.VM.SettleOverdraft(&m.Mutator)
		}
		m.Criticals = 1
		for range perSection {
			m.Block(size)
		}
		m.GC()
		m.Criticals = 0
	}
}

// refuseInCritical stands for the deadlock of a thread that waits for a pause, which waits for its critical section.
func refuseInCritical(m *heap.Mutator) {
	if m.IsCritical() {
		panic("a thread waits for the collector in a critical section")
	}
}
