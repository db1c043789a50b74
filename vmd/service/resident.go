package service

import (
	"os"
	"runtime/metrics"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/attach/resident"
	"govm/gc/heap"
	"govm/runtime/env"
)

// Resident stops no thread.
func (s *Service) Resident() (resident.Usage, error) {
	<-s.booted
	smaps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		return nil, err
	}
	base := uint64(uintptr(heap.Base().Pointer(0)))
	metadata, heapEnd := base-heap.MetaBelow, base+uint64(heap.End)
	layout := resident.Layout{Measure: residentBytes, Ranges: []resident.Range{
		{Part: resident.Metadata, Start: metadata, End: metadata + uint64(heap.MetaMapped)},
		{Part: resident.Collector, Start: base - heap.StaleBelow, End: base},
		{Part: resident.Heap, Start: base, End: heapEnd},
		{Part: resident.Collector, Start: heapEnd, End: heapEnd + uint64(heap.TablesSize(heap.End))},
	}}
	s.vm.World.Exclusive(nil, func() {
		for _, t := range s.vm.World.Threads() {
			layout.Stacks = append(layout.Stacks, uint64(t.Top()))
		}
	})
	usage := resident.Split(string(smaps), layout)
	// With a full heap no thread can attach. The buffers then count as C heap.
	_ = s.inJava(func(t *env.Thread) {
		counter := t.Handle(t.GetField(t.Static("java/nio/Bits", "RESERVED_MEMORY"), 0).Ref())
		size := uint64(t.CallVirtual(counter, "get", "()J").Long())
		usage.Claim(resident.Direct, resident.Size{Reserved: size, Resident: size})
	})
	usage.Claim(resident.VM, goMemory())
	return usage, nil
}

// residentBytes takes addresses in the heap's reservation.
func residentBytes(start, end uint64) (size uint64) {
	page := uint64(os.Getpagesize())
	states := make([]byte, 64<<10)
	for start &^= page - 1; start < end; start += page * uint64(len(states)) {
		pages := min((end-start+page-1)/page, uint64(len(states)))
		_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(start), uintptr(pages*page),
			uintptr(unsafe.Pointer(&states[0])))
		if errno != 0 {
			break
		}
		for _, state := range states[:pages] {
			size += page * uint64(state&1)
		}
	}
	return size
}

func goMemory() resident.Size {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	total := samples[0].Value.Uint64()
	return resident.Size{Reserved: total, Resident: total - samples[1].Value.Uint64()}
}
