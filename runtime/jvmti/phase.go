package jvmti

import "sync/atomic"

// Phases is a set of the VM's phases.
type Phases uint32

// The phases, in their order.
const (
	OnLoad Phases = 1 << iota
	Primordial
	// EarlyStart lasts while the library defines its modules. It is Start to the environments that have asked for an
	// early one, and Primordial to the others.
	EarlyStart
	Start
	Live
	Dead
	AnyPhase = OnLoad | Primordial | Start | Live | Dead
)

var phase atomic.Uint32

// CurrentPhase may be called from any goroutine. It returns 0 while no agent has been loaded.
func CurrentPhase() Phases { return Phases(phase.Load()) }

// SetPhase begins a phase.
func SetPhase(next Phases) { phase.Store(uint32(next)) }

// Phase returns the phase as e sees it, which is never EarlyStart. E may be nil.
func (e *Environment) Phase() Phases {
	switch current := CurrentPhase(); {
	case current != EarlyStart:
		return current
	case e != nil && e.Has(CanGenerateEarlyVMStart):
		return Start
	}
	return Primordial
}
