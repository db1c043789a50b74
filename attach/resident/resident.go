// Package resident splits the memory that a JVM has in RAM by what it is for, with no help from a flag.
//
// The kernel's smaps tells what is resident in each mapping. The VM tells where its heap is, and the shape of a mapping
// gives away code, stacks and files. What then remains is the C heap, less what the VM claims by size alone.
package resident

import (
	"slices"
	"strconv"
	"strings"
)

// Part is a use of memory. Its value is a JSON name.
type Part string

// Only govmd tells Collector and VM apart from the C heap. VM is Go's heap: classes, the compiler and zlib.
const (
	Heap      Part = "heap"
	Metadata  Part = "metadata"
	Code      Part = "code"
	Stacks    Part = "stacks"
	Direct    Part = "direct"
	Mapped    Part = "mapped"
	Collector Part = "collector"
	VM        Part = "vm"
	CHeap     Part = "c_heap"
)

// Parts is in the order of reports.
func Parts() []Part {
	return []Part{Heap, Metadata, Code, Stacks, Direct, Mapped, Collector, VM, CHeap}
}

// Size is in bytes. Reserved is address space.
type Size struct{ Reserved, Resident uint64 }

// Usage lacks the parts that could not be told from the C heap.
type Usage map[Part]Size

// Total is about what top shows, but counts a page only once if it is mapped twice.
func (u Usage) Total() (total Size) {
	for _, size := range u {
		total.Reserved += size.Reserved
		total.Resident += size.Resident
	}
	return total
}

func (u Usage) add(part Part, size Size) {
	u[part] = Size{u[part].Reserved + size.Reserved, u[part].Resident + size.Resident}
}

// Claim moves memory from the C heap to a part of which only the size is known.
func (u Usage) Claim(part Part, size Size) {
	rest := u[CHeap]
	size = Size{min(size.Reserved, rest.Reserved), min(size.Resident, rest.Resident)}
	u[CHeap] = Size{rest.Reserved - size.Reserved, rest.Resident - size.Resident}
	u.add(part, size)
}

// Range is the addresses of a part.
type Range struct {
	Part       Part
	Start, End uint64
}

// Layout is what a VM tells of its addresses.
type Layout struct {
	// Ranges do not overlap.
	Ranges []Range
	// Stacks has an address in each stack that has no guard page.
	Stacks []uint64
	// Measure tells how much of a piece of a mapping is resident. Without it, the pages count as evenly spread.
	Measure func(start, end uint64) uint64
}

// Split reads /proc/PID/smaps.
func Split(smaps string, layout Layout) Usage {
	usage, stacks := Usage{Code: {}}, slices.Sorted(slices.Values(layout.Stacks))
	var below mapping
	for _, m := range parseMappings(smaps) {
		rest := Size{m.size(), m.resident}
		for _, r := range layout.Ranges {
			if start, end := max(r.Start, m.start), min(r.End, m.end); start < end {
				piece := Size{min(end-start, rest.Reserved), min(layout.measure(m, start, end), rest.Resident)}
				usage.add(r.Part, piece)
				rest = Size{rest.Reserved - piece.Reserved, rest.Resident - piece.Resident}
			}
		}
		if rest != (Size{}) {
			usage.add(m.part(below, stacks), rest)
		}
		below = m
	}
	return usage
}

func (l Layout) measure(m mapping, start, end uint64) uint64 {
	if l.Measure != nil && end-start < m.size() {
		return l.Measure(start, end)
	}
	return uint64(float64(m.resident) * (float64(end-start) / float64(m.size())))
}

type mapping struct {
	start, end, resident uint64
	rights, name         string
}

func (m mapping) size() uint64 { return m.end - m.start }

// isShared holds for memory that a VM maps twice or more: Z's heap on HotSpot, and govmd's code.
func (m mapping) isShared() bool {
	return strings.HasPrefix(m.name, "/memfd:") || strings.HasPrefix(m.name, "/dev/zero")
}

func (m mapping) part(below mapping, stacks []uint64) Part {
	next, _ := slices.BinarySearch(stacks, m.start)
	switch {
	case strings.HasPrefix(m.name, "/memfd:java_heap"):
		return Heap
	case strings.HasSuffix(m.name, ".jsa"):
		return Metadata
	case strings.HasPrefix(m.name, "/dev/zero"), // one of the two views of govmd's code
		strings.Contains(m.rights, "x") && m.name == "":
		return Code
	case strings.HasPrefix(m.name, "/"):
		return Mapped
	case m.name == "[stack]", next < len(stacks) && stacks[next] < m.end, m.isGuardedBy(below):
		return Stacks
	}
	return CHeap
}

// isGuardedBy tells a thread's stack. One of glibc's arenas may also follow a few closed pages, but it is aligned.
func (m mapping) isGuardedBy(below mapping) bool {
	const largestGuard, arenaSize = 256 << 10, 64 << 20
	return below.end == m.start && below.name == "" && strings.HasPrefix(below.rights, "---") &&
		below.size() <= largestGuard && strings.HasPrefix(m.rights, "rw") && m.start%arenaSize != 0
}

func parseMappings(smaps string) (mappings []mapping) {
	for line := range strings.Lines(smaps) {
		first, rest, _ := strings.Cut(line, " ")
		if low, high, isHead := strings.Cut(first, "-"); isHead {
			const nameField = 4 // after the rights, the offset, the device and the inode
			fields := strings.Fields(rest)
			start, _ := strconv.ParseUint(low, 16, 64)
			end, _ := strconv.ParseUint(high, 16, 64)
			if len(fields) >= nameField && start < end {
				name := strings.Join(fields[nameField:], " ")
				mappings = append(mappings, mapping{start: start, end: end, rights: fields[0], name: name})
			}
		} else if len(mappings) > 0 {
			m := &mappings[len(mappings)-1]
			if first == "Rss:" || first == "Pss:" && m.isShared() {
				kilobytes, _ := strconv.ParseUint(strings.Trim(rest, " kB\n"), 10, 64)
				m.resident = kilobytes << 10
			}
		}
	}
	return mappings
}
