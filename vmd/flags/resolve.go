package flags

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"govm/gc"
	"govm/gc/heap"
	"govm/internal/limits"
	"govm/runtime/jit"
)

const minStackKB, maxStackKB = 136, 1 << 20

// UseRelease sets the defaults that depend on the JDK. It comes before Resolve.
func (s *Set) UseRelease(feature int) {
	const generationalSince = 23
	if !s.Given("ZGenerational") {
		s.ZGenerational = feature >= generationalSince
	}
}

// Resolve checks the flags against each other, and derives those that depend on the collector and the machine.
func (s *Set) Resolve(groups limits.Cgroups) error {
	if err := cmp.Or(s.chooseCollector(), s.applyFractions(), s.checkRanges()); err != nil {
		return err
	}
	if !s.UseContainerSupport {
		groups = limits.Cgroups{}
	}
	memory := limits.Memory(groups)
	s.CPUs, s.PhysicalMemory = limits.CPUs(groups), cmp.Or(s.MaxRAM, memory)
	if s.ActiveProcessorCount > 0 {
		s.CPUs = s.ActiveProcessorCount
	}
	s.ThreadStackSize = cmp.Or(s.ThreadStackSize, defaultStackKB)
	s.MetaspaceSize = min(s.MetaspaceSize, s.MaxMetaspaceSize)
	if !jit.Supported() {
		s.UseCompiler, s.UseInterpreter = false, true
	}
	s.PrintGC = s.PrintGC || s.PrintGCDetails
	s.MaxGCPauseMillis = min(s.MaxGCPauseMillis, math.MaxInt32) // more would overflow a Duration
	s.Collector = cmp.Or(s.Collector, s.defaultCollector(memory))
	s.shapeDefaultHeap()
	s.MetaMapped = heap.MetaSize
	if available, limited := limits.AddressesLeft(); limited {
		s.shareAddressSpace(available)
	}
	s.fitSoftLimit()
	s.UncommitDelayGiven = s.Given("ZUncommitDelay")
	s.Requested = s.Config
	if err := s.Config.Resolve(); err != nil {
		return err
	}
	*s.choices()[s.Collector] = true
	s.UseParNewGC = s.UseParNewGC || s.UseConcMarkSweepGC
	return s.checkManageable()
}

// shareAddressSpace shrinks the sizes that the user left open, so that about a quarter of it is left for Go's
// heap, thread stacks and the program's own mappings.
func (s *Set) shareAddressSpace(available uintptr) {
	const mb = 1 << 20
	share := func(part, least, most uintptr) uintptr { return min(max(heap.AlignDown(part, mb), least), most) }
	rest := available - min(available, s.MaxHeapSize*3/2) // with the collector's tables
	s.MetaMapped = share(rest/10, 64*mb, heap.MetaSize)
	if !s.Given("ReservedCodeCacheSize") { // which is mapped twice
		s.ReservedCodeCacheSize = share(rest/40, 16*mb, s.ReservedCodeCacheSize)
	}
	const fixed = 400 * mb // the class library, the card table, and the space for the start-up snapshot
	s.AddressLimit = max((available-min(available, fixed))*2/5, 16*mb)
	s.limitDefaultHeap(s.AddressLimit)
}

// defaultCollector goes by the memory that is there, whatever MaxRAM says.
func (s *Set) defaultCollector(memory uintptr) gc.Kind {
	switch {
	case s.AggressiveHeap:
		return gc.Parallel
	case s.NeverActAsServerClassMachine:
		return gc.Serial
	case s.AlwaysActAsServerClassMachine:
		return gc.G1
	default:
		return gc.DefaultKind(s.CPUs, memory)
	}
}

// shapeDefaultHeap applies the flags that bear only on what the user left open.
func (s *Set) shapeDefaultHeap() {
	if s.AggressiveHeap && s.MaxHeapSize == 0 {
		s.MaxRAMPercentage, s.InitialRAMPercentage = 50, 50
	}
	if s.ErgoHeapSizeLimit != 0 {
		s.limitDefaultHeap(s.ErgoHeapSizeLimit)
	}
}

// fitSoftLimit lowers SoftMaxHeapSize to a default heap, which is not of quite the same size as HotSpot's.
func (s *Set) fitSoftLimit() {
	if s.SoftMaxHeapSize == 0 || s.Given("MaxHeapSize") {
		return
	}
	usual := s.Config
	usual.SoftMaxHeapSize = 0
	if usual.Resolve() == nil {
		s.SoftMaxHeapSize = min(s.SoftMaxHeapSize, usual.MaxHeapSize)
	}
}

func (s *Set) limitDefaultHeap(limit uintptr) {
	most := max(limit, s.InitialHeapSize, s.MinHeapSize)
	if usual := s.Config; !s.Given("MaxHeapSize") && usual.Resolve() == nil && usual.MaxHeapSize > most {
		s.MaxHeapSize = most
	}
}

// choices returns the flag that chooses each collector.
func (v *Values) choices() [gc.Z + 1]*bool {
	return [...]*bool{
		gc.Serial: &v.UseSerialGC, gc.ParNew: &v.UseParNewGC, gc.Parallel: &v.UseParallelGC,
		gc.CMS: &v.UseConcMarkSweepGC, gc.G1: &v.UseG1GC, gc.Z: &v.UseZGC,
	}
}

func (s *Set) chooseCollector() error {
	s.UseParallelGC = s.UseParallelGC || s.Given("UseParallelOldGC") && s.UseParallelOldGC
	for kind, chosen := range s.choices() {
		if chosen == nil || !*chosen || gc.Kind(kind) == gc.ParNew && s.UseConcMarkSweepGC {
			continue
		}
		if s.Collector != gc.Default {
			return errors.New("Multiple garbage collectors selected")
		}
		s.Collector = gc.Kind(kind)
	}
	return nil
}

func (s *Set) applyFractions() error {
	apply := func(prefix string, fraction int, percentage *float64) error {
		if fraction == 0 {
			return fmt.Errorf("%sRAMFraction must be at least 1", prefix)
		}
		if s.Given(prefix+"RAMFraction") && !s.Given(prefix+"RAMPercentage") {
			*percentage = 100 / float64(fraction)
		}
		return nil
	}
	return cmp.Or(
		apply("Max", s.MaxRAMFraction, &s.MaxRAMPercentage),
		apply("Min", s.MinRAMFraction, &s.MinRAMPercentage),
		apply("Initial", s.InitialRAMFraction, &s.InitialRAMPercentage))
}

// checkRanges covers the flags that package gc does not check.
func (s *Set) checkRanges() error {
	switch {
	case s.MaxHeapSize == 0 && s.Given("MaxHeapSize"):
		return errors.New("Too small maximum heap")
	case s.ThreadStackSize != 0 && s.ThreadStackSize < minStackKB:
		return fmt.Errorf("The Java thread stack size specified is too small. Specify at least %dk", minStackKB)
	case s.ThreadStackSize > maxStackKB:
		return errors.New("The Java thread stack size specified is too large. Specify at most 1g")
	case s.MaxMetaspaceSize == 0:
		return errors.New("MaxMetaspaceSize is too small")
	case s.PerfDataSamplingInterval < 10 || s.PerfDataSamplingInterval > 10000:
		return errors.New("PerfDataSamplingInterval must be from 10 to 10000 milliseconds")
	}
	return nil
}

func (v *Values) checkManageable() error {
	switch {
	case v.HeapDumpGzipLevel > 9:
		return errors.New("HeapDumpGzipLevel must be from 0 to 9")
	case v.SoftMaxHeapSize > v.MaxHeapSize:
		return errors.New("SoftMaxHeapSize must be less than or equal to the maximum heap size")
	}
	return v.Manageable.Check()
}
